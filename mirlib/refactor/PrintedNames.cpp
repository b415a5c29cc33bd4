#include "mirlib/refactor/PrintedNames.h"
#include "mirlib/source/Numbering.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Returns the printed spelling of each virtual register operand of \p
/// Function, in order.
static std::vector<std::string> getPrintedOperands(const Document &Function,
                                                   const Numbering &Order) {
  llvm::DenseMap<const Symbol *, std::string> SpellingBySymbol;
  for (auto [Number, S] :
       llvm::enumerate(Order.getSymbols(SymbolKind::VirtualRegister)))
    SpellingBySymbol[S] = llvm::isDigit(S->Name.front())
                              ? "%" + std::to_string(Number)
                              : S->getSpelling();
  std::vector<std::string> Operands;
  const DocumentIndex &Index = Function.getIndex();
  for (const Occurrence &O : Index.getOccurrences())
    if (auto It = SpellingBySymbol.find(&Index.getSymbol(O));
        It != SpellingBySymbol.end() && O.isInInstruction())
      Operands.push_back(It->second);
  return Operands;
}

void PrintedNames::compareRegisters(const Document &OldDoc,
                                    const Document &NewDoc) {
  // Pair the operands by position, because an edit may also change their names
  // in the source.
  const Numbering OldOrder(OldDoc), NewOrder(NewDoc);
  for (const auto &[OldSpelling, NewSpelling] :
       llvm::zip(getPrintedOperands(OldDoc, OldOrder),
                 getPrintedOperands(NewDoc, NewOrder)))
    if (OldSpelling != NewSpelling)
      Registers[OldDoc.getName()][OldSpelling] = NewSpelling;
  RegisterCounts[OldDoc.getName()] = {
      OldOrder.getSymbols(SymbolKind::VirtualRegister).size(),
      NewOrder.getSymbols(SymbolKind::VirtualRegister).size()};
}

std::vector<ChangedName> PrintedNames::getChangedNames() const {
  std::vector<ChangedName> Names;
  if (!OldName.empty())
    Names.push_back({Scope, OldName, NewName});
  for (const auto &[Function, RegisterMap] : Registers)
    for (const auto &[OldRegister, NewRegister] : RegisterMap)
      Names.push_back({Function.str(), OldRegister.str(), NewRegister});
  llvm::sort(Names, [](const ChangedName &A, const ChangedName &B) {
    return std::tie(A.Function, A.OldName) < std::tie(B.Function, B.OldName);
  });
  return Names;
}

std::string PrintedNames::findNewRegister(StringRef Function,
                                          StringRef Register) const {
  if (auto It = Registers.find(Function);
      It != Registers.end() && It->second.contains(Register))
    return It->second.lookup(Register);
  const auto [OldCount, NewCount] = RegisterCounts.lookup(Function);
  size_t Number = 0;
  if (OldCount == NewCount || !Register.consume_front("%") ||
      Register.getAsInteger(10, Number) || Number < OldCount)
    return "";
  return "%" + std::to_string(Number - OldCount + NewCount);
}

/// Returns the slice of \p Tok that may be an IR name.
static StringRef getIRName(const Token &Tok, StringRef Pattern, bool IsLocal) {
  std::optional<NamedToken> NameParts = parseNamedToken(Tok);
  // Handle a suffix after a regex for the number, as in `bb.{{[0-9]+}}.exit`.
  if (!NameParts &&
      sliceBetween(Pattern.begin(), Tok.Text.begin()).ends_with("}."))
    return IsLocal ? Tok.Text : StringRef();
  if (NameParts && IsLocal)
    return Tok.is(TokenKind::IRValue) || Tok.is(TokenKind::IRBlock)
               ? NameParts->Name
               : NameParts->Suffix;
  if (NameParts)
    return Tok.is(TokenKind::Global) ? NameParts->Name : StringRef();
  // A function's name is a label or an operand in assembly, never the mnemonic.
  const bool IsMnemonic = Tok.Text.begin() == Pattern.begin() &&
                          !Pattern.substr(Tok.Text.size()).starts_with(":");
  return IsLocal || IsMnemonic ? StringRef() : Tok.Text;
}

void PrintedNames::rewriteNames(const OwnedDirective &Directive, StringRef Text,
                                std::vector<TextEdit> &Edits) const {
  const StringRef Function = Directive.getFunctionName();
  const bool IsInScope =
      !OldName.empty() && (Scope.empty() || Scope == Function);
  for (const Token &Tok : tokenize(Text)) {
    if (std::string NewRegister = findNewRegister(Function, Tok.Text);
        !NewRegister.empty())
      Edits.push_back({Directive.ParentSection->getRange(Tok.Text),
                       std::move(NewRegister)});
    else if (StringRef Name = getIRName(Tok, Directive.Pattern, !Scope.empty());
             IsInScope && Name == OldName)
      Edits.push_back({Directive.ParentSection->getRange(Name), NewName});
  }
}

} // namespace mirls
