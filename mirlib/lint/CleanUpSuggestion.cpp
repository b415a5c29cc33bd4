#include "mirlib/lint/CleanUpSuggestion.h"

namespace mirls {

namespace {
struct FirstChange {
  /// The range is relative to the document.
  std::optional<Range> Loc;
};
} // namespace

bool canSuggestCleanUps(const FileContext &C) {
  return !C.Configs.empty() && getReasonToSkipCleanUps(C.File).empty();
}

void suggestCleanUp(FileContext &C, CacheKey Key,
                    llvm::function_ref<CleanUpPlan(const Section &)> CreatePlan,
                    const Twine &Message) {
  Key.append(C.Collector.CurrentRule->Name);
  for (const Section &Function : C.File.getFunctions()) {
    const auto Change =
        Function->getCache().getOrCompute<FirstChange>(Key, [&] {
          const CleanUpPlan Plan = CreatePlan({Function.Doc});
          return Plan.hasEdits() ? FirstChange{Plan.Loc} : FirstChange{};
        });
    if (Change->Loc) {
      C.reportDiagnostic(Function.mapToFile(*Change->Loc), Message);
      return;
    }
  }
}

} // namespace mirls
