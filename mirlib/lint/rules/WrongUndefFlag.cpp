#include "mirlib/lint/LivenessFindings.h"

namespace mirls::rules {

extern const Rule WrongUndefFlag = {
    .Name = "wrong-undef-flag",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "A sub-register def is marked `undef`, which discards the other "
               "lanes, but an earlier value of those lanes is read later.",
    .Details = "Safe fix: remove the flag.",
    .Example = "undef %0.sube64:xseqpairsclass = COPY $xzr\n"
               "undef %0.subo64 = COPY $xzr\n"
               "$x0_x1 = COPY %0\n",
    .CheckRun = [](RunContext &C) {
      reportWrongFlags(C, InstrWarning::WrongUndefFlag, "undef");
    }};

} // namespace mirls::rules
