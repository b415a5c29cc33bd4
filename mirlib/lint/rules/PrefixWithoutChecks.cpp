#include "mirlib/lint/FileContext.h"
#include "mirlib/source/DocumentComments.h"
#include "llvm/ADT/StringSet.h"

namespace mirls::rules {

namespace {
struct UsedPrefixes {
  SmallVector<StringRef, 2> Names;
};
} // namespace

static llvm::StringSet<> collectUsedPrefixes(const FileContext &C) {
  const CheckPrefixes EnabledPrefixes =
      C.File.getTestScript().getCheckPrefixes();
  auto FindUsedPrefixes = [&](const Document &Doc) {
    UsedPrefixes Summary;
    const CheckDirectives Checks = getCheckDirectives(Doc, EnabledPrefixes);
    for (const CheckDirective &Check : *Checks)
      if (!llvm::is_contained(Summary.Names, Check.Prefix))
        Summary.Names.push_back(Check.Prefix);
    return Summary;
  };
  llvm::StringSet<> UsedNames;
  for (const auto &Summary : C.summarizeDocuments<UsedPrefixes>(
           CacheKey(EnabledPrefixes), FindUsedPrefixes))
    UsedNames.insert_range(Summary->Names);
  return UsedNames;
}

static void checkPrefixWithoutChecks(FileContext &C) {
  const llvm::StringSet<> UsedNames = collectUsedPrefixes(C);
  auto IsUsed = [&](StringRef Prefix) {
    return UsedNames.contains(Prefix) || Prefix.contains('%');
  };
  for (const FileCheckCommand &Command :
       C.File.getTestScript().FileCheckCommands) {
    if (!Command.ChecksTestFile || Command.Shell->expectsFailure() ||
        (Command.allowsUnusedPrefixes() &&
         llvm::any_of(Command.Prefixes.Checks, IsUsed)))
      continue;
    for (const FileCheckCommand::PrefixArgument &Prefix :
         Command.PrefixArguments)
      if (!IsUsed(Prefix.Name))
        C.reportDiagnostic(Prefix.Loc,
                           "no check directive uses the prefix " + Prefix.Name);
    if (Command.PrefixArguments.empty() && !IsUsed("CHECK") &&
        !Command.Flags.hasFlag("implicit-check-not"))
      C.reportDiagnostic(
          Command.getProgramLoc(),
          "this RUN line runs FileCheck, but the file has no CHECK directive");
  }
}

extern const Rule PrefixWithoutChecks = {
    .Name = "prefix-without-checks",
    .Group = RuleGroup::Test,
    .Level = Severity::Warning,
    .Summary = "A RUN line passes FileCheck a prefix that no directive uses, "
               "which FileCheck rejects.",
    .Example = "# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s | FileCheck "
               "%s --check-prefixes=ALL,SVE\n"
               "; ALL: name: f\n",
    .CheckFile = checkPrefixWithoutChecks};

} // namespace mirls::rules
