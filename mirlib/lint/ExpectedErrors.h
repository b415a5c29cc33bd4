// Determines which LLVM errors a test expects.
#pragma once

#include "mirlib/lint/FileContext.h"

namespace mirls {

enum class TestInputKind {
  Valid,
  /// llc runs under `not`, or the test is marked XFAIL.
  Invalid,
  /// Another program preprocesses the file before llc reads it.
  Template,
};

TestInputKind getTestInputKind(const SourceFile &File,
                               const Configuration &Config);

/// The errors that a test expects from one RUN line. Under `not`, llc may fail
/// for an unintended reason: a parse error that no CHECK line matches.
class ExpectedErrors {
public:
  explicit ExpectedErrors(const RunContext &Run);

  bool isExpected(const LlvmError &Error) const;

  /// Returns the CHECK line that contains the parse error, if any. llc echoes
  /// that line in its diagnostic, so the pattern matches itself.
  std::optional<Range> getEchoedCheck() const { return EchoedCheck; }

private:
  std::optional<Range> collectPatternLiterals(const RunContext &Run,
                                              StringRef EchoedLine);
  bool matchesCheckPattern(const LlvmError &Error) const;

  bool IsInvalid;
  bool HasUnexpectedParseError = false;
  /// The literal parts of the patterns that FileCheck matches against llc's
  /// output.
  std::vector<StringRef> PatternLiterals;
  std::optional<Range> EchoedCheck;
};

} // namespace mirls
