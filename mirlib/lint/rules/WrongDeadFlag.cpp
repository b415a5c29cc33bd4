#include "mirlib/lint/LivenessFindings.h"

namespace mirls::rules {

extern const Rule WrongDeadFlag = {
    .Name = "wrong-dead-flag",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "A def is marked `dead`, but its value is read later or is live "
               "out, so a pass may delete it.",
    .Details = "Fixes and severity are those of `wrong-kill-flag`.",
    .Example = "dead %0:gpr64 = COPY $xzr\n"
               "$x0 = COPY %0\n",
    .CheckRun = [](RunContext &C) {
      reportWrongFlags(C, InstrWarning::WrongDeadFlag, "dead");
    }};

} // namespace mirls::rules
