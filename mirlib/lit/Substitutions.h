// The substitutions that lit applies to a RUN line, except those for paths.
#pragma once

#include "mirlib/lit/Condition.h"
#include "mirlib/lit/Shell.h"
#include <expected>

namespace mirls {

/// Replaces `%(line)`, `%(line+1)` and `%(line-1)`.
void substituteLineNumbers(LocatedText &Line);

struct ConditionalExpansion {
  LocatedText Line;
  /// The first condition whose value is unknown; it is treated as false.
  std::string UnknownCondition;
};

/// Replaces each `%if a %{ b %} %else %{ c %}`, or returns the syntax error.
std::expected<ConditionalExpansion, std::string>
expandConditionals(const LocatedText &Line, const FeatureSet &Features);

/// The substitutions of a test's DEFINE and REDEFINE lines.
class MacroTable {
public:
  /// Returns an error message unless \p Definition has the form `%{name} =
  /// value`.
  static std::optional<std::string> checkDefinitionSyntax(StringRef Definition);
  /// Returns an error message if lit rejects \p Definition, which takes effect
  /// regardless.
  std::optional<std::string> addDefinition(StringRef Definition,
                                           bool IsRedefinition);
  /// Returns false if \p Line would exceed limits::MaxRunLineBytes.
  bool expandMacros(LocatedText &Line) const;

private:
  struct Macro {
    std::string Name, Value;
  };

  /// The latest DEFINE comes first, so that it can use the earlier ones.
  std::vector<Macro> Macros;
};

/// Returns the first offset of \p Name in \p Text at or after \p Start, or
/// npos. `%%` is an escape sequence.
size_t findSubstitution(StringRef Text, StringRef Name, size_t Start = 0);

} // namespace mirls
