#pragma once

#include "mirlib/support/LLVM.h"

namespace mirls {

/// Equivalent to StringRef::find, but many times faster on a whole function if
/// \p Needle is short and its first character is rare in \p Text.
inline size_t findRareSubstring(StringRef Text, StringRef Needle,
                                size_t Offset = 0) {
  for (; (Offset = Text.find(Needle.front(), Offset)) != StringRef::npos;
       ++Offset)
    if (Text.substr(Offset).starts_with(Needle))
      break;
  return Offset;
}

inline bool containsRareSubstring(StringRef Text, StringRef Needle) {
  return findRareSubstring(Text, Needle) != StringRef::npos;
}

} // namespace mirls
