#include "mirlib/backend/LlcStderr.h"
#include "mirlib/test/Explain.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

constexpr unsigned MaxContextLines = 12;

std::string formatJobFailure(StringRef Program, const JobFailure &Failure) {
  StringRef PassContext = Failure.PassContext;
  std::string Message =
      formatv("{0} failed: {1}", Program, Failure.formatMessage());
  if (PassContext.consume_front("Running "))
    Message += " while running " + PassContext.str();
  return Message;
}

static std::string getLeadingLines(StringRef Text) {
  StringRef Remaining = Text;
  for (unsigned I = 0; I < MaxContextLines; ++I)
    takeLine(Remaining);
  return Text.drop_back(Remaining.size()).rtrim().str();
}

/// Consumes a leading `name:12:5: ` from \p Message, and returns the source
/// range that it refers to.
static std::optional<Range> consumeLocation(StringRef &Message,
                                            StringRef InputName,
                                            const SourceFile &File) {
  StringRef Remaining = Message;
  const auto [Line, Column] =
      consumeErrorLocation(Remaining, InputName).value_or(ErrorLocation());
  if (Line == 0 || Line - 1 > File.getEndPosition().Line)
    return std::nullopt;
  Message = stripErrorPrefixes(Remaining.ltrim(": "));
  const StringRef Text = File.getLine(Line - 1);
  const StringRef Word =
      Text.substr(std::max(Column, 1U) - 1).take_until(llvm::isSpace);
  return File.getSectionAt(Line - 1).getRange(Word);
}

static std::optional<Range> findFunctionName(const SourceFile &File,
                                             StringRef FunctionName) {
  const Section *Function = File.findFunction(FunctionName);
  const YamlNode *Name =
      Function ? (*Function)->getYaml().findChild("name") : nullptr;
  return Name ? std::optional(Function->getRange(Name->RawValue))
              : std::nullopt;
}

static LlcDiagnosis createDiagnosis(const LlcCommand &Llc,
                                    const LlcResult &Result,
                                    const LlcStderr &ParsedStderr,
                                    StringRef ErrorLine) {
  LlcDiagnosis Diagnosis{Llc.getProgramLoc(), ErrorLine.str(),
                         ParsedStderr.RejectedFunction.str(),
                         !ParsedStderr.RejectedFunction.empty()};
  if (!Result.Failure || Diagnosis.IsFromVerifier)
    return Diagnosis;
  Diagnosis.Function = parseRunningPass(Result.Failure->PassContext).Function;
  if (Result.Failure->Kind == JobFailure::Crash)
    Diagnosis.Message = Result.Failure->Message;
  return Diagnosis;
}

TestFailure explainLlcFailure(const SourceFile &File, const LlcCommand &Llc,
                              const LlcJob &Job, const LlcResult &Result) {
  const std::string InputName =
      Job.InputName == "-" ? "<stdin>" : Job.InputName;
  const StringRef StderrText = Job.MergeStderr ? Result.Stdout : Result.Stderr;
  const LlcStderr ParsedStderr = parseLlcStderr(StderrText);
  StringRef Log =
      (ParsedStderr.FromFirstError.empty() ? StderrText
                                           : ParsedStderr.FromFirstError)
          .trim();
  StringRef Remaining = Log;
  StringRef ErrorLine = stripErrorPrefixes(takeLine(Remaining));
  // The IR verifier prints its diagnostics before the summary error.
  if (ErrorLine.consume_front("'" + InputName + "': "))
    Remaining = Log = StderrText;
  std::optional<Range> Loc;
  if (Llc.ReadsTestFile)
    Loc = consumeLocation(ErrorLine, InputName, File);

  TestFailure Diag{.Message = "llc failed: " + ErrorLine.str()};
  if (ErrorLine == "unknown key '...'" &&
      File.getLine(File.getEndPosition().Line) == "...")
    Diag.Message += "; add a line break at the end of the file";
  // An error with a location is followed only by the quoted source line.
  if (!Loc && !Remaining.empty())
    Diag.Context = getLeadingLines(Log.take_front(findCrashReport(Log)));
  if (Result.Failure &&
      (Result.Failure->Kind == JobFailure::Crash || Log.empty()))
    Diag.Message = formatJobFailure("llc", *Result.Failure);
  else if (Log.empty())
    Diag.Message = formatv("llc exited with code {0}", Result.ExitCode);
  if (!Loc) {
    Diag.Llc = createDiagnosis(Llc, Result, ParsedStderr, ErrorLine);
    Loc = findFunctionName(File, Diag.Llc->Function);
  }
  Diag.Loc = Loc.value_or(Llc.getProgramLoc());
  return Diag;
}

} // namespace mirls
