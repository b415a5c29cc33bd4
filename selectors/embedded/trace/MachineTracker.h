// Follows the instructions of a machine function through every pass, including
// those after which no snapshot is taken.
#pragma once

#include "selectors/embedded/trace/IRTracker.h"
#include "selectors/embedded/trace/SpillLineage.h"

namespace mirls {

class MachineTracker {
public:
  explicit MachineTracker(InstrTagger &Tagger) : Tagger(Tagger) {}

  /// Attributes the changes since the last call. \p IR is null if the input is
  /// MIR, and \p Allocator is null unless the pass allocated registers.
  void update(llvm::MachineFunction &MF, const IRTracker *IR,
              const AllocatorState *Allocator = nullptr);
  /// Forgets the instructions, when GlobalISel's output is discarded.
  void clear() { Table = {}; }

  /// Numbers the instructions, and adds their tags and records to \p Snapshot.
  /// update() must have been called.
  void numberInstructions(llvm::MachineFunction &MF, TraceSnapshot &Snapshot);

private:
  void tagChangedInstrs(const PassDiff &Diff);

  InstrTagger &Tagger;
  InstrTable Table;
  EliminatedPHIs PHIs;
  std::vector<SpillRecord> Spills;
};

} // namespace mirls
