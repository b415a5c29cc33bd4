#include "mirlib/lint/FileContext.h"
#include "mirlib/source/DocumentComments.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace mirls::rules {

namespace {
struct CheckCoverage {
  /// The words in the check directives that may be function names.
  std::vector<StringRef> Words;
  bool HasChecksInFunction = false;
  /// True if checks follow the function; they may apply to the next function.
  bool HasTrailingChecks = false;
};
} // namespace

static CheckCoverage computeCheckCoverage(const Document &Doc,
                                          const CheckPrefixes &Prefixes) {
  CheckCoverage Result;
  const CheckDirectives Checks = getCheckDirectives(Doc, Prefixes);
  const char *EndMarker = Doc.getText().end();
  if (size_t Pos = Doc.getText().rfind("\n..."); Pos != StringRef::npos)
    EndMarker = Doc.getText().begin() + Pos;
  for (const CheckDirective &Check : *Checks) {
    if (Check.Kind == CheckDirective::Comment)
      continue;
    const bool IsInFunction =
        Doc.isFunction() && Check.Text.begin() < EndMarker;
    (IsInFunction ? Result.HasChecksInFunction : Result.HasTrailingChecks) =
        true;
    if (IsInFunction && Check.Kind != CheckDirective::Label &&
        !Check.Pattern.contains("name:"))
      continue;
    SmallVector<StringRef> Words;
    llvm::SplitString(Check.Pattern, Words, " \t:,'\"@(){}<>*+^$");
    llvm::append_range(Result.Words, Words);
  }
  return Result;
}

/// Returns the names of the referenced globals. A callee may exist only to
/// support its caller, so it needs no checks.
static llvm::StringSet<> collectReferencedFunctions(const FileContext &C) {
  struct References {
    std::vector<StringRef> Names;
  };
  auto FindReferences = [](const Document &Doc) {
    References Result;
    if (Doc.getText().contains('@'))
      for (const Symbol &S : Doc.getIndex().getSymbols())
        if (S.Kind == SymbolKind::Global &&
            llvm::any_of(S.Occurrences, [](const Occurrence *O) {
              return O->Role == SymbolRole::Use ||
                     O->Role == SymbolRole::Reference;
            }))
          Result.Names.push_back(S.Name);
    return Result;
  };
  llvm::StringSet<> Names;
  for (const auto &Summary :
       C.summarizeDocuments<References>({}, FindReferences))
    Names.insert_range(Summary->Names);
  return Names;
}

static void checkUncheckedFunction(FileContext &C) {
  const TestScript &Script = C.File.getTestScript();
  if (Script.FileCheckCommands.empty() ||
      llvm::any_of(Script.FileCheckCommands, [](const FileCheckCommand &Check) {
        // In a test of diagnostics, a valid function is checked by the absence
        // of errors.
        return Check.Flags.hasFlag("implicit-check-not") ||
               (Check.SourceLlc && Check.SourceLlc->Shell->expectsFailure());
      }))
    return;
  const CheckPrefixes Prefixes = Script.getCheckPrefixes();
  const auto Summaries = C.summarizeDocuments<CheckCoverage>(
      CacheKey(Prefixes),
      [&](const Document &Doc) { return computeCheckCoverage(Doc, Prefixes); });

  std::vector<const Section *> UncheckedFunctions;
  for (auto [I, S] : llvm::enumerate(C.File.getSections()))
    if (S->isFunction() && !Summaries[I]->HasChecksInFunction)
      UncheckedFunctions.push_back(&S);
  if (UncheckedFunctions.empty())
    return;
  llvm::DenseSet<StringRef> Words;
  for (const auto &Summary : Summaries)
    Words.insert_range(Summary->Words);
  // Mach-O prefixes symbol names with an underscore.
  auto IsNamedInChecks = [&](const Section &S) {
    return Words.contains(S->getName()) ||
           Words.contains("_" + S->getName().str());
  };
  llvm::erase_if(UncheckedFunctions, [&](const Section *S) {
    const size_t I = S - C.File.getSections().data();
    const bool HasChecksAbove = I > 1 && Summaries[I - 1]->HasTrailingChecks;
    return IsNamedInChecks(*S) || HasChecksAbove || (*S)->getName().empty() ||
           (*S)->getBody().Instructions.size() <= 1;
  });
  if (UncheckedFunctions.empty() ||
      size_t(llvm::count_if(C.File.getFunctions(), IsNamedInChecks)) <
          UncheckedFunctions.size())
    return;

  const llvm::StringSet<> Callees = collectReferencedFunctions(C);
  for (const Section *S : UncheckedFunctions)
    if (!Callees.contains((*S)->getName()))
      C.reportDiagnostic(S->getRange((*S)->getYaml().getEntryScalar("name")),
                         "no check directive covers the function '" +
                             (*S)->getName() + "'");
}

extern const Rule UncheckedFunction = {
    .Name = "unchecked-function",
    .Group = RuleGroup::Test,
    .Level = Severity::Warning,
    .Summary = "The test checks its other functions by name, but has no check "
               "for this one.",
    .Details = "It ignores functions that others refer to, those of one "
               "instruction, and tests that expect errors.",
    .Example =
        "# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s | FileCheck %s\n"
        "# CHECK-LABEL: name: f\n"
        "---\n"
        "name: f\n"
        "---\n"
        "name: g\n"
        "body: |\n"
        "  bb.0:\n"
        "    $x0 = COPY $xzr\n"
        "    RET_ReallyLR\n",
    .CheckFile = checkUncheckedFunction};

} // namespace mirls::rules
