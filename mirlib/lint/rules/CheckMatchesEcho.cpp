#include "mirlib/lint/ExpectedErrors.h"
#include "mirlib/lint/FileContext.h"

namespace mirls::rules {

static void checkCheckMatchesEcho(RunContext &C) {
  if (const std::optional<Range> CheckLoc = ExpectedErrors(C).getEchoedCheck())
    C.reportDiagnostic(*CheckLoc,
                       "llc stops at a parse error on this line and echoes the "
                       "line, so this check matches only its own text");
}

extern const Rule CheckMatchesEcho = {
    .Name = "check-matches-echo",
    .Group = RuleGroup::Test,
    .Level = Severity::Error,
    .Summary = "A test under `not` passes only because llc echoes its CHECK "
               "line in a parse error.",
    .Example = "# RUN: not llc -mtriple=aarch64 -run-pass=legalizer -o - %s "
               "2>&1 | FileCheck %s\n"
               "# CHECK: unable to legalize instruction\n",
    .CheckRun = checkCheckMatchesEcho};

} // namespace mirls::rules
