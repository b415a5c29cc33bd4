// Pairs the lines of two llc outputs that differ only in names.
#pragma once

#include "mirlib/refactor/PrintedNames.h"
#include "mirlib/support/Diff.h"

namespace mirls {

/// The old and new text of one output line, with whitespace collapsed.
class OutputLineMapping {
public:
  OutputLineMapping(StringRef OldText, StringRef NewText);
  OutputLineMapping(const OutputLineMapping &) = delete;

  /// Returns the old text between the columns \p Begin and \p End of the
  /// uncollapsed line.
  StringRef getOldSlice(uint32_t Begin, uint32_t End) const;
  /// Maps \p Slice of the old text to the new text. A changed word belongs to
  /// the slice in which it starts, or to a slice that starts inside it if \p
  /// IsMatchStart is set.
  StringRef mapSlice(StringRef Slice, bool IsMatchStart) const;

private:
  StringRef RawOldLine;
  std::string OldText, NewText;
  /// The ranges are byte offsets, not line numbers.
  std::vector<LineChange> Changes;
};

class OutputMapping {
public:
  OutputMapping(StringRef OldOutput, StringRef NewOutput,
                const PrintedNames &Names);

  /// Returns null if line \p LineIndex of the old output is unchanged or has no
  /// corresponding new line.
  std::unique_ptr<OutputLineMapping> getLineMapping(uint32_t LineIndex) const;

private:
  std::vector<StringRef> OldLines, MappedLines;
};

} // namespace mirls
