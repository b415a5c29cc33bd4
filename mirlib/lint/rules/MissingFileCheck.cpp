#include "mirlib/lint/IgnoredDirectives.h"

namespace mirls::rules {

static void checkMissingFileCheck(FileContext &C) {
  const TestScript &Script = C.File.getTestScript();
  if (!Script.FileCheckCommands.empty())
    return;
  bool IsReported = false;
  forEachIgnoredDirective(
      C, IgnoredDirective::InactivePrefix,
      [&](const Section &S, const IgnoredDirective &Entry) {
        if (std::exchange(IsReported, true))
          return;
        const StringRef Prefix = Entry.Directive.Prefix;
        DiagnosticBuilder Builder = C.reportDiagnostic(
            S.getRange(Entry.Directive.getName()),
            "no RUN line runs FileCheck, so the test ignores the " + Prefix +
                " lines");
        if (Script.RunLines.size() != 1 || Script.LlcCommands.size() != 1 ||
            Script.LlcCommands.front().Output != "-")
          return;
        const Position End = Script.RunLines.front().Loc.End;
        const std::string Flag =
            Prefix == "CHECK" ? "" : " --check-prefix=" + Prefix.str();
        Builder.addFix("Pipe the output to FileCheck",
                       {{{End, End}, " | FileCheck %s" + Flag}},
                       /*IsSafe=*/false);
      });
}

extern const Rule MissingFileCheck = {
    .Name = "missing-filecheck",
    .Group = RuleGroup::Test,
    .Level = Severity::Warning,
    .Summary = "The file has CHECK lines, but no RUN line runs FileCheck.",
    .Example = "; CHECK: RET_ReallyLR\n",
    .CheckFile = checkMissingFileCheck};

} // namespace mirls::rules
