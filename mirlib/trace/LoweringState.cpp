#include "mirlib/trace/LoweringState.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/trace/Stage.h"
#include "llvm/ADT/DenseSet.h"

namespace mirls {

namespace {

/// The properties of a function's instructions that indicate its LoweringState.
struct BodyProperties {
  bool HasGenericCode = false;
  bool HasVirtualRegisters = false;
  bool RedefinesRegisters = false;
  bool HasUnloweredFrame = false;
  bool HasPrologue = false;
};

} // namespace

static BodyProperties computeBodyProperties(const Body &Code) {
  BodyProperties Props;
  llvm::DenseSet<StringRef> DefinedRegisters;
  for (const Instruction &I : Code.Instructions) {
    Props.HasGenericCode |= I.isGeneric();
    Props.HasPrologue |= I.Flags.contains("frame-");
    Props.HasUnloweredFrame |= I.Opcode.contains("ADJCALLSTACK");
    for (const Operand &Op : I.Operands) {
      Props.HasUnloweredFrame |= Op.Kind == TokenKind::StackSlot ||
                                 Op.Kind == TokenKind::FixedStackSlot;
      if (!Op.isVirtual())
        continue;
      Props.HasVirtualRegisters = true;
      Props.HasGenericCode |= !Op.getType().empty();
      Props.RedefinesRegisters |=
          Op.isDef() && (!Op.getSubReg().empty() ||
                         !DefinedRegisters.insert(Op.getReg()).second);
    }
  }
  return Props;
}

static BodyProperties getBodyProperties(const Document &Function) {
  return *Function.getCache().getOrCompute<BodyProperties>(
      {}, [&] { return computeBodyProperties(Function.getBody()); });
}

static bool hasProperty(const Document &Function, StringRef Property) {
  const YamlNode *Entry = Function.getYaml().findChild(Property);
  return Entry && Entry->isTrue();
}

bool isGenericFunction(const Document &Function) {
  return getBodyProperties(Function).HasGenericCode &&
         !hasProperty(Function, "selected");
}

/// \p Pass and \p OtherPass are each a pass name or a PassRole.
static bool isScheduledBefore(auto Pass, auto OtherPass,
                              const DefaultPipeline &Pipeline) {
  std::optional<size_t> PassIndex = Pipeline.findPass(Pass);
  std::optional<size_t> OtherIndex = Pipeline.findPass(OtherPass);
  return PassIndex && OtherIndex && *PassIndex < *OtherIndex;
}

static LoweringState
inferGenericLoweringState(const Document &Function, StringRef FirstPass,
                          const DefaultPipeline &Pipeline) {
  if (hasProperty(Function, "regBankSelected") ||
      isScheduledBefore(PassRole::RegBankSelect, FirstPass, Pipeline))
    return LoweringState::RegBankSelected;
  if (hasProperty(Function, "legalized") ||
      hasPassRole(Pipeline.resolvePass(FirstPass), PassRole::RegBankSelect))
    return LoweringState::Legalized;
  return LoweringState::Generic;
}

LoweringState inferLoweringState(const Document &Function, StringRef FirstPass,
                                 const DefaultPipeline &Pipeline) {
  if (isGenericFunction(Function))
    return inferGenericLoweringState(Function, FirstPass, Pipeline);
  const BodyProperties Props = getBodyProperties(Function);
  if (Props.HasVirtualRegisters)
    return Props.RedefinesRegisters ||
                   Function.getYaml().getEntryScalar("isSSA") == "false"
               ? LoweringState::OutOfSSA
               : LoweringState::Selected;

  const YamlNode *FrameInfo = Function.getYaml().findChild("frameInfo");
  const bool HasFrame =
      Props.HasPrologue ||
      (FrameInfo && !FrameInfo->getEntryScalar("stackSize").ltrim('0').empty());
  if (!HasFrame &&
      isScheduledBefore(FirstPass, PassRole::PHIElimination, Pipeline))
    return LoweringState::Selected;
  if (!Props.HasUnloweredFrame &&
      getStageForPass(Pipeline.resolvePass(FirstPass)) != Stage::Frame &&
      (HasFrame ||
       isScheduledBefore(PassRole::PrologEpilogInserter, FirstPass, Pipeline)))
    return LoweringState::FrameLowered;
  return LoweringState::Allocated;
}

LoweringState getStateAfterPass(LoweringState OldState, StringRef Pass,
                                const DefaultPipeline &Pipeline) {
  const PassName ResolvedPass = Pipeline.resolvePass(Pass);
  const std::optional<Stage> CompletedStage = getStageForPass(ResolvedPass);
  LoweringState NewState = OldState;
  if (CompletedStage == Stage::Legalized)
    NewState = LoweringState::Legalized;
  else if (CompletedStage == Stage::RegBank)
    NewState = LoweringState::RegBankSelected;
  else if (CompletedStage == Stage::Selected)
    NewState = LoweringState::Selected;
  else if (OldState < LoweringState::Selected)
    return OldState;
  else if (CompletedStage == Stage::Allocated)
    NewState = LoweringState::Allocated;
  else if (CompletedStage == Stage::Frame &&
           OldState == LoweringState::Allocated)
    NewState = LoweringState::FrameLowered;
  else if (isScheduledBefore(PassRole::ProcessImplicitDefs, Pass, Pipeline) ||
           hasPassRole(ResolvedPass, PassRole::PHIElimination) ||
           hasPassRole(ResolvedPass, PassRole::TwoAddressInstruction))
    NewState = LoweringState::OutOfSSA;
  return std::max(OldState, NewState);
}

std::optional<size_t> findStartPass(LoweringState State,
                                    const DefaultPipeline &Pipeline) {
  auto FindIndexAfter = [&](PassRole Pass) -> std::optional<size_t> {
    std::optional<size_t> Index = Pipeline.findPass(Pass);
    return Index ? std::optional(*Index + 1) : std::nullopt;
  };
  switch (State) {
  case LoweringState::Generic:
    return Pipeline.findPass(PassRole::Legalizer);
  case LoweringState::Legalized:
    return FindIndexAfter(PassRole::Legalizer);
  case LoweringState::RegBankSelected:
    return FindIndexAfter(PassRole::RegBankSelect);
  case LoweringState::Selected:
    return Pipeline.findPass(PassRole::FinalizeISel);
  case LoweringState::OutOfSSA:
    return Pipeline.findPass(PassRole::PHIElimination);
  case LoweringState::Allocated:
    return Pipeline.findPass(PassRole::PrologEpilogInserter);
  case LoweringState::FrameLowered:
    return FindIndexAfter(PassRole::PrologEpilogInserter);
  }
  llvm_unreachable("unknown LoweringState");
}

} // namespace mirls
