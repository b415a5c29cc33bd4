// Splits the line range that an editor displays by document.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// Returns the sections that overlap \p Lines.
inline ArrayRef<Section> getSectionsInRange(const SourceFile &File,
                                            Range Lines) {
  return {&File.getSectionAt(Lines.Begin.Line),
          &File.getSectionAt(Lines.End.Line) + 1};
}

/// Returns the text of the whole lines of \p Lines that are in \p S. \p S must
/// be one of the sections that getSectionsInRange() returns for \p Lines.
inline StringRef getTextInRange(const Section &S, Range Lines) {
  return sliceBetween(S.getCursor({std::max(Lines.Begin.Line, S.FirstLine), 0}),
                      S.getCursor({Lines.End.Line, UINT32_MAX}));
}

} // namespace mirls
