#include "mirlib/lint/CleanUpSuggestion.h"

namespace mirls::rules {

static void checkNeedlessRegistersTable(FileContext &C) {
  if (canSuggestCleanUps(C))
    suggestCleanUp(C, {}, inlineRegisters,
                   "the register classes in 'registers:' can be specified at "
                   "the defs; 'mirls simplify' moves them");
}

extern const Rule NeedlessRegistersTable = {
    .Name = "needless-registers-table",
    .Group = RuleGroup::Style,
    .Level = Severity::Info,
    .Summary = "A `registers:` table declares classes that can be specified at "
               "each register's def.",
    .Example = "---\n"
               "name: f\n"
               "registers:\n"
               "  - { id: 0, class: gpr64 }\n"
               "body: |\n"
               "  bb.0:\n"
               "    %0 = COPY $xzr\n",
    .CheckFile = checkNeedlessRegistersTable};

} // namespace mirls::rules
