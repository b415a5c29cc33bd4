#include "mirlib/trace/Derivations.h"

namespace mirls {

namespace {

class DerivationBuilder {
public:
  DerivationBuilder(Transition &Step, const TagTable &Tags,
                    const UserNames &Names, const Listing &OldListing,
                    Listing &NewListing)
      : Step(Step), Tags(Tags), Names(Names), OldListing(OldListing),
        NewListing(NewListing), Derivations(NewListing.Derivations) {}

  void run();

private:
  uint32_t findOldIndex(const TaggedInstr &Instr) const;
  void setFirstParent(uint32_t I, uint32_t Tag);
  void addMergedParent(uint32_t I, uint32_t Tag);
  void addSpillInfo(const SpillRecord &Record);
  void assignToUsers(const InstrRecord &Record);
  void inferMissingOrigins();
  void inheritSpillInfo(uint32_t I);

  Transition &Step;
  const TagTable &Tags;
  const UserNames &Names;
  const Listing &OldListing;
  Listing &NewListing;
  std::vector<Derivation> &Derivations;
};

} // namespace

/// Returns the index in OldListing of \p Instr or, if that is in an earlier
/// listing, of an instruction with the same origin.
uint32_t DerivationBuilder::findOldIndex(const TaggedInstr &Instr) const {
  if (Instr.Code == &OldListing)
    return Instr.Index;
  if (!isSourceInstr(Instr.InstrOrigin))
    return NoNode;
  ArrayRef<uint32_t> Candidates =
      OldListing.Outcomes[Instr.InstrOrigin].DerivedInstrs;
  return Candidates.empty() ? NoNode : Candidates.front();
}

void DerivationBuilder::setFirstParent(uint32_t I, uint32_t Tag) {
  const TaggedInstr &Parent = Tags.lookup(Tag);
  Step.Parents[I] = findOldIndex(Parent);
  Step.Origins[I] =
      Parent.Code && (Step.IsRecorded || Step.Parents[I] != NoNode)
          ? Parent.InstrOrigin
          : origin::Unknown;
}

void DerivationBuilder::addMergedParent(uint32_t I, uint32_t Tag) {
  const TaggedInstr &Parent = Tags.lookup(Tag);
  if (isSourceInstr(Parent.InstrOrigin))
    mergeOrigins(Derivations[I].MergedOrigins, Parent.InstrOrigin);
  if (Parent.Code != &OldListing)
    return;
  Derivations[I].Parents.push_back(Parent.Index);
  Step.Replacements.try_emplace(Parent.Index, I);
  const uint32_t First = Step.Parents[I];
  if (First == NoNode || !isSourceInstr(Parent.InstrOrigin))
    return;
  const auto &Kept = Step.OldFlow[First], &Merged = Step.OldFlow[Parent.Index];
  if (Kept.Opcode != Merged.Opcode)
    return;
  // One instruction serves two blocks after tail merging, one constant can
  // initialize two PHIs, and one store pair can perform two spills.
  const bool IsMergedTail = Kept.getBlockIndex() != Merged.getBlockIndex() &&
                            llvm::none_of(Kept.Defs, isVirtualRegister);
  const bool IsSharedConstant = Step.NewFlow[I].Uses.empty() &&
                                (Kept.Opcode == "PHI" || Kept.Opcode == "COPY");
  if (IsMergedTail || IsSharedConstant ||
      (Kept.accessesMemory() && Merged.accessesMemory()))
    mergeOrigins(Derivations[I].SharingOrigins, Parent.InstrOrigin);
}

void DerivationBuilder::addSpillInfo(const SpillRecord &Record) {
  SpillInfo Info{.Kind = Record.Kind,
                 .Value = Tags.lookup(Record.ValueTag).InstrOrigin,
                 .IsConstant = Record.IsConstant,
                 .RegisterClass = Record.RegisterClass,
                 .LiveCount = Record.LiveCount,
                 .AllocatableCount = Record.AllocatableCount};
  for (uint32_t CallTag : Record.CallTags)
    if (const Origin Call = Tags.lookup(CallTag).InstrOrigin;
        isSourceInstr(Call))
      Info.Calls.push_back(Call);
  llvm::sort(Info.Calls);
  Info.Calls.erase(llvm::unique(Info.Calls), Info.Calls.end());
  Derivations[Record.InstrIndex].Spill =
      std::make_shared<SpillInfo>(std::move(Info));
}

/// Gives a constant or a reload the origin of its first user.
void DerivationBuilder::assignToUsers(const InstrRecord &Record) {
  Derivation &Instr = Derivations[Record.InstrIndex];
  Origin &InstrOrigin = Step.Origins[Record.InstrIndex];
  // A prologue can have the debug location of a constant that follows it.
  if (InstrOrigin == origin::Prologue || InstrOrigin == origin::Epilogue)
    return;
  std::optional<Origin> FirstUserOrigin;
  for (uint32_t User : Record.Users)
    if (User < Step.Origins.size() && isSourceInstr(Step.Origins[User])) {
      FirstUserOrigin = FirstUserOrigin.value_or(Step.Origins[User]);
      mergeOrigins(Instr.SharingOrigins, Step.Origins[User]);
    }
  if (!FirstUserOrigin)
    return;
  Instr.IsInferred |=
      !Instr.Spill && !llvm::is_contained(Instr.SharingOrigins, InstrOrigin);
  InstrOrigin = *FirstUserOrigin;
  llvm::erase(Instr.SharingOrigins, InstrOrigin);
}

void DerivationBuilder::inferMissingOrigins() {
  const std::vector<Origin> RecordedOrigins = Step.Origins;
  assignOrigins(Step);
  for (auto [Instr, RecordedOrigin, InstrOrigin, Parent] : llvm::zip_equal(
           Derivations, RecordedOrigins, Step.Origins, Step.Parents)) {
    if (!isSourceInstr(InstrOrigin)) {
      Instr.IsInferred = false;
      // An epilogue has the return's debug location, but is not made from it.
      if (Parent == NoNode || Step.OldOrigins[Parent] != InstrOrigin)
        continue;
    } else if (InstrOrigin != RecordedOrigin) {
      Instr.IsInferred = true;
    }
    if (Parent == NoNode)
      continue;
    llvm::erase(Instr.Parents, Parent);
    Instr.Parents.insert(Instr.Parents.begin(), Parent);
    Instr.IsInferred |= OldListing.Derivations[Parent].IsInferred;
    for (uint32_t OldIdx : Instr.Parents)
      if (Step.OldOrigins[OldIdx] == InstrOrigin || OldIdx != Parent)
        mergeOrigins(Instr.MergedOrigins,
                     OldListing.Derivations[OldIdx].MergedOrigins);
    llvm::erase(Instr.MergedOrigins, InstrOrigin);
    for (Origin Other : OldListing.Derivations[Parent].SharingOrigins)
      if (llvm::binary_search(Instr.MergedOrigins, Other))
        mergeOrigins(Instr.SharingOrigins, Other);
    llvm::erase(Instr.SharingOrigins, InstrOrigin);
  }
}

/// Also updates the slot, which stack slot coloring can change.
void DerivationBuilder::inheritSpillInfo(uint32_t I) {
  Derivation &Instr = Derivations[I];
  if (!Instr.Spill && !Instr.Parents.empty())
    if (const uint32_t Parent = Instr.Parents.front();
        Step.OldFlow[Parent].accessesMemory() ==
        Step.NewFlow[I].accessesMemory())
      Instr.Spill = OldListing.Derivations[Parent].Spill;
  if (!Instr.Spill)
    return;
  const StringRef MemoryOperands = Step.NewFlow[I].Instr->MemoryOperands;
  const std::string Slot = Names.restoreNames(
      MemoryOperands.substr(MemoryOperands.find('%')).take_until([](char C) {
        return C == ',' || C == ')' || C == ' ';
      }),
      NewListing);
  if (Slot.empty() || Slot == Instr.Spill->Slot)
    return;
  SpillInfo Info = *Instr.Spill;
  Info.Slot = Slot;
  Instr.Spill = std::make_shared<SpillInfo>(std::move(Info));
}

void DerivationBuilder::run() {
  const TraceSnapshot &Snapshot = NewListing.Snapshot;
  const uint32_t InstrCount = Step.NewFlow.size();
  auto IsInRange = [&](const auto &Record) {
    return Record.InstrIndex < InstrCount;
  };
  Step.IsRecorded = Snapshot.HasRecords;
  Step.Parents.resize(InstrCount);
  Step.Origins.resize(InstrCount);
  Derivations.resize(InstrCount);
  for (uint32_t I = 0; I < InstrCount; ++I) {
    const uint32_t Tag = I < Snapshot.Tags.size() ? Snapshot.Tags[I] : NoTag;
    setFirstParent(I, Tag);
    NewListing.LocationOrigins.push_back(Tags.lookup(Tag).LocationOrigin);
  }
  auto Records = llvm::make_filter_range(Snapshot.Records, IsInRange);
  for (const InstrRecord &Record : Records) {
    ArrayRef<uint32_t> Parents = Record.Parents;
    setFirstParent(Record.InstrIndex,
                   Parents.empty() ? NoTag : Parents.consume_front());
    for (uint32_t Parent : Parents)
      addMergedParent(Record.InstrIndex, Parent);
    Derivations[Record.InstrIndex].IsInferred = Record.IsInferred;
    if (const Origin Restored = Tags.lookup(Record.RestoredTag).InstrOrigin;
        isSourceInstr(Restored))
      Step.Origins[Record.InstrIndex] = Restored;
  }
  for (const SpillRecord &Record :
       llvm::make_filter_range(Snapshot.Spills, IsInRange))
    addSpillInfo(Record);
  for (const InstrRecord &Record : Records)
    assignToUsers(Record);
  inferMissingOrigins();
  for (const InstrRecord &Record : Records)
    if (Record.RestoredTag != NoTag && Record.Users.empty())
      Derivations[Record.InstrIndex].SharingOrigins.clear();

  for (auto [I, Parent] : llvm::enumerate(Step.Parents)) {
    inheritSpillInfo(I);
    // A copy of a DBG_VALUE has the debug location of the original, but no tag.
    if (Parent != NoNode && Step.NewFlow[I].isDebug())
      NewListing.LocationOrigins[I] = OldListing.LocationOrigins[Parent];
  }
  NewListing.Origins = Step.Origins;
}

void deriveInstrs(Transition &Step, const TagTable &Tags,
                  const UserNames &Names, const Listing &OldListing,
                  Listing &NewListing) {
  DerivationBuilder(Step, Tags, Names, OldListing, NewListing).run();
}

void deriveAssembly(const TagTable &Tags, const Listing &OldListing,
                    Listing &NewListing) {
  for (const AsmLine *Line : NewListing.AsmInstrs) {
    const TaggedInstr &Parent = Tags.lookup(Line->Tag);
    NewListing.Origins.push_back(Parent.InstrOrigin);
    NewListing.LocationOrigins.push_back(Parent.LocationOrigin);
    Derivation &Instr = NewListing.Derivations.emplace_back();
    if (Parent.Code != &OldListing)
      continue;
    Instr = OldListing.Derivations[Parent.Index];
    Instr.Parents = {Parent.Index};
  }
}

} // namespace mirls
