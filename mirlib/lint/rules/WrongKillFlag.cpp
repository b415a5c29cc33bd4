#include "mirlib/lint/LivenessFindings.h"

namespace mirls::rules {

extern const Rule WrongKillFlag = {
    .Name = "wrong-kill-flag",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "A register is marked `killed`, but its value is read later or "
               "is live out, so a pass may reuse the register too early.",
    .Details =
        "Safe fix: remove the flag. It is `info`, with no safe fix, if a "
        "successor lists the register as a live-in but nothing reads it.",
    .Example = "liveins: $x1\n"
               "$x0 = COPY killed $x1\n"
               "bb.1:\n"
               "liveins: $x1\n"
               "RET_ReallyLR implicit $x1\n",
    .CheckRun = [](RunContext &C) {
      reportWrongFlags(C, InstrWarning::WrongKillFlag, "killed");
    }};

} // namespace mirls::rules
