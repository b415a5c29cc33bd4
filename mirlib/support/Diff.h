// Computes line-based differences between texts.
#pragma once

#include "mirlib/support/LLVM.h"
#include "mirlib/support/Position.h"
#include <vector>

namespace mirls {

/// Replaces the old lines [OldBegin, OldEnd) with the new lines [NewBegin,
/// NewEnd).
struct LineChange {
  uint32_t OldBegin, OldEnd, NewBegin, NewEnd;
};

/// Splits \p Text into lines. Each line includes its line break, if it has one.
std::vector<StringRef> splitLines(StringRef Text);

std::vector<LineChange> diffLines(ArrayRef<StringRef> OldLines,
                                  ArrayRef<StringRef> NewLines);

/// Returns the (old, new) line numbers of the lines that \p Changes do not
/// modify.
std::vector<std::pair<uint32_t, uint32_t>>
getCommonLines(ArrayRef<LineChange> Changes, uint32_t NumNewLines);

/// Returns the diff in the format of `diff -u`, or an empty string if the texts
/// are equal.
std::string formatUnifiedDiff(StringRef OldText, StringRef NewText,
                              StringRef OldName, StringRef NewName);

/// Returns the whole-line edits that transform \p OldText into \p NewText.
std::vector<TextEdit> computeLineEdits(StringRef OldText, StringRef NewText);

/// Applies \p Edits, whose positions all refer to the unmodified \p Text. Skips
/// an edit that overlaps an earlier one.
std::string applyEdits(StringRef Text, std::vector<TextEdit> Edits);

} // namespace mirls
