// Indexes the symbols of one YAML document and all their occurrences.
#pragma once

#include "mirlib/index/Symbol.h"
#include "mirlib/syntax/Lexer.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/StringSaver.h"
#include <vector>

namespace mirls {

struct Body;
struct Dump;
struct IRModule;
struct YamlNode;

/// The index is immutable after finalize().
class DocumentIndex {
public:
  /// Returns the symbols in unspecified order.
  ArrayRef<Symbol> getSymbols() const { return Symbols; }
  /// Returns the occurrences in source order. They do not overlap.
  ArrayRef<Occurrence> getOccurrences() const { return Occurrences; }
  ArrayRef<Occurrence> getOccurrencesIn(StringRef Slice) const;

  const Symbol &getSymbol(const Occurrence &O) const {
    return Symbols[O.SymbolIndex];
  }
  const Symbol *findSymbol(const SymbolName &Name) const;
  const Occurrence *findOccurrenceAt(const char *Cursor) const;

  void addOccurrence(const SymbolName &Name, StringRef Text, SymbolRole Role,
                     uint32_t InstrIndex = Occurrence::NoInstruction);
  void finalize();

  /// Removes quotes, escapes and leading zeros from \p Spelling, which has no
  /// sigil.
  StringRef canonicalizeName(StringRef Spelling);
  StringRef saveString(StringRef Text) {
    return llvm::StringSaver(NameAllocator).save(Text);
  }

private:
  using SymbolKey = std::pair<uint32_t, StringRef>;

  std::vector<Symbol> Symbols;
  std::vector<Occurrence> Occurrences;
  std::vector<const Occurrence *> OccurrencesBySymbol;
  llvm::DenseMap<SymbolKey, uint32_t> SymbolIds;
  llvm::DenseMap<StringRef, uint32_t> ScopeIds;
  llvm::BumpPtrAllocator NameAllocator;
};

DocumentIndex indexFunction(const YamlNode &Root, const Body &FunctionBody);
DocumentIndex indexDump(const Dump &Function, const Body &FunctionBody);
DocumentIndex indexIR(const IRModule &Module);

/// The name components of a token: `%bb.1.exit` has the name `1` and the suffix
/// `exit`.
struct NamedToken {
  SymbolKind Kind;
  /// The name without its sigil, including any quotes.
  StringRef Name;
  StringRef Suffix;
};
std::optional<NamedToken> parseNamedToken(const Token &Tok);

} // namespace mirls
