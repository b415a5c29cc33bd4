// Follows the instructions of an IR function through the passes that precede
// instruction selection.
#pragma once

#include "selectors/embedded/trace/InstrTagger.h"
#include "selectors/embedded/trace/Lineage.h"
#include "llvm/IR/ValueHandle.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace mirls {

class IRTracker {
public:
  struct TrackedIRInstr {
    /// The handle becomes null when the instruction is erased; its address may
    /// then be reused.
    llvm::WeakVH Handle;
    unsigned Opcode = 0;
    const llvm::DILocation *Tag = nullptr;
    uint32_t FirstOperand = 0, NumOperands = 0;
    Lineage History;
  };

  IRTracker(llvm::Function &F, InstrTagger &Tagger) : F(F), Tagger(Tagger) {}

  /// Numbers the instructions for a snapshot. If it is not the first, adds
  /// their tags and records to \p Snapshot.
  void numberInstructions(TraceSnapshot &Snapshot);
  /// Attributes the changes since the last call. Returns whether there are any.
  bool update();
  /// Whether an instruction was erased since the last update().
  bool hasErasedInstr() const;

  ArrayRef<TrackedIRInstr> getInstrs() const { return Instrs; }
  /// Returns the lineage of the argument list.
  const Lineage &getArguments() const { return Arguments; }
  /// Returns an unknown lineage if \p I is not tracked.
  const Lineage &getLineage(const llvm::Value *I) const;

private:
  class IRDiff;

  bool isUnchanged() const;
  void collectInstrs();

  llvm::Function &F;
  InstrTagger &Tagger;
  std::vector<TrackedIRInstr> Instrs;
  /// The operands of all of Instrs, as they were at the last update().
  std::vector<const llvm::Value *> Operands;
  llvm::DenseMap<const llvm::Value *, uint32_t> Indexes;
  Lineage Arguments;
};

/// Prints the definition of \p F without comments, debug records and metadata
/// attachments, whose numbers depend on the tags.
std::string printIRDefinition(const llvm::Function &F);

} // namespace mirls
