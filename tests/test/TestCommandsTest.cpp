// End-to-end tests of the commands `mirls test` and `mirls update-checks`.

#include "tests/support/Catch.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/Process.h"
#include "tests/test/Samples.h"
#include <filesystem>
#include <nlohmann/json.hpp>

using namespace mirls;
using namespace mirls::test;

static const std::string PassingTest =
    createSampleTest(DefaultRunLine, "    ; CHECK: COPY\n");
static const std::string FailingTest = createSampleTest(
    DefaultRunLine, "    ; CHECK: COPY\n    ; CHECK-NEXT: ADD\n");

TEST_CASE("mirls test reports failure locations and summary counts") {
  const TempDirectory TempDir;
  TempDir.writeText("a.mir", PassingTest);
  TempDir.writeText("b.mir", FailingTest);
  TempDir.writeText("c.mir", createSampleTest("# RUN: \x1B[2J"));
  const ProcessResult Result = runMirls({"test", TempDir.getPath()});
  CHECK(Result.ExitCode == 1);
  for (const char *ExpectedText :
       {"b.mir:8:7: error: CHECK-NEXT: expected string not found in input",
        "expected: ADD\n", "actual:   $x1 = COPY %0\n",
        "c.mir: RUN line 1 runs '<U+001B>[2J'",
        "3 tests: 1 passed, 1 failed, 1 not runnable by mirls\n"}) {
    INFO(ExpectedText << " in " << Result.Stdout);
    CHECK(StringRef(Result.Stdout).contains(ExpectedText));
  }
}

TEST_CASE("mirls test reports a missing final line break") {
  // Later versions accept the file.
  if (!IsLLVM22)
    return;
  CHECK_CONTAINS(runMirls({"test", "-"},
                          "# RUN: llc -mtriple=riscv64 -run-pass=none -o - "
                          "%s\n---\nname: f\nbody: |\n  bb.0:\n...")
                     .Stdout,
                 "add a line break at the end of the file");
}

TEST_CASE("mirls test reports in JSON, and reads standard input") {
  const ProcessResult PassingResult =
      runMirls({"test", "--format=json", "-"}, PassingTest);
  CHECK(PassingResult.ExitCode == 0);
  CHECK(nlohmann::json::parse(PassingResult.Stdout).dump() ==
        R"([{"file":"-","verdict":"pass"}])");
  const auto Failure = nlohmann::json::parse(
      runMirls({"test", "--format", "json", "-"}, FailingTest)
          .Stdout)[0]["failures"][0];
  CHECK(Failure["line"] == 8);
  CHECK(Failure["actual"] == "$x1 = COPY %0");
  CHECK(runMirls({"test", "--run=2", "-"}, PassingTest).ExitCode == 2);
}

TEST_CASE("mirls test counts skipped and unrunnable tests separately") {
  const TempDirectory TempDir;
  const std::string SkippedPath =
      TempDir.writeText("a.mir", "# REQUIRES: cuda\n" + PassingTest);
  const std::string UnrunnablePath =
      TempDir.writeText("b.mir", createSampleTest("# RUN: awk x"));
  CHECK(runMirls({"test", SkippedPath}).ExitCode == 0);
  CHECK(runMirls({"test", UnrunnablePath}).ExitCode == 2);
  CHECK_CONTAINS(runMirls({"test", TempDir.getPath()}).Stdout,
                 "2 tests: 1 unsupported, 1 not runnable by mirls\n");
  const auto Entries = nlohmann::json::parse(
      runMirls({"test", "--format=json", TempDir.getPath()}).Stdout);
  CHECK(Entries[0]["unsupportedBy"] == "lit");
  CHECK(Entries[1]["verdict"] == "unsupported");
  CHECK(Entries[1]["unsupportedBy"] == "mirls");
}

TEST_CASE("running a test creates no files") {
  const TempDirectory TempDir;
  const std::string Llc = "llc -mtriple=aarch64 -run-pass=none %s";
  TempDir.writeText("a.mir", createSampleTest("# RUN: " + Llc +
                                              "\n# RUN: " + Llc + " -o %t"));
  TempDir.writeText("b.mir", createSampleTest("# RUN: " + Llc + " -o %S/out"));
  TempDir.writeText("c.mir", createSampleTest("# RUN: touch %S/out"));
  TempDir.writeText("d.mir",
                    createSampleTest("# RUN: " + Llc +
                                     " -time-passes -info-output-file=%S/out"));
  CHECK(StringRef(runMirls({"test", TempDir.getPath()}).Stdout)
            .ends_with("4 tests: 1 passed, 3 not runnable by mirls\n"));
  CHECK(std::distance(std::filesystem::directory_iterator(TempDir.getPath()),
                      {}) == 4);
}

TEST_CASE("mirls update-checks prints a diff, rewrites a file and rejects "
          "invalid input") {
  const TempDirectory TempDir;
  const std::string Path = TempDir.writeText("a.mir", FailingTest);
  CHECK(StringRef(runMirls({"update-checks", "--diff", Path}).Stdout)
            .contains("\n+    ; CHECK-LABEL: name: f\n"));
  CHECK(runMirls({"update-checks", "--update-only", Path}).ExitCode == 0);
  CHECK(runMirls({"update-checks", TempDir.getPath()})
            .Stderr.starts_with("mirls: skipped 1 test "));
  CHECK(runMirls({"update-checks", "--mcpu=generic", Path}).ExitCode == 2);
  CHECK(TempDir.readText("a.mir") == FailingTest);

  CHECK(runMirls({"update-checks", Path}).ExitCode == 0);
  CHECK(runMirls({"test", Path}).ExitCode == 0);
  CHECK(runMirls({"update-checks", "-"}, FailingTest).Stdout ==
        TempDir.readText("a.mir"));

  const std::string InvalidTest =
      createSampleTest(DefaultRunLine, "    ; CHECK: x\n", "BAD");
  const ProcessResult RejectedResult =
      runMirls({"update-checks", TempDir.writeText("b.mir", InvalidTest)});
  CHECK(RejectedResult.ExitCode == 1);
  CHECK(StringRef(RejectedResult.Stderr)
            .contains("b.mir:10:5: error: not updated"));
  CHECK(TempDir.readText("b.mir") == InvalidTest);
}
