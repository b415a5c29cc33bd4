#include "mirlib/lint/LivenessFindings.h"

namespace mirls {

StringRef findOperandFlag(const Operand &Op, StringRef Flag) {
  if (Op.isRegister())
    for (const Token &T :
         tokenize(sliceBetween(Op.Text.begin(), Op.getReg().begin())))
      if (T.Text == Flag)
        return T.Text;
  return {};
}

void addFlagRemovalFix(DiagnosticBuilder Builder, StringRef Flag, Range Loc,
                       bool IsSafe) {
  // The operand's register follows, so the flag is not the end of the text.
  Loc.End.Column += isBlank(*Flag.end());
  Builder.addFix("Remove the flag '" + Flag + "'", {{Loc, ""}}, IsSafe);
}

StringRef findLiveIn(const Document &Function, const Block &B,
                     StringRef Register) {
  for (StringRef Line : B.LiveIns)
    for (const Occurrence &O : Function.getIndex().getOccurrencesIn(Line))
      if (O.Text.equals_insensitive(Register))
        return O.Text;
  return {};
}

std::string describeRead(const Section &Function, const InstrWarning &Warning,
                         StringRef Register) {
  const ArrayRef<Instruction> Instrs = Function->getBody().Instructions;
  if (!Warning.RelatedInstr || *Warning.RelatedInstr >= Instrs.size())
    return "";
  const Instruction &Reader = Instrs[*Warning.RelatedInstr];
  const uint32_t Line = Function.getLineNumber(Reader.Text) + 1;
  if (!Warning.RelatedOperand)
    return formatv("line {0} returns it to the caller", Line);
  const Operand *Read = Reader.getLLVMOperand(*Warning.RelatedOperand);
  return formatv("line {0} reads {1}", Line,
                 !Read || Read->getReg() == Register ? "it" : Read->getReg());
}

void reportWrongFlags(RunContext &C, InstrWarning::WarningKind Kind,
                      StringRef Flag) {
  C.forEachInstrWarning(Kind, [&](const Section &Function, const Instruction &I,
                                  const InstrWarning &Warning) {
    const Operand *Op = I.getLLVMOperand(*Warning.OperandIndex);
    const StringRef FlagText = Op ? findOperandFlag(*Op, Flag) : "";
    const ArrayRef<Block> Blocks = Function->getBody().Blocks;
    if (FlagText.empty() || Warning.LiveInBlock >= Blocks.size())
      return;
    const StringRef Register = Op->getReg();
    const std::string Read = describeRead(Function, Warning, Register);
    std::string Message =
        Kind == InstrWarning::WrongUndefFlag
            ? formatv("'undef' discards the other lanes of {0}, but ", Register)
                  .str()
            : formatv("{0} is marked '{1}', but ", Register, Flag).str();
    if (Warning.LiveInBlock)
      Message += formatv("{0} is live into bb.{1}{2}",
                         Warning.Detail == Register ? "it" : Warning.Detail,
                         Blocks[*Warning.LiveInBlock].getNumber(),
                         Read.empty() ? ", though nothing reads it" : ", and ");
    const Range Loc = Function.getRange(FlagText);
    DiagnosticBuilder Builder = C.reportDiagnostic(Loc, Message + Read);
    // Without a read, the live-in list is as likely to be stale as the flag.
    addFlagRemovalFix(Builder, FlagText, Loc, /*IsSafe=*/!Read.empty());
    if (Read.empty())
      Builder.downgradeToInfo();
  });
}

} // namespace mirls
