#include "mirlib/lint/IgnoredDirectives.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::rules {

namespace {
/// The words of the disabled RUN lines, such as `XUN:`. Checks that use their
/// prefixes are intentionally inactive.
struct DisabledRunLines {
  SmallVector<StringRef, 0> Words;
};
} // namespace

static DisabledRunLines findDisabledRunLines(const Document &Doc) {
  DisabledRunLines Result;
  for (StringRef Remaining = Doc.getText(); !Remaining.empty();) {
    const StringRef Line = takeLine(Remaining);
    if (!Line.contains("FileCheck") || Line.contains("RUN:"))
      continue;
    llvm::SplitString(Line, Result.Words, " \t,='\"");
    if (Line.contains("%s") && !Line.contains("check-prefix"))
      Result.Words.push_back("CHECK");
  }
  return Result;
}

static bool isPrefixDisabled(const FileContext &C, StringRef Prefix) {
  return llvm::any_of(
      C.summarizeDocuments<DisabledRunLines>({}, findDisabledRunLines),
      [&](const auto &Summary) {
        return llvm::is_contained(Summary->Words, Prefix);
      });
}

static void checkUnreadCheck(FileContext &C) {
  const TestScript &Script = C.File.getTestScript();
  if (Script.FileCheckCommands.empty())
    return;
  llvm::MapVector<StringRef, std::pair<Range, size_t>> UsesByPrefix;
  forEachIgnoredDirective(C, IgnoredDirective::InactivePrefix,
                          [&](const Section &S, const IgnoredDirective &Entry) {
                            auto &[FirstLoc, LineCount] =
                                UsesByPrefix[Entry.Directive.Prefix];
                            if (LineCount++ == 0)
                              FirstLoc = S.getRange(Entry.Directive.getName());
                          });
  for (const auto &[Prefix, Uses] : UsesByPrefix)
    if (!isPrefixDisabled(C, Prefix))
      C.reportDiagnostic(Uses.first,
                         "no RUN line enables the prefix " + Prefix +
                             ", so FileCheck ignores " +
                             (Uses.second == 1
                                  ? "this line"
                                  : "its " + formatCount(Uses.second, "line")));
}

extern const Rule UnreadCheck = {
    .Name = "unread-check",
    .Group = RuleGroup::Test,
    .Level = Severity::Warning,
    .Summary = "No RUN line enables the prefix of these directives, so "
               "FileCheck ignores them.",
    .Details = "It ignores directives that are disabled deliberately: prefixes "
               "with `TODO` or `FIXME` in them, and those of a disabled line "
               "such as `XUN:`.",
    .Example =
        "# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s | FileCheck %s\n"
        "; CHECK: name: f\n"
        "; SVE-NEXT: alignment: 4\n",
    .CheckFile = checkUnreadCheck};

} // namespace mirls::rules
