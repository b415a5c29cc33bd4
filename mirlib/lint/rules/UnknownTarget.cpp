#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/lint/FileContext.h"
#include "mirlib/lint/Suggestions.h"

namespace mirls::rules {

static Range getTargetRange(const RunContext &C, StringRef Triple) {
  for (StringRef Flag : getLlcFlagNames(LlcFlagClass::SelectsArchitecture))
    if (C.Config.Flags.hasFlag(Flag))
      return C.getFlagRange(Flag, Triple);
  const Section *IR = C.File.getIRSection();
  return IR && !Triple.empty() ? IR->getRange((*IR)->getIR().Triple)
                               : C.getFlagRange("");
}

static void checkUnknownTarget(RunContext &C) {
  const StringRef ErrorMessage = C.Verification.SetupError;
  if (ErrorMessage.empty())
    return;
  const std::string Triple = C.Config.getTriple(C.File);
  if (Triple.empty() || !ErrorMessage.contains("target") ||
      (C.Config.Flags.hasFlag("march") && C.Config.Flags.hasFlag("mtriple"))) {
    C.reportDiagnostic(C.getFlagRange(""), ErrorMessage);
    return;
  }
  const StringRef Architecture = StringRef(Triple).split('-').first;
  NameList Candidates = *C.getNames(NameKind::Architecture);
  // The architecture that -march names x86-64 is x86_64 in a triple.
  if (!C.Config.Flags.hasFlag("march"))
    for (std::string &Name : Candidates)
      llvm::replace(Name, '-', '_');
  std::vector<std::string> Suggestions =
      findClosestNames(Architecture, Candidates);
  for (std::string &Name : Suggestions)
    Name += Triple.substr(Architecture.size());
  const Range Loc = getTargetRange(C, Triple);
  if (Loc == C.getFlagRange(""))
    Suggestions.clear();
  C.reportDiagnostic(Loc, "unknown target '" + Triple + "': " +
                              C.Ctx.LLVM->getName() + " has no backend for it")
      .suggestReplacements(Suggestions);
}

extern const Rule UnknownTarget = {
    .Name = "unknown-target",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary =
        "LLVM has no backend for the triple, so nothing else can be checked.",
    .Example = "# RUN: llc -mtriple=aarch46-linux -run-pass=none -o - %s\n",
    .CheckRun = checkUnknownTarget};

} // namespace mirls::rules
