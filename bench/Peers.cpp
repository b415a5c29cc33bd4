// Compares mirls with mlir-lsp-server, llc and gdb in the same run.

#include "bench/Measure.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include <thread>

using namespace mirls::test;
using namespace std::chrono_literals;

namespace mirls::bench {

namespace {

struct ServerTimes {
  double OpenMs, EditMs, DefinitionMs, ReferencesMs, HoverMs;
};

} // namespace

static ServerTimes
measureServer(const std::vector<std::string> &Command,
              llvm::function_ref<BenchmarkInput()> GenerateInput) {
  ServerTimes Times{};
  Times.OpenMs = measureMedian(7, [&] {
    return BenchmarkClient(Command, GenerateInput()).measureOpen();
  });

  const BenchmarkInput Document = GenerateInput();
  BenchmarkClient Client(Command, Document);
  Client.measureOpen();
  Times.EditMs =
      measureMedian(21, [&] { return Client.measureConstantEdit(); });
  auto MeasureRequest = [&](StringRef Method,
                            llvm::function_ref<bool(const Json &)> IsCorrect) {
    return measureMedian(201, [&] {
      Json Response;
      double ElapsedMs = measureTimeMs([&] {
        Response = Client.sendDocumentRequest(
            Method, Document.UsePos,
            {{"context", {{"includeDeclaration", true}}}});
      });
      checkResult(IsCorrect(Response), Method + ": " + Response.dump());
      return ElapsedMs;
    });
  };
  auto CreateLinePredicate = [](uint32_t Line) {
    return [Line](const Json &Locations) {
      return llvm::any_of(Locations, [&](const Json &Location) {
        return parseRange(Location["range"]).Begin.Line == Line;
      });
    };
  };
  Times.DefinitionMs =
      MeasureRequest("textDocument/definition",
                     CreateLinePredicate(Document.DefinitionPos.Line));
  Times.ReferencesMs = MeasureRequest(
      "textDocument/references", CreateLinePredicate(Document.UsePos.Line));
  Times.HoverMs = MeasureRequest("textDocument/hover", [](const Json &Hover) {
    return StringRef(Hover.dump()).contains("64");
  });
  checkErrorReporting(Client);

  return Times;
}

/// No other server may be running, because shared pages would reduce the
/// measured PSS.
static double measureMemory(const std::vector<std::string> &Command,
                            const BenchmarkInput &Document) {
  BenchmarkClient Client(Command, Document);
  return measurePeakMemoryMiB(Client.getServerPid(), [&] {
    Client.measureOpen();
    for (int I = 0; I < 5; ++I) {
      Client.measureConstantEdit();
      Client.sendDocumentRequest("textDocument/references", Document.UsePos,
                                 {{"context", {{"includeDeclaration", true}}}});
    }
    Client.sendDocumentRequest("textDocument/hover", Document.OpcodePos);
    std::this_thread::sleep_for(1s);
  });
}

static void compareServers() {
  constexpr llvm::StringLiteral Peer = "`mlir-lsp-server`";
  const std::vector<std::string> MirlsCommand = {MIRLS_PROGRAM, "server"};
  const std::vector<std::string> MlirCommand = {"mlir-lsp-server-22",
                                                "--log=error"};
  auto MeasureBothServers = [&](unsigned NumFunctions) {
    return std::pair(
        measureServer(MirlsCommand,
                      [&] { return generateMIR({NumFunctions}); }),
        measureServer(MlirCommand, [&] { return generateMLIR(NumFunctions); }));
  };
  const auto [MirlsResult, PeerResult] = MeasureBothServers(1000);
  const auto [MirlsSmallResult, PeerSmallResult] = MeasureBothServers(100);
  printRow("Edit to diagnostics, 100,000 lines", Peer, MirlsResult.EditMs,
           PeerResult.EditMs);
  printRow("Edit to diagnostics, 10,000 lines", Peer, MirlsSmallResult.EditMs,
           PeerSmallResult.EditMs);
  printRow("Open to diagnostics, 100,000 lines", Peer, MirlsResult.OpenMs,
           PeerResult.OpenMs);
  printRow("Definition, 100,000 lines", Peer, MirlsResult.DefinitionMs,
           PeerResult.DefinitionMs);
  printRow("References, 100,000 lines", Peer, MirlsResult.ReferencesMs,
           PeerResult.ReferencesMs);
  printRow("Register hover, 100,000 lines", Peer, MirlsResult.HoverMs,
           PeerResult.HoverMs);
  printRow("Peak memory (PSS), 100,000 lines", Peer,
           measureMemory(MirlsCommand, generateMIR({1000})),
           measureMemory(MlirCommand, generateMLIR(1000)), "MiB");

  const TempDirectory TempDir;
  const std::string Path =
      TempDir.writeText("input.mir", generateMIR({1000}).Text);
  printRow("Edit to diagnostics, 100,000 lines", "`llc -run-pass=none`",
           MirlsResult.EditMs, measureMedian(5, [&] {
             return measureTimeMs([&] {
               checkResult(!runLlc({"-mtriple=aarch64", "-run-pass=none",
                                    "-o=/dev/null", Path})
                                .ExitCode,
                           "llc");
             });
           }));
}

static void compareFirstHover(StringRef Workload, const InputShape &Shape,
                              unsigned NumSamples,
                              const std::vector<std::string> &Command = {
                                  MIRLS_PROGRAM, "server"}) {
  const TempDirectory TempDir;
  const double MirlsResult = measureMedian(NumSamples, [&] {
    const BenchmarkInput Document = generateMIR(Shape);
    TempDir.writeText("input.mir", Document.Text);
    BenchmarkClient Client(Command, Document);
    Client.measureOpen();
    // Simulate the minimum delay before a user hovers over an instruction.
    std::this_thread::sleep_for(100ms);
    Json Hover;
    double ElapsedMs = measureTimeMs([&] {
      Hover =
          Client.sendDocumentRequest("textDocument/hover", Document.OpcodePos);
    });
    const std::string HoverText = Hover.dump();
    checkResult(StringRef(HoverText).contains("**Assembly**") ||
                    StringRef(HoverText).contains("folded into"),
                "hover: " + HoverText);
    return ElapsedMs;
  });
  printRow(Workload, "`llc`, same passes", MirlsResult,
           measureMedian(NumSamples, [&] {
             return measureTimeMs([&] {
               checkResult(!runLlc({"-mtriple=aarch64", "-global-isel",
                                    "-start-before=legalizer", "-o=/dev/null",
                                    TempDir.getPath("input.mir")})
                                .ExitCode,
                           "llc");
             });
           }));
}

/// The comparison with gdb needs an unstripped llc, in MIRLS_DEBUG_LLC.
static void compareWhy() {
  auto MeasureCommand = [](unsigned NumSamples,
                           const std::vector<std::string> &Command,
                           StringRef ExpectedText) {
    return measureMedian(NumSamples, [&] {
      ProcessResult Result;
      const double ElapsedMs =
          measureTimeMs([&] { Result = runProcess(Command); });
      checkResult((Result.Stdout + Result.Stderr).contains(ExpectedText.str()),
                  Command.front() + " does not print " + ExpectedText);
      return ElapsedMs;
    });
  };
  const std::string Path = MIRLS_SOURCE_DIR "/examples/aarch64.mir";
  const std::string IRPath = MIRLS_SOURCE_DIR "/examples/scale.ll";
  printRow("`why`, one function", "`llc -print-after-all`",
           MeasureCommand(15, {MIRLS_PROGRAM, "why", IRPath}, "created by"),
           MeasureCommand(
               15, {MIRLS_LLC, "-print-after-all", "-o=/dev/null", IRPath},
               "IR Dump After"));
  const char *Llc = getenv("MIRLS_DEBUG_LLC");
  if (!Llc)
    return;
  // The parser creates two instructions, and the pass then a MOVZ and a MOVK.
  printRow(
      "`why --llc`, one stack", "scripted `gdb`",
      MeasureCommand(
          5, {MIRLS_PROGRAM, "why", Path + ":7", "--match=movk", "--llc", Llc},
          "expandMOVImm"),
      MeasureCommand(3,
                     {"/usr/bin/gdb", "-nx", "-batch", "-ex",
                      "set breakpoint pending on", "-ex",
                      "break llvm::MachineFunction::CreateMachineInstr", "-ex",
                      "ignore 1 3", "-ex", "run", "-ex", "backtrace", "--args",
                      Llc, "-mtriple=aarch64",
                      "-run-pass=aarch64-expand-pseudo", "-o=/dev/null", Path},
                     "expandMOVImm"));
}

void compareWithPeers() {
  printComparisonHeader();
  compareServers();
  compareFirstHover("First expansion hover with `--llc`, 20 lines",
                    {.NumInstructions = 10}, 7,
                    {MIRLS_PROGRAM, "server", "--llc=" MIRLS_LLC});
  compareFirstHover("First expansion hover, 20 lines", {.NumInstructions = 10},
                    15);
  compareFirstHover("First expansion hover, 100,000 lines", {1000}, 3);
  compareWhy();
}

} // namespace mirls::bench
