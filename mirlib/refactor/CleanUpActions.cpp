#include "mirlib/refactor/CleanUpActions.h"

namespace mirls {

namespace {
/// A plan without its edits, in document-relative line numbers.
struct PlanSummary {
  /// The lines that the plan changes, sorted.
  std::vector<uint32_t> Lines;
  bool IsBlocked = false;
};
} // namespace

static PlanSummary summarizePlan(const CleanUpPlan &Plan,
                                 const Section &Function) {
  PlanSummary Summary{.IsBlocked = !Plan.BlockingReason.empty()};
  for (const TextEdit &Edit : Plan.Edits)
    Summary.Lines.push_back(Edit.Loc.Begin.Line - Function.FirstLine);
  llvm::sort(Summary.Lines);
  return Summary;
}

static bool overlapsLines(Range Selection, const Section &Sec,
                          StringRef Slice) {
  const Range SliceRange = Sec.getRange(Slice);
  return Selection.Begin.Line <= SliceRange.End.Line &&
         SliceRange.Begin.Line <= Selection.End.Line;
}

/// Computing live-ins needs an LLVM job, so that action is listed only if \p
/// Selection is on a block's header or live-ins.
static bool isOnBlockHeader(Range Selection, const Section &Function) {
  return llvm::any_of(Function->getBody().Blocks, [&](const Block &B) {
    return overlapsLines(
        Selection, Function,
        mergeSlices(B.Header, B.LiveIns.empty() ? B.Header : B.LiveIns.back()));
  });
}

static std::optional<CleanUpAction>
createCleanUpAction(CleanUp Kind, const SourceFile &File,
                    const Section &Function, Range Selection,
                    const AnalysisContext &Ctx) {
  auto ComputePlan = [&] { return planCleanUp(Kind, File, Function, Ctx); };
  CleanUpAction Action{Kind, Function->getName().str(), true};
  if (Kind == CleanUp::LiveIns)
    return isOnBlockHeader(Selection, Function) && ComputePlan().hasEdits()
               ? std::optional(Action)
               : std::nullopt;

  // Only the DefaultKeys plan depends on more than the text. It covers few
  // lines, so it is not cached.
  auto ComputeSummary = [&] { return summarizePlan(ComputePlan(), Function); };
  const auto Summary =
      Kind == CleanUp::DefaultKeys
          ? std::make_shared<const PlanSummary>(ComputeSummary())
          : Function->getCache().getOrCompute<PlanSummary>(CacheKey(Kind),
                                                           ComputeSummary);
  if (Summary->IsBlocked)
    Action.DisabledReason = ComputePlan().BlockingReason;
  else if (Summary->Lines.empty())
    return std::nullopt;
  const auto It = llvm::partition_point(Summary->Lines, [&](uint32_t Line) {
    return Line + Function.FirstLine < Selection.Begin.Line;
  });
  Action.IsAtSelection = It != Summary->Lines.end() &&
                         *It + Function.FirstLine <= Selection.End.Line;
  return Action;
}

std::vector<CleanUpAction> getCleanUpActions(const SourceFile &File,
                                             Range Selection,
                                             const AnalysisContext &Ctx) {
  std::vector<CleanUpAction> Actions;
  if (File.getLanguage() != Language::MIR)
    return Actions;
  for (const Section &S : llvm::make_range(
           &File.getSectionAt(Selection.Begin.Line),
           &File.getSectionAt(std::max(Selection.Begin, Selection.End).Line) +
               1)) {
    if (&S == File.getIRSection())
      Actions.push_back(
          {CleanUp::IRSection, "", true, getReasonToKeepIR(File)});
    if (!S->isFunction() || S->getName().empty())
      continue;
    for (CleanUp Kind : AllCleanUps)
      if (Kind != CleanUp::IRSection)
        if (std::optional<CleanUpAction> Action =
                createCleanUpAction(Kind, File, S, Selection, Ctx))
          Actions.push_back(std::move(*Action));
    break;
  }
  if (std::string Reason = getReasonToSkipCleanUps(File); !Reason.empty())
    for (CleanUpAction &Action : Actions)
      Action.DisabledReason = Reason;
  return Actions;
}

} // namespace mirls
