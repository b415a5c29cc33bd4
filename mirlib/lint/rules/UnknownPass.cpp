#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/lint/FileContext.h"
#include "mirlib/lint/Suggestions.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::rules {

static void checkUnknownPass(RunContext &C) {
  for (StringRef Flag : getLlcFlagNames(LlcFlagClass::SelectsPasses))
    for (const std::string &Pass : C.Config.Flags.getListValues(Flag)) {
      // A number selects a pass instance, as in -stop-after=machine-cp,1.
      if (!isLlcFlagInClass(Flag, LlcFlagClass::TakesPassNames) ||
          Pass == "none" || llvm::all_of(Pass, llvm::isDigit) ||
          StringRef(Pass).contains('%') ||
          C.Config.Flags.isEnabled("enable-new-pm"))
        continue;
      const auto PassNames = C.getNames(NameKind::Pass);
      if (!PassNames->empty() && !llvm::binary_search(*PassNames, Pass))
        C.reportDiagnostic(C.getFlagRange(Flag, Pass),
                           "unknown pass '" + Pass + "'")
            .suggestReplacements(findClosestNames(Pass, *PassNames));
    }
}

extern const Rule UnknownPass = {
    .Name = "unknown-pass",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A RUN line names a pass that LLVM does not have, so the test "
               "cannot run.",
    .Example =
        "# RUN: llc -mtriple=aarch64 -run-pass=instruction-selcet -o - %s\n",
    .CheckRun = checkUnknownPass};

} // namespace mirls::rules
