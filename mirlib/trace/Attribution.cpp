// The backend's records or debug locations give the origin of most
// instructions. These heuristics, in decreasing order of reliability, handle
// the others, and debug locations that are stale.

#include "mirlib/trace/Transition.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"

namespace mirls {

using Node = DataFlow::Node;

/// Returns the text of \p N that is invariant when a pass only moves or copies
/// it.
static StringRef getMatchKey(const Node &N) {
  StringRef Variable = N.isDebug() ? N.findOperand(TokenKind::Metadata) : "";
  return Variable.empty() ? N.Text : Variable;
}

namespace {

class Attributor {
public:
  explicit Attributor(Transition &Step)
      : Step(Step), OldFlow(Step.OldFlow), NewFlow(Step.NewFlow),
        Parents(Step.Parents), Origins(Step.Origins), HasChild(OldFlow.size()) {
  }

  void run();

private:
  auto getUnattributedInstrs() const {
    return llvm::make_filter_range(
        llvm::seq(NewFlow.size()),
        [this](uint32_t I) { return Origins[I] == origin::Unknown; });
  }
  bool isInputIR() const { return OldFlow.size() && !OldFlow[0].Instr; }
  void setParent(uint32_t Child, uint32_t Parent);
  uint32_t findPreviousDef(uint32_t I) const;
  bool hasFoldedUser(uint32_t I, uint32_t User) const;
  Origin findFirstKnownOrigin(ArrayRef<uint32_t> Candidates) const;
  void forEachErasedRange(
      llvm::function_ref<void(uint32_t NewIdx, uint32_t Begin, uint32_t End)>
          Callback);

  void matchRematerialized();
  void matchByRegister();
  void matchByText();
  void attributeArguments();
  void matchRebuiltConstants();
  void inheritFromUsers(bool VirtualDefsOnly);
  void matchReplacements();
  void inheritFromPoolUsers();
  void inheritFromProducers();
  void attributeRemaining();

  Transition &Step;
  const DataFlow &OldFlow, &NewFlow;
  std::vector<uint32_t> &Parents;
  std::vector<Origin> &Origins;
  llvm::BitVector HasChild;
};

} // namespace

void Attributor::setParent(uint32_t Child, uint32_t Parent) {
  Parents[Child] = Parent;
  Origins[Child] = Step.OldOrigins[Parent];
  HasChild.set(Parent);
}

Origin Attributor::findFirstKnownOrigin(ArrayRef<uint32_t> Candidates) const {
  for (uint32_t I : Candidates)
    if (Origins[I] != origin::Unknown)
      return Origins[I];
  return origin::Unknown;
}

/// Returns the node of OldFlow that defined a register that \p I now defines.
/// Prefers the parent of \p I if several nodes qualify.
uint32_t Attributor::findPreviousDef(uint32_t I) const {
  uint32_t Result = NoNode;
  for (StringRef Register : NewFlow[I].Defs) {
    const uint32_t PreviousDef = OldFlow.getUniqueDef(Register);
    if (PreviousDef != NoNode && NewFlow.getUniqueDef(Register) == I &&
        (Result == NoNode || PreviousDef == Parents[I]))
      Result = PreviousDef;
  }
  return Result;
}

/// Whether \p I is a load into which \p User, a node of OldFlow, was folded.
bool Attributor::hasFoldedUser(uint32_t I, uint32_t User) const {
  return llvm::is_contained(OldFlow[User].Producers, Parents[I]) &&
         NewFlow[I].accessesMemory() && OldFlow[Parents[I]].accessesMemory() &&
         !OldFlow[User].accessesMemory();
}

/// A rematerialized constant has the debug location of the COPY or user at its
/// new position. Reassigns it to its original def.
void Attributor::matchRematerialized() {
  constexpr int MaxCopyChainLength = 4;
  for (uint32_t I = 0; I < NewFlow.size(); ++I) {
    if (Parents[I] == NoNode ||
        NewFlow[I].Opcode == OldFlow[Parents[I]].Opcode ||
        NewFlow[I].Opcode == "COPY" || NewFlow[I].Instr->isGeneric())
      continue;
    for (uint32_t OldIdx : OldFlow[Parents[I]].Producers) {
      for (int Depth = 0;
           Depth < MaxCopyChainLength && OldFlow[OldIdx].Opcode == "COPY" &&
           !OldFlow[OldIdx].Producers.empty();
           ++Depth)
        OldIdx = OldFlow[OldIdx].Producers.front();
      if (OldFlow[OldIdx].Opcode == NewFlow[I].Opcode &&
          llvm::any_of(OldFlow[OldIdx].Defs, isVirtualRegister) &&
          llvm::none_of(OldFlow[OldIdx].Uses, isVirtualRegister) &&
          OldFlow[OldIdx].findOperand(TokenKind::Integer) ==
              NewFlow[I].findOperand(TokenKind::Integer)) {
        setParent(I, OldIdx);
        break;
      }
    }
  }
}

/// MIR builders keep the debug location of the last instruction that they
/// built, so a defined register is more reliable than a tag. The exception is a
/// parent that takes over another def's register: a load with a folded
/// extension, or a def whose COPY was coalesced.
void Attributor::matchByRegister() {
  if (isInputIR())
    return;
  llvm::DenseMap<uint64_t, unsigned> DerivedCounts;
  for (Origin InstrOrigin : Origins)
    ++DerivedCounts[InstrOrigin];
  for (uint32_t I = 0; I < NewFlow.size(); ++I) {
    const uint32_t PreviousDef = findPreviousDef(I);
    if (PreviousDef == NoNode || Step.OldOrigins[PreviousDef] == Origins[I])
      continue;
    const bool HasTakenOverDef =
        Parents[I] != NoNode &&
        DerivedCounts.lookup(Step.OldOrigins[PreviousDef]) == 0 &&
        NewFlow[I].Text != OldFlow[PreviousDef].Text &&
        (DerivedCounts[Origins[I]] == 1 ||
         NewFlow[I].Opcode == OldFlow[Parents[I]].Opcode);
    if (!HasTakenOverDef && !hasFoldedUser(I, PreviousDef)) {
      --DerivedCounts[Origins[I]];
      setParent(I, PreviousDef);
      ++DerivedCounts[Origins[I]];
    }
  }
}

/// Hoisting and merging drop debug locations, so match those instructions by
/// their text.
void Attributor::matchByText() {
  llvm::DenseMap<StringRef, SmallVector<uint32_t, 1>> Candidates;
  for (uint32_t OldIdx : llvm::reverse(llvm::seq(OldFlow.size())))
    if (!HasChild[OldIdx] || OldFlow[OldIdx].isDebug())
      Candidates[getMatchKey(OldFlow[OldIdx])].push_back(OldIdx);
  for (uint32_t I : getUnattributedInstrs()) {
    auto It = Candidates.find(getMatchKey(NewFlow[I]));
    if (It == Candidates.end())
      continue;
    setParent(I, It->second.back());
    if (It->second.size() > 1)
      It->second.pop_back();
  }
}

/// Attributes to the `define` the instructions that read the arguments or only
/// convert them.
void Attributor::attributeArguments() {
  constexpr Origin DefineOrigin = 0;
  for (uint32_t I : getUnattributedInstrs()) {
    const Node &N = NewFlow[I];
    const bool ReadsArgument =
        !N.findOperand(TokenKind::FixedStackSlot).empty() ||
        (N.Opcode == "COPY" && N.Producers.empty());
    const bool ConvertsArgument =
        N.HasResult &&
        isVirtualRegister(N.Defs.empty() ? "" : N.Defs.front()) &&
        !N.Producers.empty() && llvm::all_of(N.Producers, [&](uint32_t P) {
          return Origins[P] == DefineOrigin;
        });
    if (N.getBlockIndex() == 0 && (ReadsArgument || ConvertsArgument))
      Origins[I] = DefineOrigin;
  }
}

/// Calls \p Callback for each unattributed instruction that is at the position
/// of a range [Begin, End) of erased OldFlow nodes.
void Attributor::forEachErasedRange(
    llvm::function_ref<void(uint32_t, uint32_t, uint32_t)> Callback) {
  const llvm::BitVector SurvivingInstrs = HasChild;
  uint32_t Begin = 0;
  std::optional<uint32_t> End;
  for (uint32_t I = 0; I < NewFlow.size(); ++I) {
    if (Origins[I] != origin::Unknown) {
      if (Parents[I] != NoNode && Parents[I] + 1 != Begin) {
        Begin = Parents[I] + 1;
        End.reset();
      }
      continue;
    }
    if (!End)
      End = std::min<uint32_t>(
          SurvivingInstrs.find_first_in(Begin, OldFlow.size()), OldFlow.size());
    if (Begin < *End)
      Callback(I, Begin, *End);
  }
}

/// A constant that is split or rebuilt has no debug location, but keeps its
/// opcode, position and users.
void Attributor::matchRebuiltConstants() {
  constexpr uint32_t SearchWindow = 16;
  forEachErasedRange([&](uint32_t I, uint32_t Begin, uint32_t End) {
    const Origin UserOrigin = findFirstKnownOrigin(NewFlow[I].Users);
    for (uint32_t OldIdx = Begin; OldIdx < std::min(End, Begin + SearchWindow);
         ++OldIdx)
      if (OldFlow[OldIdx].Opcode == NewFlow[I].Opcode &&
          llvm::any_of(
              ArrayRef(OldFlow[OldIdx].Users).take_front(SearchWindow),
              [&](uint32_t U) { return Step.OldOrigins[U] == UserOrigin; }))
        return setParent(I, OldIdx);
  });
}

void Attributor::inheritFromUsers(bool VirtualDefsOnly) {
  // Iterate twice, because a PHI's operand can be defined after the PHI.
  for (int Iteration = 0; Iteration < 2; ++Iteration)
    for (uint32_t I : llvm::reverse(llvm::seq(NewFlow.size())))
      if (Origins[I] == origin::Unknown &&
          (!VirtualDefsOnly ||
           llvm::any_of(NewFlow[I].Defs, isVirtualRegister)))
        Origins[I] = findFirstKnownOrigin(NewFlow[I].Users);
}

/// A paired load, or a call to an outlined function, represents all the
/// instructions that it replaced.
void Attributor::matchReplacements() {
  forEachErasedRange([&](uint32_t I, uint32_t Begin, uint32_t End) {
    if (!HasChild[Begin])
      for (uint32_t OldIdx = Begin + 1; OldIdx < End; ++OldIdx)
        Step.Replacements.try_emplace(OldIdx, I);
    setParent(I, Begin);
  });
}

/// Gives a constant island entry the origin of its first load. In a cloned
/// entry, the first operand is the index that the loads use.
void Attributor::inheritFromPoolUsers() {
  constexpr TokenKind PoolKinds[] = {TokenKind::Constant, TokenKind::JumpTable};
  llvm::StringMap<Origin> FirstUserOrigins;
  for (uint32_t I = 0; I < NewFlow.size(); ++I)
    for (TokenKind PoolKind : PoolKinds)
      if (Origins[I] != origin::Unknown &&
          !NewFlow[I].findOperand(PoolKind).empty())
        FirstUserOrigins.try_emplace(NewFlow[I].findOperand(PoolKind),
                                     Origins[I]);

  for (uint32_t I : getUnattributedInstrs())
    for (TokenKind PoolKind : PoolKinds) {
      const StringRef Entry = NewFlow[I].findOperand(PoolKind);
      if (Entry.empty() || !NewFlow[I].Defs.empty())
        continue;
      auto It =
          FirstUserOrigins.find((Entry.split('.').first + "." +
                                 NewFlow[I].findOperand(TokenKind::Integer))
                                    .str());
      if (It == FirstUserOrigins.end() || PoolKind == TokenKind::JumpTable)
        It = FirstUserOrigins.find(Entry);
      if (It != FirstUserOrigins.end())
        Origins[I] = It->second;
    }
}

/// Gives a spill or a cross-bank copy the origin of its operand's def.
void Attributor::inheritFromProducers() {
  for (uint32_t I : getUnattributedInstrs())
    if (const Origin InstrOrigin = findFirstKnownOrigin(NewFlow[I].Producers);
        isSourceInstr(InstrOrigin))
      Origins[I] = InstrOrigin;
}

void Attributor::attributeRemaining() {
  auto IsBranch = [&](uint32_t I) {
    return !NewFlow[I].findOperand(TokenKind::Block).empty();
  };
  for (uint32_t I : getUnattributedInstrs()) {
    const Node &N = NewFlow[I];
    if (std::optional<Origin> FrameOrigin = getFrameFlagOrigin(N))
      Origins[I] = *FrameOrigin;
    else if (N.Opcode == "CFI_INSTRUCTION")
      Origins[I] = N.getBlockIndex() == 0 ? origin::Prologue : origin::Epilogue;
    else if (I > 0 && IsBranch(I) && IsBranch(I - 1))
      Origins[I] = Origins[I - 1];
    else
      Origins[I] = origin::Added;
  }
}

void Attributor::run() {
  for (uint32_t Parent : Parents)
    if (Parent != NoNode)
      HasChild.set(Parent);
  for (uint32_t MergedInstr : Step.Replacements.keys())
    HasChild.set(MergedInstr);
  if (!Step.IsRecorded) {
    matchRematerialized();
    matchByRegister();
  }
  if (!getUnattributedInstrs().empty())
    matchByText();
  if (Step.LowersFrame)
    assignFrameOrigins(Step);
  if (getUnattributedInstrs().empty())
    return;
  if (isInputIR() && !Step.IsRecorded)
    attributeArguments();
  matchRebuiltConstants();
  inheritFromUsers(/*VirtualDefsOnly=*/true);
  inheritFromPoolUsers();
  if (!isInputIR())
    matchReplacements();
  inheritFromUsers(/*VirtualDefsOnly=*/false);
  inheritFromProducers();
  attributeRemaining();
}

void assignOrigins(Transition &Step) { Attributor(Step).run(); }

} // namespace mirls
