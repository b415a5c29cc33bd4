#include "selectors/embedded/trace/MachineTracker.h"
#include "selectors/embedded/trace/SelectionLineage.h"
#include "selectors/embedded/trace/ValueUsers.h"

using namespace llvm;

namespace mirls {

/// Gives a tag of its own to each instruction that lacks one.
void MachineTracker::tagChangedInstrs(const PassDiff &Diff) {
  const MachineInstr *Previous = nullptr;
  for (auto [I, Instr] : enumerate(Diff.New)) {
    MachineInstr &MI = *Instr.MI;
    Instr.History.IsPHI |= MI.isPHI();
    if (Previous && Previous->getParent() != MI.getParent())
      Previous = nullptr;
    if (Instr.History.isKnown() &&
        (Diff.isCreated(I) || Instr.Tag != Diff.Old[Diff.getSource(I)].Tag)) {
      MI.setDebugLoc(Tagger.createInterimTag(
          Instr.History.getFirstParent(), MI.getDebugLoc(),
          Previous ? Previous->getDebugLoc() : DebugLoc()));
      Instr.Tag = MI.getDebugLoc().get();
    }
    if (!MI.isMetaInstruction())
      Previous = &MI;
  }
}

void MachineTracker::update(MachineFunction &MF, const IRTracker *IR,
                            const AllocatorState *Allocator) {
  if (Table.refresh(MF))
    return;
  InstrTable NewTable(MF);
  PassDiff Diff(Table, NewTable);
  if (IR && !Table.size())
    attributeSelectedInstrs(*IR, NewTable);
  else if (Allocator)
    attributeSpills(Diff, *Allocator, PHIs, Spills);
  if (IR || Table.size())
    Diff.attributeNewInstrs(IR);
  PHIs.update(Diff);
  tagChangedInstrs(Diff);
  NewTable.markInstrs();
  Table = std::move(NewTable);
}

void MachineTracker::numberInstructions(MachineFunction &MF,
                                        TraceSnapshot &Snapshot) {
  const uint32_t FirstNumber = Tagger.getNextNumber();
  Snapshot.Tags = Tagger.retagInstructions(MF);
  Snapshot.HasRecords = true;
  // The snapshot also counts debug instructions.
  std::vector<uint32_t> SnapshotIndexes;
  uint32_t InstrCount = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (++InstrCount; !MI.isDebugInstr())
        SnapshotIndexes.push_back(InstrCount - 1);

  const auto UsersByInstr = findValueUsers(Table);
  for (auto [I, Instr, SnapshotIdx] : enumerate(Table, SnapshotIndexes)) {
    SmallVector<uint32_t, 2> Users = UsersByInstr.lookup(I);
    for (uint32_t &User : Users)
      User = SnapshotIndexes[User];
    Lineage &History = Instr.History;
    History.addRecord(Snapshot, SnapshotIdx, Users);
    if (History.SpillIndex != NoIndex)
      Snapshot.Spills.emplace_back(Spills[History.SpillIndex]).InstrIndex =
          SnapshotIdx;
    History.restart(FirstNumber + SnapshotIdx);
    Instr.Tag = Instr.MI->getDebugLoc().get();
  }
  Spills.clear();
}

} // namespace mirls
