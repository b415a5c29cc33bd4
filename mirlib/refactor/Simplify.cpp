#include "mirlib/refactor/Simplify.h"
#include "mirlib/query/Inspection.h"
#include "mirlib/refactor/CodePreservation.h"
#include "mirlib/refactor/RewriteCheckNames.h"
#include "mirlib/support/Diff.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

namespace {

struct CleanUpLabels {
  StringRef Name, Title, SkipMessage;
};

/// One clean-up, planned for the functions of one version of the file.
struct PlannedCleanUp {
  SourceFile::Ptr Candidate;
  /// The names of the functions that the clean-up changes.
  llvm::StringSet<> ChangedFunctions;
  std::vector<ValidationError> BlockingErrors;
  bool IsIncomplete = false;
};

class Simplifier {
public:
  Simplifier(const AnalysisContext &Ctx, const SimplifyOptions &Options)
      : Ctx(Ctx), Options(Options), Validator(Ctx) {}

  SimplifyResult run(const SourceFile::Ptr &File);
  llvm::Error getToolError() const { return Validator.getToolError(); }

private:
  PlannedCleanUp planForFile(CleanUp Kind, const SourceFile::Ptr &File,
                             const llvm::StringSet<> &ExcludedFunctions) const;
  std::string getUnverifiableReason();
  bool fixesLiveIns(const SourceFile::Ptr &Candidate);
  std::vector<ValidationError> validateAndApply(SourceFile::Ptr Candidate,
                                                bool ChangesLiveIns);
  void applySingleCleanUp(CleanUp Kind);
  void addSkipNote(CleanUp Kind, ArrayRef<ValidationError> Errors);

  const AnalysisContext &Ctx;
  const SimplifyOptions &Options;
  RewriteValidator Validator;
  SourceFile::Ptr CurrentFile;
  std::vector<std::string> Notes;
};

} // namespace

static CleanUpLabels getCleanUpLabels(CleanUp Kind) {
  switch (Kind) {
  case CleanUp::DefaultKeys:
    return {"default-keys", "Drop default keys", "kept the default keys"};
  case CleanUp::RegisterTable:
    return {"registers", "Inline 'registers:'", "kept 'registers:'"};
  case CleanUp::IRSection:
    return {"ir", "Drop the IR section", "kept the IR section"};
  case CleanUp::LiveIns:
    return {"live-ins", "Recompute live-ins", "kept the live-ins"};
  case CleanUp::Numbers:
    return {"numbers", "Renumber registers and blocks", "kept the numbers"};
  }
  llvm_unreachable("unknown clean-up");
}

StringRef getCleanUpName(CleanUp Kind) { return getCleanUpLabels(Kind).Name; }
StringRef getCleanUpTitle(CleanUp Kind) { return getCleanUpLabels(Kind).Title; }

static std::vector<CleanUpPlan>
planForFunctions(CleanUp Kind, const SourceFile &File,
                 ArrayRef<const Section *> Functions,
                 const AnalysisContext &Ctx) {
  std::vector<CleanUpPlan> Plans(Functions.size());
  std::optional<Configuration> Config =
      llvm::expectedToOptional(getFirstConfiguration(File, Ctx.UserOverrides));
  if (Kind == CleanUp::DefaultKeys && Config) {
    const auto Defaults = KeyDefaults::getForTarget(File, *Config, Ctx);
    for (auto [Plan, Function] : llvm::zip_equal(Plans, Functions)) {
      Plan = dropDefaultKeys(*Function, *Defaults);
      Plan.IsIncomplete = Defaults->empty();
    }
  } else if (Kind == CleanUp::LiveIns &&
             llvm::any_of(Functions, [](const Section *Function) {
               return tracksLiveness(*Function->Doc);
             })) {
    for (auto [Plan, Function, Facts] : llvm::zip_equal(
             Plans, Functions,
             inspectFunctions(File, Functions, FactKind::Structure, Ctx))) {
      Plan = recomputeLiveIns(*Function, *Facts, File.getLineBreak());
      Plan.IsIncomplete = !Facts->IsValid;
    }
  } else if (Kind == CleanUp::RegisterTable || Kind == CleanUp::Numbers) {
    for (auto [Plan, Function] : llvm::zip_equal(Plans, Functions))
      Plan = (Kind == CleanUp::Numbers ? renumberRegistersAndBlocks
                                       : inlineRegisters)(*Function);
  }
  return Plans;
}

CleanUpPlan planCleanUp(CleanUp Kind, const SourceFile &File,
                        const Section &Function, const AnalysisContext &Ctx) {
  return Kind == CleanUp::IRSection
             ? dropIR(File)
             : std::move(planForFunctions(Kind, File, &Function, Ctx).front());
}

PlannedCleanUp
Simplifier::planForFile(CleanUp Kind, const SourceFile::Ptr &File,
                        const llvm::StringSet<> &ExcludedFunctions) const {
  PlannedCleanUp FilePlan{File};
  std::vector<TextEdit> Edits;
  auto AddPlan = [&](StringRef Function, CleanUpPlan Plan) {
    FilePlan.IsIncomplete |= Plan.IsIncomplete;
    if (Plan.hasEdits())
      FilePlan.ChangedFunctions.insert(Function);
    else if (!Plan.BlockingReason.empty())
      FilePlan.BlockingErrors.push_back(
          {Function.str(), std::move(Plan.BlockingReason)});
    llvm::move(Plan.Edits, std::back_inserter(Edits));
  };
  std::vector<const Section *> Functions;
  for (const Section &S : File->getFunctions())
    if ((Options.Function.empty() || S->getName() == Options.Function) &&
        !ExcludedFunctions.contains(S->getName()))
      Functions.push_back(&S);
  if (Kind == CleanUp::IRSection)
    AddPlan("", dropIR(*File));
  for (auto [Function, Plan] : llvm::zip_equal(
           Functions, planForFunctions(Kind, *File, Functions, Ctx)))
    AddPlan((*Function)->getName(), std::move(Plan));
  if (!Edits.empty())
    FilePlan.Candidate =
        File->replaceText(applyEdits(File->getText(), std::move(Edits)));
  return FilePlan;
}

void Simplifier::addSkipNote(CleanUp Kind, ArrayRef<ValidationError> Errors) {
  if (Errors.empty())
    return;
  const ValidationError &FirstError = Errors.front();
  llvm::StringSet<> OtherFunctions;
  for (const ValidationError &Err : Errors)
    if (!Err.Function.empty() && Err.Function != FirstError.Function)
      OtherFunctions.insert(Err.Function);
  std::string Note = getCleanUpLabels(Kind).SkipMessage.str();
  if (!FirstError.Function.empty())
    Note += (Kind == CleanUp::IRSection ? " for " : " of ") +
            FirstError.Function + "()";
  if (!FirstError.Function.empty() && !OtherFunctions.empty())
    Note += " and " + formatCount(OtherFunctions.size(), "other function");
  Notes.push_back(Note + ": " + FirstError.Reason);
}

/// Rewrites the names in the directives of \p Candidate and makes it the
/// current file, unless it changes the generated code or the validator rejects
/// it.
std::vector<ValidationError>
Simplifier::validateAndApply(SourceFile::Ptr Candidate, bool ChangesLiveIns) {
  if (std::vector<ValidationError> Errors =
          findCodeChanges(CurrentFile, Candidate, !ChangesLiveIns, Validator);
      !Errors.empty())
    return Errors;
  PrintedNames Names;
  for (auto [OldFunction, NewFunction] :
       llvm::zip(CurrentFile->getFunctions(), Candidate->getFunctions()))
    if (OldFunction.Doc != NewFunction.Doc)
      Names.compareRegisters(*OldFunction.Doc, *NewFunction.Doc);
  if (std::vector<TextEdit> Edits = rewriteCheckNames(
          *CurrentFile, Validator.runTest(CurrentFile).Log,
          Validator.runTest(Candidate).Log, Names, *Candidate);
      !Edits.empty())
    Candidate = Candidate->replaceText(
        applyEdits(Candidate->getText(), std::move(Edits)));
  std::vector<ValidationError> Errors =
      Validator.validate(CurrentFile, {Candidate, Names.getChangedNames()});
  if (Errors.empty())
    CurrentFile = std::move(Candidate);
  return Errors;
}

/// Applies \p Kind. If validation fails, excludes the failing functions and
/// retries with the others.
void Simplifier::applySingleCleanUp(CleanUp Kind) {
  constexpr unsigned MaxAttempts = 6;
  llvm::StringSet<> ExcludedFunctions;
  PlannedCleanUp FilePlan = planForFile(Kind, CurrentFile, ExcludedFunctions);
  std::vector<ValidationError> Errors = std::move(FilePlan.BlockingErrors);
  for (unsigned AttemptNumber = 1; !FilePlan.ChangedFunctions.empty();
       ++AttemptNumber) {
    std::vector<ValidationError> ValidationErrors =
        validateAndApply(FilePlan.Candidate, Kind == CleanUp::LiveIns);
    if (ValidationErrors.empty())
      break;
    const size_t OldExcludedCount = ExcludedFunctions.size();
    for (const ValidationError &Err : ValidationErrors)
      if (FilePlan.ChangedFunctions.contains(Err.Function))
        ExcludedFunctions.insert(Err.Function);
    llvm::append_range(Errors, ValidationErrors);
    if (Kind == CleanUp::IRSection)
      break;
    if (ExcludedFunctions.size() == OldExcludedCount ||
        AttemptNumber == MaxAttempts) {
      for (StringRef Function : FilePlan.ChangedFunctions.keys())
        Errors.push_back({Function.str(), ValidationErrors.front().Reason});
      break;
    }
    FilePlan = planForFile(Kind, CurrentFile, ExcludedFunctions);
  }
  addSkipNote(Kind, Errors);
}

std::string Simplifier::getUnverifiableReason() {
  const ValidationRun &Result = Validator.runTest(CurrentFile);
  if (!Result.isConclusive())
    return "the test cannot be run: " + Result.Reason;
  if (Result.Outcome == Verdict::XFail)
    return "the test is expected to fail";
  if (std::string LlcError = Result.getLlcError(); !LlcError.empty())
    return "llc fails on the test: " + LlcError;
  if (llvm::all_of(Result.Log.Outputs,
                   [](const LlcOutput &Llc) { return Llc.Output.empty(); }))
    return "the RUN lines print no code to compare";
  return "";
}

/// Whether \p Candidate fixes a test that llc rejects only because of its
/// live-ins. There is then no generated code to preserve.
bool Simplifier::fixesLiveIns(const SourceFile::Ptr &Candidate) {
  if (Options.CleanUps != std::vector{CleanUp::LiveIns} ||
      Validator.runTest(CurrentFile).Outcome != Verdict::Fail)
    return false;
  const ValidationRun &CandidateRun = Validator.runTest(Candidate);
  return !CandidateRun.Log.Outputs.empty() &&
         CandidateRun.getLlcError().empty() &&
         Validator.validate(CurrentFile, {Candidate}).empty();
}

SimplifyResult Simplifier::run(const SourceFile::Ptr &File) {
  auto SkipFile = [&](const Twine &Reason) {
    return SimplifyResult{File, {("not simplified: " + Reason).str()}};
  };
  if (File->getLanguage() == Language::IR)
    return SkipFile("the file is IR, not MIR");
  if (std::string Reason = getReasonToSkipCleanUps(*File); !Reason.empty())
    return SkipFile(Reason);
  if (llvm::Error Err =
          getFirstConfiguration(*File, Ctx.UserOverrides).takeError())
    return SkipFile(toString(std::move(Err)));

  SourceFile::Ptr Candidate = File;
  bool ChangesLiveIns = false;
  size_t ApplicableCount = 0;
  for (CleanUp Kind : Options.CleanUps) {
    const PlannedCleanUp FilePlan = planForFile(Kind, Candidate, {});
    Candidate = FilePlan.Candidate;
    ApplicableCount += !FilePlan.ChangedFunctions.empty();
    ChangesLiveIns |=
        Kind == CleanUp::LiveIns && !FilePlan.ChangedFunctions.empty();
    addSkipNote(Kind, FilePlan.BlockingErrors);
    // Run the test to distinguish an invalid file from a mirls failure.
    if (FilePlan.IsIncomplete)
      Validator.runTest(File);
  }
  if (!ApplicableCount)
    return {File, std::move(Notes)};

  CurrentFile = File;
  if (std::string Reason = getUnverifiableReason(); !Reason.empty())
    return fixesLiveIns(Candidate) ? SimplifyResult{Candidate}
                                   : SkipFile(Reason);
  if (ApplicableCount == 1 ||
      !validateAndApply(Candidate, ChangesLiveIns).empty()) {
    Notes.clear();
    for (CleanUp Kind : Options.CleanUps)
      applySingleCleanUp(Kind);
  }
  return {CurrentFile, std::move(Notes)};
}

llvm::Expected<SimplifyResult> simplifyTest(const SourceFile::Ptr &File,
                                            const AnalysisContext &Ctx,
                                            const SimplifyOptions &Options) {
  Simplifier FileSimplifier(Ctx, Options);
  SimplifyResult Result = FileSimplifier.run(File);
  if (llvm::Error Err = FileSimplifier.getToolError())
    return Err;
  return Result;
}

} // namespace mirls
