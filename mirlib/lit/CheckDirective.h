// Parses FileCheck directives into slices of the text. This file does no
// pattern matching.
#pragma once

#include "mirlib/support/LLVM.h"
#include <memory>
#include <string>
#include <vector>

namespace mirls {

/// A directive such as `CHECK-NEXT{LITERAL}: pattern`.
struct CheckDirective {
  enum DirectiveKind {
    Plain,
    Next,
    Same,
    Not,
    Dag,
    Label,
    Empty,
    Count,
    /// `COM:` or `RUN:`, which hide the rest of their line from FileCheck.
    Comment,
    /// A directive that FileCheck rejects: `CHECK_NEXT:`, `CHECK-DAG-NOT:`,
    /// `-COUNT-0:`.
    Invalid,
  };

  DirectiveKind Kind = Plain;
  /// From the prefix to the end of the pattern.
  StringRef Text;
  StringRef Prefix;
  /// `-NEXT`, `-COUNT-3`; empty for Plain and Comment.
  StringRef Suffix;
  /// `{LITERAL}`, or empty.
  StringRef Modifiers;
  /// If the colon is missing, the empty slice at the end of Modifiers.
  StringRef Colon;
  /// The pattern without leading and trailing whitespace.
  StringRef Pattern;

  /// Returns the prefix and the suffix, such as `CHECK-NEXT`.
  StringRef getName() const {
    return {Prefix.data(), Prefix.size() + Suffix.size()};
  }
  bool isLiteral() const { return !Modifiers.empty(); }
};

/// The check prefixes and comment prefixes of one FileCheck command.
struct CheckPrefixes {
  std::vector<std::string> Checks;
  std::vector<std::string> Comments = {"COM", "RUN"};

  /// Returns the key under which a Document caches the directives for these
  /// prefixes.
  uint64_t getHash() const;
};

/// Returns exactly the directives that FileCheck finds in \p Text with \p
/// Prefixes, at any column: at most one per line, including those of kind
/// Comment.
std::vector<CheckDirective> findCheckDirectives(StringRef Text,
                                                const CheckPrefixes &Prefixes);

/// Parses each `#` or `;` comment that starts with a word as a directive,
/// whatever its prefix. The result includes prose and misspelled directives:
/// `CHECK foo` has no Colon, `CHECK : foo` has a Colon that is not adjacent to
/// the name, and `CHECK-NXET:` is Plain with the Prefix `CHECK-NXET`.
std::vector<CheckDirective> findDirectiveLikeComments(StringRef Text);

/// The suffixes that take no number: "-NEXT", "-SAME" and so on.
ArrayRef<StringRef> getDirectiveSuffixes();

/// Whether FileCheck allows \p C in a prefix.
bool isPrefixChar(char C);

/// A regex or a substitution block in a pattern.
struct PatternPart {
  enum PartKind {
    /// `{{regex}}`
    Regex,
    /// `[[NAME:regex]]`, `[[#NAME:]]`
    Capture,
    /// `[[NAME]]`, `[[#NAME+1]]`, `[[@LINE]]`, `[[#]]`
    Use,
  };

  PartKind Kind = Regex;
  /// The text including the brackets; extends to the end of the pattern unless
  /// IsClosed.
  StringRef Text;
  /// The variable that a Capture defines.
  StringRef DefinedVariable;
  /// The regex, the numeric expression, or the name of the string variable that
  /// a Use reads.
  StringRef Body;
  /// The variables that the part reads, including `@LINE`.
  SmallVector<StringRef, 1> UsedVariables;
  bool IsNumeric = false;
  bool IsClosed = true;
};

/// Returns the parts of the pattern of \p Directive in source order; empty for
/// a literal directive or a comment.
SmallVector<PatternPart, 4> parsePatternParts(const CheckDirective &Directive);

} // namespace mirls
