#include "mirlib/refactor/reduce/LlcFailure.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/refactor/GeneratedTest.h"
#include "mirlib/test/ValidationRun.h"
#include "mirlib/verify/VerifierLog.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace mirls {

bool hasCrashed(const LlcResult &Result) {
  return Result.Failure && (Result.Failure->Kind == JobFailure::Crash ||
                            Result.Failure->Kind == JobFailure::Abort);
}

bool hasTerminated(const LlcResult &Result) {
  return !Result.Failure || hasCrashed(Result) ||
         Result.Failure->Kind == JobFailure::Exit;
}

/// Returns the opcode of the printed machine instruction \p Text.
static std::string getPrintedOpcode(StringRef Text) {
  const Body Code = parseBody(Text);
  return Code.Instructions.empty() ? "" : Code.Instructions[0].Opcode.str();
}

/// Returns the types, the opcode and the intrinsic of the printed generic
/// instruction \p Text.
static std::string getGenericOperation(StringRef Text) {
  std::string Operation;
  const Body Code = parseBody(Text);
  for (const Instruction &I : Code.Instructions) {
    Operation += I.Opcode;
    for (const Operand &Op : I.Operands)
      Operation += Op.Text.starts_with("intrinsic(") ? Op.Text : Op.getType();
  }
  return Operation;
}

/// Removes the source location and the function's name from \p Message, and
/// returns that name.
static std::string consumeErrorContext(StringRef &Message) {
  static const llvm::Regex Location("^[^ ]+:[0-9]+:[0-9]+: "),
      FunctionPrefix("^in function ([^ ]+) [^:]*: "),
      FunctionSuffix(" \\(?in function:? '?([^']*[^')])'?\\)?$"),
      LineSuffix(" at line [0-9]+$");
  SmallVector<StringRef, 2> Groups;
  StringRef Function;
  if (Location.match(Message, &Groups))
    Message.consume_front(Groups[0]);
  if (LineSuffix.match(Message, &Groups))
    Message.consume_back(Groups[0]);
  if (FunctionPrefix.match(Message, &Groups) ||
      FunctionSuffix.match(Message, &Groups)) {
    Function = Groups[1];
    if (!Message.consume_front(Groups[0]))
      Message.consume_back(Groups[0]);
  }
  return Function.str();
}

static LlcFailure parseErrorMessage(StringRef Text, StringRef CheckPrefix) {
  StringRef Message = takeLine(Text).trim();
  LlcFailure Failure{.Function = consumeErrorContext(Message)};
  Message = Message.split(", debug-location ").first;
  const auto [Reason, Subject] = Message.split(": ");
  std::string Pattern = formatLiteralPattern(Message);
  Failure.Description = Failure.Signature = Message;
  if (Reason == "Cannot select" && Subject.contains(" = ")) {
    // "t7: i64 = RISCVISD::ORC_B t2", with addresses in a release build.
    const auto [Types, Operation] = Subject.split(": ").second.split(" = ");
    const std::string Node =
        formatv("{0} = {1}", Types,
                Operation.substr(0, Operation.find_first_of(" <,")));
    Failure.Description = Failure.Signature = "Cannot select: " + Node;
    Pattern = "Cannot select: {{.*}}: " + Node;
  } else if (Subject.starts_with("G_") || Subject.contains(" G_")) {
    Failure.Signature = Reason.str() + getGenericOperation(Subject);
  } else if (Reason != "Cannot select") {
    static const llvm::Regex Number("0x[0-9a-f]+|[0-9]+");
    while (Number.match(Failure.Signature))
      Failure.Signature = Number.sub("", Failure.Signature);
  }
  Failure.CheckPatterns = {CheckPrefix.str() + Pattern};
  Failure.IsSelectionFailure = llvm::any_of(
      ArrayRef<StringRef>{"cannot select", "unable to ", "do not know how to"},
      [&](StringRef Prefix) {
        return Message.starts_with_insensitive(Prefix);
      });
  return Failure;
}

static std::vector<LlcFailure> parseVerifierFailures(StringRef Log,
                                                     const LlcStderr &Stderr) {
  std::vector<LlcFailure> Failures;
  const StringRef Banner = Stderr.VerifierBanner;
  for (const VerifierLog::Report &Report :
       VerifierLog(Log).getIndexedReports(Stderr.RejectedFunction)) {
    // A tab follows the instruction's slot index.
    const std::string Opcode = getPrintedOpcode(
        Report.InstrText.substr(Report.InstrText.find('\t') + 1));
    LlcFailure Failure{.Signature = (Banner + Report.Message).str(),
                       .Opcode = Opcode,
                       .Description =
                           "Bad machine code: " + Report.Message.str() +
                           (Opcode.empty() ? "" : ": " + Opcode),
                       .Function = Stderr.RejectedFunction.str()};

    if (StringRef Title = Banner; Title.consume_front("After "))
      Failure.PassTitle = Title;
    if (!Banner.empty())
      Failure.CheckPatterns.push_back(formatLiteralPattern(Banner));
    Failure.CheckPatterns.push_back("*** Bad machine code: " +
                                    formatLiteralPattern(Report.Message));
    if (!Opcode.empty())
      Failure.CheckPatterns.push_back("- instruction: {{.*}}" + Opcode);
    Failures.push_back(std::move(Failure));
  }
  return Failures;
}

static LlcFailure parseCrash(const LlcResult &Result, StringRef PassTitle) {
  const std::string Assertion = findCrashMessage(Result.Stderr);
  LlcFailure Failure{.RequiresAssertions = !Assertion.empty()};
  Failure.Signature = Failure.Description =
      Assertion.empty() ? Result.Failure->formatMessage() : Assertion;
  constexpr StringRef UnreachableMarker = "UNREACHABLE executed";
  if (!Assertion.empty()) {
    const StringRef Text =
        StringRef(Assertion).split(UnreachableMarker).first.trim();
    Failure.CheckPatterns = {
        formatLiteralPattern(Text.empty() ? UnreachableMarker : Text)};
  } else if (PassTitle.empty()) {
    Failure.CheckPatterns = {"Stack dump:"};
  } else {
    // The new pass manager uses other quotes.
    Failure.CheckPatterns = {formatLiteralPattern(
        StringRef(Result.Failure->PassContext).rsplit(" on ").first)};
  }
  return Failure;
}

/// Returns the failures that made llc stop before the end of the module.
static std::vector<LlcFailure> parseFatalFailures(const LlcResult &Result,
                                                  const LlcStderr &Stderr) {
  const RunningPass Pass = parseRunningPass(Result.Failure->PassContext);
  std::vector<LlcFailure> Failures =
      parseVerifierFailures(Result.Stderr, Stderr);
  if (Failures.empty() && !Stderr.FatalError.empty())
    Failures = {parseErrorMessage(Stderr.FatalError, "LLVM ERROR: ")};
  if (Failures.empty() && hasCrashed(Result))
    Failures = {parseCrash(Result, Pass.Title)};
  for (LlcFailure &Failure : Failures) {
    Failure.Signature += Pass.Title;
    Failure.IsInputInvalid = !Stderr.RejectedFunction.empty() &&
                             Stderr.VerifierBanner.empty() &&
                             Pass.Title.empty();
    if (Failure.Function.empty())
      Failure.Function = Pass.Function;
    if (Failure.PassTitle.empty())
      Failure.PassTitle = Pass.Title;
  }
  return Failures;
}

std::vector<LlcFailure> parseLlcFailures(const LlcResult &Result) {
  if (Result.isSuccess() || !hasTerminated(Result))
    return {};
  const LlcStderr Stderr = parseLlcStderr(Result.Stderr);
  std::vector<LlcFailure> Failures;
  Failures.reserve(Stderr.Errors.size());
  for (StringRef Error : Stderr.Errors)
    Failures.push_back(parseErrorMessage(Error, ""));
  if (Result.Failure)
    llvm::append_range(Failures, parseFatalFailures(Result, Stderr));
  if (Failures.empty())
    Failures = {parseErrorMessage(getFirstErrorMessage(Result), "")};

  std::vector<LlcFailure> DistinctFailures;
  llvm::StringSet<> Signatures;
  for (LlcFailure &Failure : Failures)
    if (Signatures.insert(Failure.Signature + Failure.Opcode).second)
      DistinctFailures.push_back(std::move(Failure));
  return DistinctFailures;
}

} // namespace mirls
