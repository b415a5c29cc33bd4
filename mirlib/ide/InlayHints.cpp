#include "mirlib/ide/InlayHints.h"
#include "mirlib/ide/VisibleLines.h"
#include "mirlib/query/FunctionLiveness.h"
#include "mirlib/query/Inspection.h"
#include "mirlib/source/RegisterType.h"

namespace mirls {

static std::string formatTypeLabel(const RegisterType &RegType) {
  if (!RegType.Type.empty())
    return formatv("({0})", RegType.Type);
  if (RegType.Class.empty() || RegType.Class == "_")
    return "";
  return ":" + RegType.Class.str();
}

static void addTypeHints(const Section &S, StringRef VisibleText,
                         std::vector<InlayHint> &Hints) {
  for (const Symbol &Register : S->getIndex().getSymbols()) {
    if (Register.Kind != SymbolKind::VirtualRegister ||
        Register.Occurrences.front()->Text.begin() > VisibleText.end() ||
        Register.Occurrences.back()->Text.end() < VisibleText.begin())
      continue;
    const std::string Label =
        formatTypeLabel(getRegisterType(*S.Doc, Register));
    std::optional<uint32_t> BlockOfLastUse;
    for (const Occurrence *O : Register.Occurrences) {
      const Operand *Op = findEnclosingOperand(*S.Doc, *O);
      if (!Op || Label.empty())
        continue;
      const Instruction &I = S->getBody().Instructions[O->InstrIndex];
      if (I.isDebug() ||
          (!O->isDef() &&
           std::exchange(BlockOfLastUse, I.BlockIndex) == I.BlockIndex))
        continue;
      if (Op->getRegClass().empty() && Op->getType().empty() &&
          containsSlice(VisibleText, O->Text)) {
        StringRef LastToken =
            Op->getSubReg().empty() ? O->Text : Op->getSubReg();
        Hints.push_back(
            {InlayHint::Type, S.getPosition(LastToken.end()), Label});
      }
    }
  }
}

static bool isUncommentedImmediate(const Operand &Op,
                                   const Document &Function) {
  return Op.Kind == TokenKind::Integer &&
         !sliceBetween(Op.Text.end(), Function.getText().end())
              .ltrim(" \t")
              .starts_with("/*");
}

static bool mayNeedDecoding(const Section &S, StringRef VisibleText) {
  return llvm::any_of(S->getBody().Instructions, [&](const Instruction &I) {
    return containsSlice(VisibleText, I.Opcode) && !I.isGeneric() &&
           !I.isDebug() && llvm::any_of(I.Operands, [&](const Operand &Op) {
             return isUncommentedImmediate(Op, *S.Doc);
           });
  });
}

static void addImmediateHints(const Section &S, const FunctionFacts &Facts,
                              std::vector<InlayHint> &Hints) {
  const std::vector<Instruction> &Instrs = S->getBody().Instructions;
  for (const FunctionFacts::DecodedImmediate &Decoding :
       Facts.DecodedImmediates) {
    const Operand *Op =
        Decoding.InstrIndex < Instrs.size()
            ? Instrs[Decoding.InstrIndex].getLLVMOperand(Decoding.OperandIndex)
            : nullptr;
    if (Op && isUncommentedImmediate(*Op, *S.Doc))
      Hints.push_back({InlayHint::Operand, S.getPosition(Op->Text.end()),
                       "/* " + Decoding.SymbolicName + " */"});
  }
}

static void addLivenessHints(const Section &S, const FunctionFacts &Facts,
                             std::vector<InlayHint> &Hints) {
  const FunctionLiveness Liveness(*S.Doc, Facts);
  if (!Liveness.isAvailable())
    return;
  const std::vector<Instruction> &Instrs = S->getBody().Instructions;
  for (auto [InstrIndex, OperandIndex] : Facts.LastUses)
    if (const Operand *Op = Instrs[InstrIndex].getLLVMOperand(OperandIndex);
        Op && !Op->hasFlag(Operand::Killed))
      Hints.push_back({InlayHint::Liveness, S.getPosition(Op->Text.end()),
                       "/* last use */"});
  for (const FunctionLiveness::Pressure &Peak : Liveness.getPeakPressure()) {
    const StringRef Preceding = Liveness.getTextBefore(Peak.Point);
    Hints.push_back({InlayHint::Liveness, S.getPosition(Preceding.end()),
                     "/* peak pressure: " + Peak.format() + " */"});
  }
}

std::vector<InlayHint> computeInlayHints(const SourceFile &File,
                                         Range VisibleRange,
                                         InlayHintOptions Options,
                                         const AnalysisContext &Ctx) {
  std::vector<InlayHint> Hints;
  std::vector<const Section *> FunctionsToDecode, VisibleFunctions;
  for (const Section &S : getSectionsInRange(File, VisibleRange)) {
    if (Options.ShowTypes && S->isFunction())
      addTypeHints(S, getTextInRange(S, VisibleRange), Hints);
    if (Options.ShowOperands &&
        mayNeedDecoding(S, getTextInRange(S, VisibleRange)))
      FunctionsToDecode.push_back(&S);
    if (S->isFunction() &&
        (Options.ShowLiveness ||
         llvm::is_contained(Options.LivenessFunctions, S->getName())))
      VisibleFunctions.push_back(&S);
  }
  const std::vector<FactsPtr> Facts =
      inspectFunctions(File, FunctionsToDecode, FactKind::Operands, Ctx);
  for (auto [S, SectionFacts] : llvm::zip_equal(FunctionsToDecode, Facts))
    addImmediateHints(*S, *SectionFacts, Hints);
  const std::vector<FactsPtr> LivenessFacts =
      inspectFunctions(File, VisibleFunctions, FactKind::Liveness, Ctx);
  for (auto [S, SectionFacts] :
       llvm::zip_equal(VisibleFunctions, LivenessFacts))
    addLivenessHints(*S, *SectionFacts, Hints);

  llvm::erase_if(Hints, [&](const InlayHint &Hint) {
    return !VisibleRange.containsInclusive(Hint.Loc);
  });
  llvm::stable_sort(Hints, [](const InlayHint &A, const InlayHint &B) {
    return A.Loc < B.Loc;
  });
  return Hints;
}

} // namespace mirls
