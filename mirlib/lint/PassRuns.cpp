#include "mirlib/lint/PassRuns.h"
#include "mirlib/lint/ExpectedErrors.h"

namespace mirls {

bool canRunPasses(const RunContext &C) {
  return C.Config.Command && !C.Ctx.isCancelled() &&
         getTestInputKind(C.File, C.Config) == TestInputKind::Valid &&
         C.Verification.SetupError.empty() &&
         C.Verification.UnknownFlags.empty() &&
         C.Verification.RejectedFlags.empty();
}

static std::vector<Expansion> traceFunctions(const RunContext &C,
                                             ArrayRef<FunctionHandle> Functions,
                                             TraceRequest Request) {
  Request.CheckOutput = Request.SnapshotEveryPass = true;
  std::vector<Expansion> Expansions =
      expandFunctions(C.File, Functions, C.Config, Request, C.Ctx);
  llvm::erase_if(Expansions, [](const Expansion &Exp) {
    return Exp.Function.IsPassGenerated || Exp.Trace->Steps.empty();
  });
  return Expansions;
}

std::vector<Expansion> traceRunLine(const RunContext &C) {
  if (!canRunPasses(C))
    return {};
  return traceFunctions(C, getFunctionHandles(C.File), {});
}

static bool hasOnlyPhysicalRegisters(const Listing &Code) {
  return Code.isMIR() && !Code.ParsedBody.Instructions.empty() &&
         llvm::none_of(Code.ParsedBody.Operands,
                       std::mem_fn(&Operand::isVirtual));
}

std::vector<Expansion> traceThroughEmission(const RunContext &C) {
  std::vector<Expansion> Expansions;
  std::vector<FunctionHandle> Allocated;
  for (Expansion &Exp : traceRunLine(C))
    if (!Exp.Trace->hasFailed() &&
        hasOnlyPhysicalRegisters(*Exp.Trace->Steps.back().Code))
      Allocated.push_back(Exp.Function);
    else
      Expansions.push_back(std::move(Exp));
  llvm::append_range(Expansions,
                     traceFunctions(C, Allocated,
                                    {.TargetStage = Stage::Asm,
                                     .StartsWithRunLinePasses = true}));
  return Expansions;
}

Range getOriginRange(const Expansion &Exp, Origin Source) {
  const Section &S = *Exp.Function.SourceSection;
  if (isSourceInstr(Source))
    return S.getRange(Exp.Trace->SourceInstrs[Source].take_until(isLineBreak));
  return S.getRange(Exp.Function.isIR() ? Exp.Function.IRDefinition->Name
                                        : S->getYaml().getEntryScalar("name"));
}

AssemblyLine getAssemblyLine(const Listing &Code, uint32_t Line) {
  for (auto [Instr, Source] : llvm::zip(Code.AsmInstrs, Code.Origins))
    if (Instr->LineIndex == Line)
      return {Instr->Text, Instr->Encoding, Source};
  for (const AsmLine &Other : Code.AsmLines)
    if (Other.LineIndex == Line)
      return {Other.Text, Other.Encoding};
  return {};
}

} // namespace mirls
