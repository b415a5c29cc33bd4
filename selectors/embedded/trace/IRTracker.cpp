#include "selectors/embedded/trace/IRTracker.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace mirls {

/// Attributes the instructions that one pass created. IR builders give a new
/// instruction the debug location of the insertion point, so the value that it
/// replaces is better evidence than its tag.
class IRTracker::IRDiff {
public:
  explicit IRDiff(IRTracker &Tracker)
      : Tracker(Tracker), Instrs(Tracker.Instrs),
        OldInstrs(std::move(Tracker.Instrs)),
        OldOperands(std::move(Tracker.Operands)),
        OldIndexes(std::move(Tracker.Indexes)), IsReplaced(OldInstrs.size()) {}

  void run();

private:
  llvm::Instruction &getInstr(uint32_t I) const {
    return cast<llvm::Instruction>(*Instrs[I].Handle);
  }
  uint32_t findTagged(uint32_t I) const {
    return OldIndexesByTag.lookup_or(Instrs[I].Tag, NoIndex);
  }
  bool isErased(uint32_t OldIdx) const {
    return OldIdx != NoIndex && !OldInstrs[OldIdx].Handle;
  }
  void matchReplacedOperands(uint32_t User, const TrackedIRInstr &OldUser);
  ArrayRef<const Value *> getOldOperands(const TrackedIRInstr &OldInstr) const {
    return ArrayRef(OldOperands)
        .slice(OldInstr.FirstOperand, OldInstr.NumOperands);
  }
  uint32_t findErasedIncrement(uint32_t OldIdx) const;
  bool hasUnrelatedTag(uint32_t I, uint32_t Tagged) const;
  void matchIncrement(const Value &NewValue, uint32_t ReplacedIdx);
  void matchGuardBranch(uint32_t I);
  void inheritFromUsers();
  void attributeRemaining(uint32_t I);
  void mergeReturns();

  IRTracker &Tracker;
  std::vector<TrackedIRInstr> &Instrs;
  const std::vector<TrackedIRInstr> OldInstrs;
  const std::vector<const Value *> OldOperands;
  const DenseMap<const Value *, uint32_t> OldIndexes;
  DenseMap<const DILocation *, uint32_t> OldIndexesByTag;
  /// The old instructions whose uses were given another value.
  BitVector IsReplaced;
  std::vector<uint32_t> NewInstrs;
};

void IRTracker::IRDiff::matchReplacedOperands(uint32_t User,
                                              const TrackedIRInstr &OldUser) {
  if (OldUser.NumOperands != Instrs[User].NumOperands)
    return;
  for (auto [OldValue, NewValue] :
       zip_equal(getOldOperands(OldUser), getInstr(User).operand_values())) {
    const uint32_t OldIdx = OldIndexes.lookup_or(OldValue, NoIndex);
    if (OldIdx == NoIndex || OldInstrs[OldIdx].Handle == NewValue)
      continue;
    const Lineage &Replaced = OldInstrs[OldIdx].History;
    const uint32_t NewIdx = Tracker.Indexes.lookup_or(NewValue, User);
    if (Lineage &History = Instrs[NewIdx].History; !History.isKnown())
      History = Replaced;
    else if (isErased(OldIdx))
      History.merge(Replaced);
    IsReplaced.set(OldIdx);
    matchIncrement(*NewValue, OldIdx);
  }
}

/// Returns the erased increment of the PHI that the first operands of \p OldIdx
/// lead to, or NoIndex.
uint32_t IRTracker::IRDiff::findErasedIncrement(uint32_t OldIdx) const {
  auto FindFirstOperand = [&](uint32_t User) {
    return OldInstrs[User].NumOperands
               ? OldIndexes.lookup_or(getOldOperands(OldInstrs[User]).front(),
                                      NoIndex)
               : NoIndex;
  };
  while (isErased(OldIdx) &&
         OldInstrs[OldIdx].Opcode == llvm::Instruction::GetElementPtr &&
         FindFirstOperand(OldIdx) < OldIdx)
    OldIdx = FindFirstOperand(OldIdx);
  if (isErased(OldIdx) && OldInstrs[OldIdx].Opcode == llvm::Instruction::PHI)
    for (const Value *Incoming : getOldOperands(OldInstrs[OldIdx]))
      if (const uint32_t Increment = OldIndexes.lookup_or(Incoming, NoIndex);
          isErased(Increment) && FindFirstOperand(Increment) == OldIdx)
        return Increment;
  return NoIndex;
}

/// Whether the erased instruction \p Tagged was only the insertion point of \p
/// I. A select that replaces a PHI is inserted at a branch, and loop strength
/// reduction inserts addresses at the increment of any induction variable.
bool IRTracker::IRDiff::hasUnrelatedTag(uint32_t I, uint32_t Tagged) const {
  if (isa<SelectInst>(getInstr(I)) &&
      llvm::Instruction::isTerminator(OldInstrs[Tagged].Opcode))
    return true;
  return OldInstrs[Tagged].Opcode != Instrs[I].Opcode &&
         any_of(getOldOperands(OldInstrs[Tagged]), [&](const Value *V) {
           return findErasedIncrement(OldIndexes.lookup_or(V, NoIndex)) ==
                  Tagged;
         });
}

/// Loop strength reduction replaces a field's address with a new induction
/// variable, \p NewValue, whose increment replaces that of the base pointer.
void IRTracker::IRDiff::matchIncrement(const Value &NewValue,
                                       uint32_t ReplacedIdx) {
  const auto *PHI = dyn_cast<PHINode>(&NewValue);
  const uint32_t OldIncrement =
      PHI ? findErasedIncrement(ReplacedIdx) : NoIndex;
  if (OldIncrement == NoIndex)
    return;
  for (const Value *Incoming : PHI->incoming_values())
    if (const auto *Increment = dyn_cast<llvm::Instruction>(Incoming);
        Increment && is_contained(Increment->operand_values(), PHI))
      if (Lineage &History = Instrs[Tracker.Indexes.at(Increment)].History;
          !History.isKnown())
        History =
            OldInstrs[OldIncrement].History.getAuxiliary(/*ByInference=*/true);
}

/// A pass that guards an operation, such as `sqrt` with a library call, inserts
/// a branch and a PHI that replaces the operation's result. The branch has the
/// location of the next instruction.
void IRTracker::IRDiff::matchGuardBranch(uint32_t I) {
  const llvm::Instruction &Branch = getInstr(I);
  if (!Branch.isTerminator() || Branch.getNumSuccessors() < 2)
    return;
  for (const BasicBlock *Succ : successors(&Branch))
    if (const auto *PHI = dyn_cast<PHINode>(&Succ->front());
        PHI && !Instrs[I].History.isKnown() &&
        llvm::binary_search(NewInstrs, Tracker.Indexes.at(PHI)))
      Instrs[I].History =
          Tracker.getLineage(PHI).getAuxiliary(/*ByInference=*/true);
}

void IRTracker::IRDiff::inheritFromUsers() {
  std::vector<uint32_t> Worklist;
  for (uint32_t I = 0; I < Instrs.size(); ++I)
    if (Instrs[I].History.isKnown())
      Worklist.push_back(I);
  for (size_t Next = 0; Next < Worklist.size(); ++Next) {
    const Lineage &UserHistory = Instrs[Worklist[Next]].History;
    for (const Value *OperandValue :
         getInstr(Worklist[Next]).operand_values()) {
      const uint32_t I = Tracker.Indexes.lookup_or(OperandValue, NoIndex);
      if (I == NoIndex || Instrs[I].History.isKnown())
        continue;
      const uint32_t Tagged = findTagged(I);
      Instrs[I].History = UserHistory.getAuxiliary(
          Tagged == NoIndex || OldInstrs[Tagged].History.getFirstParent() !=
                                   UserHistory.getFirstParent());
      // A hoisted constant is a cast of the constant to its own type.
      Instrs[I].History.BelongsToUsers =
          isa<BitCastInst>(getInstr(I)) &&
          isa<Constant>(getInstr(I).getOperand(0));
      Worklist.push_back(I);
    }
  }
}

void IRTracker::IRDiff::attributeRemaining(uint32_t I) {
  const llvm::Instruction &Instr = getInstr(I);
  const uint32_t Tagged = findTagged(I);
  Lineage &History = Instrs[I].History;
  // Code that is inserted among the allocas, such as a stack protector's,
  // belongs to the function.
  if (Tagged != NoIndex && !isErased(Tagged) &&
      isa<AllocaInst>(*OldInstrs[Tagged].Handle)) {
    History = Tracker.getArguments().getAuxiliary(/*ByInference=*/true);
    return;
  }
  if (Tagged != NoIndex &&
      (!Instr.isTerminator() || isErased(Tagged) ||
       cast<llvm::Instruction>(*OldInstrs[Tagged].Handle).isTerminator())) {
    History = OldInstrs[Tagged].History.getAuxiliary(/*ByInference=*/false);
    return;
  }
  // The branch of a split edge continues the predecessor's terminator.
  if (Instr.isTerminator())
    for (const BasicBlock *Pred : predecessors(Instr.getParent()))
      if (!History.isKnown())
        History = Tracker.getLineage(Pred->getTerminator())
                      .getAuxiliary(/*ByInference=*/true);
  for (const Value *OperandValue : Instr.operand_values())
    if (!History.isKnown())
      History =
          Tracker.getLineage(OperandValue).getAuxiliary(/*ByInference=*/true);
}

/// A new `ret` stands for all that the pass erased.
void IRTracker::IRDiff::mergeReturns() {
  for (uint32_t I : NewInstrs)
    if (isa<ReturnInst>(getInstr(I)))
      for (const TrackedIRInstr &OldInstr : OldInstrs)
        if (!OldInstr.Handle && OldInstr.Opcode == llvm::Instruction::Ret)
          Instrs[I].History.merge(OldInstr.History);
}

void IRTracker::IRDiff::run() {
  Tracker.collectInstrs();
  for (auto [OldIdx, OldInstr] : enumerate(OldInstrs)) {
    OldIndexesByTag[OldInstr.Tag] = OldIdx;
    if (auto It = Tracker.Indexes.find(OldInstr.Handle);
        It != Tracker.Indexes.end())
      Instrs[It->second].History = OldInstr.History;
  }
  OldIndexesByTag.erase(nullptr);
  for (uint32_t I = 0; I < Instrs.size(); ++I) {
    if (Instrs[I].History.isKnown())
      continue;
    NewInstrs.push_back(I);
    if (const uint32_t Tagged = findTagged(I);
        isErased(Tagged) &&
        (getInstr(I).mayReadOrWriteMemory() || getInstr(I).isTerminator()))
      Instrs[I].History = OldInstrs[Tagged].History;
  }
  for (const TrackedIRInstr &OldInstr : OldInstrs)
    if (auto It = Tracker.Indexes.find(OldInstr.Handle);
        It != Tracker.Indexes.end())
      matchReplacedOperands(It->second, OldInstr);
  for (uint32_t I : NewInstrs)
    if (const uint32_t Tagged = findTagged(I);
        !Instrs[I].History.isKnown() && isErased(Tagged) &&
        !IsReplaced[Tagged] && !hasUnrelatedTag(I, Tagged))
      Instrs[I].History = OldInstrs[Tagged].History;
  for (uint32_t I : NewInstrs)
    matchGuardBranch(I);
  if (!NewInstrs.empty())
    inheritFromUsers();
  for (uint32_t I : NewInstrs)
    if (!Instrs[I].History.isKnown())
      attributeRemaining(I);
  if (any_of(NewInstrs,
             [&](uint32_t I) { return !Instrs[I].History.isKnown(); }))
    inheritFromUsers();
  mergeReturns();

  DebugLoc PreviousLoc;
  for (auto [I, Instr] : enumerate(Instrs)) {
    const uint32_t Tagged = findTagged(I);
    if (Instr.History.isKnown() &&
        (Tagged == NoIndex || OldInstrs[Tagged].Handle != Instr.Handle)) {
      getInstr(I).setDebugLoc(Tracker.Tagger.createInterimTag(
          Instr.History.getFirstParent(), getInstr(I).getDebugLoc(),
          PreviousLoc));
      Instr.Tag = getInstr(I).getDebugLoc();
    }
    PreviousLoc = getInstr(I).getDebugLoc();
  }
}

void IRTracker::collectInstrs() {
  Instrs.clear();
  Operands.clear();
  Indexes.clear();
  const unsigned InstrCount = F.getInstructionCount();
  Instrs.reserve(InstrCount);
  Indexes.reserve(InstrCount);
  for (llvm::Instruction &I : instructions(F)) {
    Indexes[&I] = Instrs.size();
    Instrs.emplace_back(&I, I.getOpcode(), I.getDebugLoc().get(),
                        Operands.size(), I.getNumOperands());
    append_range(Operands, I.operand_values());
  }
}

bool IRTracker::isUnchanged() const {
  auto Tracked = Instrs.begin();
  for (const BasicBlock &BB : F)
    for (const llvm::Instruction &I : BB) {
      if (Tracked == Instrs.end() || Tracked->Handle != &I ||
          Tracked->Tag != I.getDebugLoc().get() ||
          Tracked->NumOperands != I.getNumOperands() ||
          !std::equal(I.value_op_begin(), I.value_op_end(),
                      Operands.begin() + Tracked->FirstOperand))
        return false;
      ++Tracked;
    }
  return Tracked == Instrs.end();
}

bool IRTracker::hasErasedInstr() const {
  return any_of(Instrs, [](const TrackedIRInstr &I) { return !I.Handle; });
}

bool IRTracker::update() {
  if (isUnchanged())
    return false;
  IRDiff(*this).run();
  return true;
}

void IRTracker::numberInstructions(TraceSnapshot &Snapshot) {
  uint32_t Number = Tagger.getNextNumber();
  std::vector<uint32_t> OldTags = Tagger.retagInstructions(F);
  if (Arguments.isKnown()) {
    Snapshot.Tags = std::move(OldTags);
    Snapshot.HasRecords = true;
    Arguments.addRecord(Snapshot, 0);
    for (auto [I, Instr] : enumerate(Instrs))
      Instr.History.addRecord(Snapshot, I + 1);
  } else {
    collectInstrs();
  }
  Arguments.restart(Number);
  for (TrackedIRInstr &Instr : Instrs) {
    Instr.History.restart(++Number);
    Instr.Tag = cast<llvm::Instruction>(*Instr.Handle).getDebugLoc();
  }
}

const Lineage &IRTracker::getLineage(const Value *I) const {
  static const Lineage UnknownLineage;
  auto It = Indexes.find(I);
  return It == Indexes.end() ? UnknownLineage : Instrs[It->second].History;
}

/// Returns \p Line without its comment and its metadata attachments.
static std::string removeIRAnnotations(StringRef Line) {
  bool IsInString = false;
  for (size_t Pos = 0; Pos < Line.size(); ++Pos) {
    IsInString ^= Line[Pos] == '"';
    const StringRef Rest = Line.substr(Pos);
    const bool IsAttachment =
        Rest.starts_with(" !") && Rest.size() > 2 && isAlpha(Rest[2]) &&
        Rest.drop_front().drop_until(isSpace).starts_with(" !");
    if (!IsInString && (IsAttachment || Rest.starts_with(";")))
      return Line.take_front(Pos).rtrim(", ").str() +
             (IsAttachment && Line.ends_with("{") ? " {" : "");
  }
  return Line.str();
}

std::string printIRDefinition(const Function &F) {
  std::string Printed, Result;
  raw_string_ostream(Printed) << F;
  for (StringRef Line : split(Printed, '\n'))
    if (const std::string Code = removeIRAnnotations(Line);
        !Code.empty() && !Line.ltrim().starts_with("#dbg_"))
      (Result += Code) += '\n';
  return Result;
}

} // namespace mirls
