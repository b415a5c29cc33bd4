// The steps of a function's pipeline, from a trace or from a log.
#pragma once

#include "mirlib/ide/FunctionView.h"

namespace mirls {

/// Renders a step of a trace only on request, because the texts of all steps
/// are many times the size of the function.
class PipelineView {
public:
  struct Step {
    /// The pass's name, followed by `#2` for its second run. Unlike an index,
    /// it identifies the same step after an edit.
    std::string Id;
    PassName Pass;
  };
  using ChangeCallback = llvm::function_ref<void(
      size_t Index, ArrayRef<ViewLine> OldLines, ArrayRef<ViewLine> NewLines)>;

  /// The steps have the indexes of those of the trace.
  explicit PipelineView(Expansion Exp);
  explicit PipelineView(std::vector<PipelineStep> LogSteps);

  ArrayRef<Step> getSteps() const { return Steps; }
  llvm::Expected<size_t> findStep(StringRef Id) const;
  std::vector<ViewLine> renderStep(size_t Index) const;
  /// Returns "ll", "mir" or "asm".
  StringRef getLanguageName(size_t Index) const;
  /// Calls \p Callback for the first step, without old lines, and for each
  /// later step that changes the text.
  void forEachChange(ChangeCallback Callback) const;

private:
  void addStep(const PassName &Pass);

  std::optional<Expansion> Exp;
  std::vector<PipelineStep> LogSteps;
  std::vector<Step> Steps;
};

struct ChangeSummary {
  size_t AddedLineCount = 0, RemovedLineCount = 0;
  /// The sorted source lines whose instructions are added, removed, moved or
  /// changed in more than their liveness flags.
  std::vector<uint32_t> SourceLines;
};

ChangeSummary summarizeChange(ArrayRef<ViewLine> OldLines,
                              ArrayRef<ViewLine> NewLines);

} // namespace mirls
