#include "mirlib/trace/ChangeKind.h"

namespace mirls {

StringRef getName(ChangeKind Kind) {
  static constexpr StringRef Names[] = {"kept", "replaced", "folded", "erased",
                                        "added"};
  return Names[size_t(Kind)];
}

StringRef getOriginName(Origin InstrOrigin) {
  return InstrOrigin == origin::Prologue   ? "prologue"
         : InstrOrigin == origin::Epilogue ? "epilogue"
                                           : "added";
}

std::string canonicalizeInstruction(StringRef Instruction,
                                    bool KeepRegClasses) {
  const Body ParsedBody = parseBody(Instruction);
  if (ParsedBody.Instructions.empty())
    return "";
  std::string Result = ParsedBody.Instructions.front().Opcode.str();
  for (const Operand &Op : ParsedBody.Instructions.front().Operands) {
    if (!Op.isRegister())
      Result += ", " + Op.Text.str();
    else
      Result += formatv(", {0}.{1}:{2}", Op.getReg(), Op.getSubReg(),
                        KeepRegClasses && Op.isDef() ? Op.getRegClass() : "");
  }
  return Result;
}

ChangeKind getChangeKind(const FunctionTrace &Trace, const Listing &Code,
                         Origin Source) {
  const SourceInstrOutcome &Outcome = Code.Outcomes[Source];
  if (Outcome.DerivedInstrs.empty())
    return Outcome.FoldTargets.empty() ? ChangeKind::Erased
                                       : ChangeKind::Folded;
  const Listing &Input = *Trace.Steps.front().Code;
  if (&Code == &Input)
    return ChangeKind::Kept;
  if (Outcome.DerivedInstrs.size() > 1 || !Code.isMIR() || !Input.isMIR())
    return ChangeKind::Replaced;
  const std::string OldText =
      Trace.getInstrText(Input, Input.Outcomes[Source].DerivedInstrs.front());
  const std::string NewText =
      Trace.getInstrText(Code, Outcome.DerivedInstrs.front());
  return OldText == NewText || canonicalizeInstruction(OldText, false) ==
                                   canonicalizeInstruction(NewText, false)
             ? ChangeKind::Kept
             : ChangeKind::Replaced;
}

static std::string formatWithoutUseTypes(const FunctionTrace &Trace,
                                         const Listing &Code, uint32_t Index) {
  const Instruction &I = Code.ParsedBody.Instructions[Index];
  StringRef Remaining = I.Text;
  std::string Text;
  for (const Operand &Op : I.getArguments())
    if (Op.isVirtual() && !Op.getType().empty()) {
      Text += sliceBetween(Remaining.begin(), Op.getType().begin() - 1);
      Remaining = sliceBetween(Op.getType().end() + 1, Remaining.end());
    }
  return Trace.Names.restoreNames(Text += Remaining, Code);
}

bool isUnchanged(const FunctionTrace &Trace, const Listing &Code,
                 Origin Source) {
  const Listing &Input = *Trace.Steps.front().Code;
  ArrayRef<uint32_t> DerivedInstrs = Code.Outcomes[Source].DerivedInstrs;
  return &Code == &Input ||
         (DerivedInstrs.size() == 1 && Code.isMIR() && Input.isMIR() &&
          formatWithoutUseTypes(Trace, Code, DerivedInstrs.front()) ==
              formatWithoutUseTypes(
                  Trace, Input, Input.Outcomes[Source].DerivedInstrs.front()));
}

std::vector<uint32_t> getInstrsWithOrigin(const Listing &Code,
                                          Origin InstrOrigin) {
  if (isSourceInstr(InstrOrigin))
    return ArrayRef(Code.Outcomes[InstrOrigin].DerivedInstrs).vec();
  std::vector<uint32_t> Indexes;
  for (auto [I, CandidateOrigin] : llvm::enumerate(Code.Origins))
    if (CandidateOrigin == InstrOrigin)
      Indexes.push_back(I);
  return Indexes;
}

} // namespace mirls
