#include "mirlib/lint/Linter.h"
#include "mirlib/lint/CheckoutRecords.h"
#include "mirlib/lint/ErrorContext.h"
#include "mirlib/lint/ExpectedErrors.h"
#include "mirlib/lint/RuleSet.h"
#include "mirlib/lint/Suppressions.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/verify/LogErrors.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

namespace mirls {

namespace {

/// The diagnostics for each error of a document, with document-relative
/// positions.
struct ErrorExplanations {
  std::vector<std::vector<Diagnostic>> DiagsByError;
};

class Linter {
public:
  Linter(const SourceFile &File, const AnalysisContext &Ctx,
         const LintOptions &Options)
      : EnabledRules(getEnabledRules(Options)),
        FileCtx{File, Ctx, {}, Collector} {}

  llvm::Expected<std::vector<Diagnostic>> run();

private:
  bool isRuleEnabled(StringRef Name) const {
    return llvm::any_of(EnabledRules,
                        [&](const Rule *R) { return R->Name == Name; });
  }
  bool reportUnsupportedInput();
  void reportLogErrors();
  llvm::Error checkConfigurations();
  void checkRun(RunContext &Run);
  void reportLlvmErrors(const RunContext &Run);
  void checkFile();
  void downgradeExpectedDiagnostics(TestInputKind InputKind,
                                    size_t FirstDiagIndex);
  void mergeDuplicateDiagnostics(ArrayRef<unsigned> RunNumberByDiag,
                                 const std::set<unsigned> &AllRunNumbers);

  const std::vector<const Rule *> EnabledRules;
  DiagnosticCollector Collector;
  FileContext FileCtx;
};

} // namespace

/// The target tables are slow to load, and an expected error needs no
/// suggestion.
static bool needsTargetTables(const RunContext &Run) {
  return Run.Ctx.LLVM->hasExactTables() &&
         getTestInputKind(Run.File, Run.Config) == TestInputKind::Valid;
}

/// Returns the first line on which a verifier error may be caused by another of
/// \p Errors. The verifier checks the function without the lines that have
/// parser errors, and a rejected instruction may fail to define a register.
static uint32_t findFirstCascadeLine(ArrayRef<LlvmError> Errors) {
  uint32_t Line = UINT32_MAX;
  for (const LlvmError &Error : Errors) {
    if (Error.Source != LlvmError::Verifier)
      return 0;
    if (Error.Message != Errors.front().Message)
      Line = std::min(Line, Error.Loc.Begin.Line);
  }
  return Line;
}

static ErrorExplanations explainErrors(const RunContext &Run,
                                       const Document &Doc,
                                       const DocumentVerification &DocResult) {
  const AnalysisContext Ctx = Run.createAnalysisContext();
  const TargetInfo Target(Run.File, Ctx);
  const uint32_t CascadeLine = findFirstCascadeLine(DocResult.Errors);
  ErrorExplanations Result;
  for (const LlvmError &Error : DocResult.Errors) {
    ErrorContext ErrorCtx(Run, needsTargetTables(Run) ? &Target : nullptr, Doc,
                          DocResult, Error);
    for (const Rule *R : getAllRules()) {
      ErrorCtx.Collector.CurrentRule = R;
      if (R->ExplainError && R->ExplainError(ErrorCtx))
        break;
    }
    if (Error.Source == LlvmError::Verifier &&
        Error.Loc.Begin.Line >= CascadeLine)
      for (Diagnostic &Diag : ErrorCtx.Collector.Diags)
        for (Fix &F : Diag.Fixes)
          F.IsSafe = false;
    Result.DiagsByError.push_back(std::move(ErrorCtx.Collector.Diags));
  }
  return Result;
}

static std::shared_ptr<const ErrorExplanations>
getCachedExplanations(const RunContext &Run, CacheKey Key, const Document &Doc,
                      const DocumentVerification &DocResult) {
  // The suggestions for an unknown name depend on the .td files.
  if (llvm::any_of(DocResult.Errors, [](const LlvmError &Error) {
        return Error.Source == LlvmError::Parser;
      }))
    if (const auto Records = getCheckoutRecords(Run))
      Key.append(*Records);
  for (const LlvmError &Error : DocResult.Errors)
    Key = CacheKey(Key, Error.Message, Error.Loc.Begin.Line);
  return Doc.getCache().getOrCompute<ErrorExplanations>(
      Key, [&] { return explainErrors(Run, Doc, DocResult); });
}

static Diagnostic convertToFilePositions(const Section &S, Diagnostic Diag) {
  Diag.Loc = S.mapToFile(Diag.Loc);
  for (Fix &F : Diag.Fixes)
    for (TextEdit &Edit : F.Edits)
      Edit = S.mapToFile(std::move(Edit));
  return Diag;
}

/// Downgrades \p Diag to info and removes its fixes, which would remove the
/// error that the test checks for.
static void markAsExpected(Diagnostic &Diag) {
  Diag.Level = Severity::Info;
  Diag.Message.insert(0, "expected by the test: ");
  Diag.Fixes.clear();
}

void Linter::reportLlvmErrors(const RunContext &Run) {
  const Section *IR = Run.File.getIRSection();
  const CacheKey Key(Run.File.getLineBreak(), Run.Config.Flags.getLoadFlags(),
                     Run.Ctx.LLVM->getIdentityHash(), IR ? (*IR)->getHash() : 0,
                     needsTargetTables(Run));
  const ExpectedErrors Expectations(Run);
  for (const auto &[Sec, DocResult] : Run.Verification.Documents) {
    if (DocResult->Errors.empty())
      continue;
    const auto DocExplanations =
        getCachedExplanations(Run, Key, *Sec->Doc, *DocResult);
    for (auto [Error, ErrorDiags] :
         llvm::zip_equal(DocResult->Errors, DocExplanations->DiagsByError))
      for (const Diagnostic &RelativeDiag : ErrorDiags) {
        if (!isRuleEnabled(RelativeDiag.Rule))
          continue;
        Diagnostic &Diag = Collector.Diags.emplace_back(
            convertToFilePositions(*Sec, RelativeDiag));
        if (Expectations.isExpected(Error))
          markAsExpected(Diag);
      }
  }
}

/// If \p InputKind is Invalid, downgrades the diagnostics from \p
/// FirstDiagIndex on, which the current rule has just reported.
void Linter::downgradeExpectedDiagnostics(TestInputKind InputKind,
                                          size_t FirstDiagIndex) {
  const RuleGroup Group = Collector.CurrentRule->Group;
  if (InputKind != TestInputKind::Invalid ||
      (Group != RuleGroup::Llvm && Group != RuleGroup::Suspect))
    return;
  for (Diagnostic &Diag : llvm::drop_begin(Collector.Diags, FirstDiagIndex))
    if (Group == RuleGroup::Llvm)
      markAsExpected(Diag);
    else
      Diag = {Diag.Loc, Severity::Info, Diag.Rule, Diag.Message};
}

void Linter::checkRun(RunContext &Run) {
  const TestInputKind InputKind = getTestInputKind(Run.File, Run.Config);
  const size_t FirstErrorIndex = Collector.Diags.size();
  if (InputKind != TestInputKind::Template)
    reportLlvmErrors(Run);
  std::set<Range> ErrorLocs;
  for (const Diagnostic &Diag :
       llvm::drop_begin(Collector.Diags, FirstErrorIndex))
    ErrorLocs.insert(Diag.Loc);
  for (const Rule *R : EnabledRules) {
    const size_t FirstDiagIndex = Collector.Diags.size();
    Collector.CurrentRule = R;
    if (R->CheckRun)
      R->CheckRun(Run);
    // The verifier finds a few of the faults that the liveness rules find.
    if (R->Group == RuleGroup::Suspect)
      Collector.Diags.erase(
          std::remove_if(Collector.Diags.begin() + FirstDiagIndex,
                         Collector.Diags.end(),
                         [&](const Diagnostic &Diag) {
                           return ErrorLocs.contains(Diag.Loc);
                         }),
          Collector.Diags.end());
    downgradeExpectedDiagnostics(InputKind, FirstDiagIndex);
  }
}

static auto getDeduplicationKey(const Diagnostic &Diag) {
  return std::tie(Diag.Loc, Diag.Rule, Diag.Message);
}

/// Deduplicates the diagnostics. If only some RUN lines produce a diagnostic,
/// appends their numbers to its message.
void Linter::mergeDuplicateDiagnostics(
    ArrayRef<unsigned> RunNumberByDiag,
    const std::set<unsigned> &AllRunNumbers) {
  auto CompareKeys = [](const Diagnostic &A, const Diagnostic &B) {
    return getDeduplicationKey(A) < getDeduplicationKey(B);
  };
  std::map<Diagnostic, std::set<unsigned>, decltype(CompareKeys)>
      RunNumbersByDiag;
  std::set<std::pair<Range, std::string>> NonInfoKeys;
  for (auto [Diag, RunNumber] :
       llvm::zip_equal(Collector.Diags, RunNumberByDiag)) {
    if (Diag.Level != Severity::Info)
      NonInfoKeys.emplace(Diag.Loc, Diag.Rule);
    RunNumbersByDiag[std::move(Diag)].insert(RunNumber);
  }
  Collector.Diags.clear();
  for (const auto &[Diag, RunNumbers] : RunNumbersByDiag) {
    if (Diag.Level == Severity::Info &&
        NonInfoKeys.count({Diag.Loc, Diag.Rule}))
      continue;
    Diagnostic &MergedDiag = Collector.Diags.emplace_back(Diag);
    const bool IsOnRunLine =
        *RunNumbers.begin() && FileCtx.File.getTestScript()
                                   .RunLines[*RunNumbers.begin() - 1]
                                   .Loc.containsInclusive(Diag.Loc.Begin);
    if (RunNumbers != AllRunNumbers && !IsOnRunLine)
      MergedDiag.Message += formatv(
          " (under RUN line{0} {1:$[, ]})", RunNumbers.size() > 1 ? "s" : "",
          llvm::make_range(RunNumbers.begin(), RunNumbers.end()));
  }
}

llvm::Error Linter::checkConfigurations() {
  std::map<CacheKey, VerificationResult> ResultsByFlagsHash;
  std::vector<unsigned> RunNumberByDiag;
  std::set<unsigned> AllRunNumbers;
  for (const Configuration &Config : FileCtx.Configs) {
    auto [It, IsNew] =
        ResultsByFlagsHash.try_emplace(CacheKey(Config.Flags.getLoadFlags()));
    if (IsNew)
      It->second = verifyWithLLVM(FileCtx.File, Config, FileCtx.Ctx);
    if (It->second.BackendError)
      return llvm::createStringError(It->second.BackendError->formatMessage());
    RunContext Run{FileCtx, Config, It->second};
    checkRun(Run);
    const unsigned RunNumber =
        Config.Command ? Config.Command->RunLineNumber : 0;
    RunNumberByDiag.resize(Collector.Diags.size(), RunNumber);
    AllRunNumbers.insert(RunNumber);
  }
  mergeDuplicateDiagnostics(RunNumberByDiag, AllRunNumbers);
  return llvm::Error::success();
}

void Linter::checkFile() {
  const bool MustBeValid =
      FileCtx.Configs.empty() ||
      llvm::any_of(FileCtx.Configs, [&](const Configuration &Config) {
        return getTestInputKind(FileCtx.File, Config) != TestInputKind::Invalid;
      });
  for (const Rule *R : EnabledRules) {
    const size_t FirstDiagIndex = Collector.Diags.size();
    Collector.CurrentRule = R;
    if (R->CheckFile && !FileCtx.Ctx.isCancelled())
      R->CheckFile(FileCtx);
    downgradeExpectedDiagnostics(MustBeValid ? TestInputKind::Valid
                                             : TestInputKind::Invalid,
                                 FirstDiagIndex);
  }
}

bool Linter::reportUnsupportedInput() {
  for (const Rule *R : getAllRules()) {
    Collector.CurrentRule = R;
    if (R->CheckInput)
      R->CheckInput(FileCtx);
    if (Collector.Diags.empty())
      continue;
    if (!isRuleEnabled(R->Name))
      Collector.Diags.clear();
    return true;
  }
  return false;
}

void Linter::reportLogErrors() {
  for (const Section &S : FileCtx.File.getSections())
    for (const LlvmError &Error : findLogErrors(*S.Doc)) {
      const StringRef RuleName =
          Error.Source == LlvmError::Verifier ? "verifier-error" : "llvm-crash";
      if (isRuleEnabled(RuleName))
        Collector.Diags.push_back({S.mapToFile(Error.Loc), Severity::Error,
                                   RuleName.str(), Error.formatMessage()});
    }
}

llvm::Expected<std::vector<Diagnostic>> Linter::run() {
  if (reportUnsupportedInput()) {
    applySuppressions(FileCtx);
    return std::move(Collector.Diags);
  }
  if (FileCtx.File.getLanguage() == Language::Log) {
    reportLogErrors();
    return std::move(Collector.Diags);
  }
  llvm::Expected<std::vector<Configuration>> Configs =
      getConfigurations(FileCtx.File, FileCtx.Ctx.UserOverrides);
  if (!Configs)
    return Configs.takeError();
  FileCtx.Configs = *Configs;
  if (llvm::any_of(EnabledRules,
                   [](auto *R) { return R->ExplainError || R->CheckRun; }))
    if (llvm::Error Err = checkConfigurations())
      return Err;
  checkFile();
  reportUnusedSuppressions(FileCtx, applySuppressions(FileCtx), EnabledRules);
  llvm::stable_sort(
      Collector.Diags, [](const Diagnostic &A, const Diagnostic &B) {
        return std::tie(A.Loc.Begin, A.Level) < std::tie(B.Loc.Begin, B.Level);
      });
  return std::move(Collector.Diags);
}

/// Whether \p File has the suffix and none of the structure of MIR, and its RUN
/// lines give it to llc as IR. llc reads standard input as IR by default.
static bool isIRNamedAsMIR(const SourceFile &File) {
  const ArrayRef<LlcCommand> Commands = File.getTestScript().LlcCommands;
  return File.getLanguage() == Language::MIR && !Commands.empty() &&
         llvm::all_of(Commands,
                      [](const LlcCommand &Llc) {
                        return !Llc.ReadsTestFile ||
                               (Llc.Flags.hasFlag("x")
                                    ? Llc.Flags.getValue("x") == "ir"
                                    : Llc.readsStandardInput());
                      }) &&
         llvm::any_of(Commands, std::mem_fn(&LlcCommand::ReadsTestFile)) &&
         llvm::none_of(File.getSections(), [](const Section &S) {
           return S->isIR() || S->getYaml().findChild("name") ||
                  S->getYaml().findChild("body");
         });
}

llvm::Expected<std::vector<Diagnostic>> runLinter(const SourceFile &File,
                                                  const AnalysisContext &Ctx,
                                                  const LintOptions &Options) {
  if (isIRNamedAsMIR(File))
    return Linter(*SourceFile::parse(File.getPath() + ".ll", File.getText()),
                  Ctx, Options)
        .run();
  return Linter(File, Ctx, Options).run();
}

} // namespace mirls
