// Measures every request and subcommand on inputs of unusual shapes, each at
// two sizes.

#include "bench/Measure.h"
#include "tests/support/Process.h"
#include "llvm/ADT/StringExtras.h"

using namespace mirls::test;

namespace mirls::bench {

namespace {

struct BenchmarkCase {
  const char *Name;
  /// Generates the input. \p Scale is 1 or 10.
  BenchmarkInput (*GenerateInput)(unsigned Scale);
};

/// The measurements of one input, as (workload name, value) pairs in table
/// order.
using ResultColumn = std::vector<std::pair<std::string, double>>;

} // namespace

constexpr BenchmarkCase Cases[] = {
    {"100 and 100,000 lines",
     [](unsigned Scale) { return generateMIR({Scale == 1 ? 1U : 1000U}); }},
    {"5,000 and 50,000 instructions",
     [](unsigned Scale) { return generateMIR({1, 5000 * Scale}); }},
    {"500 and 5,000 blocks",
     [](unsigned Scale) {
       return generateMIR({1, 1500 * Scale, 500 * Scale});
     }},
    {"1,000 and 10,000 tiny functions",
     [](unsigned Scale) { return generateMIR({1000 * Scale, 4}); }},
    {"5,000 and 50,000 lines of debug IR",
     [](unsigned Scale) {
       return generateMIR({.NumFunctions = 100 * Scale,
                           .NumInstructions = 50,
                           .HasDebugInfo = true});
     }},
    {"2 and 20 RUN lines",
     [](unsigned Scale) {
       return generateMIR({.NumFunctions = 20, .NumRunLines = 2 * Scale});
     }},
    {"1,000 and 10,000 errors",
     [](unsigned Scale) {
       return generateMIR({.NumFunctions = 10 * Scale,
                           .NumInstructions = 102,
                           .HasMisspelledOpcodes = true});
     }},
    {"clang -O2 -g, 50 and 500 functions",
     [](unsigned Scale) { return compileToMIR(50 * Scale); }}};

static void measureRequests(const BenchmarkInput &Document,
                            const TempDirectory &Workspace,
                            ResultColumn &Results) {
  BenchmarkClient Client(Document);
  Client.sendNotification(
      "workspace/didChangeWorkspaceFolders",
      {{"event", {{"added", {{{"uri", "file://" + Workspace.getPath()}}}}}}});
  Results.emplace_back("open", Client.measureOpen());
  Results.emplace_back(
      "edit", measureMedian(5, [&] { return Client.measureConstantEdit(); }));

  const Position ViewportEnd = {Document.UsePos.Line + 60, 0};
  const Json ExtraParams = {
      {"newName", "%renamed"},
      {"query", "f1"},
      {"positions", {toJson(Document.UsePos)}},
      {"range", toJson(Range{{Document.UsePos.Line, 0}, ViewportEnd})},
      {"context",
       {{"includeDeclaration", true}, {"diagnostics", Json::array()}}}};
  // Edit the function before each request to invalidate its cached results.
  auto MeasureRequest = [&](StringRef Name, StringRef Method, Position Pos) {
    Results.emplace_back(
        Name, measureMedian(3, [&] {
          Client.measureConstantEdit();
          Json Params = {{"textDocument", {{"uri", Document.Uri}}},
                         {"position", toJson(Pos)}};
          Params.update(ExtraParams);
          if (Method.ends_with("/full"))
            Params.erase("range");
          Json Response;
          double ElapsedMs = measureTimeMs([&] {
            Response =
                Client.waitForResponse(Client.startRequest(Method, Params));
          });
          checkResult(Response.contains("result") || !Client.ErrorLines.empty(),
                      Method + ": " + Response.dump());
          return ElapsedMs;
        }));
  };
  for (StringRef Name :
       {"references", "completion", "signatureHelp", "rename", "inlayHint",
        "semanticTokens/range", "semanticTokens/full", "documentSymbol",
        "foldingRange", "selectionRange", "codeAction"})
    MeasureRequest(Name, ("textDocument/" + Name).str(), Document.UsePos);
  MeasureRequest("workspace/symbol", "workspace/symbol", Document.UsePos);
  MeasureRequest("expansion hover", "textDocument/hover", Document.OpcodePos);
  MeasureRequest("mirls/controlFlow", "mirls/controlFlow", Document.OpcodePos);
  Results.emplace_back("server's MiB",
                       measurePeakMemoryMiB(Client.getServerPid(), [] {}));
}

static ResultColumn measureInput(const BenchmarkInput &Document) {
  const TempDirectory TempDir;
  const std::string Path = TempDir.writeText("input.mir", Document.Text);
  ResultColumn Results;
  measureRequests(Document, TempDir, Results);

  const std::string LocationArgument =
      Path + ":" + std::to_string(Document.OpcodePos.Line + 1);
  auto MeasureCommand = [&](StringRef Name,
                            const std::vector<std::string> &Arguments) {
    Results.emplace_back(Name, measureTimeMs([&] {
                           checkResult(runMirls(Arguments).ExitCode >= 0,
                                       Name + " crashed");
                         }));
  };
  MeasureCommand("`xref`", {"xref", "--refs=%2", TempDir.getPath()});
  MeasureCommand("`lint`", {"lint", Path});
  MeasureCommand("`expand`", {"expand", Path});
  MeasureCommand("`expand --trace`", {"expand", "--trace", LocationArgument});
  MeasureCommand("`test`", {"test", Path});
  MeasureCommand("`simplify`", {"simplify", "--diff", Path});
  TempDir.writeText("input.mir",
                    std::string(Document.Text)
                        .insert(Document.Text.find('\n'), " | FileCheck %s"));
  MeasureCommand("`update-checks`", {"update-checks", "--diff", Path});

  std::vector<std::string> Flags;
  for (StringRef Argument :
       llvm::split(StringRef(Document.Text).split('\n').first, ' '))
    if (Argument.starts_with("-") && Argument.size() > 2)
      Flags.push_back(Argument.str());
  llvm::append_values(Flags, "-o=/dev/null", Path);
  Results.emplace_back("(`llc`, first RUN line)",
                       measureTimeMs([&] { runLlc(Flags); }));
  return Results;
}

void measureShapes() {
  const char *NameFilter = getenv("MIRLS_BENCH_SHAPE");
  std::string Header = "| ms |", Separator = "|---|";
  std::vector<std::string> Rows;
  for (const BenchmarkCase &C : Cases) {
    if (NameFilter && !StringRef(C.Name).contains(NameFilter))
      continue;
    llvm::errs() << "measuring " << C.Name << '\n';
    const ResultColumn SmallResults = measureInput(C.GenerateInput(1));
    const ResultColumn LargeResults = measureInput(C.GenerateInput(10));
    Header += formatv(" {0} |", C.Name);
    Separator += "--:|";
    Rows.resize(SmallResults.size());
    auto FormatValue = [](double Value) -> std::string {
      return formatv(Value < 10 ? "{0:F1}" : "{0:F0}", Value);
    };
    for (auto [Row, SmallResult, LargeResult] :
         llvm::zip_equal(Rows, SmallResults, LargeResults))
      Row += formatv(
          "{0} {1} / {2} |", Row.empty() ? "| " + SmallResult.first + " |" : "",
          FormatValue(SmallResult.second), FormatValue(LargeResult.second));
  }
  llvm::outs() << Header << '\n'
               << Separator << '\n'
               << llvm::join(Rows, "\n") << "\n\n";

  llvm::outs() << formatv(
      "Start-up (`--version`): {0:F1} ms; `llc`: {1:F1} ms\n",
      measureMedian(
          21, [] { return measureTimeMs([] { runMirls({"--version"}); }); }),
      measureMedian(
          21, [] { return measureTimeMs([] { runLlc({"--version"}); }); }));
}

} // namespace mirls::bench
