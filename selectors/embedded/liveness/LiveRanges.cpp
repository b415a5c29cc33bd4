#include "selectors/embedded/liveness/LiveRanges.h"
#include "selectors/embedded/describe/Printer.h"
#include "selectors/embedded/liveness/Liveness.h"
#include "llvm/CodeGen/MachineInstrBundle.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include <map>
#include <set>

using namespace llvm;

namespace mirls {

namespace {

/// The weight of a register in each pressure set that it affects.
using SetWeights = std::map<unsigned, unsigned>;

class LiveRangeBuilder {
public:
  LiveRangeBuilder(FunctionFacts &Facts, const MachineFunction &MF)
      : Facts(Facts), MF(MF), Units(MF), Analysis(MF, Units) {}

  void computeSegments();
  void addLiveRanges();

private:
  void addLastUses(const MachineInstr &MI, uint32_t InstrIndex,
                   const Liveness::LiveUnits &LiveAfter);
  void addPoints(uint32_t Begin, uint32_t End, const Liveness::LiveUnits &Live);
  SetWeights getWeights(Register Reg) const;

  FunctionFacts &Facts;
  const MachineFunction &MF;
  const UnitMap Units;
  Liveness Analysis;
  /// The segments of each register, in reverse order.
  DenseMap<Register, std::vector<std::pair<uint32_t, uint32_t>>> Segments;
};

} // namespace

/// The points must precede all that were added before.
void LiveRangeBuilder::addPoints(uint32_t Begin, uint32_t End,
                                 const Liveness::LiveUnits &Live) {
  for (Register Reg : Analysis.getRegisters(Live)) {
    auto &List = Segments[Reg];
    if (!List.empty() && List.back().first == End)
      List.back().first = Begin;
    else
      List.emplace_back(Begin, End);
  }
}

void LiveRangeBuilder::addLastUses(const MachineInstr &MI, uint32_t InstrIndex,
                                   const Liveness::LiveUnits &LiveAfter) {
  auto IsOverwritten = [&](Unit U) {
    return any_of(MI.all_defs(), [&](const MachineOperand &Def) {
      return is_contained(Units.getOverwrittenUnits(Def), U);
    });
  };
  for (const MachineOperand &MO : MI.all_uses())
    if (const UnitList UseUnits = Units.getUnits(MO.getReg());
        isExternalRead(MO) && !UseUnits.empty() &&
        all_of(UseUnits, [&](Unit U) {
          return !LiveAfter.contains(U) || IsOverwritten(U);
        }))
      Facts.LastUses.emplace_back(InstrIndex, MO.getOperandNo());
}

void LiveRangeBuilder::computeSegments() {
  std::vector<Liveness::LiveUnits> LiveOuts = Analysis.computeLiveOuts();
  uint32_t InstrIndex = MF.getInstructionCount(), BlockIndex = MF.size();
  for (const MachineBasicBlock &MBB : reverse(MF)) {
    Liveness::LiveUnits Live = std::move(LiveOuts[MBB.getNumber()]);
    uint32_t Point = FunctionFacts::getPointBefore(InstrIndex, --BlockIndex);
    addPoints(Point, Point + 1, Live);
    // The points inside a bundle have the registers that are live before it.
    for (const MachineInstr &Bundle : reverse(MBB)) {
      const uint32_t Size = std::distance(Bundle.getIterator(),
                                          getBundleEnd(Bundle.getIterator()));
      InstrIndex -= Size;
      addLastUses(Bundle, InstrIndex, Live);
      Analysis.stepBackward(Bundle, Live);
      addPoints(Point - Size, Point, Live);
      Point -= Size;
    }
  }
}

/// A generic virtual register has no class, and so no weight.
SetWeights LiveRangeBuilder::getWeights(Register Reg) const {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  SetWeights Weights;
  auto AddWeight = [&](const int *Set, unsigned Weight) {
    for (; *Set != -1; ++Set)
      Weights[*Set] += Weight;
  };
  if (Reg.isPhysical())
    for (MCRegUnit RegUnit : TRI.regunits(Reg))
      AddWeight(TRI.getRegUnitPressureSets(RegUnit),
                TRI.getRegUnitWeight(RegUnit));
  else if (const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg))
    AddWeight(TRI.getRegClassPressureSets(Class),
              TRI.getRegClassWeight(Class).RegWeight);
  return Weights;
}

void LiveRangeBuilder::addLiveRanges() {
  auto Registers = to_vector(make_first_range(Segments));
  sort(Registers, [](Register A, Register B) { return A.id() < B.id(); });
  // A register is in many nested sets, which are numbered by increasing size.
  // Keep the set that constrains each virtual register most, and the widest set
  // of each physical register.
  std::set<unsigned> KeptSets;
  for (Register Reg : Registers)
    if (const SetWeights Weights = getWeights(Reg); !Weights.empty())
      KeptSets.insert(Reg.isVirtual() ? Weights.begin()->first
                                      : Weights.rbegin()->first);
  RegisterClassInfo ClassInfo;
  ClassInfo.runOnMachineFunction(MF);
  for (unsigned Set : KeptSets)
    Facts.PressureSets.push_back(
        {MF.getSubtarget().getRegisterInfo()->getRegPressureSetName(Set),
         ClassInfo.getRegPressureSetLimit(Set)});

  for (Register Reg : Registers) {
    FunctionFacts::LiveRange &Range = Facts.LiveRanges.emplace_back();
    if (Reg.isVirtual())
      Range.VirtualRegister = Reg.virtRegIndex();
    else
      Range.PhysicalRegister = getMIRRegisterName(Reg, MF);
    append_range(Range.Segments, reverse(Segments[Reg]));
    SetWeights Weights = getWeights(Reg);
    for (unsigned Set : KeptSets)
      Range.Weights.push_back(Weights[Set]);
  }
}

void addLiveRanges(FunctionFacts &Facts, const MachineFunction &MF) {
  LiveRangeBuilder Builder(Facts, MF);
  Builder.computeSegments();
  Builder.addLiveRanges();
}

} // namespace mirls
