#pragma once

#include "bench/Inputs.h"
#include "tests/support/LspClient.h"

namespace mirls::bench {

using test::Json;
using test::LspClient;

/// Throws if \p Condition is false, because the timing of an incorrect result
/// is invalid.
void checkResult(bool Condition, const Twine &Message);

double measureTimeMs(llvm::function_ref<void()> Callback);
/// Calls \p TakeSample \p NumSamples times and returns the median.
double measureMedian(unsigned NumSamples,
                     llvm::function_ref<double()> TakeSample);

/// Returns the peak total PSS, in MiB, of \p RootPid and its descendants while
/// \p Callback runs.
double measurePeakMemoryMiB(pid_t RootPid, llvm::function_ref<void()> Callback);

/// A client of a language server with one open document.
class BenchmarkClient : public LspClient {
public:
  /// Initializes the server and waits 50 ms for its startup to complete.
  BenchmarkClient(std::vector<std::string> Command,
                  const BenchmarkInput &Document);
  explicit BenchmarkClient(const BenchmarkInput &Document)
      : BenchmarkClient({MIRLS_PROGRAM, "server"}, Document) {}

  // Each method returns the milliseconds until diagnostics are published, and
  // updates ErrorLines.
  double measureOpen();
  double measureEdit(const TextEdit &Edit);
  /// Replaces the constant with a previously unused value.
  double measureConstantEdit();

  Json sendDocumentRequest(StringRef Method, Position Pos,
                           const Json &ExtraParams = Json::object()) {
    return sendRequestAt(Method, Pos, ExtraParams, Document.Uri);
  }

  const BenchmarkInput &Document;
  /// The line numbers of the most recently published errors.
  std::vector<uint32_t> ErrorLines;

private:
  double measureDiagnosticsLatency(StringRef Method, Json Params);

  /// If false, each change notification must contain the whole Text.
  bool HasIncrementalSync = false;
  std::string Text = Document.Text;
  int Version = 0;
  Range ConstantRange = Document.ConstantRange;
  unsigned NumEdits = 0;
};

/// Checks that the document has no error, and has one after its opcode is
/// misspelled.
void checkErrorReporting(BenchmarkClient &Client);

void printComparisonHeader();
void printRow(StringRef Workload, StringRef Peer, double MirlsResult,
              double PeerResult, StringRef Unit = "ms");

/// Each prints a Markdown table.
void compareWithPeers();
void compareOnCorpus();
void compareOnCompilerOutput();
void measureErrorGrowth();
void measureShapes();
void compareWithLLVMReduce();
void measureLogs();
void measureCheckout();

} // namespace mirls::bench
