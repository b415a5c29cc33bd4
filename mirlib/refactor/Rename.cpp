#include "mirlib/refactor/Rename.h"
#include "mirlib/refactor/FunctionTest.h"
#include "mirlib/refactor/NameEdits.h"
#include "mirlib/refactor/RewriteCheckNames.h"
#include "mirlib/source/DocumentComments.h"
#include "mirlib/support/Diff.h"
#include "mirlib/test/RewriteValidator.h"

using llvm::createStringError;
using llvm::Expected;

namespace mirls {

using EditList = std::vector<TextEdit>;

Expected<std::optional<Range>> prepareRename(const SourceFile &File,
                                             Position Pos) {
  std::optional<Reference> Target = findReferenceAt(File, Pos);
  if (!Target)
    return std::nullopt;
  Expected<StringRef> Text = getRenamableText(*Target);
  if (!Text)
    return Text.takeError();
  return Target->Sec->getRange(*Text);
}

/// A pattern may start or end in the middle of a name.
static bool overlapsName(StringRef Pattern, StringRef Name) {
  for (size_t Size = 1; Size < Name.size(); ++Size)
    if (Pattern.ends_with(Name.take_front(Size)) ||
        Pattern.starts_with(Name.take_back(Size)))
      return true;
  return Pattern.contains(Name) || Name.contains(Pattern);
}

/// Whether \p Directive could match \p OldSpelling, or unintentionally match \p
/// NewSpelling.
static bool mayDependOnRename(const CheckDirective &Directive,
                              StringRef OldSpelling, StringRef NewSpelling) {
  StringRef Pattern = Directive.Pattern;
  return overlapsName(Pattern, OldSpelling) || Pattern.contains(NewSpelling) ||
         NewSpelling.contains(Pattern) || Pattern.contains("id:") ||
         Pattern.contains("registers") || !parsePatternParts(Directive).empty();
}

static bool mayDependOnRename(const CheckDirective &Directive,
                              const NameEdits &Plan) {
  const PrintedNames &Names = Plan.OutputNames;
  if (Directive.Pattern.empty())
    return false;
  if (Plan.ReordersRegisters)
    return getLabelName(Directive).empty();
  if (!Names.OldName.empty())
    return mayDependOnRename(Directive, Names.OldName, Names.NewName);
  for (const auto &Function : Names.Registers)
    for (const auto &[OldSpelling, NewSpelling] : Function.second)
      if (mayDependOnRename(Directive, OldSpelling, NewSpelling))
        return true;
  return false;
}

/// Returns the first RUN or CHECK line that the rename may affect.
static std::optional<uint32_t> findFirstAffectedLine(const SourceFile &File,
                                                     const NameEdits &Plan) {
  const TestScript &Script = File.getTestScript();
  for (const RunLine &Run : Script.RunLines) {
    // Error messages quote the input, and grep, sed and diff can depend on any
    // text.
    StringRef Text = Run.Text, Name = Plan.OutputNames.OldName;
    if (Text.contains("not ") || Text.contains("grep ") ||
        Text.contains("sed ") || Text.contains("diff ") ||
        (Plan.changesOutput() && Text.contains("implicit-check-not")) ||
        (!Name.empty() && Text.contains(("=" + Name).str())))
      return Run.Loc.Begin.Line;
  }
  if (Plan.changesOutput() && !Script.FileCheckCommands.empty())
    for (const OwnedDirective &Directive :
         getOwnedDirectives(File, Script.getCheckPrefixes()))
      if (mayDependOnRename(Directive, Plan))
        return Directive.getLine();
  return std::nullopt;
}

/// Whether the rename may break IR outside the function, for example through a
/// comdat or a blockaddress. Only LLVM can detect that.
static bool mayAffectOtherIR(const SourceFile &File, const NameEdits &Plan) {
  if (!File.getIRSection() || Plan.OutputNames.OldName.empty())
    return false;
  return !Plan.Function ||
         (*File.getIRSection())->getText().contains("blockaddress") ||
         llvm::any_of(Plan.Edits, [&](const TextEdit &Edit) {
           const Section *Sec = &File.getSectionAt(Edit.Loc.Begin.Line);
           return Sec != Plan.Function && Sec != File.getIRSection();
         });
}

static bool needsTestRun(const SourceFile &File, const NameEdits &Plan) {
  return mayAffectOtherIR(File, Plan) || findFirstAffectedLine(File, Plan);
}

static SourceFile::Ptr createEditedFile(const SourceFile &File, EditList Edits,
                                        const EditList &ExtraEdits = {}) {
  llvm::append_range(Edits, ExtraEdits);
  return File.replaceText(applyEdits(File.getText(), std::move(Edits)));
}

static llvm::Error createRenameError(const SourceFile &File,
                                     const NameEdits &Plan,
                                     const ValidationError &Err) {
  if (!Err.Line || Err.Kind != ValidationError::Regression)
    return createStringError(Err.Reason);
  const StringRef Line = File.getLine(*Err.Line);
  return createStringError(
      formatv("the test would fail at line {0}, '{1}'{2}", *Err.Line + 1,
              Line.ltrim("#; \t"),
              Plan.OutputNames.OldName.empty() && Line.contains("id:")
                  ? ": LLVM lists only numbered registers in 'registers:'"
                  : ""));
}

/// Returns the validated edits to the CHECK lines of \p File.
static Expected<EditList> computeCheckEdits(const SourceFile::Ptr &File,
                                            const NameEdits &Plan,
                                            RewriteValidator &Validator,
                                            const AnalysisContext &Ctx) {
  // Skip the checks of the renamed file: a failing FileCheck is slow, and only
  // its input is needed.
  std::optional<Expected<ValidationRun>> RenamedRun;
  Ctx.parallelFor(2, [&](size_t I) {
    if (I == 0)
      Validator.runTest(File);
    else
      RenamedRun.emplace(
          runForValidation(*createEditedFile(*File, Plan.Edits), Ctx,
                           {.RecordMatches = true, .SkipChecks = true}));
  });
  if (!*RenamedRun)
    return RenamedRun->takeError();
  const ValidationRun &OriginalRun = Validator.runTest(File);
  const EditList CheckEdits = rewriteCheckNames(
      *File, OriginalRun.Log, (*RenamedRun)->Log, Plan.OutputNames, *File);
  const std::vector<ValidationError> Errors =
      Validator.validate(File, {createEditedFile(*File, Plan.Edits, CheckEdits),
                                Plan.OutputNames.getChangedNames()});
  if (llvm::Error Err = Validator.getToolError())
    return Err;
  if (Errors.empty())
    return CheckEdits;
  if (Errors.front().Kind != ValidationError::Inconclusive)
    return createRenameError(*File, Plan, Errors.front());
  if (std::optional<uint32_t> Line = findFirstAffectedLine(*File, Plan))
    return createStringError(
        formatv("line {0} may depend on the name, and the test cannot be run "
                "to verify the rename: {1}",
                *Line + 1, Errors.front().Reason));
  return CheckEdits;
}

/// Whether the rename may affect a directive outside the function: one for the
/// IR, which llc prints first, or the next label, if it matches part of \p
/// NewName.
static bool mayAffectOuterDirectives(const SourceFile &File,
                                     const FunctionTest &Test,
                                     const NameEdits &Plan, StringRef NewName) {
  if (!Test.NextLabel.empty() && NewName.contains(Test.NextLabel))
    return true;
  if (Plan.OutputNames.OldName.empty())
    return false;
  const CheckPrefixes Prefixes = File.getTestScript().getCheckPrefixes();
  for (const Section &S :
       llvm::make_range(File.getSections().begin(), File.getIRSection() + 1)) {
    const CheckDirectives Directives = getCheckDirectives(*S.Doc, Prefixes);
    for (const CheckDirective &Directive : *Directives)
      if (Directive.Kind != CheckDirective::Comment &&
          mayDependOnRename(Directive, Plan))
        return true;
  }
  return false;
}

/// Computes the CHECK edits by running only the renamed function. Returns
/// std::nullopt if the whole test must be run.
static std::optional<EditList>
computeFunctionCheckEdits(const SourceFile &File, Position Pos,
                          StringRef NewName, const NameEdits &Plan,
                          const AnalysisContext &Ctx) {
  if (&File.getSectionAt(Pos.Line) != Plan.Function ||
      mayAffectOtherIR(File, Plan))
    return std::nullopt;
  const std::optional<FunctionTest> Test =
      extractFunctionTest(File, *Plan.Function);
  if (!Test || mayAffectOuterDirectives(File, *Test, Plan, NewName))
    return std::nullopt;
  const SourceFile &ExtractedFile = *Test->File;
  std::optional<Reference> Target =
      findReferenceAt(ExtractedFile, Test->mapFromOriginal(Pos));
  std::optional<NameEdits> ExtractedPlan =
      Target ? llvm::expectedToOptional(
                   computeNameEdits(ExtractedFile, *Target, NewName))
             : std::nullopt;
  if (!ExtractedPlan)
    return std::nullopt;
  if (!needsTestRun(ExtractedFile, *ExtractedPlan))
    return EditList();

  RewriteValidator Validator(Ctx);
  std::optional<EditList> CheckEdits = llvm::expectedToOptional(
      computeCheckEdits(Test->File, *ExtractedPlan, Validator, Ctx));
  const ValidationRun &OriginalRun = Validator.runTest(Test->File);
  if (OriginalRun.Outcome != Verdict::Pass ||
      !OriginalRun.getLlcError().empty())
    return std::nullopt;
  if (CheckEdits)
    for (TextEdit &Edit : *CheckEdits)
      Edit.Loc = {Test->mapToOriginal(Edit.Loc.Begin),
                  Test->mapToOriginal(Edit.Loc.End)};
  return CheckEdits;
}

Expected<EditList> computeRenameEdits(const SourceFile &File, Position Pos,
                                      StringRef NewName,
                                      const AnalysisContext &Ctx) {
  if (llvm::Error Err = refuseLog(File))
    return Err;
  std::optional<Reference> Target = findReferenceAt(File, Pos);
  if (!Target)
    return createStringError("there is no name at the cursor");
  Expected<NameEdits> Plan = computeNameEdits(File, *Target, NewName);
  if (!Plan)
    return Plan.takeError();
  if (Plan->Edits.empty())
    return EditList();
  auto CompareByRange = [](const TextEdit &A, const TextEdit &B) {
    return A.Loc < B.Loc;
  };
  llvm::sort(Plan->Edits, CompareByRange);

  std::optional<EditList> AllEdits =
      computeFunctionCheckEdits(File, Pos, NewName, *Plan, Ctx);
  if (!AllEdits && !needsTestRun(File, *Plan))
    AllEdits.emplace();
  if (RewriteValidator Validator(Ctx); !AllEdits)
    if (llvm::Error Err = computeCheckEdits(File.replaceText(File.getText()),
                                            *Plan, Validator, Ctx)
                              .moveInto(AllEdits))
      return Err;
  llvm::append_range(*AllEdits, Plan->Edits);
  llvm::sort(*AllEdits, CompareByRange);
  return std::move(*AllEdits);
}

} // namespace mirls
