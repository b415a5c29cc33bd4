#include "mirlib/trace/FailureReader.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/trace/DefaultPipeline.h"
#include "mirlib/verify/VerifierLog.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static std::string normalizeMessage(StringRef Message) {
  return numberDAGNodes(removeTags(Message.trim()));
}

std::string getErrorSignature(StringRef Message) {
  std::string Signature = getFirstMessageLine(normalizeMessage(Message));
  llvm::erase_if(Signature, llvm::isDigit);
  return Signature;
}

static std::optional<Origin> getIfSource(Origin InstrOrigin) {
  return isSourceInstr(InstrOrigin) ? std::optional(InstrOrigin) : std::nullopt;
}

/// SelectionDAG prints no location for an intrinsic that it cannot select.
std::optional<Origin>
FailureReader::findIntrinsicCall(StringRef Message) const {
  if (!Message.consume_front("Cannot select: intrinsic %"))
    return std::nullopt;
  const std::string Callee = "@" + getFirstMessageLine(Message);
  std::optional<Origin> CallOrigin;
  for (auto [Index, Text] : llvm::enumerate(Trace.SourceInstrs)) {
    const StringRef Suffix = Text.split(Callee).second;
    if (!Suffix.starts_with("(") && !Suffix.starts_with("."))
      continue;
    // If several calls match, only some overloads may fail; leave them to
    // bisection.
    if (CallOrigin)
      return std::nullopt;
    CallOrigin = Index;
  }
  return CallOrigin;
}

TraceError FailureReader::readMessage(TraceError::TraceErrorKind Kind,
                                      StringRef Message,
                                      StringRef PassContext) const {
  const std::string NormalizedMessage = normalizeMessage(Message);
  TraceError Result{.Kind = Kind,
                    .Message = getFirstMessageLine(NormalizedMessage),
                    .FailingInstr = getIfSource(
                        FindOrigin(findTag(getFirstMessageLine(Message))))};
  if (!Result.FailingInstr)
    Result.FailingInstr = findIntrinsicCall(Message);
  Result.Details = StringRef(NormalizedMessage).split('\n').second;
  Result.Signature = getErrorSignature(Message);
  Result.Pass.Title = parseRunningPass(PassContext).Title;
  return Result;
}

TraceError FailureReader::readError(const RecoverableError &Error) const {
  return readMessage(TraceError::RecoverableError, Error.Message,
                     Error.PassContext);
}

/// Returns \p PrintedInstr, from the verifier's log, without its slot index and
/// debug location.
static std::string normalizePrintedInstr(StringRef PrintedInstr) {
  const std::string UntaggedText = removeTags(PrintedInstr);
  const StringRef Text =
      StringRef(UntaggedText).substr(UntaggedText.find('\t') + 1);
  auto [Prefix, DebugLoc] = Text.split(" debug-location ");
  return (Prefix.rtrim(',') + DebugLoc.substr(DebugLoc.find(" :: "))).str();
}

TraceError FailureReader::readReports(StringRef Log, bool IsLastStepLog) const {
  const Listing &Code = *Trace.Steps.back().Code;
  auto RestoreNames = [&](StringRef Text) {
    return Trace.Names.restoreNames(Text, Code);
  };
  std::vector<TraceError> Errors;
  for (const VerifierLog::IndexedReport &Report :
       VerifierLog(Log).getIndexedReports(Trace.Name)) {
    const bool IsInListing =
        IsLastStepLog && Report.Index && *Report.Index < Code.Origins.size();
    const Origin InstrOrigin = IsInListing
                                   ? Code.Origins[*Report.Index]
                                   : FindOrigin(findTag(Report.InstrText));
    std::string Message = RestoreNames(Report.Message.rtrim('.'));
    if (!Report.OperandText.empty())
      Message += ": " + RestoreNames(Report.OperandText);
    if (!Report.InstrText.empty())
      Message += formatv(
          ", in `{0}`",
          IsInListing ? Trace.getInstrText(Code, *Report.Index)
                      : RestoreNames(normalizePrintedInstr(Report.InstrText)));
    else if (Report.BlockNumber)
      Message +=
          ", in " + RestoreNames(formatv("%bb.{0}", *Report.BlockNumber).str());
    if (InstrOrigin == origin::Prologue || InstrOrigin == origin::Epilogue)
      Message +=
          InstrOrigin == origin::Prologue ? " (prologue)" : " (epilogue)";
    Errors.push_back(
        {.Kind = TraceError::VerifierFailed,
         .Message = std::move(Message),
         .FailingInstr = getIfSource(InstrOrigin),
         .Details = RestoreNames(removeTags(llvm::join(Report.Details, "\n"))),
         .Signature = getErrorSignature(Report.Message)});
  }
  if (Errors.empty())
    return {TraceError::VerifierFailed,
            getFirstMessageLine(parseLlcStderr(Log).FromFirstError)};
  TraceError FirstError = std::move(Errors.front());
  Errors.erase(Errors.begin());
  FirstError.AdditionalReports = std::move(Errors);
  return FirstError;
}

TraceError FailureReader::readVerifierLog(StringRef Log) const {
  TraceError Result = readReports(Log, /*IsLastStepLog=*/true);
  Result.Pass = Trace.Steps.back().Pass;
  Result.Checkpoint = TraceError::AfterPass;
  return Result;
}

TraceError FailureReader::readFailure(const JobFailure &Failure,
                                      StringRef Log) const {
  const LlcStderr ParsedLog = parseLlcStderr(Log);
  if (Failure.Kind != JobFailure::Crash &&
      ParsedLog.RejectedFunction == Trace.Name) {
    // A pass called the verifier itself, as with -verify-coalescing.
    TraceError Result = readReports(Log, /*IsLastStepLog=*/false);
    Result.Pass.Title = parseRunningPass(Failure.PassContext).Title;
    Result.Checkpoint = ParsedLog.VerifierBanner.starts_with("Before")
                            ? TraceError::BeforePass
                            : TraceError::InPass;
    return Result;
  }
  TraceError Result = readMessage(TraceError::BackendFailure, Failure.Message,
                                  Failure.PassContext);
  Result.Cause = Failure;
  Result.Cause->Message = Result.Message;
  Result.Message = Result.Cause->formatMessage();
  return Result;
}

} // namespace mirls
