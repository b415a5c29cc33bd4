#include "mirlib/lint/ExpectedErrors.h"
#include "mirlib/source/DocumentComments.h"
#include "mirlib/test/TestRunner.h"

namespace mirls {

TestInputKind getTestInputKind(const SourceFile &File,
                               const Configuration &Config) {
  const TestScript &Script = File.getTestScript();
  if (Config.Command && !Config.Command->ReadsTestFile)
    return TestInputKind::Template;
  if (!Script.XFailConditions.empty())
    return TestInputKind::Invalid;
  if (Config.Command)
    return Config.Command->Shell->expectsFailure() ? TestInputKind::Invalid
                                                   : TestInputKind::Valid;
  for (const RunLine &Run : Script.RunLines)
    for (const ShellPipeline &Pipeline : Run.Pipelines)
      if (llvm::any_of(Pipeline.Commands,
                       std::mem_fn(&ShellCommand::expectsFailure)))
        return TestInputKind::Invalid;
  return TestInputKind::Valid;
}

/// Appends to \p Literals the literal parts of the pattern of \p Check that can
/// be part of an error message.
static void appendPatternLiterals(const CheckDirective &Check,
                                  std::vector<StringRef> &Literals) {
  auto AddLiteral = [&](StringRef Literal) {
    if (Literal.contains("error:"))
      Literal = Literal.split("error:").second;
    if (Literal = Literal.trim(" \t:0123456789"); Literal.size() >= 4)
      Literals.push_back(Literal);
  };
  const char *Begin = Check.Pattern.begin();
  for (const PatternPart &Part : parsePatternParts(Check))
    AddLiteral(
        sliceBetween(std::exchange(Begin, Part.Text.end()), Part.Text.begin()));
  AddLiteral(sliceBetween(Begin, Check.Pattern.end()));
}

/// Fills PatternLiterals, and returns the range of the check directive inside
/// \p EchoedLine, if any.
std::optional<Range>
ExpectedErrors::collectPatternLiterals(const RunContext &Run,
                                       StringRef EchoedLine) {
  std::optional<Range> EchoedCheckLoc;
  for (const FileCheckCommand &FileCheckCmd :
       Run.File.getTestScript().FileCheckCommands) {
    if (FileCheckCmd.SourceLlc != Run.Config.Command ||
        !FileCheckCmd.ChecksTestFile)
      continue;
    for (const Section &S : Run.File.getSections()) {
      const CheckDirectives Checks =
          getCheckDirectives(*S.Doc, FileCheckCmd.Prefixes);
      for (const CheckDirective &Check : *Checks) {
        if (Check.Kind == CheckDirective::Comment ||
            Check.Kind == CheckDirective::Not)
          continue;
        appendPatternLiterals(Check, PatternLiterals);
        if (containsSlice(EchoedLine, Check.Text))
          EchoedCheckLoc = S.getRange(Check.getName());
      }
    }
  }
  return EchoedCheckLoc;
}

static bool isTestFailing(const RunContext &Run) {
  const std::optional<TestResult> Result =
      llvm::expectedToOptional(runTest(Run.File, Run.createAnalysisContext()));
  return Result && Result->Outcome == Verdict::Fail;
}

ExpectedErrors::ExpectedErrors(const RunContext &Run)
    : IsInvalid(getTestInputKind(Run.File, Run.Config) ==
                TestInputKind::Invalid) {
  const VerificationResult &Verification = Run.Verification;
  if (!IsInvalid || !Run.Config.Command ||
      !Run.File.getTestScript().XFailConditions.empty() ||
      !Verification.UnknownFlags.empty() || !Verification.RejectedFlags.empty())
    return;
  // llc parses and verifies the functions sequentially.
  const auto FirstInvalidDoc =
      llvm::find_if(Verification.Documents, [](const auto &Entry) {
        return !Entry.second->Errors.empty();
      });
  if (FirstInvalidDoc == Verification.Documents.end())
    return;
  const std::vector<LlvmError> &Errors = FirstInvalidDoc->second->Errors;
  const auto FirstParseError = llvm::find_if(
      Errors, [](const LlvmError &E) { return E.Source == LlvmError::Parser; });
  if (FirstParseError == Errors.end())
    return;

  const std::optional<Range> EchoedCheckLoc = collectPatternLiterals(
      Run, (*FirstInvalidDoc->first)->getLine(FirstParseError->Loc.Begin.Line));
  if (matchesCheckPattern(*FirstParseError))
    return;
  EchoedCheck = EchoedCheckLoc;
  // A test cannot expect a hang, and running it would wait for that again.
  const bool MayHang =
      !findUnclosedComments(*FirstInvalidDoc->first->Doc).empty() ||
      llvm::any_of(llvm::make_range(Errors.begin(), FirstParseError),
                   [](const LlvmError &E) {
                     return E.Message.starts_with(
                         JobFailure{JobFailure::Timeout}.formatMessage());
                   });
  // The substring comparison is cheap but heuristic, so run the test to
  // confirm.
  HasUnexpectedParseError = EchoedCheck || MayHang || isTestFailing(Run);
}

bool ExpectedErrors::matchesCheckPattern(const LlvmError &Error) const {
  // Compare only a prefix: the rest of the message may contain names that were
  // mapped back to the source numbering.
  constexpr size_t PrefixLength = 16;
  const StringRef Message = Error.Message;
  return llvm::any_of(PatternLiterals, [&](StringRef Literal) {
    return Message.contains(Literal.take_front(PrefixLength)) ||
           Literal.contains(Message.take_front(PrefixLength));
  });
}

bool ExpectedErrors::isExpected(const LlvmError &Error) const {
  return IsInvalid &&
         (!HasUnexpectedParseError || Error.Source != LlvmError::Parser ||
          matchesCheckPattern(Error));
}

} // namespace mirls
