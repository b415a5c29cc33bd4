// Measures a log of llc's of 100 MB, through the server and the command line.

#include "bench/Measure.h"
#include "tests/support/Process.h"

using namespace mirls::test;

namespace mirls::bench {

/// Repeats a real log, because llc would take minutes to write one this large.
static std::string generateLog(size_t ByteCount) {
  const ProcessResult Result =
      runLlc({"-x=mir", "-emit-call-site-info", "-start-after=finalize-isel",
              "-print-after-all", "-o=/dev/null"},
             compileToMIR(50).Text);
  checkResult(!Result.ExitCode && !Result.Stderr.empty(), "llc's log");
  std::string Log;
  while (Log.size() < ByteCount)
    Log += Result.Stderr;
  return Log + "*** Bad machine code: Too few operands ***\n";
}

void measureLogs() {
  const BenchmarkInput Log{generateLog(100'000'000), "file:///bench/llc.log"};
  const TempDirectory Directory;
  const std::string Path = Directory.writeText("llc.log", Log.Text);
  llvm::outs() << formatv("| A log of {0} MB | ms |\n|---|--:|\n",
                          Log.Text.size() / 1'000'000);
  auto PrintMedian = [](StringRef Workload,
                        llvm::function_ref<double()> TakeSample) {
    llvm::outs() << formatv("| {0} | {1:F0} |\n", Workload,
                            measureMedian(3, TakeSample));
  };
  PrintMedian("Open to diagnostics", [&] {
    BenchmarkClient Client(Log);
    const double ElapsedMs = Client.measureOpen();
    checkResult(Client.ErrorLines.size() == 1, "the log's diagnostics");
    return ElapsedMs;
  });
  auto MeasureCommand = [&](StringRef Workload,
                            std::vector<std::string> Arguments,
                            const char *ExpectedOutput) {
    Arguments.push_back(Path);
    PrintMedian(Workload, [&] {
      return measureTimeMs([&] {
        checkResult(runMirls(Arguments).Stdout.contains(ExpectedOutput),
                    Workload);
      });
    });
  };
  MeasureCommand("`lint`", {"lint"}, "Too few operands");
  MeasureCommand("`xref --function`", {"xref", "--defs=%1", "--function=f7"},
                 "in f7() after ");
  MeasureCommand("`expand --trace --function`",
                 {"expand", "--trace", "--function=f7"},
                 "after virtregrewriter");
}

} // namespace mirls::bench
