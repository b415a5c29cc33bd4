// Distinguishes the prologue and epilogue from the instructions that frame
// lowering derives from the function's own.

#include "mirlib/trace/Transition.h"
#include "llvm/ADT/Sequence.h"

namespace mirls {

std::optional<Origin> getFrameFlagOrigin(const DataFlow::Node &N) {
  if (N.Instr && N.Instr->Flags.contains("frame-setup"))
    return origin::Prologue;
  if (N.Instr && N.Instr->Flags.contains("frame-destroy"))
    return origin::Epilogue;
  return std::nullopt;
}

static bool hasFrameIndex(const DataFlow::Node &N) {
  return !N.findOperand(TokenKind::StackSlot).empty() ||
         !N.findOperand(TokenKind::FixedStackSlot).empty();
}

/// An epilogue has the debug location of the return, which may be merged with
/// the epilogue's last instruction. Not every target sets frame-destroy.
static void markFrameInstrs(Transition &Step) {
  const DataFlow &OldFlow = Step.OldFlow, &NewFlow = Step.NewFlow;
  std::vector<Origin> &Origins = Step.Origins;
  for (uint32_t I = 0; I < NewFlow.size(); ++I) {
    const uint32_t Parent = Step.Parents[I];
    const std::optional<Origin> FrameOrigin = getFrameFlagOrigin(NewFlow[I]);
    const bool IsFromBlockExit = Parent != NoNode &&
                                 OldFlow.isLastInBlock(Parent) &&
                                 !hasFrameIndex(OldFlow[Parent]);
    if (Parent != NoNode && ((IsFromBlockExit && NewFlow.isLastInBlock(I)) ||
                             NewFlow[I].Text == OldFlow[Parent].Text ||
                             getFrameFlagOrigin(OldFlow[Parent])))
      continue;
    if (FrameOrigin ||
        (IsFromBlockExit && NewFlow[I].Opcode != OldFlow[Parent].Opcode))
      Origins[I] = FrameOrigin.value_or(origin::Epilogue);
  }
}

static void extendFrameRanges(Transition &Step) {
  const DataFlow &NewFlow = Step.NewFlow;
  std::vector<Origin> &Origins = Step.Origins;
  auto PropagateOrigin = [&](uint32_t DstIdx, uint32_t SrcIdx) {
    if (SrcIdx < NewFlow.size() && Origins[DstIdx] == origin::Unknown &&
        NewFlow[SrcIdx].getBlockIndex() == NewFlow[DstIdx].getBlockIndex() &&
        (Origins[SrcIdx] == origin::Prologue ||
         Origins[SrcIdx] == origin::Epilogue))
      Origins[DstIdx] = Origins[SrcIdx];
  };
  for (uint32_t I : llvm::seq(NewFlow.size()))
    PropagateOrigin(I, I - 1);
  for (uint32_t I : llvm::reverse(llvm::seq(NewFlow.size())))
    PropagateOrigin(I, I + 1);
}

/// To free a register for a frame offset, the scavenger inserts a spill before
/// the instruction that needs it and a reload after. Both get that
/// instruction's origin.
static void attributeScavengerSpills(Transition &Step) {
  const DataFlow &NewFlow = Step.NewFlow;
  std::vector<Origin> &Origins = Step.Origins;
  auto InheritOrigin = [&](uint32_t I, StringRef AccessPrefix,
                           uint32_t NeighborIdx) {
    if (Origins[I] == origin::Unknown && NeighborIdx < NewFlow.size() &&
        NewFlow[I].Instr->MemoryOperands.starts_with(AccessPrefix) &&
        isSourceInstr(Origins[NeighborIdx]))
      Origins[I] = Origins[NeighborIdx];
  };
  for (uint32_t I : llvm::reverse(llvm::seq(NewFlow.size())))
    InheritOrigin(I, "(store", I + 1);
  for (uint32_t I : llvm::seq(NewFlow.size()))
    InheritOrigin(I, "(load", I - 1);
}

void assignFrameOrigins(Transition &Step) {
  markFrameInstrs(Step);
  attributeScavengerSpills(Step);
  extendFrameRanges(Step);
}

} // namespace mirls
