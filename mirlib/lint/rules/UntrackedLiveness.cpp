#include "mirlib/lint/CleanUpSuggestion.h"

namespace mirls::rules {

static void checkUntrackedLiveness(FileContext &C) {
  if (!canSuggestCleanUps(C))
    return;
  for (const Section &Function : C.File.getFunctions()) {
    // An explicit `tracksRegLiveness: false` is intentional and is not
    // reported.
    const YamlNode &Root = Function->getYaml();
    const YamlNode *NameNode = Root.findChild("name"),
                   *BodyNode = Root.findChild("body");
    if (Root.findChild("tracksRegLiveness") || !NameNode || !BodyNode ||
        Root.IsFlow ||
        BodyNode->RawValue.find_first_of("$%") == StringRef::npos)
      continue;
    const StringRef Line =
        getEnclosingLine(Function->getText(), BodyNode->Text.begin());
    // The fix is not safe: the verifier may report new errors, and passes may
    // behave differently.
    C.reportDiagnostic(
         Function.getRange(NameNode->getScalar()),
         "without 'tracksRegLiveness: true', the verifier does not check "
         "that the registers are live")
        .addFix("Add 'tracksRegLiveness: true'",
                {{Function.getRange(Line.take_front(0)),
                  (Line.take_while(isBlank) + "tracksRegLiveness: true" +
                   C.File.getLineBreak())
                      .str()}},
                /*IsSafe=*/false);
    return;
  }
}

extern const Rule UntrackedLiveness = {
    .Name = "untracked-liveness",
    .Group = RuleGroup::Style,
    .Level = Severity::Info,
    .Summary = "A function lacks `tracksRegLiveness: true`, so the verifier "
               "does not check that the registers it uses are live.",
    .Details = "An explicit `tracksRegLiveness: false` is not reported.",
    .Example = "---\n"
               "name: f\n"
               "body: |\n"
               "  bb.0:\n"
               "    $x0 = COPY $x1\n",
    .CheckFile = checkUntrackedLiveness};

} // namespace mirls::rules
