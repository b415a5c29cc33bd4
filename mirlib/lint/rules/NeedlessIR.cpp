#include "mirlib/lint/CleanUpSuggestion.h"

namespace mirls::rules {

static void checkNeedlessIR(FileContext &C) {
  const Section *IR = C.File.getIRSection();
  if (IR && canSuggestCleanUps(C) && getReasonToKeepIR(C.File).empty())
    C.reportDiagnostic(IR->getRange(getEnclosingLine(
                           (*IR)->getText(), (*IR)->getYaml().Text.begin())),
                       "no machine function references the IR section; 'mirls "
                       "simplify' removes it if the test still passes");
}

extern const Rule NeedlessIR = {
    .Name = "needless-ir",
    .Group = RuleGroup::Style,
    .Level = Severity::Info,
    .Summary = "No machine function refers to the IR section, so the test may "
               "be shorter without it.",
    .Example = "--- |\n"
               "  define void @f() { ret void }\n"
               "---\n"
               "name: f\n"
               "body: |\n"
               "  bb.0:\n",
    .CheckFile = checkNeedlessIR};

} // namespace mirls::rules
