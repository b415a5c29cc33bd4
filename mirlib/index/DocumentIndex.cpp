#include "mirlib/index/DocumentIndex.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static uint32_t packKindAndScope(SymbolKind Kind, uint32_t ScopeId) {
  return ScopeId << 8 | static_cast<uint32_t>(Kind);
}

StringRef DocumentIndex::canonicalizeName(StringRef Spelling) {
  if (!Spelling.consume_front("\"")) {
    while (Spelling.size() > 1 && Spelling[0] == '0' &&
           llvm::isDigit(Spelling[1]))
      Spelling = Spelling.drop_front();
    return Spelling;
  }
  Spelling.consume_back("\"");
  if (!Spelling.contains('\\'))
    return Spelling;
  std::string Name;
  while (!Spelling.empty()) {
    uint8_t Byte = Spelling.front();
    if (Spelling.size() > 2 && Byte == '\\' &&
        llvm::tryGetHexFromNibbles(Spelling[1], Spelling[2], Byte))
      Spelling = Spelling.drop_front(3);
    else
      Spelling = Spelling.drop_front(Spelling.starts_with("\\\\") ? 2 : 1);
    Name += static_cast<char>(Byte);
  }
  return saveString(Name);
}

void DocumentIndex::addOccurrence(const SymbolName &Name, StringRef Text,
                                  SymbolRole Role, uint32_t InstrIndex) {
  if (Name.Name.empty())
    return;
  uint32_t ScopeId =
      Name.Scope.empty()
          ? 0
          : ScopeIds.try_emplace(Name.Scope, ScopeIds.size() + 1).first->second;
  auto [It, IsNew] = SymbolIds.try_emplace(
      {packKindAndScope(Name.Kind, ScopeId), Name.Name}, Symbols.size());
  if (IsNew)
    Symbols.push_back({Name, {}});
  Occurrences.push_back({Text, It->second, InstrIndex, Role});
}

void DocumentIndex::finalize() {
  auto CompareByPosition = [](const Occurrence &A, const Occurrence &B) {
    return A.Text.begin() < B.Text.begin();
  };
  if (!llvm::is_sorted(Occurrences, CompareByPosition))
    llvm::stable_sort(Occurrences, CompareByPosition);
  Occurrences.shrink_to_fit();
  Symbols.shrink_to_fit();

  // A counting sort builds the occurrence lists of all symbols in one
  // allocation.
  std::vector<uint32_t> NextSlots(Symbols.size(), 0);
  for (const Occurrence &O : Occurrences)
    ++NextSlots[O.SymbolIndex];
  OccurrencesBySymbol.resize(Occurrences.size());
  uint32_t Offset = 0;
  for (auto [S, Count] : llvm::zip_equal(Symbols, NextSlots)) {
    S.Occurrences = ArrayRef(OccurrencesBySymbol).slice(Offset, Count);
    Offset += std::exchange(Count, Offset);
  }
  for (const Occurrence &O : Occurrences)
    OccurrencesBySymbol[NextSlots[O.SymbolIndex]++] = &O;
}

const Symbol *DocumentIndex::findSymbol(const SymbolName &Name) const {
  uint32_t ScopeId = Name.Scope.empty() ? 0 : ScopeIds.lookup(Name.Scope);
  if (!Name.Scope.empty() && !ScopeId)
    return nullptr;
  auto It = SymbolIds.find({packKindAndScope(Name.Kind, ScopeId), Name.Name});
  return It == SymbolIds.end() ? nullptr : &Symbols[It->second];
}

const Occurrence *DocumentIndex::findOccurrenceAt(const char *Cursor) const {
  const Occurrence *Result = findNodeAt(Occurrences, Cursor);
  // The suffix of a use such as `%bb.1.exit` resolves to the machine block.
  // Only the suffix of a label resolves to the IR block.
  if (Result && Result->Role == SymbolRole::Suffix &&
      !std::prev(Result)->isDef())
    return std::prev(Result);
  return Result;
}

ArrayRef<Occurrence> DocumentIndex::getOccurrencesIn(StringRef Slice) const {
  auto FindLowerBound = [&](const char *Cursor) {
    return llvm::partition_point(getOccurrences(), [&](const Occurrence &O) {
      return O.Text.begin() < Cursor;
    });
  };
  return {FindLowerBound(Slice.begin()), FindLowerBound(Slice.end())};
}

std::optional<NamedToken> parseNamedToken(const Token &Tok) {
  auto SplitAfterSigil = [&](SymbolKind Kind) {
    return NamedToken{Kind, Tok.Text.drop_front(), {}};
  };
  auto SplitAfterDot = [&](SymbolKind Kind) {
    return NamedToken{Kind, Tok.Text.split('.').second, {}};
  };
  auto SplitNumberAndSuffix = [&](SymbolKind Kind) {
    auto [Number, Suffix] = Tok.Text.split('.').second.split('.');
    return NamedToken{Kind, Number, Suffix};
  };
  switch (Tok.Kind) {
  case TokenKind::VirtualRegister:
    return SplitAfterSigil(SymbolKind::VirtualRegister);
  case TokenKind::PhysicalRegister:
    return SplitAfterSigil(SymbolKind::PhysicalRegister);
  case TokenKind::Global:
    return SplitAfterSigil(SymbolKind::Global);
  case TokenKind::Metadata:
    return SplitAfterSigil(SymbolKind::Metadata);
  case TokenKind::BlockLabel:
  case TokenKind::Block:
    return SplitNumberAndSuffix(SymbolKind::Block);
  case TokenKind::StackSlot:
    return SplitNumberAndSuffix(SymbolKind::StackSlot);
  case TokenKind::FixedStackSlot:
    return SplitAfterDot(SymbolKind::FixedStackSlot);
  case TokenKind::Constant:
    return SplitAfterDot(SymbolKind::Constant);
  case TokenKind::JumpTable:
    return SplitAfterDot(SymbolKind::JumpTable);
  case TokenKind::IRValue:
    return SplitAfterDot(SymbolKind::IRValue);
  case TokenKind::IRBlock:
    return SplitAfterDot(SymbolKind::IRBlock);
  default:
    return std::nullopt;
  }
}

} // namespace mirls
