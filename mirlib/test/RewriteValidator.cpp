#include "mirlib/test/RewriteValidator.h"
#include "llvm/ADT/StringSet.h"
#include <ranges>
#include <set>

namespace mirls {

using ValidationErrors = std::vector<ValidationError>;

const ValidationRun &RewriteValidator::getOrRunTest(RunCache &Cache,
                                                    const SourceFile::Ptr &File,
                                                    TestOptions Options) {
  auto [It, IsNew] = Cache.try_emplace(File);
  ValidationRun &Result = It->second;
  if (!IsNew)
    return Result;
  if (!ToolError)
    if (llvm::Error Err =
            runForValidation(*File, Ctx, Options).moveInto(Result))
      ToolError = toString(std::move(Err));
  if (ToolError) {
    Result.Outcome = Verdict::Unsupported;
    Result.Reason = *ToolError;
    for (unsigned RunLineNumber = 0;
         RunLineNumber <= File->getTestScript().RunLines.size();
         ++RunLineNumber)
      Result.InconclusiveLines[RunLineNumber] = *ToolError;
  }
  return Result;
}

const ValidationRun &RewriteValidator::runTest(const SourceFile::Ptr &File) {
  return getOrRunTest(CachedRuns, File, RunOptions);
}

const ValidationRun &
RewriteValidator::runWithoutPasses(const SourceFile::Ptr &File) {
  return getOrRunTest(CachedRunsWithoutPasses, File, {.DisablePasses = true});
}

llvm::Error RewriteValidator::getToolError() const {
  return ToolError ? llvm::createStringError(*ToolError)
                   : llvm::Error::success();
}

static std::vector<OwnedDirective> getDirectives(const SourceFile &File) {
  return getOwnedDirectives(File, File.getTestScript().getCheckPrefixes());
}

/// lit finds its keywords at any column, so it also matches the end of
/// `ONE-RUN:`.
static ValidationErrors findNewLitLines(const SourceFile &OldFile,
                                        const SourceFile &NewFile) {
  const std::string OldText = OldFile.getText(), NewText = NewFile.getText();
  const std::vector<LitLine> OldLines = findLitLines(OldText);
  const std::vector<LitLine> NewLines = findLitLines(NewText);
  if (std::ranges::equal(OldLines, NewLines, {}, &LitLine::Kind,
                         &LitLine::Kind))
    return {};
  for (const LitLine &Line : NewLines)
    if (StringRef Text = getEnclosingLine(NewText, Line.Keyword.begin()).trim();
        !StringRef(OldText).contains(Text))
      return {{"", formatv("lit would read '{0}' as a {1} line", Text,
                           Line.Keyword.rtrim(":."))}};
  return {{"", formatv("lit would read {0} RUN or condition lines instead of "
                       "{1}",
                       NewLines.size(), OldLines.size())}};
}

static ValidationErrors findLostDirectives(const SourceFile &OldFile,
                                           const RewriteCandidate &Candidate) {
  // Without regeneration, a pattern may be respelled.
  auto GetKey = [&](const OwnedDirective &Directive) {
    return Candidate.RegeneratedLines ? Directive.Text : Directive.getName();
  };
  llvm::StringMap<int> Counts;
  for (const OwnedDirective &Directive : getDirectives(*Candidate.File))
    ++Counts[GetKey(Directive)];
  for (const OwnedDirective &Directive : getDirectives(OldFile)) {
    if (Candidate.RegeneratedLines &&
        llvm::binary_search(*Candidate.RegeneratedLines, Directive.getLine()))
      continue;
    if (--Counts[GetKey(Directive)] < 0)
      return {{Directive.getFunctionName().str(),
               Directive.formatQuoted() + " would be deleted",
               ValidationError::Weakening, 0, Directive.getLine()}};
  }
  return {};
}

/// Appends the failures of RUN line \p RunLineNumber to \p Errors. Directives
/// are quoted from \p OldFile, so that the user can find them.
static void addFailures(const SourceFile &OldFile,
                        const RewriteCandidate &Candidate,
                        const ValidationRun &NewResult, unsigned RunLineNumber,
                        ValidationErrors &Errors) {
  const TestFailure &FirstFailure = *NewResult.findFailure(RunLineNumber);
  const size_t ErrorCount = Errors.size();
  std::set<uint32_t> FailedLines;
  for (const TestFailure &Failure : NewResult.Failures)
    if (Failure.RunLineNumber == RunLineNumber && Failure.IsFromFileCheck)
      FailedLines.insert(Failure.Loc.Begin.Line);
  if (!Candidate.RegeneratedLines)
    for (const auto &[OldDirective, NewDirective] :
         llvm::zip(getDirectives(OldFile), getDirectives(*Candidate.File)))
      if (FailedLines.contains(NewDirective.getLine()))
        Errors.push_back({OldDirective.getFunctionName().str(),
                          OldDirective.formatQuoted() + " would fail",
                          ValidationError::Regression, RunLineNumber,
                          OldDirective.getLine()});
  if (Errors.size() > ErrorCount)
    return;
  StringRef Message = FirstFailure.Message;
  const bool IsFromLlc =
      Message.consume_front("llc failed: ") || RunLineNumber == 0;
  Errors.push_back({"",
                    IsFromLlc ? ("llc would fail: " + Message).str()
                              : formatv("RUN line {0} would fail: {1}",
                                        RunLineNumber, Message),
                    ValidationError::Regression, RunLineNumber});
}

/// Whether \p Candidate may change the result of RUN line \p RunLineNumber.
/// Regeneration changes only the directives of some prefixes.
static bool affectsRunLine(const SourceFile &OldFile,
                           const RewriteCandidate &Candidate,
                           unsigned RunLineNumber) {
  if (!Candidate.RegeneratedLines)
    return true;
  auto GetTexts = [](const SourceFile &File, const CheckPrefixes &Prefixes) {
    std::vector<StringRef> Texts;
    for (const OwnedDirective &Directive : getOwnedDirectives(File, Prefixes))
      Texts.push_back(Directive.Text);
    return Texts;
  };
  return llvm::any_of(OldFile.getTestScript().FileCheckCommands,
                      [&](const FileCheckCommand &Check) {
                        return Check.RunLineNumber == RunLineNumber &&
                               Check.ChecksTestFile &&
                               GetTexts(OldFile, Check.Prefixes) !=
                                   GetTexts(*Candidate.File, Check.Prefixes);
                      });
}

/// Returns the 1-based RUN line numbers, or only 0 for a file without RUN
/// lines.
static auto getRunNumbers(const SourceFile &File) {
  const unsigned NumRunLines = File.getTestScript().RunLines.size();
  return std::views::iota(std::min(1U, NumRunLines), NumRunLines + 1);
}

ValidationErrors
RewriteValidator::findRegressions(const SourceFile::Ptr &OriginalFile,
                                  const RewriteCandidate &Candidate) {
  // FileCheck is slow on stale checks, and their result does not matter then.
  if (Candidate.RegeneratedLines &&
      runTest(Candidate.File).Outcome == Verdict::Pass)
    return {};
  const ValidationRun &OldResult = runTest(OriginalFile);
  const bool HasFewerMatches =
      !Candidate.RegeneratedLines && OldResult.countMatches() > 0 &&
      runTest(Candidate.File).countMatches() < OldResult.countMatches();
  ValidationErrors Errors, InconclusiveErrors;
  for (unsigned RunLineNumber : getRunNumbers(*OriginalFile)) {
    if (auto ReasonIt = OldResult.InconclusiveLines.find(RunLineNumber);
        ReasonIt != OldResult.InconclusiveLines.end()) {
      if (RunLineNumber != 0 &&
          affectsRunLine(*OriginalFile, Candidate, RunLineNumber))
        InconclusiveErrors.push_back(
            {"", formatv("RUN line {0} {1}", RunLineNumber, ReasonIt->second),
             ValidationError::Inconclusive, RunLineNumber});
      continue;
    }
    const TestFailure *OldFailure = OldResult.findFailure(RunLineNumber);
    if (OldFailure && !OldFailure->IsFromFileCheck)
      continue;
    const ValidationRun &NewResult = runTest(Candidate.File);
    if (const TestFailure *NewFailure = NewResult.findFailure(RunLineNumber)) {
      if (!OldFailure || HasFewerMatches || !NewFailure->IsFromFileCheck)
        addFailures(*OriginalFile, Candidate, NewResult, RunLineNumber, Errors);
    } else if (!NewResult.hasPassed(RunLineNumber)) {
      Errors.push_back({"",
                        formatv("the rewritten RUN line {0} {1}", RunLineNumber,
                                NewResult.InconclusiveLines.at(RunLineNumber)),
                        ValidationError::Regression, RunLineNumber});
    }
  }
  if (Errors.empty() && OldResult.Outcome == Verdict::XFail &&
      runTest(Candidate.File).Outcome != Verdict::XFail)
    Errors.push_back({"", "the test is marked XFAIL, and would pass"});
  return Errors.empty() ? InconclusiveErrors : Errors;
}

namespace {

/// The directives that fail in one RUN line.
struct FailedDirectives {
  llvm::StringSet<> Functions;
  /// The indexes of the failing CHECK-NOTs among the file's directives.
  std::set<size_t> NegativeChecks;
};

} // namespace

static FailedDirectives
findFailedDirectives(ArrayRef<OwnedDirective> Directives,
                     const ValidationRun &Result, unsigned RunLineNumber) {
  FailedDirectives Failures;
  for (const TestFailure &Failure : Result.Failures) {
    const uint32_t Line = Failure.Loc.Begin.Line;
    const OwnedDirective *Directive =
        llvm::partition_point(Directives, [&](const OwnedDirective &D) {
          return D.getLine() < Line;
        });
    if (Failure.RunLineNumber != RunLineNumber || !Failure.IsFromFileCheck ||
        Directive == Directives.end() || Directive->getLine() != Line)
      continue;
    if (Directive->Owner)
      Failures.Functions.insert(Directive->getFunctionName());
    if (Directive->Kind == CheckDirective::Not)
      Failures.NegativeChecks.insert(Directive - Directives.begin());
  }
  return Failures;
}

/// Returns the numbers of the passing RUN lines that check the result of a
/// pass.
static std::set<unsigned> findRunLinesWithPasses(const SourceFile &File,
                                                 const ValidationRun &Result) {
  std::set<unsigned> RunLineNumbers;
  if (llvm::any_of(File.getTestScript().LlcCommands, [](const LlcCommand &Llc) {
        return disablePasses(Llc.Flags) != Llc.Flags;
      }))
    for (const RunLine &Line : File.getTestScript().RunLines)
      if (Result.hasPassed(Line.Number))
        RunLineNumbers.insert(Line.Number);
  return RunLineNumbers;
}

ValidationErrors
RewriteValidator::findWeakenings(const SourceFile::Ptr &OriginalFile,
                                 const RewriteCandidate &Candidate) {
  if (OriginalFile->getLanguage() != Language::MIR)
    return {};
  const std::vector<OwnedDirective> OldDirectives =
      getDirectives(*OriginalFile);
  const std::vector<OwnedDirective> NewDirectives =
      getDirectives(*Candidate.File);
  const bool TracksNegativeChecks =
      !Candidate.RegeneratedLines &&
      OldDirectives.size() == NewDirectives.size() &&
      llvm::any_of(OldDirectives, [](const OwnedDirective &Directive) {
        return Directive.Kind == CheckDirective::Not;
      });
  auto GetNewName = [&](StringRef Function) {
    for (const ChangedName &Name : Candidate.ChangedNames)
      if (Name.Function.empty() && Name.OldName == Function)
        return StringRef(Name.NewName);
    return Function;
  };

  ValidationErrors Errors;
  for (unsigned RunLineNumber :
       findRunLinesWithPasses(*OriginalFile, runTest(OriginalFile))) {
    const ValidationRun &NewResult = runWithoutPasses(Candidate.File);
    const FailedDirectives NewFailures =
        findFailedDirectives(NewDirectives, NewResult, RunLineNumber);
    // A candidate that fails in every function cannot be weaker.
    if (!NewResult.hasPassed(RunLineNumber) && !TracksNegativeChecks &&
        (NewFailures.Functions.empty() ||
         NewFailures.Functions.size() ==
             llvm::range_size(Candidate.File->getFunctions())))
      continue;
    const ValidationRun &OldResult = runWithoutPasses(OriginalFile);
    if (!OldResult.findFailure(RunLineNumber))
      continue;
    const FailedDirectives OldFailures =
        findFailedDirectives(OldDirectives, OldResult, RunLineNumber);
    const size_t ErrorCount = Errors.size();
    for (size_t Index : OldFailures.NegativeChecks)
      if (TracksNegativeChecks && !NewFailures.NegativeChecks.contains(Index))
        Errors.push_back({OldDirectives[Index].getFunctionName().str(),
                          OldDirectives[Index].formatQuoted() +
                              " would no longer fail under -run-pass=none",
                          ValidationError::Weakening, RunLineNumber,
                          OldDirectives[Index].getLine()});
    for (const Section &Function : OriginalFile->getFunctions())
      if (StringRef Name = Function->getName();
          OldFailures.Functions.contains(Name) &&
          !NewFailures.Functions.contains(GetNewName(Name)))
        Errors.push_back({Name.str(),
                          formatv("the checks of {0}() would also pass under "
                                  "-run-pass=none in RUN line {1}",
                                  Name, RunLineNumber),
                          ValidationError::Weakening, RunLineNumber});
    if (Errors.size() == ErrorCount && NewResult.hasPassed(RunLineNumber))
      Errors.push_back(
          {"",
           formatv("RUN line {0} would also pass under -run-pass=none",
                   RunLineNumber),
           ValidationError::Weakening, RunLineNumber});
  }
  return Errors;
}

ValidationErrors RewriteValidator::validate(const SourceFile::Ptr &OriginalFile,
                                            const RewriteCandidate &Candidate) {
  ValidationErrors Errors = findNewLitLines(*OriginalFile, *Candidate.File);
  if (Errors.empty())
    Errors = findLostDirectives(*OriginalFile, Candidate);
  if (Errors.empty() && !Candidate.RegeneratedLines)
    for (StaleNegativeCheck &StaleCheck : findStaleNegativeChecks(
             *OriginalFile, *Candidate.File, Candidate.ChangedNames))
      Errors.push_back({std::move(StaleCheck.Function),
                        std::move(StaleCheck.Reason),
                        ValidationError::Weakening, 0, StaleCheck.Line});
  if (Errors.empty())
    Errors = findRegressions(OriginalFile, Candidate);
  if (Errors.empty() || Errors.front().Kind == ValidationError::Inconclusive)
    if (ValidationErrors Weakenings = findWeakenings(OriginalFile, Candidate);
        !Weakenings.empty())
      return Weakenings;
  return Errors;
}

} // namespace mirls
