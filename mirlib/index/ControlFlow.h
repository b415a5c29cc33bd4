// The control-flow graph of a body, as LLVM's MIR parser computes it.
#pragma once

#include "mirlib/syntax/Body.h"

namespace mirls {

/// Blocks are identified by their index in Body::Blocks.
class ControlFlow {
public:
  struct Edge {
    uint32_t TargetBlock = 0;
    /// The number in `%bb.1(0x40000000)`; empty if none is written.
    StringRef Weight;
  };

  /// If a block has no `successors:` line, its successors are the blocks that
  /// it references and, unless it ends in a barrier, the next block. \p
  /// IsBarrier is called only for the results of getBarrierCandidates().
  ControlFlow(const Body &Code,
              llvm::function_ref<bool(const Instruction &)> IsBarrier);

  /// Returns the instructions that determine whether a block falls through.
  static std::vector<const Instruction *>
  getBarrierCandidates(const Body &Code);

  /// Returns the outgoing edges in LLVM's order, omitting duplicates and
  /// undefined blocks.
  ArrayRef<Edge> getSuccessors(uint32_t Block) const {
    return Successors[Block];
  }
  /// Returns the predecessors in source order.
  ArrayRef<uint32_t> getPredecessors(uint32_t Block) const {
    return Predecessors[Block];
  }

private:
  void addEdge(uint32_t SourceBlock, Edge OutEdge);

  std::vector<SmallVector<Edge, 2>> Successors;
  std::vector<SmallVector<uint32_t, 2>> Predecessors;
};

} // namespace mirls
