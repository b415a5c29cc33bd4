// Parses a test file's RUN, REQUIRES, XFAIL and similar lines as lit does.
#pragma once

#include "mirlib/lit/Condition.h"
#include "mirlib/lit/FileCheckCommand.h"
#include "mirlib/lit/LitLine.h"
#include "mirlib/lit/LlcCommand.h"

namespace mirls {

struct LocatedLitLine : LitLine {
  /// The position at which Text starts.
  Position Start;
};

/// A RUN line with its continuations.
struct RunLine : ShellLine {
  /// The 1-based index among the file's RUN lines.
  unsigned Number = 0;
  /// From the first `RUN:` to the end of the last continuation.
  Range Loc;
  /// The joined text after DEFINE substitution, with both branches of each
  /// `%if`.
  std::string Text;
  /// Whether the line contains `%if`. Pipelines then holds the commands of the
  /// selected branches.
  bool IsConditional = false;
  /// Why the commands may differ from those that lit runs, as a phrase that
  /// completes "RUN line N ...".
  std::optional<std::string> UncertaintyReason;
};

/// An error for which lit reports the test as unresolved.
struct ScriptError {
  Range Loc;
  std::string Message;
};

/// One of the comma-separated expressions of a REQUIRES or similar line.
struct FeatureCondition {
  std::string Expression;
  Range Loc;
};

/// Move-only, because LlcCommands and FileCheckCommands point into RunLines.
struct TestScript {
  std::vector<RunLine> RunLines;
  std::vector<LlcCommand> LlcCommands;
  std::vector<FileCheckCommand> FileCheckCommands;
  std::vector<FeatureCondition> RequiresConditions, UnsupportedConditions,
      XFailConditions;
  /// The first error that lit reports before it evaluates the conditions.
  std::optional<ScriptError> ParseError;
  /// The first error that lit reports after it evaluates the conditions,
  /// excluding each RunLine::SyntaxError.
  std::optional<ScriptError> DefinitionError;
  /// The lines that the script was parsed from.
  std::vector<LocatedLitLine> Lines;

  TestScript() = default;
  TestScript(TestScript &&) = default;

  /// Returns the prefixes of all FileCheck commands whose check file is the
  /// test file.
  CheckPrefixes getCheckPrefixes() const;
};

/// If \p Features is null, each `%if` is evaluated as if no feature were
/// available, and its RUN line has an UncertaintyReason.
TestScript parseTestScript(ArrayRef<LocatedLitLine> Lines,
                           const FeatureSet *Features = nullptr);

} // namespace mirls
