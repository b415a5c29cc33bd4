// LLVM's process-wide state must not leak from one job to another.

#include "mirlib/backend/Llc.h"
#include "selectors/embedded/codegen/Flags.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

TEST_CASE("a test's verdict does not depend on the tests before it") {
  const auto [FirstFile, SecondFile] = GENERATE(table<std::string, std::string>(
      {{"order-1-powerpc.mir", "order-2-thumb.ll"},
       {"order-3-gfx10.mir", "order-4-gfx11.mir"},
       {"order-5-pipeline.mir", "order-6-unregistered-pass.mir"}}));
  // The other files have checks of LLVM 22's output.
  if (!IsLLVM22 && FirstFile != "order-1-powerpc.mir")
    return;
  if (!HasAMDGPUAndPowerPC && FirstFile != "order-5-pipeline.mir")
    return;
  const ProcessResult Tests = runMirls(
      {"test", "-j1", getFaultPath(FirstFile), getFaultPath(SecondFile)});
  CHECK_CONTAINS(Tests.Stdout, "2 passed");
  CHECK(Tests.ExitCode == 0);
}

TEST_CASE("generated checks do not depend on the files before them") {
  if (!HasAMDGPUAndPowerPC)
    return;
  auto GetDiff = [](std::vector<std::string> Names) {
    std::vector<std::string> Arguments = {"update-checks", "-j1", "--diff"};
    llvm::append_range(Arguments, llvm::map_range(Names, getFaultPath));
    const ProcessResult Update = runMirls(Arguments);
    CHECK_NOT_CONTAINS(Update.Stderr, "error");
    return Update.Stdout;
  };
  CHECK(GetDiff({"order-3-gfx10.mir", "order-4-gfx11.mir"}) ==
        GetDiff({"order-3-gfx10.mir"}) + GetDiff({"order-4-gfx11.mir"}));

  auto GetThumbDiff = [](std::vector<std::string> Arguments) {
    Arguments.insert(Arguments.begin(), {"update-checks", "-j1", "--diff"});
    Arguments.push_back(getFaultPath("order-2-thumb.ll"));
    const std::string Diff = runMirls(Arguments).Stdout;
    return Diff.substr(Diff.rfind("\n+++ "));
  };
  CHECK_CONTAINS(GetThumbDiff({}), "CHECK-NEXT:   t2BR_JT");
  CHECK(GetThumbDiff({getFaultPath("order-1-powerpc.mir")}) ==
        GetThumbDiff({}));
}

TEST_CASE("a pass that only a pipeline registers is not listed for -run-pass") {
  // Later versions register that pass at start-up.
  if (!IsLLVM22)
    return;
  const LlcFlags Flags = {{{"mtriple", "riscv32"}, {"start-before", "greedy"}}};
  REQUIRE(getTestContext()
              .LLVM->runLlcJob({Flags, "a.mir", createMIRText("", "PseudoRET")})
              .isSuccess());
  const auto Passes = getTestContext().LLVM->getNames(NameKind::Pass);
  CHECK(llvm::is_contained(*Passes, "machine-cp"));
  CHECK_FALSE(llvm::is_contained(*Passes, "regallocscoringpass"));
}

TEST_CASE("load jobs share a process only if flags and triple are equal") {
  const LlcFlags Gfx10 = {{{"mtriple", "amdgcn"}, {"mcpu", "gfx1010"}}};
  const LlcFlags Gfx11 = {{{"mtriple", "amdgcn"}, {"mcpu", "gfx1100"}}};
  CHECK(getLoadSharingKey(Gfx10, "a") == getLoadSharingKey(Gfx10, "b"));
  CHECK(getLoadSharingKey(Gfx10) != getLoadSharingKey(Gfx11));
  CHECK(getLoadSharingKey({}, "target triple = \"r600\"") !=
        getLoadSharingKey({}, "target triple = \"amdgcn\""));
  CHECK(getLoadSharingKey({}, "target triple=\"r600\"\n; a") ==
        getLoadSharingKey({}, "target  triple = \"r600\"\n; b"));
}

TEST_CASE("a file size limit does not apply to a job's output") {
  const TempDirectory Files;
  std::string Function = "---\nname: f\nbody: |\n  bb.0:\n";
  for (int I = 0; I < 5000; ++I)
    Function += "    $x10 = ADDI $x10, 1\n";
  auto RunUnderLimit = [&](const std::string &Prefix) {
    const std::string Path = Files.writeText(
        "large.mir", "# RUN: " + Prefix +
                         "llc -mtriple=riscv64 -run-pass=none -o - %s\n" +
                         Function);
    return runProcess(
        {"prlimit", "--fsize=65536", MIRLS_PROGRAM, "test", Path});
  };
  CHECK(RunUnderLimit("").ExitCode == 0);
  CHECK(RunUnderLimit("not --crash ").ExitCode == 1);
}
