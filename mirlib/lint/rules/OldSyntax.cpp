#include "mirlib/lint/ErrorContext.h"
#include "llvm/ADT/StringSwitch.h"

namespace mirls::rules {

static bool explainSavePoint(ErrorContext &C, const YamlNode &Entry) {
  if (!C.messageContains("not a sequence") || Entry.Kind != YamlNode::Scalar ||
      (Entry.Key != "savePoint" && Entry.Key != "restorePoint"))
    return false;
  // Keep the list on one line, so that [[@LINE]] offsets stay valid.
  const std::string List =
      Entry.getScalar().empty()
          ? "[]"
          : ("[ { point: '" + Entry.getScalar() + "' } ]").str();
  C.reportDiagnostic(Entry.RawValue,
                     Entry.Key + " takes a list since LLVM 22: write '" + List +
                         "'")
      .addReplacementFix(List, /*IsSafe=*/true);
  return true;
}

static bool explainRenamedKey(ErrorContext &C, const YamlNode &Entry) {
  const StringRef NewKey = llvm::StringSwitch<StringRef>(Entry.Key)
                               .Case("hasEHCatchret", "hasEHContTarget")
                               .Case("di-variable", "debug-info-variable")
                               .Case("di-expression", "debug-info-expression")
                               .Case("di-location", "debug-info-location")
                               .Default("");
  if (!C.messageContains("unknown key") || NewKey.empty() ||
      !C.Run.Ctx.LLVM->hasExactTables())
    return false;
  C.reportDiagnostic(Entry.Key, "the key '" + Entry.Key + "' was renamed to '" +
                                    NewKey + "'")
      .addReplacementFix(NewKey, /*IsSafe=*/true);
  return true;
}

static bool explainPercentRegister(ErrorContext &C) {
  const Symbol *Register = C.getSymbol();
  if (!Register || Register->Kind != SymbolKind::VirtualRegister ||
      !(C.messageContains("Cannot determine class") ||
        C.messageContains("a named register")) ||
      !llvm::binary_search(*C.Run.getNames(NameKind::PhysicalRegister),
                           Register->Name))
    return false;
  std::vector<TextEdit> Edits;
  Edits.reserve(Register->Occurrences.size());
  for (const Occurrence *O : Register->Occurrences)
    Edits.push_back(C.createReplacement(O->Text.take_front(), "$"));
  // In an operand the fix is not safe: the name may be a virtual register that
  // lacks a class.
  C.reportDiagnostic(
       C.ErrorText, "'" + C.ErrorText +
                        "' is a virtual register; the physical register is '$" +
                        Register->Name + "'")
      .addFix("Change to '$" + Register->Name + "' in this function",
              std::move(Edits),
              /*IsSafe=*/C.messageContains("a named register"));
  return true;
}

static bool explainOldSyntax(ErrorContext &C) {
  if (C.Error.Source != LlvmError::Parser)
    return false;
  const auto Path = C.Doc.getYaml().findPathTo(C.ErrorText.begin());
  return (!Path.empty() && (explainSavePoint(C, *Path.back()) ||
                            explainRenamedKey(C, *Path.back()))) ||
         explainPercentRegister(C);
}

extern const Rule OldSyntax = {
    .Name = "old-syntax",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "The linked LLVM rejects this syntax of older LLVM versions.",
    .Details =
        "It recognizes scalar `savePoint` and `restorePoint`, renamed keys "
        "such as `hasEHCatchret` (both with safe fixes), and `%x0` for `$x0`.",
    .Example = "---\n"
               "name: f\n"
               "frameInfo:\n"
               "  savePoint: '%bb.0'\n"
               "body: |\n"
               "  bb.0:\n",
    .ExplainError = explainOldSyntax};

} // namespace mirls::rules
