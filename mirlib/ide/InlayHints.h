#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

struct InlayHint {
  enum HintKind { Type, Operand, Liveness };

  HintKind Kind = Type;
  Position Loc;
  /// Text that is valid MIR at Loc: `:gpr64`, `(s32)`, `/* CC::ne */`.
  std::string Label;
};

struct InlayHintOptions {
  /// Show the register class or type where the text omits it, once per register
  /// and block.
  bool ShowTypes = true;
  /// Show the symbolic value of each immediate that has no comment.
  bool ShowOperands = true;
  /// Mark the last uses that have no `killed`, and the peak of each register
  /// pressure set.
  bool ShowLiveness = false;
  /// The functions that get those marks even without ShowLiveness.
  ArrayRef<std::string> LivenessFunctions;
};

/// Returns the hints within \p VisibleRange, in source order.
std::vector<InlayHint> computeInlayHints(const SourceFile &File,
                                         Range VisibleRange,
                                         InlayHintOptions Options,
                                         const AnalysisContext &Ctx);

} // namespace mirls
