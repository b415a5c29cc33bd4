// LLVM renumbers registers, blocks and slots when it parses a function.
// Numbering maps LLVM's numbers back to the symbols in the source.
#pragma once

#include "mirlib/source/Document.h"

namespace mirls {

class Numbering {
public:
  /// \p Function must outlive this object.
  explicit Numbering(const Document &Function);

  /// Returns the symbols of \p Kind, indexed by the number that LLVM prints
  /// directly after parsing. Named registers are numbered too.
  ArrayRef<const Symbol *> getSymbols(SymbolKind Kind) const;
  /// Returns null if \p Number is not an integer or has no symbol in the
  /// source.
  const Symbol *lookupSymbol(SymbolKind Kind, StringRef Number) const;

  /// Replaces LLVM's numbers in \p PrintedText with the source names. \p
  /// PrintedText must have been printed before any pass ran.
  std::string restoreNames(StringRef PrintedText) const;

private:
  static constexpr size_t NumKinds = size_t(SymbolKind::JumpTable) + 1;

  std::array<std::vector<const Symbol *>, NumKinds> SymbolsByNumber;
};

} // namespace mirls
