// Edits that erase lines and YAML entries from a document and preserve its
// comments.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// Returns the edit that erases \p Line, a complete line of \p Sec, with its
/// line break.
TextEdit eraseLine(const Section &Sec, StringRef Line);

/// Whether a line of \p Entry has a comment, which erasing the entry would
/// orphan.
bool hasComment(const Section &Sec, const YamlNode &Entry);

/// Appends the edits that erase \p Entries, which are children of \p Parent in
/// source order, and returns the number of erased entries. Entries with a
/// comment are kept.
size_t eraseEntries(const Section &Sec, const YamlNode &Parent,
                    ArrayRef<const YamlNode *> Entries,
                    std::vector<TextEdit> &Edits);

/// Like eraseEntries(), for children of the top-level entry \p Table. Also
/// erases \p Table if \p Entries are all of its children.
size_t eraseFromTable(const Section &Sec, const YamlNode &Table,
                      ArrayRef<const YamlNode *> Entries,
                      std::vector<TextEdit> &Edits);

} // namespace mirls
