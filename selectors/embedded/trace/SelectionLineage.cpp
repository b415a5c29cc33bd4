// The selectors give most instructions the debug location of their IR
// instruction. Constants and arguments have none or an arbitrary one, and a
// combined node has that of any of its parts.

#include "selectors/embedded/trace/SelectionLineage.h"
#include "selectors/embedded/trace/ValueUsers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace mirls {

using IRInstr = llvm::Instruction;

namespace {

class SelectionAttributor {
public:
  SelectionAttributor(const IRTracker &IR, InstrTable &Table)
      : IR(IR), Table(Table), Sources(Table.size()) {}

  void run();

private:
  bool computesConstant(const IRInstr &I) const;
  bool readsArgument(uint32_t Index) const;
  const IRInstr *findCommonUser(uint32_t Index, const IRInstr *Tagged) const;
  void attributeInstr(uint32_t Index, const IRInstr *Tagged);
  void reassignToUsers(uint32_t Index);
  void foldAddressUpdate(uint32_t Index, const IRInstr &Access);
  void foldIntoUsers(const IRInstr &I);

  const IRTracker &IR;
  InstrTable &Table;
  /// Maps an IR instruction to the last machine instruction made from it, or to
  /// those that it was folded into.
  DenseMap<const Value *, SmallVector<uint32_t, 1>> MachineInstrs;
  /// The IR instruction that each machine instruction was made from, or null.
  std::vector<const IRInstr *> Sources;
};

} // namespace

/// Whether \p I is arithmetic on constants, such as an address in an alloca.
bool SelectionAttributor::computesConstant(const IRInstr &I) const {
  return isa<GetElementPtrInst, CastInst, BinaryOperator, CmpInst>(I) &&
         !IR.getLineage(&I).IsInferred && !IR.getLineage(&I).BelongsToUsers &&
         all_of(I.operand_values(), IsaPred<Constant, AllocaInst>);
}

/// Whether instruction \p Index, which has no tag, reads or converts an
/// argument.
bool SelectionAttributor::readsArgument(uint32_t Index) const {
  const MachineInstr &MI = *Table[Index].MI;
  if (!MI.getParent()->isEntryBlock() || MI.isTerminator())
    return false;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  bool HasArgument = any_of(MI.memoperands(), [](const MachineMemOperand *MMO) {
    return MMO->isLoad() && MMO->getPseudoValue();
  });
  for (Register Reg : Table.getUses(Index)) {
    const MachineOperand *Def = Reg.isVirtual() ? MRI.getOneDef(Reg) : nullptr;
    const uint32_t DefIdx = Def ? Table.findIndex(Def->getParent()) : NoIndex;
    if (DefIdx != NoIndex && Table[DefIdx].History.BelongsToUsers)
      continue;
    if (DefIdx == NoIndex ? !MRI.isLiveIn(Reg) && !MI.getParent()->isLiveIn(Reg)
                          : Table[DefIdx].History.getFirstParent() !=
                                IR.getArguments().getFirstParent())
      return false;
    HasArgument = true;
  }
  return HasArgument;
}

static bool performsAccess(const Value &V, const MachineMemOperand &MMO) {
  return (MMO.isStore() ? isa<StoreInst>(V) : isa<LoadInst>(V)) &&
         getLoadStorePointerOperand(&V) == MMO.getValue();
}

/// Returns the IR instruction whose memory access \p MI performs, if \p Tagged
/// is only an instruction that was combined with it.
static const IRInstr *findMemoryAccess(const MachineInstr &MI,
                                       const IRInstr *Tagged) {
  constexpr size_t MaxCandidates = 64;
  if (MI.memoperands_empty() || !MI.memoperands()[0]->getValue() || MI.isCall())
    return nullptr;
  const MachineMemOperand &MMO = *MI.memoperands()[0];
  if (Tagged && Tagged->mayReadOrWriteMemory() &&
      is_contained(Tagged->operand_values(), MMO.getValue()) &&
      (!isa<LoadInst, StoreInst>(Tagged) || performsAccess(*Tagged, MMO)))
    return nullptr;

  SmallVector<const IRInstr *> Candidates;
  if (Tagged)
    Candidates.push_back(Tagged);
  for (size_t Next = 0; Next < std::min(Candidates.size(), MaxCandidates);
       ++Next) {
    if (performsAccess(*Candidates[Next], MMO))
      return Candidates[Next];
    for (const Value *OperandValue : Candidates[Next]->operand_values())
      if (const auto *I = dyn_cast<IRInstr>(OperandValue);
          I && I->getParent() == Tagged->getParent() && !isa<PHINode>(I))
        Candidates.push_back(I);
  }
  // A call that is expanded inline, such as memcpy, has accesses of its own.
  if (isa_and_present<CallBase>(Tagged) || !MMO.getValue()->hasUseList())
    return nullptr;
  const BasicBlock *BB =
      Tagged ? Tagged->getParent() : MI.getParent()->getBasicBlock();
  const IRInstr *Nearest = nullptr;
  for (const User *U : MMO.getValue()->users()) {
    const auto *I = dyn_cast<IRInstr>(U);
    if (!I || I->getParent() != BB || !performsAccess(*I, MMO))
      continue;
    auto IsBeforeTagged = [&](const IRInstr *Access) {
      return Tagged && Access->comesBefore(Tagged);
    };
    if (!Nearest || (Nearest->comesBefore(I) ? IsBeforeTagged(I)
                                             : !IsBeforeTagged(Nearest)))
      Nearest = I;
  }
  return Nearest;
}

/// FastISel folds a load into its user's extension without a memory operand.
/// Returns that load, an operand of \p Tagged or of its condition.
static const IRInstr *findFoldedLoad(const MachineInstr &MI,
                                     const IRInstr *Tagged) {
  if (!Tagged || !MI.mayLoad() || !MI.memoperands_empty() ||
      MI.isTerminator() || MI.isCall() || isa<SwitchInst, LoadInst>(Tagged) ||
      (Tagged->mayReadOrWriteMemory() && !isa<StoreInst>(Tagged)) ||
      none_of(MI.all_uses(),
              [](const MachineOperand &MO) { return MO.getReg().isVirtual(); }))
    return nullptr;
  for (const Value *OperandValue : Tagged->operand_values()) {
    if (const auto *Condition = dyn_cast<CmpInst>(OperandValue))
      OperandValue = Condition->getOperand(0);
    if (const auto *Load = dyn_cast<LoadInst>(OperandValue);
        Load && Load->hasOneUse() && Load->getParent() == Tagged->getParent())
      return Load;
  }
  return nullptr;
}

/// When SelectionDAG extends a load, it rebuilds the load's comparisons with
/// the extension's location. Returns the comparison that \p MI is or reads.
static const IRInstr *findRebuiltCompare(const MachineInstr &MI,
                                         const IRInstr *Tagged) {
  if (!isa_and_present<LoadInst, ZExtInst, SExtInst>(Tagged) || MI.isCopy() ||
      MI.mayLoadOrStore() ||
      (!MI.isCompare() && none_of(MI.implicit_operands(), [](auto &MO) {
        return MO.isReg() && MO.isUse();
      })))
    return nullptr;
  const Value *Load = isa<LoadInst>(Tagged) ? Tagged : Tagged->getOperand(0);
  if (isa<LoadInst>(Load))
    for (const Value *Compared : {Load, cast<Value>(Tagged)})
      for (const User *U : Compared->users())
        if (const auto *Compare = dyn_cast<ICmpInst>(U);
            Compare && Compare->getParent() == Tagged->getParent())
          return Compare;
  return nullptr;
}

/// A DAG combine may give a rebuilt node the location of its first operand. If
/// instruction \p Index reads a value that is computed after \p Tagged, returns
/// the IR instruction that has both as operands.
const IRInstr *
SelectionAttributor::findCommonUser(uint32_t Index,
                                    const IRInstr *Tagged) const {
  const MachineInstr &MI = *Table[Index].MI;
  if (!Tagged || MI.isPHI() || MI.isCopy() || MI.isCall() ||
      MI.mayLoadOrStore() || isa<PHINode>(Tagged))
    return nullptr;
  for (Register Reg : Table.getUses(Index)) {
    const MachineOperand *Def =
        Reg.isVirtual() ? MI.getMF()->getRegInfo().getOneDef(Reg) : nullptr;
    const uint32_t DefIdx = Def ? Table.findIndex(Def->getParent()) : NoIndex;
    const IRInstr *Later = DefIdx == NoIndex ? nullptr : Sources[DefIdx];
    if (!Later || Later->getParent() != Tagged->getParent() ||
        !Tagged->comesBefore(Later))
      continue;
    // An index is extended and scaled without an instruction of its own.
    while (Later->hasOneUse() && isa<CastInst>(Later->user_back()))
      Later = Later->user_back();
    for (const User *U : Later->users())
      if (isa<CmpInst, BinaryOperator, GetElementPtrInst>(U) &&
          is_contained(U->operand_values(), Tagged))
        return cast<IRInstr>(U);
  }
  return nullptr;
}

/// Whether \p User is \p Def or may be computed from it.
static bool mayDependOn(const IRInstr &User, const IRInstr &Def) {
  constexpr size_t MaxInputs = 32;
  SmallSetVector<const IRInstr *, MaxInputs> Inputs;
  Inputs.insert(&User);
  for (size_t Next = 0; Next < Inputs.size(); ++Next) {
    if (Inputs[Next] == &Def || Inputs.size() >= MaxInputs)
      return true;
    for (const Value *OperandValue : Inputs[Next]->operand_values())
      if (const auto *I = dyn_cast<IRInstr>(OperandValue);
          I && (I->getParent() != Def.getParent() || !I->comesBefore(&Def)))
        Inputs.insert(I);
  }
  return false;
}

/// SelectionDAG keeps the location of the first of two equal nodes, even if it
/// then combines that one's users away. If no user of instruction \p Index
/// depends on its source, gives it the source of its first user.
void SelectionAttributor::reassignToUsers(uint32_t Index) {
  const MachineInstr &MI = *Table[Index].MI;
  const IRInstr *Source = Sources[Index];
  const ArrayRef<Register> Defs = Table.getDefs(Index);
  if (!Source || Defs.empty() || !Defs.front().isVirtual() || MI.isPHI() ||
      MI.isPreISelOpcode() || MI.mayLoadOrStore() || MI.isCall() ||
      MI.isInlineAsm() || isa<PHINode>(Source) ||
      any_of(drop_begin(MI.all_defs()),
             [](const MachineOperand &MO) { return !MO.isDead(); }) ||
      any_of(Table.getUses(Index), std::mem_fn(&Register::isPhysical)))
    return;
  uint32_t FirstUser = NoIndex;
  for (const MachineInstr &UserMI :
       MI.getMF()->getRegInfo().use_nodbg_instructions(Defs.front())) {
    const uint32_t User = Table.findIndex(&UserMI);
    if (!Sources[User] || UserMI.isPHI() ||
        Table[User].History.Parents.size() > 1 ||
        mayDependOn(*Sources[User], *Source))
      return;
    FirstUser = std::min(FirstUser, User);
  }
  if (FirstUser == NoIndex)
    return;
  Sources[Index] = Sources[FirstUser];
  Table[Index].History =
      Table[FirstUser].History.getAuxiliary(/*ByInference=*/true);
  if (auto It = MachineInstrs.find(Source);
      It != MachineInstrs.end() && It->second.front() == Index)
    MachineInstrs.erase(It);
}

/// Merges the pointer increment into a load or store that writes back its base.
void SelectionAttributor::foldAddressUpdate(uint32_t Index,
                                            const IRInstr &Access) {
  const Value *Pointer = getLoadStorePointerOperand(&Access);
  if (!Pointer || isa<Constant>(Pointer) || !Table[Index].MemOperand ||
      Table.getDefs(Index).size() <= isa<LoadInst>(Access))
    return;
  const MachineInstr &MI = *Table[Index].MI;
  if (none_of(MI.all_uses(), std::mem_fn(&MachineOperand::isTied)))
    return;
  auto IsOnlyAddress = [](const User *Increment) {
    return all_of(Increment->users(), [&](const User *U) {
      return getLoadStorePointerOperand(U) == Increment;
    });
  };
  for (const User *U : Pointer->users())
    if (const auto *Increment = dyn_cast<GetElementPtrInst>(U);
        Increment && Increment->getParent() == Access.getParent() &&
        !IsOnlyAddress(Increment)) {
      auto [It, IsNew] = MachineInstrs.try_emplace(Increment, 1, Index);
      if (IsNew || Table[It->second.front()].isCopy())
        Table[Index].History.merge(IR.getLineage(Increment));
    }
}

/// Merges \p I, which has no machine instruction, into those of its users.
void SelectionAttributor::foldIntoUsers(const IRInstr &I) {
  constexpr size_t MaxTargets = 64;
  SmallVector<uint32_t, 1> Targets;
  const auto *Load =
      isa<ZExtInst, SExtInst, TruncInst>(I) ? I.getOperand(0) : nullptr;
  if (isa_and_present<LoadInst>(Load) && Load->hasOneUse())
    Targets = MachineInstrs.lookup(Load);
  if (Targets.empty())
    for (const User *U : I.users())
      if (auto It = MachineInstrs.find(U); It != MachineInstrs.end())
        for (uint32_t Target : It->second)
          if (Targets.size() < MaxTargets && !is_contained(Targets, Target))
            Targets.push_back(Target);
  for (uint32_t Target : Targets)
    Table[Target].History.merge(IR.getLineage(&I));
  MachineInstrs[&I] = std::move(Targets);
}

void SelectionAttributor::attributeInstr(uint32_t Index,
                                         const IRInstr *Tagged) {
  const MachineInstr &MI = *Table[Index].MI;
  Lineage &History = Table[Index].History;
  if (isConstantMaterialization(Table, Index) &&
      !(Tagged && computesConstant(*Tagged)) &&
      (!Tagged || !MI.getMF()->getRegInfo().use_nodbg_empty(
                      Table.getDefs(Index).front()))) {
    History.BelongsToUsers = true;
    return;
  }
  if (const IRInstr *Access = findMemoryAccess(MI, Tagged)) {
    History = IR.getLineage(Access);
    History.merge(IR.getLineage(Tagged));
    MachineInstrs[Tagged] = {Index};
    Tagged = Access;
  } else if (const IRInstr *Actual = MI.mayLoad()
                                         ? findFoldedLoad(MI, Tagged)
                                         : findRebuiltCompare(MI, Tagged)) {
    History = IR.getLineage(Actual).getAuxiliary(/*ByInference=*/true);
    if (isa<CastInst>(Tagged) && MI.mayLoad())
      History.merge(IR.getLineage(Tagged));
    Tagged = Actual;
  } else if (const IRInstr *Actual = findCommonUser(Index, Tagged)) {
    History = IR.getLineage(Actual).getAuxiliary(/*ByInference=*/true);
    Tagged = Actual;
  } else if (Tagged) {
    History = IR.getLineage(Tagged);
  } else if (readsArgument(Index)) {
    History = IR.getArguments();
  }
  Sources[Index] = Tagged;
  // The COPY that exports a value to other blocks is usually coalesced.
  if (Tagged && (!MI.isCopy() || !MachineInstrs.contains(Tagged)))
    MachineInstrs[Tagged] = {Index};
}

void SelectionAttributor::run() {
  DenseMap<const DILocation *, const IRInstr *> InstrsByTag;
  for (const IRTracker::TrackedIRInstr &Instr : IR.getInstrs())
    if (Instr.Handle && Instr.Tag)
      InstrsByTag[Instr.Tag] = cast<IRInstr>(Instr.Handle);
  for (uint32_t I = 0; I < Table.size(); ++I)
    attributeInstr(I, InstrsByTag.lookup(Table[I].Tag));
  for (uint32_t I : reverse(seq(Table.size())))
    reassignToUsers(I);
  for (uint32_t I = 0; I < Table.size(); ++I)
    if (const IRInstr *Tagged = InstrsByTag.lookup(Table[I].Tag))
      foldAddressUpdate(I, *Tagged);
  for (const IRTracker::TrackedIRInstr &Instr : reverse(IR.getInstrs()))
    if (Instr.Handle && !MachineInstrs.contains(Instr.Handle))
      foldIntoUsers(cast<IRInstr>(*Instr.Handle));
}

void attributeSelectedInstrs(const IRTracker &IR, InstrTable &Table) {
  SelectionAttributor(IR, Table).run();
}

} // namespace mirls
