#include "mirlib/ide/hover/Hovers.h"
#include "mirlib/source/Numbering.h"
#include "mirlib/source/RegisterType.h"

namespace mirls {

/// Lists the instructions with an occurrence of \p Register that satisfies \p
/// Predicate.
static void
addOccurrenceLines(Markup &Text, Reference Register, StringRef KindName,
                   llvm::function_ref<bool(const Occurrence &)> Predicate) {
  constexpr size_t MaxLineCount = 6;
  const Section &S = *Register.Sec;
  std::string Lines;
  size_t NumOccurrences = 0, NumLines = 0, NumOmittedLines = 0;
  uint32_t PrevInstrIdx = Occurrence::NoInstruction;
  for (const Occurrence *O : Register.getSymbol().Occurrences) {
    if (!O->isInInstruction() || !Predicate(*O))
      continue;
    ++NumOccurrences;
    if (std::exchange(PrevInstrIdx, O->InstrIndex) == O->InstrIndex)
      continue;
    if (NumLines++ < MaxLineCount)
      Lines += formatv("{0}  ; line {1}\n",
                       S->getBody().Instructions[O->InstrIndex].Text,
                       S.getLineNumber(O->Text) + 1);
    else
      ++NumOmittedLines;
  }
  if (NumOmittedLines)
    Lines += "; and " + formatCount(NumOmittedLines, "more line");
  if (NumOccurrences)
    Text.addParagraph()
        .addText(formatCount(NumOccurrences, KindName) + ":")
        .addCodeBlock(Lines);
  else
    Text.addParagraph().addText("No " + KindName + ".");
}

/// Returns the instruction that defines \p Register, or null unless there is
/// exactly one def.
static const Instruction *getUniqueDef(const Document &Function,
                                       const Symbol &Register) {
  const Occurrence *Def = llvm::find_singleton<const Occurrence>(
      Register.Occurrences,
      [](const Occurrence *O, bool) { return O->isDef() ? O : nullptr; });
  return Def ? &Function.getBody().Instructions[Def->InstrIndex] : nullptr;
}

/// Returns the value of the G_CONSTANT that defines \p Register, looking
/// through copies.
static std::optional<llvm::APInt> findConstantValue(Reference Register) {
  constexpr unsigned MaxCopyDepth = 8;
  const Document &Function = *Register.Sec->Doc;
  const Symbol *CurrentReg = &Register.getSymbol();
  for (unsigned CopyDepth = 0; CopyDepth <= MaxCopyDepth; ++CopyDepth) {
    const Instruction *Def = getUniqueDef(Function, *CurrentReg);
    if (!Def || Def->getArguments().size() != 1)
      break;
    const Operand &Source = Def->getArguments().front();
    if (Def->Opcode == "G_CONSTANT")
      return parseIntegerOperand(Source);
    const Occurrence *SourceOcc =
        Source.isVirtual()
            ? Function.getIndex().findOccurrenceAt(Source.getReg().begin())
            : nullptr;
    if (Def->Opcode != "COPY" || !SourceOcc || !Source.getSubReg().empty())
      break;
    CurrentReg = &Function.getIndex().getSymbol(*SourceOcc);
  }
  return std::nullopt;
}

bool mayHaveKnownBits(Reference Register) {
  const Document &Function = *Register.Sec->Doc;
  const Instruction *Def = getUniqueDef(Function, Register.getSymbol());
  auto IsVirtual = [](const Operand &Op) { return Op.isVirtual(); };
  return Def &&
         (Def->isGeneric() || llvm::any_of(Def->getArguments(), IsVirtual)) &&
         !getRegisterType(Function, Register.getSymbol()).Type.empty() &&
         !findConstantValue(Register);
}

/// Formats \p Bits in groups of eight, and run-length encodes three or more
/// equal bytes: `0{48} 0000???? ????????`.
static std::string formatBitGroups(StringRef Bits) {
  std::string Result;
  for (size_t GroupSize = (Bits.size() - 1) % 8 + 1; !Bits.empty();
       GroupSize = 8) {
    const size_t RunLength =
        std::min(Bits.find_first_not_of(Bits[0]), Bits.size());
    const bool IsRunLengthEncoded = GroupSize == 8 && RunLength >= 24;
    GroupSize = IsRunLengthEncoded ? RunLength / 8 * 8 : GroupSize;
    Result += Result.empty() ? "" : " ";
    Result += IsRunLengthEncoded
                  ? formatv("{0}{{{1}}", Bits[0], GroupSize).str()
                  : Bits.take_front(GroupSize).str();
    Bits = Bits.drop_front(GroupSize);
  }
  return Result;
}

static void addKnownBits(Markup &Text, Reference Register,
                         const FunctionFacts &Facts, bool IsVector) {
  const Document &Function = *Register.Sec->Doc;
  const auto RegNumbering = Function.getCache().getOrCompute<Numbering>(
      {}, [&] { return Numbering(Function); });
  const ArrayRef<const Symbol *> RegsByNumber =
      RegNumbering->getSymbols(SymbolKind::VirtualRegister);
  auto It = llvm::find_if(Facts.Values, [&](const FunctionFacts::Value &V) {
    return V.Register < RegsByNumber.size() &&
           RegsByNumber[V.Register] == &Register.getSymbol();
  });
  if (It == Facts.Values.end() || It->KnownBits.empty())
    return;
  const StringRef Bits = It->KnownBits;
  const char *LaneSuffix = IsVector ? " of each lane" : "";
  if (!Bits.contains('?')) {
    Text.addBullet().addText(formatv("value{0}: ", LaneSuffix));
    Text.addCode(formatDecimalAndHex(llvm::APInt(Bits.size(), Bits, 2)));
    return;
  }
  if (Bits.find_first_not_of('?') != StringRef::npos)
    Text.addBullet()
        .addText(formatv("known bits{0}: ", LaneSuffix))
        .addCode(formatBitGroups(Bits));
  if (It->NumSignBits > 1 && Bits.front() == '?')
    Text.addBullet().addText(
        formatv("sign bits{0}: {1}", LaneSuffix, It->NumSignBits));
}

Markup describeVirtualRegister(Reference Register,
                               const FunctionFacts *ValueFacts) {
  const Symbol &Sym = Register.getSymbol();
  const RegisterType RegType = getRegisterType(*Register.Sec->Doc, Sym);
  Markup Text;
  Text.addBold(RegType.Type.empty() ? "virtual register" : "generic register")
      .addText(" ")
      .addCode(Sym.getSpelling());
  if (!RegType.Class.empty() && RegType.Class != "_")
    Text.addText(RegType.Type.empty() ? ", class " : ", bank or class ")
        .addCode(RegType.Class);
  if (!RegType.Type.empty())
    Text.addText(", type ").addCode(RegType.Type);
  if (std::optional<llvm::APInt> Constant = findConstantValue(Register))
    Text.addBullet().addText("value: ").addCode(formatDecimalAndHex(*Constant));
  else if (ValueFacts)
    addKnownBits(Text, Register, *ValueFacts, RegType.Type.starts_with("<"));
  addOccurrenceLines(Text, Register, "definition",
                     [](const Occurrence &O) { return O.isDef(); });
  addOccurrenceLines(Text, Register, "use",
                     [](const Occurrence &O) { return !O.isDef(); });
  return Text;
}

} // namespace mirls
