#include "mirlib/lint/IgnoredDirectives.h"

namespace mirls::rules {

static void checkCheckWithoutColon(FileContext &C) {
  forEachIgnoredDirective(
      C, IgnoredDirective::MissingColon,
      [&](const Section &S, const IgnoredDirective &Entry) {
        const CheckDirective &Check = Entry.Directive;
        StringRef Separator =
            sliceBetween(Check.Modifiers.end(), Check.Colon.end());
        const char NextChar = *Separator.begin();
        if (Separator.empty() && (NextChar == ';' || NextChar == '.'))
          Separator = {Separator.begin(), 1};
        DiagnosticBuilder Builder = C.reportDiagnostic(
            S.getRange(Check.getName()),
            Twine(Check.Prefix == "RUN" ? "lit" : "FileCheck") +
                " skips this line: no colon directly follows " +
                Check.getName());
        // The fix is not safe: the check has never run and may fail.
        if (!Separator.empty() || Check.Pattern.empty() || isBlank(NextChar))
          Builder.addFix("Change to '" + Check.getName() + ":'",
                         {{S.getRange(Separator), ":"}},
                         /*IsSafe=*/false);
      });
}

extern const Rule CheckWithoutColon = {
    .Name = "check-without-colon",
    .Group = RuleGroup::Test,
    .Level = Severity::Warning,
    .Summary = "A directive has no colon directly after its name, so FileCheck "
               "skips it.",
    .Details =
        "No fix that enables a check is safe, because the check may fail.",
    .Example =
        "# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s | FileCheck %s\n"
        "; CHECK: name: f\n"
        "; CHECK-NEXT alignment: 4\n",
    .CheckFile = checkCheckWithoutColon};

} // namespace mirls::rules
