// The CHECK directives of a file, each with the function that it checks.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

struct OwnedDirective : CheckDirective {
  const Section *ParentSection = nullptr;
  /// The function that the preceding label names, or else the function that
  /// contains the directive. May be null.
  const Section *Owner = nullptr;

  uint32_t getLine() const { return ParentSection->getLineNumber(Text); }
  StringRef getFunctionName() const { return Owner ? (*Owner)->getName() : ""; }
  /// Returns the text in single quotes with whitespace collapsed, for use in a
  /// message.
  std::string formatQuoted() const;
};

/// Returns the directives in source order, excluding FileCheck's comment
/// directives.
std::vector<OwnedDirective> getOwnedDirectives(const SourceFile &File,
                                               const CheckPrefixes &Prefixes);

/// Returns the function name in a directive such as `CHECK-LABEL: name: f`,
/// `CHECK: name: f` or `CHECK-LABEL: f:`, or an empty name for any other
/// directive.
StringRef getLabelName(const CheckDirective &Directive);

} // namespace mirls
