#include "mirlib/refactor/reduce/FailureSearch.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/test/ValidationRun.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace mirls {

/// Returns the reason why \p Result is not a failure of a pass on \p Input, or
/// an empty string.
static std::string findUsageError(const Candidate &Input,
                                  const LlcResult &Result,
                                  const AnalysisContext &Ctx) {
  if (!hasTerminated(Result))
    return Result.Failure->formatMessage();
  if (!Result.UnsupportedFlag.empty())
    return "mirls does not support '-" + Result.UnsupportedFlag + "'";
  if (Result.isSuccess() || hasCrashed(Result))
    return "";
  const StringRef Name = Input.File->getPath();
  for (StringRef Log = Result.Stderr; !Log.empty();) {
    const StringRef Line = takeLine(Log);
    StringRef Message = Line.substr(Line.find(Name));
    if (const auto Location = consumeErrorLocation(Message, Name)) {
      Message = Message.ltrim(": ");
      Message.consume_front("error: ");
      return formatv("llc cannot parse line {0}: {1}", Location->Line, Message);
    }
  }
  if (const auto Errors = parseParserErrors(Result.Stderr, Name);
      !Errors.empty())
    return "llc cannot parse the file: " + Errors.front().Message;
  StringRef Log = Result.Stderr;
  if (reportsErrorBeforeOpeningOutput(Log) || reportsErrorWithoutCleanup(Log))
    return "llc rejects the input: " + stripErrorPrefixes(takeLine(Log)).str();

  const std::vector<LlcFailure> Failures = parseLlcFailures(Result);
  if (Failures.front().Function.empty() &&
      ReductionGoal{Failures.front()}.isReproducedBy(
          Input.replaceText(Input.isMIR() ? "--- |\n  ;\n" : "").runLlc(Ctx)))
    return "llc fails on an empty module too: " + Failures.front().Description;
  return "";
}

/// Selects a failure of \p Result, or its success if \p Pattern matches that.
static std::optional<ReductionGoal> selectGoal(const LlcResult &Result,
                                               StringRef Function,
                                               const llvm::Regex *Pattern) {
  if (Pattern && !matchesLlcOutput(*Pattern, Result))
    return std::nullopt;
  if (Result.isSuccess())
    return Pattern ? std::optional(
                         ReductionGoal{std::nullopt, Pattern, Function.str()})
                   : std::nullopt;
  std::vector<LlcFailure> Failures = parseLlcFailures(Result);
  std::ranges::stable_partition(Failures, [&](const LlcFailure &Failure) {
    return Pattern && Pattern->match(Failure.Description);
  });
  for (const LlcFailure &Failure : Failures)
    if (Function.empty() || Failure.Function.empty() ||
        Failure.Function == Function)
      return ReductionGoal{Failure, Pattern,
                           Function.empty() ? Failure.Function
                                            : Function.str()};
  return std::nullopt;
}

llvm::Expected<FailureSearch> searchFailures(const Candidate &Input,
                                             StringRef Function,
                                             const llvm::Regex *Pattern,
                                             const AnalysisContext &Ctx) {
  FailureSearch Search;
  llvm::StringSet<> Signatures;
  std::vector<std::string> Names = Input.getFunctionNames();
  Candidate Remainder = Input;
  // llc stops at the first fatal error, so each run omits one more function.
  for (unsigned RunCount = 0; !Ctx.isCancelled(); ++RunCount) {
    LlcResult Result = Remainder.runLlc(Ctx);
    if (std::string Error = findUsageError(Remainder, Result, Ctx);
        !Error.empty()) {
      if (RunCount == 0)
        return llvm::createStringError(Error);
      break;
    }
    const std::vector<LlcFailure> Failures = parseLlcFailures(Result);
    for (const LlcFailure &Failure : Failures)
      if (Signatures.insert(Failure.Signature).second)
        Search.Failures.push_back(Failure);
    const bool HasStoppedEarly = Result.Failure && !Failures.empty();
    if (!Search.Input)
      if (auto Goal = selectGoal(Result, Function, Pattern)) {
        Search.Input = Remainder;
        Search.InputResult = std::move(Result);
        Search.Goal = std::move(*Goal);
      }
    if (!HasStoppedEarly || (Search.Input && !Function.empty()) ||
        !std::erase(Names, Failures.back().Function) || Names.empty())
      break;
    if (Search.Input && RunCount + 1 >= MaxFailingFunctions) {
      Search.IsIncomplete = true;
      break;
    }
    Remainder = Input.keepFunctions(Names);
  }
  return Search;
}

} // namespace mirls
