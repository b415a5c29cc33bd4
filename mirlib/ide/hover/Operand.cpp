#include "mirlib/ide/Signature.h"
#include "mirlib/ide/hover/Hovers.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::string formatDecimalAndHex(const llvm::APInt &Value) {
  return formatv("{0} (0x{1})", toString(Value, 10, Value.getBitWidth() > 1),
                 StringRef(toString(Value, 16, false)).lower());
}

std::optional<llvm::APInt> parseIntegerOperand(const Operand &Op) {
  constexpr unsigned MaxBitWidth = 1024;
  const SmallVector<Token, 16> Tokens = tokenize(Op.Text);
  unsigned BitWidth = 64;
  if (Tokens.empty() || Tokens.size() > 2 || Op.Text.size() > MaxBitWidth)
    return std::nullopt;
  if (Tokens.size() == 2 &&
      (!Op.Text.starts_with("i") ||
       Tokens[0].Text.substr(1).getAsInteger(10, BitWidth)))
    return std::nullopt;
  StringRef Digits = Tokens.back().Text;
  if (Tokens.size() == 2 && (Digits == "true" || Digits == "false"))
    return llvm::APInt(1, Digits == "true");
  const bool IsNegative = Digits.consume_front("-");
  llvm::APInt Value;
  const unsigned Radix = Digits.consume_front("0x") ? 16 : 10;
  if (BitWidth == 0 || BitWidth > MaxBitWidth ||
      Digits.getAsInteger(Radix, Value))
    return std::nullopt;
  Value = Value.zextOrTrunc(BitWidth);
  return IsNegative ? -Value : Value;
}

static Markup describeImmediate(const SourceFile &File, const Section &S,
                                const Instruction &I, const Operand &Op,
                                const AnalysisContext &Ctx) {
  Markup Text;
  const std::optional<llvm::APInt> Value = parseIntegerOperand(Op);
  if (!Value)
    return Text;
  Text.addBold("immediate").addText(" ").addCode(formatDecimalAndHex(*Value));
  if (!I.isGeneric()) {
    const FactsPtr Facts = inspectFunctions(File, S, FactKind::Operands, Ctx);
    for (const FunctionFacts::DecodedImmediate &Decoding :
         Facts->DecodedImmediates)
      if (Decoding.InstrIndex == S->getBody().getInstructionIndex(I) &&
          I.getLLVMOperand(Decoding.OperandIndex) == &Op)
        Text.addText(", decoded as ").addCode(Decoding.SymbolicName);
  }
  if (std::optional<Signature> Sig =
          computeSignatureHelp(File, S.getPosition(Op.Text.begin()), Ctx);
      Sig && Sig->ActiveParameter)
    Text.addParagraph().addText(
        Sig->Parameters[*Sig->ActiveParameter].Documentation);
  return Text;
}

std::optional<Hover> computeOperandHover(const SourceFile &File, Position Pos,
                                         const AnalysisContext &Ctx) {
  const Section &S = File.getSectionAt(Pos.Line);
  const char *Cursor = S.getCursor(Pos);
  const Instruction *I = findNodeAt(S->getBody().Instructions, Cursor);
  const Operand *Op = I ? findNodeAt(I->Operands, Cursor) : nullptr;
  if (!Op)
    return std::nullopt;
  if (Markup Text = describeImmediate(File, S, *I, *Op, Ctx); !Text.empty())
    return Hover{S.getRange(Op->Text), std::move(Text)};

  for (StringRef Spelling : {Op->getRegClass(), Op->getSubReg(),
                             Op->isRegister() ? StringRef() : Op->Text}) {
    if (Spelling.empty() || !containsCursor(Spelling, Cursor))
      continue;
    StringRef Name = Spelling;
    Name.consume_front("%subreg.");
    Markup Text = describeTableEntry(Name, TargetInfo(File, Ctx).getTables());
    if (!Text.empty())
      return Hover{S.getRange(Spelling), std::move(Text)};
  }
  return std::nullopt;
}

} // namespace mirls
