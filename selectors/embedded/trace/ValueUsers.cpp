#include "selectors/embedded/trace/ValueUsers.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

using namespace llvm;

namespace mirls {

/// These bound the cost for a constant that is used throughout a large
/// function.
constexpr size_t MaxValueUsers = 32, MaxScannedInstrs = 4096;

static bool loadsOnlyConstants(const MachineInstr &MI) {
  if (MI.memoperands_empty())
    return any_of(MI.operands(), [](const MachineOperand &MO) {
      return MO.isCPI() || MO.isGlobal();
    });
  return all_of(MI.memoperands(), [](const MachineMemOperand *MMO) {
    const PseudoSourceValue *Source = MMO->getPseudoValue();
    return Source && (Source->isConstantPool() || Source->isGOT());
  });
}

bool isConstantMaterialization(const InstrTable &Table, uint32_t Index) {
  const MachineInstr &MI = *Table[Index].MI;
  if (Table.getDefs(Index).empty() || !Table.getDefs(Index)[0].isVirtual() ||
      MI.isPHI() || MI.isCall() || MI.isInlineAsm() || MI.mayStore() ||
      MI.hasUnmodeledSideEffects() || (MI.mayLoad() && !loadsOnlyConstants(MI)))
    return false;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  return all_of(MI.all_uses(), [&](const MachineOperand &MO) {
    const Register Reg = MO.getReg();
    if (!Reg.isVirtual())
      return !Reg || MRI.getTargetRegisterInfo()->isConstantPhysReg(Reg);
    const MachineOperand *Def = MRI.getOneDef(Reg);
    const uint32_t DefIdx = Def ? Table.findIndex(Def->getParent()) : NoIndex;
    return DefIdx != NoIndex && Table[DefIdx].History.BelongsToUsers &&
           !Table[DefIdx].History.AllocatorKind;
  });
}

/// Whether \p MI overwrites all of \p Reg.
static bool killsValue(const MachineInstr &MI, Register Reg,
                       const TargetRegisterInfo &TRI) {
  return any_of(MI.operands(), [&](const MachineOperand &MO) {
    if (MO.isRegMask())
      return Reg.isPhysical() && MO.clobbersPhysReg(Reg);
    if (!MO.isReg() || !MO.isDef())
      return false;
    if (Reg.isVirtual())
      return MO.getReg() == Reg && !MO.readsReg();
    return MO.getReg().isPhysical() && TRI.regsOverlap(MO.getReg(), Reg);
  });
}

static bool readsValue(const MachineInstr &MI, Register Reg,
                       const TargetRegisterInfo &TRI) {
  return any_of(MI.all_uses(), [&](const MachineOperand &MO) {
    return MO.getReg() && !MO.isUndef() && TRI.regsOverlap(MO.getReg(), Reg);
  });
}

static bool mayBeLiveIn(const MachineBasicBlock &MBB, Register Reg,
                        const TargetRegisterInfo &TRI) {
  return Reg.isVirtual() || !MBB.getParent()->getRegInfo().tracksLiveness() ||
         any_of(MBB.liveins(), [&](const auto &LiveIn) {
           return TRI.regsOverlap(LiveIn.PhysReg, Reg);
         });
}

/// Returns the instructions that the first def of instruction \p Index reaches.
static SmallVector<uint32_t, 2> findDirectUsers(const InstrTable &Table,
                                                uint32_t Index) {
  SmallVector<uint32_t, 2> Users;
  if (Table.getDefs(Index).empty())
    return Users;
  const MachineInstr &Def = *Table[Index].MI;
  const MachineRegisterInfo &MRI = Def.getMF()->getRegInfo();
  const Register Reg = Table.getDefs(Index).front();
  if (Reg.isVirtual() && MRI.hasOneDef(Reg)) {
    for (const MachineInstr &User : MRI.use_nodbg_instructions(Reg))
      Users.push_back(Table.findIndex(&User));
    erase(Users, NoIndex);
    sort(Users);
    return Users;
  }

  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  using BlockSuffix = iterator_range<MachineBasicBlock::const_instr_iterator>;
  SmallVector<std::pair<const MachineBasicBlock *, BlockSuffix>> Worklist = {
      {Def.getParent(),
       {std::next(Def.getIterator()), Def.getParent()->instr_end()}}};
  SmallPtrSet<const MachineBasicBlock *, 8> Visited;
  size_t ScannedCount = 0;
  for (size_t Next = 0; Next < Worklist.size(); ++Next) {
    const auto [MBB, Instrs] = Worklist[Next];
    const bool IsKilled = any_of(Instrs, [&](const MachineInstr &MI) {
      if (MI.isDebugInstr() || MI.isBundle())
        return false;
      if (readsValue(MI, Reg, TRI))
        Users.push_back(Table.findIndex(&MI));
      return killsValue(MI, Reg, TRI) || ++ScannedCount > MaxScannedInstrs;
    });
    if (!IsKilled)
      for (const MachineBasicBlock *Succ : MBB->successors())
        if (mayBeLiveIn(*Succ, Reg, TRI) && Visited.insert(Succ).second)
          Worklist.emplace_back(Succ, Succ->instrs());
  }
  return Users;
}

DenseMap<uint32_t, SmallVector<uint32_t, 2>>
findValueUsers(const InstrTable &Table) {
  DenseMap<uint32_t, SmallVector<uint32_t, 2>> DirectUsers, Result;
  for (uint32_t I = 0; I < Table.size(); ++I) {
    if (!Table[I].History.BelongsToUsers)
      continue;
    SmallVector<uint32_t, 2> &Users = Result[I];
    SmallVector<uint32_t> Worklist = {I};
    SmallVector<uint32_t, 2> Spills;
    for (size_t Next = 0; Next < std::min(Worklist.size(), MaxValueUsers);
         ++Next) {
      auto [It, IsNew] = DirectUsers.try_emplace(Worklist[Next]);
      if (IsNew)
        It->second = findDirectUsers(Table, It->first);
      for (uint32_t User : ArrayRef(It->second).take_front(MaxValueUsers)) {
        const Lineage &History = Table[User].History;
        if (History.AllocatorKind == SpillKind::Spill &&
            Table[I].History.AllocatorKind != SpillKind::Reload) {
          Spills.push_back(User);
          continue;
        }
        const bool ForwardsValue =
            History.BelongsToUsers || History.AllocatorKind == SpillKind::Copy;
        if (ForwardsValue && !is_contained(Worklist, User))
          Worklist.push_back(User);
        else if (!ForwardsValue && Users.size() < MaxValueUsers &&
                 !is_contained(Users, User))
          Users.push_back(User);
      }
    }
    // The first user determines the origin, so the spills come last.
    append_range(Users, Spills);
  }
  return Result;
}

} // namespace mirls
