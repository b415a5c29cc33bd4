#include "mirlib/verify/LogErrors.h"
#include "mirlib/verify/VerifierLog.h"

namespace mirls {

/// Returns the operand, instruction or block label of \p Report in the dump, or
/// an empty string.
static StringRef findReportedText(const Body &Code,
                                  const VerifierLog::IndexedReport &Report) {
  if (Report.Index && *Report.Index < Code.Instructions.size()) {
    const Instruction &I = Code.Instructions[*Report.Index];
    const Operand *Op =
        Report.OperandIndex ? I.getLLVMOperand(*Report.OperandIndex) : nullptr;
    if (!Op)
      return I.Opcode;
    return Op->getReg().empty() ? Op->Text : Op->getReg();
  }
  if (Report.BlockNumber && Report.InstrText.empty())
    for (const Block &B : Code.Blocks)
      if (B.getNumber() == std::to_string(*Report.BlockNumber))
        return B.Label;
  return {};
}

static void addVerifierReports(const Document &Doc,
                               std::vector<LlvmError> &Errors) {
  std::string Text;
  std::vector<StringRef> ReportLines;
  for (StringRef Remaining = Doc.getText(); !Remaining.empty();) {
    StringRef Line = Doc.getDump().removeMargin(takeLine(Remaining));
    if (Line.contains(VerifierReportMarker))
      ReportLines.push_back(Line =
                                Line.substr(Line.find(VerifierReportMarker)));
    else if (Line.contains(DumpHeaderMarker))
      Line = Line.substr(Line.find(DumpHeaderMarker));
    (Text += Line) += '\n';
  }
  const VerifierLog Log(Text);
  for (auto [Report, ReportLine] :
       llvm::zip(Log.getIndexedReports(Doc.getName()), ReportLines)) {
    const StringRef ErrorText = findReportedText(Doc.getBody(), Report);
    Errors.push_back({LlvmError::Verifier,
                      Doc.getRange(ErrorText.empty() ? ReportLine : ErrorText),
                      Report.Message.str(), Report.getOperandName().str(),
                      Report.formatDetails()});
  }
}

static void addFatalErrors(const Document &Doc,
                           std::vector<LlvmError> &Errors) {
  for (StringRef Marker : {"LLVM ERROR: ", ": Assertion `"})
    for (StringRef Remaining = Doc.getText(); Remaining.contains(Marker);) {
      const StringRef Line = getEnclosingLine(
          Doc.getText(), Remaining.begin() + Remaining.find(Marker));
      Remaining = sliceBetween(Line.end(), Remaining.end());
      // The verifier's summary repeats its reports.
      if (!Line.contains(" machine code errors") || Errors.empty())
        Errors.push_back({LlvmError::CrashOrTimeout, Doc.getRange(Line),
                          Line.substr(Line.find(Marker)).ltrim(": ").str()});
    }
}

std::vector<LlvmError> findLogErrors(const Document &Doc) {
  std::vector<LlvmError> Errors;
  if (Doc.getText().contains(VerifierReportMarker))
    addVerifierReports(Doc, Errors);
  addFatalErrors(Doc, Errors);
  return Errors;
}

} // namespace mirls
