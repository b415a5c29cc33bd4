// Finds definitions and references using only the document index.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// A symbol occurrence and the section that contains it.
struct Reference {
  const Section *Sec = nullptr;
  const Occurrence *Occ = nullptr;

  Range getRange() const { return Sec->getRange(Occ->Text); }
  const Symbol &getSymbol() const { return (*Sec)->getIndex().getSymbol(*Occ); }
};

std::optional<Reference> findReferenceAt(const SourceFile &File, Position Pos);

/// Returns every occurrence of the symbol of \p Ref, in source order.
std::vector<Reference> findOccurrences(const SourceFile &File, Reference Ref);

/// Returns the definitions of the symbol at \p Pos, or its declarations if it
/// has no definition.
std::vector<Reference> findIndexedDefinitions(const SourceFile &File,
                                              Position Pos);
std::vector<Reference> findIndexedReferences(const SourceFile &File,
                                             Position Pos,
                                             bool IncludeDefinitions);

} // namespace mirls
