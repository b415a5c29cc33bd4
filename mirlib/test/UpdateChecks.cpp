#include "mirlib/test/UpdateChecks.h"
#include "mirlib/backend/LlcStderr.h"
#include "mirlib/test/RewriteValidator.h"
#include "mirlib/test/WriteChecks.h"

namespace mirls {

namespace {

/// One candidate for the new text, validated.
struct UpdateAttempt {
  CheckUpdate Update;
  std::vector<ValidationError> Errors;
  /// The parsed Update.Text.
  SourceFile::Ptr File;

  bool weakensTest() const {
    return !Errors.empty() && Errors.front().Kind == ValidationError::Weakening;
  }
};

class Updater {
public:
  Updater(const SourceFile &File, const Workbench &Bench)
      : File(File.withText(File.text())), Validator(Bench) {}

  llvm::Expected<CheckUpdate> update();

private:
  std::optional<TestFailure> collectOutputs();
  std::optional<TestFailure> findIgnoredSubtarget();
  UpdateAttempt writeAndValidate(const ExistingChecks &Existing);
  std::optional<unsigned> findVacuousRunLine(const UpdateAttempt &Attempt);
  UpdateAttempt tryScope(CheckScope Scope);
  CheckUpdate regenerate();

  const SourceFile::Ptr File;
  RewriteValidator Validator;
  UpdateOptions Options;
  std::vector<CheckSite> Sites;
  std::vector<CheckedOutput> Outputs;
  std::vector<std::string> Notes;
};

} // namespace

bool hasGeneratedChecks(const SourceFile &File) {
  return generatorOf(File) == MirGenerator;
}

/// What the file's first line has against new checks.
static std::optional<TestFailure> objectionInNote(const SourceFile &File) {
  const StringRef First = File.line(0);
  const Range Where = File.sections().front().range(First);
  if (First.contains("NOTE: Do not autogenerate"))
    return TestFailure{Where, "the test asks not to be generated"};
  if (!generatorOf(File).empty() && !hasGeneratedChecks(File))
    return TestFailure{Where,
                       "its checks come from " + generatorOf(File).str()};
  return std::nullopt;
}

static bool isLlcIntoFileCheck(const RunLine &Line,
                               const FileCheckCommand &Check) {
  if (Line.Problem || Line.Pipelines.size() != 1 ||
      Line.Pipelines.front().Commands.size() != 2)
    return false;
  const LlcCommand *Llc = Check.Source;
  return Llc && Llc->Run == Check.Run && Llc->ReadsTestFile &&
         !Llc->Shell->expectsFailure() && Check.ChecksTestFile &&
         !Check.Shell->expectsFailure() && !Check.inputFile();
}

/// Returns the failure of an llc, after which no checks can be trusted.
std::optional<TestFailure> Updater::collectOutputs() {
  for (const FileCheckCommand &Check : File->script().FileCheckCommands) {
    const RunLine &Line = File->script().Runs[Check.Run - 1];
    auto PassOver = [&](StringRef Why) {
      Notes.push_back(
          formatv("RUN line {0} gets no checks: it {1}", Line.Number, Why));
    };
    if (!isLlcIntoFileCheck(Line, Check)) {
      PassOver("is not of the form 'llc %s | FileCheck %s'");
      continue;
    }
    const ValidationRun &Run = Validator.runTest(File);
    const auto Matched =
        std::ranges::find(Run.Ran.Matched, Line.Number, &MatchedInput::Run);
    const TestFailure *Failure = Run.findFailure(Line.Number);
    if (Failure && !Failure->IsFromFileCheck)
      return *Failure;
    if (Matched == Run.Ran.Matched.end()) {
      const auto Reason = Run.InconclusiveLines.find(Line.Number);
      return TestFailure{
          Line.Where,
          Reason == Run.InconclusiveLines.end()
              ? Run.Reason
              : formatv("RUN line {0} {1}", Line.Number, Reason->second).str()};
    }
    CheckedOutput Output{&Check, &*Matched,
                         patternsOf(Matched->Input, Options.Filter)};
    if (Output.Functions.empty())
      PassOver(Matched->Input.empty() && !Check.Source->Output
                   ? "lacks '-o -', and so pipes nothing to FileCheck"
                   : "pipes no MIR to FileCheck");
    else
      Outputs.push_back(std::move(Output));
  }
  return std::nullopt;
}

/// Checks generated without a feature that the test asks for would be those of
/// another subtarget. One that only the IR names is tolerated unless it may be
/// why the existing checks fail.
std::optional<TestFailure> Updater::findIgnoredSubtarget() {
  const ValidationRun &Run = Validator.runTest(File);
  for (const CheckedOutput &Output : Outputs) {
    const RunLine &Line = File->script().Runs[Output.Check->Run - 1];
    const bool HasStaleChecks =
        !Run.hasPassed(Line.Number) &&
        !ownedDirectives(*File, Output.Check->Prefixes).empty();
    for (const LlcOutput &Llc : Run.Ran.Outputs)
      if (Llc.Run == Line.Number)
        for (StringRef Stream : {StringRef(Llc.Errors), StringRef(Llc.Output)})
          for (StringRef Warning : findSubtargetWarnings(Stream)) {
            const StringRef Name =
                Warning.split('\'').second.split('\'').first.ltrim("+-");
            if (HasStaleChecks || StringRef(Line.Text).contains(Name))
              return TestFailure{.Where = Line.Where,
                                 .Message = "llc warns: " + Warning.str(),
                                 .Run = Line.Number};
          }
  }
  return std::nullopt;
}

UpdateAttempt Updater::writeAndValidate(const ExistingChecks &Existing) {
  auto Written = writeChecks(*File, Outputs, Sites, Existing, Options);
  if (!Written)
    return {{File->text(), std::move(Written.error())}, {}, File};
  UpdateAttempt Attempt{
      {.Text = std::move(Written->Text), .Notes = std::move(Written->Notes)},
      {},
      File};
  if (Attempt.Update.Text != File->text()) {
    if (std::optional<TestFailure> Warning = findIgnoredSubtarget())
      return {{File->text(), std::move(Warning)}, {}, File};
    Attempt.File = File->withText(Attempt.Update.Text);
    Attempt.Errors =
        Validator.validate(File, {.File = Attempt.File,
                                  .RegeneratedLines = Existing.ReplacedLines});
  }
  // The others, such as those that need assertions, are no matter of checks.
  const ValidationRun &Run = Validator.runTest(Attempt.File);
  for (const RunLine &Line : Attempt.File->script().Runs)
    if (const TestFailure *Failure = Run.findFailure(Line.Number);
        Failure && Failure->IsFromFileCheck)
      Attempt.Update.StillFailing.push_back(*Failure);
  return Attempt;
}

/// A RUN line whose stale checks failed under -run-pass=none too, and whose new
/// ones do not. The validator compares only lines that passed.
std::optional<unsigned>
Updater::findVacuousRunLine(const UpdateAttempt &Attempt) {
  if (Attempt.File == File || !Attempt.Errors.empty() ||
      File->language() != Language::MIR)
    return std::nullopt;
  for (const CheckedOutput &Output : Outputs) {
    const unsigned Run = Output.Check->Run;
    const LlcFlags &Flags = Output.Check->Source->Flags;
    if (!Validator.runTest(File).hasPassed(Run) &&
        disablePasses(Flags) != Flags &&
        !ownedDirectives(*File, Output.Check->Prefixes).empty() &&
        Validator.runWithoutPasses(Attempt.File).hasPassed(Run) &&
        !Validator.runWithoutPasses(File).hasPassed(Run))
      return Run;
  }
  return std::nullopt;
}

/// Raises the precision of the checks until they are no weaker than the old.
UpdateAttempt Updater::tryScope(CheckScope Scope) {
  ExistingChecks Existing =
      classifyExistingChecks(*File, Outputs, Sites, Options, Scope);
  UpdateAttempt First = writeAndValidate(Existing);
  const std::optional<unsigned> VacuousRun = findVacuousRunLine(First);
  if (!First.weakensTest() && !VacuousRun)
    return First;
  std::vector<ValidationError> Errors = First.Errors;
  for (CheckPrecision Precision :
       {CheckPrecision::Delimited, CheckPrecision::FullLines}) {
    for (auto &Entry : Existing.ByFunction)
      if (Errors.empty() || llvm::any_of(Errors, [&](const ValidationError &E) {
            return E.Function.empty() || E.Function == Entry.first();
          }))
        Entry.second.Precision = std::max(Entry.second.Precision, Precision);
    UpdateAttempt Next = writeAndValidate(Existing);
    if (Next.Errors.empty() && !findVacuousRunLine(Next))
      return Next;
    Errors = std::move(Next.Errors);
  }
  if (VacuousRun)
    First.Update.Notes.push_back(formatv(
        "RUN line {0} now also passes under -run-pass=none", *VacuousRun));
  return First;
}

CheckUpdate Updater::regenerate() {
  std::optional<TestFailure> Objection = objectionInNote(*File);
  if (auto Parsed = parseUpdateOptions(*File))
    Options = std::move(*Parsed);
  else if (!Objection)
    Objection = std::move(Parsed.error());
  if (!Objection)
    Objection = collectOutputs();
  if (!Objection && Outputs.empty())
    Objection = {{},
                 Notes.empty()
                     ? "no RUN line has the form 'llc %s | FileCheck %s'"
                     : Notes.front()};
  if (Objection)
    return {File->text(), std::move(Objection)};
  Sites = checkSites(*File);
  llvm::erase_if(Sites, [&](const CheckSite &Site) {
    return !Options.isEnabledAt(Site.Line);
  });

  UpdateAttempt Best = tryScope(CheckScope::Inside);
  // Hand-written checks often stand above their function, where they would
  // take the lines that the new ones are for.
  if (!Best.Update.StillFailing.empty() && !hasGeneratedChecks(*File))
    if (UpdateAttempt Wider = tryScope(CheckScope::Everywhere);
        Wider.Update.StillFailing.size() < Best.Update.StillFailing.size()) {
      Best = std::move(Wider);
      Notes.push_back("the checks outside the functions were replaced too");
    }
  if (Best.Errors.empty())
    return std::move(Best.Update);

  const ValidationError &Err = Best.Errors.front();
  TestFailure Refusal{.Message = "with the new checks, " + Err.Reason,
                      .Run = Err.Run};
  if (Err.Run)
    Refusal.Where = File->script().Runs[Err.Run - 1].Where;
  if (Err.Kind == ValidationError::Inconclusive)
    Refusal.Message = "the new checks cannot be validated: " + Err.Reason;
  for (const TestFailure &Failure : Best.Update.StillFailing)
    if (Failure.Run == Err.Run) {
      Refusal.Expected = Failure.Expected;
      Refusal.Actual = Failure.Actual;
    }
  return {File->text(), std::move(Refusal)};
}

llvm::Expected<CheckUpdate> Updater::update() {
  CheckUpdate Update = regenerate();
  if (llvm::Error Err = Validator.getToolError())
    return Err;
  if (!Update.Refusal)
    llvm::append_range(Update.Notes, Notes);
  return Update;
}

llvm::Expected<CheckUpdate> updateChecks(const SourceFile &File,
                                         const Workbench &Bench) {
  return Updater(File, Bench).update();
}

} // namespace mirls
