// The syntax tree and parser for the shell language of RUN lines. This file
// executes no commands.
#pragma once

#include "mirlib/support/LLVM.h"
#include "mirlib/support/Position.h"
#include <optional>
#include <vector>

namespace mirls {

/// Text concatenated from several lines, with the source position of each byte.
struct LocatedText {
  std::string Text;
  std::vector<Position> Origins;

  /// Appends \p Slice, which starts at \p Start and contains no line break.
  void append(StringRef Slice, Position Start);
  /// Appends \p Replacement, and maps each of its bytes to \p Origin.
  void appendReplacement(StringRef Replacement, Position Origin);
  /// Returns the source range of the non-empty byte range [Begin, End).
  Range getRange(size_t Begin, size_t End) const;
};

/// A word with its quotes removed. `%s` and `%t` are not expanded.
struct ShellWord : LocatedText {
  /// The source range, including the quotes.
  Range Loc;
};

struct Redirection {
  /// `<`, `>`, `>>`, `2>`, `2>>`, `&>`, `>&`, `2>&`, and so on.
  std::string Operator;
  ShellWord Target;
};

/// Whether lit's internal shell supports \p Operator. It does not support `1>`
/// or `0<`, for example.
bool isLitRedirection(StringRef Operator);

struct ShellCommand {
  /// The program and its arguments, after any `not` and `env`.
  std::vector<ShellWord> Words;
  /// The `NAME=value` arguments of a preceding `env`.
  std::vector<std::string> Environment;
  std::vector<Redirection> Redirections;
  /// The number of preceding `not` and `!` words, excluding `not --crash`.
  unsigned NumNegations = 0;
  bool ExpectsCrash = false;
  /// The preceding `not`, `!` and `--crash` words, joined by spaces.
  std::string NegationWords;

  StringRef getProgram() const {
    return Words.empty() ? StringRef() : Words.front().Text;
  }
  ArrayRef<ShellWord> getArguments() const {
    return ArrayRef(Words).drop_front(!Words.empty());
  }
  bool expectsFailure() const { return ExpectsCrash || NumNegations % 2; }
  /// Returns the target of the last `<` redirection, if any.
  std::optional<std::string> getStdinFile() const;
};

struct ShellPipeline {
  /// The preceding `;`, `&&`, `||` or `&`; empty for the first pipeline.
  std::string Connector;
  std::vector<ShellCommand> Commands;
};

struct ShellLine {
  std::vector<ShellPipeline> Pipelines;
  /// Set if lit would reject the line; Pipelines may then be incomplete.
  std::optional<std::string> SyntaxError;
};

ShellLine parseShellLine(const LocatedText &Line);

} // namespace mirls
