#include "mirlib/lint/PassRuns.h"

namespace mirls::rules {

/// Passes may leave a live-in that nothing reads in a list.
static bool isLivenessFault(const InstrWarning &Warning) {
  return Warning.Kind != InstrWarning::OversizedPseudo &&
         (!Warning.LiveInBlock || Warning.RelatedInstr);
}

/// Returns the operand that \p Warning is about, or null for a live-in.
static const Operand *findFaultyOperand(const Listing &Code,
                                        const InstrWarning &Warning) {
  const ArrayRef<Instruction> Instrs = Code.ParsedBody.Instructions;
  return Warning.Kind == InstrWarning::UndefinedLiveIn ||
                 Warning.InstrIndex >= Instrs.size()
             ? nullptr
             : Instrs[Warning.InstrIndex].getLLVMOperand(*Warning.OperandIndex);
}

static StringRef getFaultyRegister(const Listing &Code,
                                   const InstrWarning &Warning) {
  const Operand *Op = findFaultyOperand(Code, Warning);
  return Op ? Op->getReg() : Warning.Detail;
}

/// Returns a fault of \p Code that has the kind \p Kind and is about \p
/// Register.
static const InstrWarning *findSameFault(const Listing &Code,
                                         InstrWarning::WarningKind Kind,
                                         StringRef Register) {
  for (const InstrWarning &Warning : Code.Snapshot.Warnings)
    if (Warning.Kind == Kind && isLivenessFault(Warning) &&
        getFaultyRegister(Code, Warning) == Register)
      return &Warning;
  return nullptr;
}

static std::string describeFault(const FunctionTrace &Trace,
                                 const Listing &Code,
                                 const InstrWarning &Warning) {
  const std::string Register =
      Trace.Names.restoreNames(getFaultyRegister(Code, Warning), Code);
  auto Quote = [&](uint32_t Index) {
    return "`" + Trace.getInstrText(Code, Index) + "`";
  };
  auto GetBlockName = [&](uint32_t Index) {
    return Trace.Names.restoreNames(
        "%bb." + Code.ParsedBody.Blocks[Index].getNumber().str(), Code);
  };
  switch (Warning.Kind) {
  case InstrWarning::UndefinedLiveIn:
    return formatv("{0} is live into {1} for {2}, but {3} does not provide it",
                   Register, GetBlockName(*Warning.LiveInBlock),
                   Quote(*Warning.RelatedInstr),
                   GetBlockName(*Warning.Predecessor));
  case InstrWarning::UndefinedLane:
    return formatv("{0} reads a lane of {1} that is never written",
                   Quote(Warning.InstrIndex), Register);
  case InstrWarning::EarlyClobberOverlap:
    return formatv("the early-clobber def {0} of {1} overlaps an input",
                   Register, Quote(Warning.InstrIndex));
  default:
    return formatv("{0} is '{1}' in {2}, but {3} reads it later", Register,
                   Warning.Kind == InstrWarning::WrongKillFlag   ? "killed"
                   : Warning.Kind == InstrWarning::WrongDeadFlag ? "dead"
                                                                 : "undef",
                   Quote(Warning.InstrIndex), Quote(*Warning.RelatedInstr));
  }
}

/// Late passes may stop tracking liveness, which hides the faults.
static bool isLivenessTracked(const FunctionTrace::Step &Step) {
  return Step.Code->isMIR() && StringRef(Step.Code->Snapshot.Text)
                                   .contains("\ntracksRegLiveness: true");
}

static void checkPassBreaksLiveness(RunContext &C, const Expansion &Exp) {
  ArrayRef<FunctionTrace::Step> Steps = Exp.Trace->Steps;
  // The liveness rules report a fault of the input, and passes propagate it.
  if (Exp.Trace->hasFailed() ||
      llvm::any_of(Steps.front().Code->Snapshot.Warnings, isLivenessFault))
    return;
  while (!Steps.empty() && !isLivenessTracked(Steps.back()))
    Steps = Steps.drop_back();
  if (Steps.empty())
    return;
  const Listing &Output = *Steps.back().Code;
  for (const InstrWarning &Fault :
       llvm::make_filter_range(Output.Snapshot.Warnings, isLivenessFault)) {
    auto FindFault = [&](const FunctionTrace::Step &Step) {
      return findSameFault(*Step.Code, Fault.Kind,
                           getFaultyRegister(Output, Fault));
    };
    if (FindFault(Steps.back()) != &Fault)
      continue;
    const FunctionTrace::Step *First = &Steps.back();
    while (FindFault(First[-1]))
      --First;
    const Listing &Code = *First->Code;
    const InstrWarning &Warning = *FindFault(*First);
    const uint32_t Index = Warning.Kind == InstrWarning::UndefinedLiveIn
                               ? *Warning.RelatedInstr
                               : Warning.InstrIndex;
    if (std::max(Index, Warning.RelatedInstr.value_or(0)) < Code.Origins.size())
      C.reportDiagnostic(getOriginRange(Exp, Code.Origins[Index]),
                         "after '" + First->Pass.getDisplayName() + "', " +
                             describeFault(*Exp.Trace, Code, Warning));
  }
}

extern const Rule PassBreaksLiveness = {
    .Name = "pass-breaks-liveness",
    .Group = RuleGroup::Passes,
    .Level = Severity::Warning,
    .Summary =
        "The output of the RUN line has a wrong liveness flag or live-in, "
        "an unwritten lane, or an overlapping `early-clobber` def.",
    .Details = "The message names the pass that introduced it. A function "
               "whose input has such a fault is skipped.",
    .CheckRun = [](RunContext &C) {
      for (const Expansion &Exp : traceRunLine(C))
        checkPassBreaksLiveness(C, Exp);
    }};

} // namespace mirls::rules
