#include "mirlib/lint/Fixer.h"
#include "mirlib/support/Diff.h"
#include "mirlib/test/RewriteValidator.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include <set>

namespace mirls {

/// LLVM stops at its first error, so one fix can expose another error.
constexpr unsigned MaxIterations = 200;

const Fix *findSafeFix(const Diagnostic &Diag) {
  auto It = llvm::find_if(Diag.Fixes, [](const Fix &F) { return F.IsSafe; });
  return It == Diag.Fixes.end() ? nullptr : &*It;
}

/// Selects at most one safe fix per line and increments \p AppliedCount for
/// each. The other fixes are deferred to the next iteration.
static std::vector<TextEdit>
selectNonOverlappingEdits(ArrayRef<Diagnostic> Diags, size_t &AppliedCount) {
  std::vector<TextEdit> Edits;
  llvm::DenseSet<uint32_t> EditedLines;
  for (const Diagnostic &Diag : Diags) {
    const Fix *SafeFix = findSafeFix(Diag);
    if (!SafeFix)
      continue;
    SmallVector<uint32_t> Lines;
    for (const TextEdit &Edit : SafeFix->Edits)
      llvm::append_range(
          Lines, llvm::seq_inclusive(Edit.Loc.Begin.Line, Edit.Loc.End.Line));
    if (llvm::any_of(Lines,
                     [&](uint32_t L) { return EditedLines.contains(L); }))
      continue;
    EditedLines.insert_range(Lines);
    llvm::append_range(Edits, SafeFix->Edits);
    ++AppliedCount;
  }
  return Edits;
}

/// Whether the safe fix of \p Diag needs no validation. An error fails the
/// test anyway, and the safe fixes of comments and RUN lines do not change
/// llc's input.
static bool needsNoValidation(const SourceFile &File, const Diagnostic &Diag) {
  return Diag.Level == Severity::Error ||
         llvm::all_of(findSafeFix(Diag)->Edits, [&](const TextEdit &Edit) {
           StringRef Line = File.getLine(Edit.Loc.Begin.Line);
           Line.consume_front(ByteOrderMark);
           return Line.ltrim().starts_with("#") ||
                  Line.ltrim().starts_with(";");
         });
}

using FindingPredicate =
    llvm::function_ref<bool(const SourceFile::Ptr &, const Diagnostic &)>;

/// Fixes the findings that \p IsSelected accepts, to a fixed point.
static llvm::Expected<FixedFile>
fixSelectedFindings(FixedFile CurrentResult, const AnalysisContext &Ctx,
                    const LintOptions &Options, FindingPredicate IsSelected) {
  for (unsigned Iteration = 0; Iteration < MaxIterations; ++Iteration) {
    std::vector<Diagnostic> Selected;
    for (const Diagnostic &Diag : CurrentResult.RemainingDiags)
      if (findSafeFix(Diag) && IsSelected(CurrentResult.File, Diag))
        Selected.push_back(Diag);
    std::vector<TextEdit> Edits =
        selectNonOverlappingEdits(Selected, CurrentResult.AppliedCount);
    if (Edits.empty() || Ctx.isCancelled())
      break;
    CurrentResult.File = CurrentResult.File->replaceText(
        applyEdits(CurrentResult.File->getText(), std::move(Edits)));
    if (auto Err = runLinter(*CurrentResult.File, Ctx, Options)
                       .moveInto(CurrentResult.RemainingDiags))
      return Err;
  }
  return CurrentResult;
}

namespace {

/// Selects the findings that --since reported before any fix, and those that a
/// fix uncovers on a changed line. A fix changes lines itself, which must not
/// make their old findings count as new.
class NewFindingFilter {
public:
  NewFindingFilter(const Baseline &Since, const FixedFile &OriginalResult)
      : Since(Since) {
    for (const Diagnostic &Diag : OriginalResult.RemainingDiags)
      (Since.isKnown(OriginalResult.File, Diag) ? OldFindings : NewFindings)
          .emplace(Diag.Rule, Diag.Message);
  }

  bool isNew(const SourceFile::Ptr &File, const Diagnostic &Diag) const {
    const std::pair Key(Diag.Rule, Diag.Message);
    if (NewFindings.contains(Key))
      return !Since.isKnown(File, Diag);
    return !OldFindings.contains(Key) &&
           Since.isChangedLine(File, Diag.Loc.Begin.Line);
  }

private:
  const Baseline &Since;
  std::set<std::pair<std::string, std::string>> OldFindings, NewFindings;
};

} // namespace

llvm::Expected<FixedFile> applySafeFixes(const SourceFile::Ptr &File,
                                         const AnalysisContext &Ctx,
                                         const LintOptions &Options,
                                         const Baseline *Since) {
  FixedFile OriginalResult{File};
  if (auto Err = runLinter(*File, Ctx, Options)
                     .moveInto(OriginalResult.RemainingDiags))
    return Err;
  std::optional<NewFindingFilter> Filter;
  if (Since)
    Filter.emplace(*Since, OriginalResult);

  RewriteValidator Validator(Ctx);
  for (const bool IsRestricted : {false, true}) {
    llvm::Expected<FixedFile> Result = fixSelectedFindings(
        OriginalResult, Ctx, Options,
        [&](const SourceFile::Ptr &Version, const Diagnostic &Diag) {
          return (!IsRestricted || needsNoValidation(*Version, Diag)) &&
                 (!Filter || Filter->isNew(Version, Diag));
        });
    if (!Result || !Result->AppliedCount)
      return Result;
    const std::vector<ValidationError> Errors =
        Validator.validate(File, {Result->File});
    if (llvm::Error Err = Validator.getToolError())
      return Err;
    if (Errors.empty())
      return Result;
    const bool IsInconclusive =
        Errors.front().Kind == ValidationError::Inconclusive;
    if (IsInconclusive && IsRestricted) {
      if (llvm::none_of(Result->RemainingDiags, [&](const Diagnostic &Diag) {
            return findSafeFix(Diag) &&
                   (!Filter || Filter->isNew(Result->File, Diag));
          }))
        Result->Refusal.clear();
      return Result;
    }
    OriginalResult.Refusal =
        (IsInconclusive ? "they cannot be validated: " : "") +
        Errors.front().Reason;
  }
  return OriginalResult;
}

} // namespace mirls
