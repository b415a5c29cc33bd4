#include "mirlib/trace/UserNames.h"

namespace mirls {

UserNames::UserNames(const Document &Function, const Listing &Input)
    : SourceNumbering(Function) {
  auto HasPrefixConflict = [&](const Symbol *Register) {
    return Register->Name.starts_with(NewRegisterPrefix);
  };
  while (llvm::any_of(SourceNumbering->getSymbols(SymbolKind::VirtualRegister),
                      HasPrefixConflict))
    NewRegisterPrefix += '_';

  for (const Symbol &S : Function.getIndex().getSymbols())
    if (uint32_t Number; S.isLocal() && !S.Name.getAsInteger(10, Number)) {
      uint64_t &FirstUnused = FirstUnusedNumbers[unsigned(S.Kind)];
      FirstUnused = std::max(FirstUnused, uint64_t(Number) + 1);
    }
  for (auto [SourceInstr, PrintedInstr] : llvm::zip(
           Function.getBody().Instructions, Input.ParsedBody.Instructions))
    if (PrintedInstr.Text.contains('!'))
      mapMetadataNames(SourceInstr, PrintedInstr);
}

void UserNames::mapMetadataNames(const Instruction &SourceInstr,
                                 const Instruction &PrintedInstr) {
  auto GetMetadataNames = [](const Instruction &I) {
    SmallVector<StringRef, 4> Nodes;
    for (const Token &Tok : tokenize(I.Text))
      if (Tok.is(TokenKind::Metadata) &&
          !containsSlice(I.getDebugLocation(), Tok.Text))
        Nodes.push_back(Tok.Text.drop_front());
    return Nodes;
  };
  const SmallVector<StringRef, 4> SourceNames = GetMetadataNames(SourceInstr),
                                  PrintedNumbers =
                                      GetMetadataNames(PrintedInstr);
  if (SourceNames.size() == PrintedNumbers.size())
    for (auto [Name, Number] : llvm::zip_equal(SourceNames, PrintedNumbers))
      MetadataNames.try_emplace(Number, Name);
}

std::string UserNames::getNameForNumber(SymbolKind Kind,
                                        uint32_t Number) const {
  ArrayRef<const Symbol *> Symbols;
  if (SourceNumbering)
    Symbols = SourceNumbering->getSymbols(Kind);
  if (Number < Symbols.size())
    return Symbols[Number]->Name.str();
  const uint64_t NewIndex = Number - Symbols.size();
  return Kind == SymbolKind::VirtualRegister
             ? NewRegisterPrefix + std::to_string(NewIndex)
             : std::to_string(FirstUnusedNumbers.lookup(unsigned(Kind)) +
                              NewIndex);
}

std::optional<std::string>
UserNames::findSourceName(const NamedToken &PrintedName,
                          const Listing &Code) const {
  uint32_t Number = 0;
  if (PrintedName.Name.getAsInteger(10, Number) ||
      (!SourceNumbering && PrintedName.Kind != SymbolKind::VirtualRegister))
    return std::nullopt;
  switch (PrintedName.Kind) {
  case SymbolKind::Block:
    return getNameForNumber(PrintedName.Kind,
                            Code.BlockIds.lookup_or(PrintedName.Name, Number));
  case SymbolKind::FixedStackSlot: {
    // A new fixed stack slot gets number 0 and increments the numbers of the
    // others.
    const uint32_t NumNewSlots = Code.Snapshot.NumNewFixedSlots;
    return getNameForNumber(
        PrintedName.Kind,
        Number >= NumNewSlots
            ? Number - NumNewSlots
            : SourceNumbering->getSymbols(PrintedName.Kind).size() +
                  NumNewSlots - 1 - Number);
  }
  case SymbolKind::VirtualRegister:
  case SymbolKind::StackSlot:
  case SymbolKind::Constant:
  case SymbolKind::JumpTable:
    return getNameForNumber(PrintedName.Kind, Number);
  case SymbolKind::Metadata:
    return MetadataNames.lookup_or(PrintedName.Name, PrintedName.Name).str();
  default:
    return std::nullopt;
  }
}

std::string UserNames::restoreNames(StringRef PrintedText,
                                    const Listing &Code) const {
  std::string Result;
  Lexer Lex(PrintedText);
  for (Token Tok; !(Tok = Lex.next()).is(TokenKind::End);)
    if (const std::optional<NamedToken> NameParts = parseNamedToken(Tok))
      if (const std::optional<std::string> Name =
              findSourceName(*NameParts, Code)) {
        Result += sliceBetween(PrintedText.begin(), NameParts->Name.begin());
        Result += *Name;
        PrintedText = sliceBetween(NameParts->Name.end(), PrintedText.end());
      }
  return Result += PrintedText;
}

} // namespace mirls
