#include "offload/codegen/Codegen.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>

#include <deque>
#include <fstream>

namespace opencuda::codegen {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Codegen : public testing::Test {
protected:
  void addUnit(const std::string &code) {
    llvm::SmallString<64> path;
    ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("unit", "ll", path));
    removers_.emplace_back(path);
    std::ofstream(path.c_str()) << R"(
      source_filename = "unit"
      target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
      target triple = "nvptx64-nvidia-cuda"
    )" << code;
    options.inputs.emplace_back(path);
  }

  /// A kernel that stores what `body` computes from the float %x into %y.
  void addKernel(const std::string &body, const std::string &declarations = "") {
    addUnit(declarations + "\ndefine ptx_kernel void @kernel(ptr %out, float %x) {\n" + body +
            "\nstore float %y, ptr %out\nret void\n}");
  }

  /// The PTX, or the error's text.
  std::string generate() {
    llvm::Expected<std::string> ptx = generatePtx(options);
    return ptx ? *ptx : "error: " + toString(ptx.takeError());
  }

  Options options{.arch = {90}, .ptxVersion = {8, 8}, .mathLibrary = MATH_LIBRARY};

private:
  std::deque<llvm::FileRemover> removers_;
};

TEST_F(Codegen, TargetsWhatWasAskedAndNotWhatTheFrontEndKnew) {
  options.arch = {120, targets::Suffix::Family};
  addUnit(R"(define ptx_kernel void @kernel() "target-cpu"="sm_120" { ret void })");
  EXPECT_THAT(generate(), AllOf(HasSubstr(".target sm_120f"), HasSubstr(".version 8.8")));
}

TEST_F(Codegen, LinksUnitsAndKeepsOnlyWhatTheHostCanName) {
  addKernel("%y = call float @helper(float %x)", "declare float @helper(float)");
  addUnit(R"(@symbol = addrspace(1) externally_initialized global i32 0
             define float @helper(float %x) { ret float %x }
             define void @unused() { ret void })");
  EXPECT_THAT(generate(),
              AllOf(HasSubstr(".entry kernel"), HasSubstr("symbol"), Not(HasSubstr(".func"))));
}

TEST_F(Codegen, ReportsASymbolThatTwoUnitsDefine) {
  addUnit("define void @twice() { ret void }");
  addUnit("define void @twice() { ret void }");
  EXPECT_THAT(generate(), AllOf(HasSubstr("error: "), HasSubstr("twice")));
}

TEST_F(Codegen, IgnoresAnUndefinedSymbolInDeadCode) {
  addKernel("br i1 false, label %dead, label %live\n"
            "dead: call void @missing()\nbr label %live\n"
            "live: %y = fneg float %x",
            "declare void @missing()");
  EXPECT_THAT(generate(), HasSubstr(".entry kernel"));
}

TEST_F(Codegen, RemarksAloneNeedNoWholeProgram) {
  options.model = image::Model::OpenMP;
  options.remarksOnly = true;
  addKernel("%y = call float @elsewhere(float %x)", "declare float @elsewhere(float)");
  EXPECT_EQ(generate(), "");
}

TEST_F(Codegen, NamesAnInputThatCannotBeRead) {
  options.inputs = {"/no/such/unit.bc"};
  EXPECT_THAT(generate(), HasSubstr("error: cannot read device code from '/no/such/unit.bc'"));
}

TEST_F(Codegen, TakesPlainLibmNamesAndIntrinsicsFromTheMathLibrary) {
  addKernel(R"(%a = call float @erff(float %x)
               %b = call float @llvm.pow.f32(float %a, float %x)
               %pair = call {float, float} @llvm.sincos.f32(float %b)
               %c = extractvalue {float, float} %pair, 1
               %y = frem float %c, %x)",
            "declare float @erff(float)");
  EXPECT_THAT(generate(), AllOf(HasSubstr(".entry kernel"), Not(HasSubstr(".extern"))));
}

TEST_F(Codegen, SquareRootIsExactByDefault) {
  addKernel("%y = call float @__nv_sqrtf(float %x)", "declare float @__nv_sqrtf(float)");
  EXPECT_THAT(generate(), HasSubstr("sqrt.rn.f32"));
}

TEST_F(Codegen, FusesMultiplyAndAdd) {
  addKernel("%square = fmul contract float %x, %x\n%y = fadd contract float %square, %x");
  EXPECT_THAT(generate(), HasSubstr("fma.rn.f32"));
}

TEST_F(Codegen, RoundsAProductThatIsNotMarkedAsContractible) {
  addKernel("%square = fmul float %x, %x\n%y = fadd float %square, %x");
  EXPECT_THAT(generate(), AllOf(HasSubstr("mul.rn.f32"), HasSubstr("add.rn.f32")));
}

TEST_F(Codegen, DoesNotFuseAProductThatIsAlsoUsedRounded) {
  addKernel("%square = fmul contract float %x, %x\n%sum = fadd contract float %square, %x\n"
            "%y = fdiv float %sum, %square");
  EXPECT_THAT(generate(), AllOf(HasSubstr("mul.rn.f32"), Not(HasSubstr("fma"))));
}

} // namespace
} // namespace opencuda::codegen
