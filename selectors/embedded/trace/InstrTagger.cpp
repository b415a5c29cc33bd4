#include "selectors/embedded/trace/InstrTagger.h"
#include "mirlib/backend/Trace.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace mirls {

uint32_t getTag(const DebugLoc &Location) {
  return Location && Location.getCol() == TagColumn ? Location.getLine()
                                                    : NoTag;
}

uint32_t getTag(const DiagnosticLocation &Location) {
  return Location.getColumn() == TagColumn ? Location.getLine() : NoTag;
}

InstrTagger::InstrTagger(Function &F)
    : F(F), OutermostScope(F.getSubprogram()), OriginalLocations(1) {
  // Do not attach the subprogram to \p F: that would enable debug information.
  if (!OutermostScope)
    OutermostScope = DISubprogram::getDistinct(
        F.getContext(), nullptr, "", "", nullptr, 0, nullptr, 0, nullptr, 0, 0,
        DINode::FlagZero, DISubprogram::SPFlagDefinition, nullptr);
}

/// Returns the tag that an instruction with \p CurrentLoc would have without
/// interim tags.
uint32_t InstrTagger::getLocationTag(const DebugLoc &CurrentLoc) const {
  return getTag(
      DebugLoc(ReplacedLocations.lookup_or(CurrentLoc, CurrentLoc.get())));
}

DebugLoc InstrTagger::getOriginalLocation(const DebugLoc &CurrentLoc) const {
  const DebugLoc Loc(ReplacedLocations.lookup_or(CurrentLoc, CurrentLoc.get()));
  const uint32_t Tag = getTag(Loc);
  return Tag != NoTag && Tag < OriginalLocations.size() ? OriginalLocations[Tag]
                                                        : Loc;
}

/// The result has the scope of \p CurrentLoc, or else that of \p NeighborLoc,
/// so that no scope's instruction range changes.
DebugLoc InstrTagger::createLocation(uint32_t Tag, const DebugLoc &CurrentLoc,
                                     const DebugLoc &NeighborLoc) const {
  const DILocation *ScopeLoc =
      CurrentLoc ? CurrentLoc.get() : NeighborLoc.get();
  return DILocation::getDistinct(F.getContext(), Tag, TagColumn,
                                 ScopeLoc ? ScopeLoc->getScope()
                                          : OutermostScope,
                                 ScopeLoc ? ScopeLoc->getInlinedAt() : nullptr);
}

DebugLoc InstrTagger::createNextTag(const DebugLoc &CurrentLoc,
                                    const DebugLoc &NeighborLoc) {
  const uint32_t Number = getNextNumber();
  OriginalLocations.push_back(getOriginalLocation(CurrentLoc));
  return createLocation(Number, CurrentLoc, NeighborLoc);
}

DebugLoc InstrTagger::createInterimTag(uint32_t ParentTag,
                                       const DebugLoc &CurrentLoc,
                                       const DebugLoc &NeighborLoc) {
  DebugLoc Tag = createLocation(ParentTag, CurrentLoc, NeighborLoc);
  const DILocation *Replaced =
      ReplacedLocations.lookup_or(CurrentLoc, CurrentLoc.get());
  ReplacedLocations[Tag] = Replaced;
  return Tag;
}

std::vector<uint32_t> InstrTagger::retagInstructions(Function &Definition) {
  std::vector<uint32_t> OldTags = {NoTag};
  OriginalLocations.emplace_back();
  DebugLoc PreviousLoc;
  for (llvm::Instruction &I : instructions(Definition)) {
    OldTags.push_back(getLocationTag(I.getDebugLoc()));
    PreviousLoc = createNextTag(I.getDebugLoc(), PreviousLoc);
    I.setDebugLoc(PreviousLoc);
  }
  return OldTags;
}

std::vector<uint32_t> InstrTagger::retagInstructions(MachineFunction &MF) {
  std::vector<uint32_t> OldTags;
  for (MachineBasicBlock &MBB : MF) {
    DebugLoc PreviousLoc;
    for (MachineInstr &MI : MBB.instrs()) {
      OldTags.push_back(getLocationTag(MI.getDebugLoc()));
      MI.setDebugLoc(createNextTag(MI.getDebugLoc(), PreviousLoc));
      if (!MI.isMetaInstruction())
        PreviousLoc = MI.getDebugLoc();
    }
  }
  return OldTags;
}

void InstrTagger::detachTags(MachineFunction &MF) {
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB.instrs())
      if (getTag(MI.getDebugLoc()) != NoTag) {
        DetachedTags[&MI] = {MI.getOpcode(), MI.getDebugLoc()};
        MI.setDebugLoc(getOriginalLocation(MI.getDebugLoc()));
      }
}

uint32_t InstrTagger::getDetachedTag(const MachineInstr &MI) const {
  return getTag(DetachedTags.lookup(&MI).second);
}

void InstrTagger::reattachTags(MachineFunction &MF) {
  if (DetachedTags.empty())
    return;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB.instrs())
      if (auto It = DetachedTags.find(&MI);
          It != DetachedTags.end() && It->second.first == MI.getOpcode())
        MI.setDebugLoc(It->second.second);
  DetachedTags.clear();
}

} // namespace mirls
