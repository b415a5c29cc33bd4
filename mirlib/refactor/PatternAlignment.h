// Maps each segment of a pattern to the input that it matched. FileCheck
// reports only the range of the whole match, and user-supplied regexes must not
// run in the mirls process.
#pragma once

#include "mirlib/lit/CheckDirective.h"
#include <optional>

namespace mirls {

struct MatchSegment {
  /// A slice of the pattern.
  StringRef Text;
  /// std::nullopt for literal text.
  std::optional<PatternPart> Part;
  /// A slice of the input, set by alignSegments().
  StringRef MatchedText;

  /// Whether the segment matches only digits, with an optional `%` prefix.
  bool matchesOnlyNumbers() const;
};

SmallVector<MatchSegment, 8> splitIntoSegments(const CheckDirective &Directive);

/// Partitions \p MatchedText, whose whitespace must be collapsed, among \p
/// Segments.
bool alignSegments(llvm::MutableArrayRef<MatchSegment> Segments,
                   StringRef MatchedText);

} // namespace mirls
