// Utilities for text slices. Syntax nodes are StringRefs into the parsed text,
// so a slice also identifies a position.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/ADT/StringExtras.h"
#include <string>

namespace mirls {

inline constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

inline StringRef sliceBetween(const char *Begin, const char *End) {
  return {Begin, static_cast<size_t>(End - Begin)};
}

/// Returns the slice from the start of \p FirstSlice to the end of \p
/// LastSlice.
inline StringRef mergeSlices(StringRef FirstSlice, StringRef LastSlice) {
  return sliceBetween(FirstSlice.begin(), LastSlice.end());
}

/// Returns true if \p Cursor is inside \p Slice or at its end, as an editor's
/// cursor can be.
inline bool containsCursor(StringRef Slice, const char *Cursor) {
  return Slice.data() && Slice.begin() <= Cursor && Cursor <= Slice.end();
}

inline bool containsSlice(StringRef OuterSlice, StringRef InnerSlice) {
  return OuterSlice.data() && OuterSlice.begin() <= InnerSlice.begin() &&
         InnerSlice.end() <= OuterSlice.end();
}

inline bool isLineBreak(char C) { return C == '\n' || C == '\r'; }
inline bool isBlank(char C) { return C == ' ' || C == '\t'; }
inline bool isWordChar(char C) { return llvm::isAlnum(C) || C == '_'; }

/// Removes the first line from \p Remaining and returns it without its line
/// break (LF, CRLF or CR).
StringRef takeLine(StringRef &Remaining);

/// Returns the line of \p Text that contains \p Cursor, without its line break.
StringRef getEnclosingLine(StringRef Text, const char *Cursor);

/// Returns the element of \p Nodes whose `Text` contains \p Cursor, or null. \p
/// Nodes must be sorted by position.
template <typename Container>
auto findNodeAt(const Container &Nodes, const char *Cursor)
    -> decltype(&*Nodes.begin()) {
  auto It = llvm::partition_point(
      Nodes, [&](const auto &Node) { return Node.Text.begin() <= Cursor; });
  if (It == Nodes.begin() || !containsCursor(std::prev(It)->Text, Cursor))
    return nullptr;
  return &*std::prev(It);
}

/// Returns \p Count followed by \p Noun, pluralized if necessary: "1 use", "2
/// uses".
std::string formatCount(size_t Count, StringRef Noun);

} // namespace mirls
