#include "driver/compile/MessageLog.h"
#include "driver/frontend/Frontend.h"
#include "driver/plan/Planner.h"

#include <gmock/gmock.h>

using namespace opencuda;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

namespace {

Plan planFor(const std::vector<const char *> &words) {
  const Invocation invocation = llvm::cantFail(parseCommandLine(words));
  const auto noGpus = [] { return std::vector<unsigned>(); };
  BuildContext context{invocation,
                       Installation::ofThisProgram(),
                       {.version = 13000, .ptxas = "ptxas"},
                       llvm::cantFail(invocation.archs.resolve(13000, noGpus)),
                       "tmp"};
  Plan plan;
  llvm::cantFail(planSource(context, plan, 0, {.path = invocation.sources[0].path}));
  return plan;
}

TEST(Plan, CudaPassesDoNotWaitForEachOther) {
  const Plan plan = planFor({"-c", "-arch=80,90,120", "k.cu"});
  ASSERT_EQ(plan.jobs.size(), 5);
  for (JobId id = 0; id < 4; ++id)
    EXPECT_THAT(plan.jobs[id].after, IsEmpty());
  EXPECT_THAT(plan.jobs[4].after, ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(plan.jobs[4].outputs.at(0).destination, "k.o");
}

TEST(Plan, OpenMPDevicePassesWaitOnlyForTheHostPass) {
  const Plan plan = planFor({"-c", "-arch=80,90", "k.c"});
  ASSERT_EQ(plan.jobs.size(), 4);
  EXPECT_THAT(plan.jobs[1].after, ElementsAre(0));
  EXPECT_THAT(plan.jobs[2].after, ElementsAre(0));
  EXPECT_THAT(plan.jobs[2].describe(), Not(HasSubstr("assemble")));
}

TEST(Plan, HostFlagsStayOutOfDevicePasses) {
  const Plan plan = planFor({"-c", "-O1", "-march=haswell", "-fsanitize=address", "k.cu"});
  EXPECT_THAT(plan.jobs[0].describe(), HasSubstr("-fsanitize=address"));
  EXPECT_THAT(plan.jobs[1].describe(), Not(HasSubstr("-fsanitize=")));
  EXPECT_THAT(plan.jobs[1].describe(), HasSubstr("-target-cpu sm_75"));
  EXPECT_THAT(plan.jobs[1].describe(), HasSubstr(" -O3 "));
}

TEST(LeadingHeaders, StopAtAnythingThatCouldChangeThem) {
  EXPECT_THAT(findLeadingHeaders("\xEF\xBB\xBF/* a */\r\n#include <vector> // b\r\n"
                                 "# include<omp.h>\n#define N 1\n#include <map>\n"),
              ElementsAre("vector", "omp.h"));
  EXPECT_THAT(findLeadingHeaders("#include <table.def>\n#include <map>\n"), IsEmpty());
  EXPECT_THAT(findLeadingHeaders("// \\\n#include <map>\nint x;"), IsEmpty());
  EXPECT_THAT(findLeadingHeaders(""), IsEmpty());
}

TEST(MessageLog, PrintsOnceAndNamesTheArchitecturesThatDiffer) {
  MessageLog log;
  log.add({.subject = "k.cu", .arch = targets::Arch{80}}, "everywhere\n  detail\n");
  log.add({.subject = "k.cu", .arch = targets::Arch{90}}, "everywhere\n  detail\nhere\n");
  EXPECT_EQ(log.take(),
            "everywhere\n  detail\nhere\nopencuda: note: the above is for sm_90 only\n");
  EXPECT_EQ(log.take(), "");
}

} // namespace
