#include "bench/Measure.h"
#include "mirlib/support/Diff.h"
#include "tests/support/Process.h"
#include <thread>

using namespace std::chrono_literals;

namespace mirls::bench {

void checkResult(bool Condition, const Twine &Message) {
  if (!Condition)
    throw std::runtime_error("incorrect result: " + Message.str());
}

double measureTimeMs(llvm::function_ref<void()> Callback) {
  const auto StartTime = std::chrono::steady_clock::now();
  Callback();
  return std::chrono::duration<double, std::milli>(
             std::chrono::steady_clock::now() - StartTime)
      .count();
}

double measureMedian(unsigned NumSamples,
                     llvm::function_ref<double()> TakeSample) {
  std::vector<double> Samples(NumSamples);
  for (double &Value : Samples)
    Value = TakeSample();
  llvm::sort(Samples);
  return Samples[NumSamples / 2];
}

double measurePeakMemoryMiB(pid_t RootPid,
                            llvm::function_ref<void()> Callback) {
  double PeakMiB = 0;
  {
    std::jthread Sampler([&](const std::stop_token &StopToken) {
      for (; !StopToken.stop_requested(); std::this_thread::sleep_for(2ms))
        PeakMiB = std::max(PeakMiB, test::getProcessTreeMemoryMiB(RootPid));
    });
    Callback();
  }
  return std::max(PeakMiB, test::getProcessTreeMemoryMiB(RootPid));
}

void printComparisonHeader() {
  llvm::outs() << "| Workload | Compared with | mirls | Peer | Ratio "
                  "|\n|---|---|--:|--:|--:|\n";
}

void printRow(StringRef Workload, StringRef Peer, double MirlsResult,
              double PeerResult, StringRef Unit) {
  auto FormatValue = [&](double Value) -> std::string {
    return formatv(Value < 1     ? "{0:F3} {1}"
                   : Value < 100 ? "{0:F1} {1}"
                                 : "{0:F0} {1}",
                   Value, Unit);
  };
  llvm::outs() << formatv("| {0} | {1} | {2} | {3} | {4:F1}x |\n", Workload,
                          Peer, FormatValue(MirlsResult),
                          FormatValue(PeerResult), PeerResult / MirlsResult);
  llvm::outs().flush();
}

void checkErrorReporting(BenchmarkClient &Client) {
  checkResult(Client.ErrorLines.empty(),
              "the server reported errors in a valid file");
  const Position Pos = Client.Document.OpcodePos;
  Client.measureEdit({{Pos, Pos}, "x"});
  checkResult(
      llvm::is_contained(Client.ErrorLines, Pos.Line),
      "the server reported no error on the line with the invalid opcode");
}

BenchmarkClient::BenchmarkClient(std::vector<std::string> Command,
                                 const BenchmarkInput &Document)
    : LspClient(std::move(Command)), Document(Document) {
  constexpr int IncrementalSyncKind = 2;
  HasIncrementalSync =
      initialize()["textDocumentSync"]["change"] == IncrementalSyncKind;
  std::this_thread::sleep_for(50ms);
}

double BenchmarkClient::measureDiagnosticsLatency(StringRef Method,
                                                  Json Params) {
  Params["textDocument"]["uri"] = Document.Uri;
  Params["textDocument"]["version"] = ++Version;
  // Serialize the message before timing starts, because JSON escaping is the
  // client's cost.
  const std::string Body = Json{
      {"jsonrpc", "2.0"},
      {"method", Method.str()},
      {"params",
       std::move(Params)}}.dump();
  const std::string Message =
      "Content-Length: " + std::to_string(Body.size()) + "\r\n\r\n" + Body;
  Json Diagnostics;
  const double ElapsedMs = measureTimeMs([&] {
    sendBytes(Message);
    Diagnostics = waitForDiagnostics(Version, Document.Uri);
  });
  ErrorLines.clear();
  for (const Json &Diag : Diagnostics)
    if (Diag["severity"] == 1)
      ErrorLines.push_back(Diag["range"]["start"]["line"]);
  return ElapsedMs;
}

double BenchmarkClient::measureOpen() {
  return measureDiagnosticsLatency(
      "textDocument/didOpen",
      {{"textDocument", {{"languageId", "llvm-mir"}, {"text", Text}}}});
}

double BenchmarkClient::measureEdit(const TextEdit &Edit) {
  Json Change = {{"range", test::toJson(Edit.Loc)}, {"text", Edit.NewText}};
  if (!HasIncrementalSync)
    Change = {{"text", Text = applyEdits(Text, {Edit})}};
  return measureDiagnosticsLatency("textDocument/didChange",
                                   {{"contentChanges", Json::array({Change})}});
}

double BenchmarkClient::measureConstantEdit() {
  const std::string Value = std::to_string(10000 + ++NumEdits);
  const double ElapsedMs = measureEdit({ConstantRange, Value});
  ConstantRange.End.Column = ConstantRange.Begin.Column + Value.size();
  return ElapsedMs;
}

} // namespace mirls::bench
