#include "mirlib/lint/RuleSet.h"
#include "mirlib/lint/Suppressions.h"

namespace mirls {

namespace rules {
extern const Rule UnusedSuppression = {
    .Name = "unused-suppression",
    .Group = RuleGroup::Input,
    .Level = Severity::Warning,
    .Summary = "A `mirls-ignore` comment suppresses no diagnostic, and could "
               "hide a future one.",
    .Details = "It also reports an unknown rule name. Safe fix: remove it.",
    .Example = "RET_ReallyLR ; mirls-ignore: feature-off\n"};
} // namespace rules

void reportUnusedSuppressions(FileContext &C,
                              ArrayRef<Suppression> Suppressions,
                              ArrayRef<const Rule *> EnabledRules) {
  C.Collector.CurrentRule = &rules::UnusedSuppression;
  if (!llvm::is_contained(EnabledRules, C.Collector.CurrentRule))
    return;
  // A suppression that is unused for one RUN line or target may be needed for
  // another.
  const bool IsCheckComplete =
      C.Ctx.UserOverrides.empty() && C.Ctx.LLVM->hasExactTables();
  // An error prevents LLVM from checking the rest of its function.
  const bool HasErrors =
      llvm::any_of(C.Collector.Diags, [](const Diagnostic &D) {
        return D.Level == Severity::Error;
      });

  for (const Suppression &S : Suppressions) {
    auto IsDisabled = [&](const Rule *R) {
      return matchesRule(S.Name, *R) && !llvm::is_contained(EnabledRules, R);
    };
    if (llvm::Error Err = validateRuleName(S.Name))
      C.reportDiagnostic(S.Loc, toString(std::move(Err)));
    else if (!S.IsUsed && IsCheckComplete && !HasErrors &&
             llvm::none_of(getAllRules(), IsDisabled))
      C.reportDiagnostic(S.Loc,
                         "there is no " + S.Name + " finding to ignore " +
                             (S.Line ? "on line " + std::to_string(*S.Line + 1)
                                     : "in this file"))
          .addFix("Remove the suppression", {{S.RemovalRange, ""}},
                  /*IsSafe=*/true);
  }
}

} // namespace mirls
