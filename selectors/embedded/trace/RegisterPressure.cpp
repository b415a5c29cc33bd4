#include "selectors/embedded/trace/RegisterPressure.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/VirtRegMap.h"

using namespace llvm;

namespace mirls {

PressureCounter::PressureCounter(const MachineFunction &MF,
                                 const AllocatorState &Allocator,
                                 const InstrTable &Table)
    : MF(MF), LIS(*Allocator.LIS), Table(Table) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const VirtRegMap &VRM = *Allocator.VRM;
  for (unsigned I : seq(MRI.getNumVirtRegs())) {
    const Register Reg = Register::index2VirtReg(I);
    const Register Original = VRM.getOriginal(Reg);
    auto AddSegments = [&](const LiveInterval &Interval) {
      for (const LiveRange::Segment &Range : Interval)
        SegmentsByValue[Original].emplace_back(Range.start, Range.end);
    };
    if (!MRI.reg_nodbg_empty(Reg) && LIS.hasInterval(Reg))
      AddSegments(LIS.getInterval(Reg));
    if (const int Slot = VRM.getStackSlot(Reg);
        Reg == Original && Allocator.Stacks->hasInterval(Slot))
      AddSegments(Allocator.Stacks->getInterval(Slot));
  }
  for (auto &[Value, Segments] : SegmentsByValue) {
    sort(Segments);
    SmallVector<Segment, 2> Disjoint;
    for (const Segment &Range : Segments)
      if (Disjoint.empty() || Disjoint.back().second < Range.first)
        Disjoint.push_back(Range);
      else
        Disjoint.back().second = std::max(Disjoint.back().second, Range.second);
    Segments = std::move(Disjoint);
  }
}

const PressureCounter::ClassPressure &
PressureCounter::getClassPressure(const TargetRegisterClass &Class) {
  auto [It, IsNew] = Pressures.try_emplace(&Class);
  ClassPressure &Pressure = It->second;
  if (!IsNew)
    return Pressure;
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  const BitVector Allocatable = TRI.getAllocatableSet(MF, &Class);
  Pressure.AllocatableCount = Allocatable.count();
  BitVector Aliases(TRI.getNumRegs());
  for (unsigned Reg : Allocatable.set_bits())
    for (MCRegAliasIterator Alias(Reg, &TRI, /*IncludeSelf=*/true);
         Alias.isValid(); ++Alias)
      Aliases.set(*Alias);
  for (const auto &[Value, Segments] : SegmentsByValue)
    if (any_of(*MRI.getRegClass(Value),
               [&](MCPhysReg Reg) { return Aliases[Reg]; }))
      for (const auto &[Start, End] : Segments) {
        Pressure.Starts.push_back(Start);
        Pressure.Ends.push_back(End);
      }
  sort(Pressure.Starts);
  sort(Pressure.Ends);
  return Pressure;
}

void PressureCounter::fillRecord(const MachineInstr &MI, Register Original,
                                 SpillRecord &Record) {
  constexpr size_t MaxCalls = 64;
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterClass &Class = *MRI.getRegClass(Original);
  const ClassPressure &Pressure = getClassPressure(Class);
  // The value is live before its spill, and after its reload.
  const SlotIndex InstrIndex = LIS.getInstructionIndex(MI);
  const SlotIndex Point = Record.Kind == SpillKind::Spill
                              ? InstrIndex.getBaseIndex()
                              : InstrIndex.getRegSlot();
  Record.RegisterClass =
      StringRef(MRI.getTargetRegisterInfo()->getRegClassName(&Class)).lower();
  Record.AllocatableCount = Pressure.AllocatableCount;
  Record.LiveCount =
      (upper_bound(Pressure.Starts, Point) - Pressure.Starts.begin()) -
      (upper_bound(Pressure.Ends, Point) - Pressure.Ends.begin());

  const ArrayRef<SlotIndex> Calls = LIS.getRegMaskSlots();
  for (const auto &[Start, End] : SegmentsByValue.lookup(Original))
    for (const SlotIndex *It = upper_bound(Calls, Start);
         It != Calls.end() && *It < End && Record.CallTags.size() < MaxCalls;
         ++It)
      if (const MachineInstr *Call = LIS.getInstructionFromIndex(*It);
          Call && Call->isCall())
        Record.CallTags.push_back(
            Table[Table.findIndex(Call)].History.getFirstParent());
}

} // namespace mirls
