// Compares mirls with llc on the output of `clang -O2 -g`.

#include "bench/Measure.h"
#include "mirlib/source/FunctionHandle.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include <thread>

using namespace mirls::test;
using namespace std::chrono_literals;

namespace mirls::bench {

constexpr unsigned CompiledFunctionCount = 500, SlowCommandTimeoutSeconds = 900;

/// Points the constant and the opcode of \p Input at an `add` in the middle of
/// its IR.
static BenchmarkInput locateIRAddition(BenchmarkInput Input) {
  const SourceFile::Ptr File = SourceFile::parse(Input.Uri, Input.Text);
  const std::vector<FunctionHandle> Functions = getIRFunctionHandles(*File);
  for (const FunctionHandle &Function :
       llvm::drop_begin(Functions, Functions.size() / 2))
    for (StringRef Text : Function.getInstructions()) {
      const StringRef Constant =
          Text.split(", ").second.take_while(llvm::isDigit);
      if (getIROpcode(Text) != "add" || Constant.size() < 4)
        continue;
      Input.ConstantRange = Function.SourceSection->getRange(Constant);
      Input.OpcodePos =
          Function.SourceSection->getPosition(getIROpcode(Text).begin());
      return Input;
    }
  throw std::runtime_error("the IR has no addition of a constant");
}

static double measureProgram(const std::vector<std::string> &Command,
                             std::string *Output = nullptr,
                             StringRef Input = "") {
  ProcessResult Result;
  const double ElapsedMs = measureTimeMs(
      [&] { Result = runProcess(Command, Input, SlowCommandTimeoutSeconds); });
  checkResult(Result.ExitCode == 0, Command.front() + ": " + Result.Stderr);
  if (Output)
    *Output = std::move(Result.Stdout);
  return ElapsedMs;
}

static void compareIRRequests(const BenchmarkInput &Input, StringRef Suffix,
                              double LlcMs) {
  const BenchmarkInput Document = locateIRAddition(Input);
  BenchmarkClient Client(Document);
  Client.measureOpen();
  std::this_thread::sleep_for(2s);
  printRow(("Edit in the IR of a `" + Suffix + "` file").str(), "`llc`",
           measureMedian(11, [&] { return Client.measureConstantEdit(); }),
           LlcMs);
  printRow(("Hover in the IR of a `" + Suffix + "` file").str(), "`llc`",
           measureMedian(7,
                         [&] {
                           Client.measureConstantEdit();
                           std::this_thread::sleep_for(100ms);
                           Json Hover;
                           const double ElapsedMs = measureTimeMs([&] {
                             Hover = Client.sendDocumentRequest(
                                 "textDocument/hover", Document.OpcodePos);
                           });
                           checkResult(Hover.dump().contains("add w"),
                                       "hover: " + Hover.dump());
                           return ElapsedMs;
                         }),
           LlcMs);
  checkErrorReporting(Client);
}

static double measureTestRerun(const BenchmarkInput &Document) {
  BenchmarkClient Client(Document);
  Client.measureOpen();
  Client.measureConstantEdit();
  Json Result;
  const double ElapsedMs = measureTimeMs(
      [&] { Result = Client.sendDocumentRequest("mirls/runTest", {}); });
  checkResult(Result["verdict"] == "fail" && Result["failures"].size() == 1,
              "the edited function does not fail its checks");
  return ElapsedMs;
}

static void compareOnMIRFile() {
  BenchmarkInput Input = compileToMIR(CompiledFunctionCount);
  const TempDirectory Directory;
  Input.Text.insert(Input.Text.find('\n'), " | FileCheck %s");
  const std::string Path = Directory.writeText("input.mir", Input.Text);
  std::string LlcOutput;
  const double LlcMs = measureProgram({MIRLS_LLC, "-emit-call-site-info",
                                       "-run-pass=machine-cse", "-o=-", Path},
                                      &LlcOutput);
  compareIRRequests(Input, ".mir", LlcMs);

  printRow("`update-checks`", "`llc`",
           measureProgram({MIRLS_PROGRAM, "update-checks", Path}), LlcMs);
  const double PeerMs =
      LlcMs + measureProgram({MIRLS_FILECHECK, Path}, nullptr, LlcOutput);
  printRow("`test`", "`llc` and FileCheck",
           measureProgram({MIRLS_PROGRAM, "test", Path}), PeerMs);
  printRow(
      "Rerunning the test after an edit", "`llc` and FileCheck",
      measureTestRerun(locateMIRPositions(Directory.readText("input.mir"))),
      PeerMs);
  std::string Diff;
  const double SimplifyMs =
      measureProgram({MIRLS_PROGRAM, "simplify", "--diff", Path}, &Diff);
  checkResult(Diff.contains("\n-exposesReturnsTwice"),
              "simplify keeps the default keys");
  printRow("`simplify`", "`llc`", SimplifyMs, LlcMs);
}

static void measurePipelineMemory() {
  const BenchmarkInput Document = compileLargeFunction();
  BenchmarkClient Client(Document);
  Client.measureOpen();
  Json Pipeline;
  const double PeakMiB = measurePeakMemoryMiB(Client.getServerPid(), [&] {
    Pipeline = Client.sendDocumentRequest("mirls/pipeline", Document.OpcodePos);
  });
  checkResult(Pipeline["steps"].size() > 10, "the pipeline has no steps");
  Client.sendNotification("textDocument/didClose",
                          {{"textDocument", {{"uri", Document.Uri}}}});
  std::this_thread::sleep_for(2s);
  llvm::outs() << formatv("\n`mirls/pipeline` on one function: {0:F0} MiB at "
                          "peak, {1:F0} MiB after closing\n",
                          PeakMiB,
                          getProcessTreeMemoryMiB(Client.getServerPid()));
}

void compareOnCompilerOutput() {
  printComparisonHeader();
  const BenchmarkInput IR = compileToIR(CompiledFunctionCount);
  compareIRRequests(IR, ".ll", measureMedian(3, [&] {
                      return measureProgram({MIRLS_LLC, "-o=/dev/null"},
                                            nullptr, IR.Text);
                    }));
  compareOnMIRFile();
  measurePipelineMemory();
}

} // namespace mirls::bench
