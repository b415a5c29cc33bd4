// Finds the TableGen patterns that can have selected an instruction. No
// selector records which pattern matched, so this excludes those that cannot
// have.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/trace/Stage.h"

namespace mirls {

struct PatternCandidate {
  struct Location {
    std::string File;
    /// One-based.
    uint32_t Line = 0;
  };

  /// The `def` of the pattern, or of the instruction that contains it.
  Location Definition;
  /// Each `defm` that instantiates the `def`, from the innermost.
  std::vector<Location> Instantiations;
  std::string Text;
};

/// Finds patterns for the instructions of one function. Not thread-safe.
class PatternFinder {
public:
  /// Blocks while the .td files of the checkout are parsed, unless they are
  /// cached.
  PatternFinder(const SourceFile &File, StringRef FunctionName,
                const AnalysisContext &Ctx,
                ArrayRef<std::string> WorkspaceDirectories = {});
  ~PatternFinder();

  /// \p Instr is in \p SelectedBody, the function right after selection. \p
  /// Source is the text of the generic instruction for GlobalISel, and else of
  /// the IR instruction; it is empty if it is unknown. The result is empty
  /// outside a checkout.
  std::vector<PatternCandidate> findPatterns(Selector UsedSelector,
                                             const Body &SelectedBody,
                                             const Instruction &Instr,
                                             StringRef Source) const;

  /// See TableGenFacts::ErrorMessage.
  StringRef getErrorMessage() const;

private:
  struct State;
  std::unique_ptr<State> Data;
};

} // namespace mirls
