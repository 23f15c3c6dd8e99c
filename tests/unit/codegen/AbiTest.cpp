// Pins the device runtime to the headers of the LLVM that it is built with.
#include "offload/abi/Device.h"
#include "offload/codegen/openmp/RegionGraph.h"

#include <gtest/gtest.h>
#include <llvm/Frontend/OpenMP/OMPIRBuilder.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <omp.h>

namespace opencuda::device {
namespace {

template <typename Ours, typename Theirs> bool same(Ours ours, Theirs theirs) {
  return static_cast<uint64_t>(ours) == static_cast<uint64_t>(theirs);
}

TEST(Abi, SchedulesAreLlvms) {
  using enum llvm::omp::OMPScheduleType;
  EXPECT_TRUE(same(Schedule::StaticChunked, UnorderedStaticChunked));
  EXPECT_TRUE(same(Schedule::Static, UnorderedStatic));
  EXPECT_TRUE(same(Schedule::Dynamic, UnorderedDynamicChunked));
  EXPECT_TRUE(same(Schedule::Guided, UnorderedGuidedChunked));
  EXPECT_TRUE(same(Schedule::Runtime, UnorderedRuntime));
  EXPECT_TRUE(same(Schedule::Auto, UnorderedAuto));
  EXPECT_TRUE(same(Schedule::GuidedSimd, UnorderedGuidedSimd));
  EXPECT_TRUE(same(Schedule::RuntimeSimd, UnorderedRuntimeSimd));
  EXPECT_TRUE(same(Schedule::DistributeChunked, OrderedDistributeChunked));
  EXPECT_TRUE(same(Schedule::Distribute, OrderedDistribute));
  EXPECT_TRUE(same(uint32_t(Schedule::Dynamic) + orderedScheduleOffset, OrderedDynamicChunked));
  EXPECT_TRUE(same(scheduleModifiers, MonotonicityMask));
}

TEST(Abi, ConstantsAreThoseOfOmpH) {
  EXPECT_TRUE(same(ScheduleKind::Static, omp_sched_static));
  EXPECT_TRUE(same(ScheduleKind::Dynamic, omp_sched_dynamic));
  EXPECT_TRUE(same(ScheduleKind::Guided, omp_sched_guided));
  EXPECT_TRUE(same(ScheduleKind::Auto, omp_sched_auto));
  EXPECT_TRUE(same(monotonicScheduleKind, omp_sched_monotonic));
  EXPECT_TRUE(same(TraitKey::Alignment, omp_atk_alignment));
  EXPECT_TRUE(same(TraitKey::PoolSize, omp_atk_pool_size));
  EXPECT_TRUE(same(TraitKey::Fallback, omp_atk_fallback));
  EXPECT_TRUE(same(TraitKey::FallbackData, omp_atk_fb_data));
  EXPECT_TRUE(same(Fallback::DefaultMemory, omp_atv_default_mem_fb));
  EXPECT_TRUE(same(Fallback::Null, omp_atv_null_fb));
  EXPECT_TRUE(same(Fallback::Abort, omp_atv_abort_fb));
  EXPECT_TRUE(same(Fallback::Allocator, omp_atv_allocator_fb));
  EXPECT_TRUE(same(defaultTraitValue, omp_atv_default));
  EXPECT_TRUE(same(defaultMemoryAllocator, omp_default_mem_alloc));
  EXPECT_EQ(sizeof(omp_nest_lock_t), sizeof(uint64_t));
}

class RuntimeBitcode : public testing::Test {
protected:
  void SetUp() override {
    llvm::SMDiagnostic problem;
    runtime = llvm::parseIRFile(DEVICE_RUNTIME, problem, context);
    ASSERT_TRUE(runtime) << problem.getMessage().str();
    declarations.setDataLayout(runtime->getDataLayout());
    builder.initialize();
  }

  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> runtime;
  llvm::Module declarations{"declarations", context};
  llvm::OpenMPIRBuilder builder{declarations};
};

TEST_F(RuntimeBitcode, SignaturesAreThoseThatClangCalls) {
  int compared = 0;
  for (int id = 0; id < int(llvm::omp::OMPRTL___last); ++id) {
    llvm::Function *declared =
        builder.getOrCreateRuntimeFunctionPtr(llvm::omp::RuntimeFunction(id));
    if (llvm::Function *defined = runtime->getFunction(declared->getName())) {
      EXPECT_EQ(defined->getFunctionType(), declared->getFunctionType())
          << defined->getName().str();
      ++compared;
    }
  }
  EXPECT_GT(compared, 80);
}

TEST_F(RuntimeBitcode, KernelConfigurationHasTheFieldsThatWeRewrite) {
  using codegen::openmp::Setting;
  llvm::StructType *fields = builder.ConfigurationEnvironment;
  EXPECT_EQ(fields->getNumElements(), unsigned(Setting::ReductionSlots) + 1);
  EXPECT_TRUE(fields->getElementType(unsigned(Setting::ExecutionMode))->isIntegerTy(8));
  EXPECT_TRUE(fields->getElementType(unsigned(Setting::MinThreads))->isIntegerTy(32));
}

TEST_F(RuntimeBitcode, LaunchEnvironmentStartsWithTwoCounters) {
  EXPECT_EQ(runtime->getDataLayout().getTypeAllocSize(builder.KernelLaunchEnvironment),
            offsetof(LaunchEnvironment, reductionBuffer));
}

TEST(Abi, IndirectFlagIsLlvms) {
  EXPECT_TRUE(
      same(indirectEntryFlag, llvm::OffloadEntriesInfoManager::OMPTargetGlobalVarEntryIndirect));
}

} // namespace
} // namespace opencuda::device
