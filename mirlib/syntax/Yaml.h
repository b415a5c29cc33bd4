// An error-tolerant YAML parser with exact source ranges. llvm::yaml stops
// at its first error and copies scalars, so it supports neither incomplete
// files nor edits.
#pragma once

#include "mirlib/support/Text.h"
#include <string>
#include <vector>

namespace mirls {

struct YamlNode {
  enum NodeKind : uint8_t { Null, Scalar, BlockScalar, Map, Sequence };

  NodeKind Kind = Null;
  /// True if the node uses flow style (`{}` or `[]`).
  bool IsFlow = false;
  /// The whole entry, from its key or its dash to the end of its value.
  StringRef Text;
  /// The key without quotes. It is empty for a sequence item and for the root.
  StringRef Key;
  /// The source text of the value. For a block scalar, it includes the indent
  /// of the first line.
  StringRef RawValue;
  /// The suffix of a block scalar's RawValue that starts at the first
  /// underindented line. YAML ends the scalar there, although the lines are
  /// intended as its content.
  StringRef DedentedText;
  std::vector<YamlNode> Children;

  /// Returns the scalar without its quotes. Escape sequences are not decoded.
  StringRef getScalar() const;
  /// Returns the scalar with escape sequences decoded, as LLVM parses it.
  std::string getUnescapedScalar() const;
  bool isTrue() const;

  const YamlNode *findChild(StringRef ChildKey) const;
  /// Returns the children of the entry \p ChildKey, or an empty array if it is
  /// absent.
  ArrayRef<YamlNode> getEntryChildren(StringRef ChildKey) const;
  /// Returns the scalar of the entry \p ChildKey, or an empty string if it is
  /// absent.
  StringRef getEntryScalar(StringRef ChildKey) const;
  /// Returns the descendants that contain \p Cursor, outermost first.
  SmallVector<const YamlNode *, 4> findPathTo(const char *Cursor) const;
};

/// Parses one document, which may start with `---` and end with `...`. Skips
/// malformed lines.
YamlNode parseYaml(StringRef Text);

/// These return true if \p Line starts with the marker `---` or `...`,
/// respectively.
bool isDocumentStart(StringRef Line);
bool isDocumentEnd(StringRef Line);

bool isBlankOrYamlComment(StringRef Line);
/// Returns true if \p Line is an unindented `key: value`, like the first line
/// of a machine function.
bool isTopLevelEntry(StringRef Line);

/// Returns the indentation indicator of the block scalar header at the start of
/// \p Header: 2 for `|2` or `|-2`. LLVM measures it from the start of the line.
std::optional<int> parseIndentIndicator(StringRef Header);

} // namespace mirls
