// A machine function's control-flow graph, for visualization.
#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls {

struct FlowGraph {
  struct Edge {
    /// An index into Blocks.
    uint32_t TargetBlock = 0;
    /// In the range [0, 1]; unset if the block's successors have no weights.
    std::optional<double> Probability;
  };

  struct Node {
    /// For example, Id is `bb.1` and Label is `bb.1.exit`.
    std::string Id, Label;
    Range Loc;
    std::vector<Edge> Successors;
    std::vector<StringRef> Instructions;
  };

  std::string FunctionName;
  std::vector<Node> Blocks;

  /// Returns the graph in DOT format. Each node's `id` attribute is its block's
  /// Id. Sets no colors.
  std::string renderDot() const;
};

FlowGraph buildFlowGraph(const SourceFile &File, const Section &Function,
                         const AnalysisContext &Ctx);

} // namespace mirls
