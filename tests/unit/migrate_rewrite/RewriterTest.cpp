#include "tools/migrate/rewrite/Rewriter.h"
#include "tools/migrate/rewrite/Pattern.h"

#include <gmock/gmock.h>

namespace opencuda::migrate {
namespace {

struct Edited {
  explicit Edited(std::string text) {
    program.files.push_back({.path = "a.cu", .text = std::move(text)});
  }

  Span at(const std::string &text) const {
    const unsigned begin = program.files[0].text.find(text);
    return {0, begin, unsigned(begin + text.size())};
  }
  Translation finish() { return rewriter.finish(".cpp", ".h"); }
  std::string text() { return finish().files[0].text; }

  CudaProgram program;
  Rewriter rewriter{program};
};

TEST(Pattern, GuardsOnlyWhatNeedsIt) {
  EXPECT_EQ(fillPattern("*$(0) + *$(1) + *$(2) $$", {"p->q[i + 1]", "p + 1", "(int *)p"}),
            "*p->q[i + 1] + *(p + 1) + *((int *)p) $");
}

TEST(Rewriter, MovedArgumentsKeepTheirEdits) {
  Edited file("copy(a, old(b));\n");
  file.rewriter.replace(file.at("copy(a, old(b))"), "put($1, $0)",
                        {file.at("a"), file.at("old(b)")});
  file.rewriter.replace(file.at("old"), "fresh");
  EXPECT_EQ(file.text(), "put(fresh(b), a);\n");
}

TEST(Rewriter, RemovalLeavesNoGap) {
  Edited file("int a;\n\nvoid gone() {\n}\n\n__device__ int b;\n");
  file.rewriter.remove(file.at("void gone() {\n}"));
  file.rewriter.remove(file.at("__device__"));
  EXPECT_EQ(file.text(), "int a;\n\nint b;\n");
}

TEST(Rewriter, NewLinesAndCommentsContinueAMacro) {
  Edited file("#define GO \\\r\n  start();\r\n");
  file.rewriter.replace(file.at("start()"), "one();\ntwo()");
  file.rewriter.todo(file.at("start"), "start", "no way");
  EXPECT_EQ(file.text(),
            "#define GO \\\r\n  /* TODO(opencuda): no way */ \\\r\n  one(); \\\r\n  two();\r\n");
}

TEST(Rewriter, EditsThatDisagreeAreFlagged) {
  Edited twice("name\n");
  twice.rewriter.replace(twice.at("name"), "one");
  twice.rewriter.replace(twice.at("name"), "two");
  EXPECT_THAT(twice.text(), testing::HasSubstr("TODO(opencuda)"));

  Edited crossing("a b c\n");
  crossing.rewriter.replace(crossing.at("a b"), "x");
  crossing.rewriter.replace(crossing.at("b c"), "y");
  EXPECT_EQ(crossing.finish().notes.size(), 1U);
}

TEST(Rewriter, PreambleGoesInsideTheGuardAndAboveAFunctionsComment) {
  Edited file("/* Licence */\n#ifndef A_H\n#define A_H\n\n// Adds.\nint add();\n#endif\n");
  file.rewriter.addPreamble(0, "#include <new>");
  EXPECT_EQ(file.text(), "/* Licence */\n#ifndef A_H\n#define A_H\n\n#include <new>\n\n"
                         "// Adds.\nint add();\n#endif\n");
}

TEST(Rewriter, RenamesFilesWithoutACollision) {
  Edited file("#include \"sub/k.cuh\"\n");
  file.program.files.push_back({.path = "a.cpp"});
  file.program.files.push_back({.path = "sub/k.cuh"});
  file.program.includes.push_back({.name = file.at("\"sub/k.cuh\""), .file = 2});
  const Translation result = file.finish();
  EXPECT_EQ(result.files[0].path, "a.cu.cpp");
  EXPECT_EQ(result.files[0].text, "#include \"sub/k.h\"\n");
  EXPECT_EQ(result.files[2].path, "sub/k.h");
}

} // namespace
} // namespace opencuda::migrate
