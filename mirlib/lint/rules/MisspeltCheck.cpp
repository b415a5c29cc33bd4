#include "mirlib/lint/IgnoredDirectives.h"

namespace mirls::rules {

static void checkMisspeltCheck(FileContext &C) {
  forEachIgnoredDirective(
      C, IgnoredDirective::Misspelled,
      [&](const Section &S, const IgnoredDirective &Entry) {
        const StringRef Name = Entry.Directive.getName();
        C.reportDiagnostic(
             S.getRange(Name),
             Twine(Entry.CorrectedName == "RUN" ? "lit" : "FileCheck") +
                 " has no directive '" + Name + "'")
            .suggestReplacements(Entry.CorrectedName);
      });
}

extern const Rule MisspeltCheck = {
    .Name = "misspelt-check",
    .Group = RuleGroup::Test,
    .Level = Severity::Warning,
    .Summary = "A directive is misspelled or in the wrong case, so FileCheck "
               "skips or rejects it.",
    .Example =
        "# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s | FileCheck %s\n"
        "; CHECK: name: f\n"
        "; CHECK-NXET: alignment: 4\n",
    .CheckFile = checkMisspeltCheck};

} // namespace mirls::rules
