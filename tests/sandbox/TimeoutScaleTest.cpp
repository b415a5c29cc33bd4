#include "mirlib/support/TimeoutScale.h"
#include "tests/external/FakeLlc.h"

using namespace mirls;
using namespace mirls::test;
using namespace std::chrono_literals;

/// Returns the timeout of each attempt at a job that needs \p JobTime.
static std::vector<int64_t>
getAttemptTimeouts(Slowdown &LLVMSlowdown, std::chrono::milliseconds JobTime,
                   std::optional<std::chrono::milliseconds> CalibrationTime) {
  std::vector<int64_t> Timeouts;
  LLVMSlowdown.runWithTimeout(
      1000ms,
      [&](std::chrono::milliseconds Timeout) {
        Timeouts.push_back(Timeout.count());
        return JobTime > Timeout;
      },
      [&](auto) { return CalibrationTime; });
  return Timeouts;
}

TEST_CASE("a timeout is extended only for an LLVM that measures as slow") {
  using Timeouts = std::vector<int64_t>;
  Slowdown Optimized, Debug;
  CHECK(getAttemptTimeouts(Optimized, 5s, 250ms) == Timeouts{1000});
  CHECK(getAttemptTimeouts(Debug, 500ms, 1s) == Timeouts{1000});
  CHECK(getAttemptTimeouts(Debug, 5s, std::nullopt) == Timeouts{1000});
  CHECK(getAttemptTimeouts(Debug, 5s, 1s) == Timeouts{1000, 20000});
  CHECK(getAttemptTimeouts(Debug, 1h, 5s) == Timeouts{20000});
}

/// Returns a wrapper whose child uses \p TestSeconds of CPU time for a test and
/// \p CalibrationSeconds for the calibration job.
static std::string writeSlowLlc(const TempDirectory &TempDir,
                                double TestSeconds, double CalibrationSeconds) {
  return writeScript(TempDir, formatv(R"(
use_cpu() {{ python3 -Sc "import time
while time.process_time() < $1: pass"; }
grep -q PseudoRET /dev/fd/0 && use_cpu {0}
grep -q v9999 /dev/fd/0 && use_cpu {1}
exec llc-19 "$@")",
                                      TestSeconds, CalibrationSeconds));
}

TEST_CASE("a slow llc passes, and one that hangs gets the verdict timeout") {
  const TempDirectory TempDir;
  // The limit is 0.75 s.
  auto RunTest = [&](const std::string &LlcPath) {
    return runMirls({"test", "--format=json", "--timeout-scale=0.05", "--llc",
                     LlcPath, "-"},
                    createMIRText("-mtriple=riscv64", "PseudoRET"));
  };
  CHECK_CONTAINS(RunTest(writeSlowLlc(TempDir, 1.2, 0.3)).Stdout, "\"pass\"");
  const ProcessResult Result = RunTest(writeSlowLlc(TempDir, 1000, 0));
  CHECK(Result.ExitCode == 1);
  CHECK_CONTAINS(Result.Stdout, "\"timeout\"");
}

TEST_CASE("--timeout-scale rejects a factor that is not positive") {
  const ProcessResult Result = runMirls({"lint", "--timeout-scale=0", "-"});
  CHECK(Result.ExitCode == 2);
  CHECK_CONTAINS(Result.Stderr, "--timeout-scale must be from 0.01 to 1000");
}

TEST_CASE("raising the timeoutScale setting discards cached timeouts") {
  const TempDirectory TempDir;
  Json Settings = {
      {"llc", writeScript(TempDir, "grep -q PseudoRET /dev/fd/0 && sleep 2\n"
                                   "exec llc-19 \"$@\"")},
      {"runTests", false},
      {"timeoutScale", 0.1}};
  LspClient Client;
  Client.initialize({{"initializationOptions", Settings}});
  const int Version =
      Client.openDocument(createMIRText("-mtriple=riscv64", "PseudoRET"));
  CHECK_CONTAINS(waitForErrorMessages(Client, Version), "timed out");
  Settings["timeoutScale"] = 2;
  Client.sendNotification("workspace/didChangeConfiguration",
                          {{"settings", {{"mirls", Settings}}}});
  CHECK(waitForErrorMessages(Client, Version).empty());
}
