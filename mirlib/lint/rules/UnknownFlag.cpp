#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/lint/FileContext.h"
#include "mirlib/lint/Suggestions.h"

namespace mirls::rules {

static Range getFlagNameRange(const RunContext &C, StringRef Name) {
  Range Loc = C.getFlagRange(Name);
  const size_t Column =
      C.File.getLine(Loc.Begin.Line).find(("-" + Name).str(), Loc.Begin.Column);
  if (Column == StringRef::npos)
    return Loc;
  Loc.Begin.Column = Column;
  return {Loc.Begin, {Loc.Begin.Line, uint32_t(Column + 1 + Name.size())}};
}

static void checkUnknownFlag(RunContext &C) {
  if (llvm::any_of(C.File.getTestScript().RequiresConditions,
                   [](const FeatureCondition &Condition) {
                     return StringRef(Condition.Expression).contains("asserts");
                   }))
    return;
  for (const std::string &Name : C.Verification.UnknownFlags)
    if (!StringRef(Name).contains('%'))
      C.reportDiagnostic(getFlagNameRange(C, Name),
                         "llc of " + C.Ctx.LLVM->getName() + " has no flag '-" +
                             Name + "'")
          .suggestReplacements(
              findClosestNames(Name, *C.getNames(NameKind::Flag), "-"));
  for (const std::string &Name : C.Verification.RejectedFlags)
    if (StringRef Value = C.Config.Flags.getValue(Name); !Value.contains('%'))
      C.reportDiagnostic(C.getFlagRange(Name), "llc does not accept '" + Value +
                                                   "' as a value of -" + Name);
  for (StringRef Name : getLlcFlagNames(LlcFlagClass::RequiresAssertions))
    if (C.Config.Flags.hasFlag(Name))
      C.reportDiagnostic(C.getFlagRange(Name),
                         "only an LLVM build with assertions supports -" +
                             Name + "; add 'REQUIRES: asserts'");
}

extern const Rule UnknownFlag = {
    .Name = "unknown-flag",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "llc has no such flag or value, and the test does not require a "
               "build with assertions, which has more flags.",
    .Details = "It is not reported under `REQUIRES: asserts`.",
    .Example = "# RUN: llc -mtriple=aarch64 -run-pass=none "
               "-verify-machineinstr -o - %s\n",
    .CheckRun = checkUnknownFlag};

} // namespace mirls::rules
