// Compares the final code of a trace with the output of the llc executable.
#pragma once

#include "mirlib/trace/Tracer.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::test {

/// Returns the text of \p I without its debug location and metadata numbers,
/// which depend on the rest of the module.
inline std::string normalizeInstruction(const Instruction &I) {
  std::string Text;
  // llc prints a node that has no number as its address, `<0x1234>`.
  auto IsAddress = [&](const Token &Tok) {
    return llvm::any_of(I.Operands, [&](const Operand &Op) {
      return Op.Text.starts_with("<0x") && containsSlice(Op.Text, Tok.Text);
    });
  };
  for (const Token &Tok : tokenize(I.Text))
    if (!Tok.is(TokenKind::Comma) && !Tok.is(TokenKind::Metadata) &&
        !IsAddress(Tok) && !containsSlice(I.getDebugLocation(), Tok.Text) &&
        !Tok.Text.starts_with("0x"))
      Text += Tok.Text.str() + " ";
  return Text;
}

inline bool isInstruction(StringRef Statement) {
  return !Statement.empty() && llvm::isAlpha(Statement.front()) &&
         !Statement.take_until(isBlank).ends_with(":") &&
         !Statement.contains(" = ");
}

/// Returns the normalized instructions of MIR output, or the mnemonics of
/// assembly output.
inline std::vector<std::string> parseLlcInstructions(StringRef Output,
                                                     bool IsMIR) {
  std::vector<std::string> Instrs;
  if (IsMIR) {
    const SourceFile::Ptr File = SourceFile::parse("out.mir", Output);
    for (const Section &Function : File->getFunctions())
      for (const Instruction &I : Function->getBody().Instructions)
        Instrs.push_back(normalizeInstruction(I));
  } else {
    for (StringRef Line : llvm::split(Output, '\n'))
      if (isInstruction(Line.trim()))
        Instrs.push_back(Line.trim().take_until(isBlank).str());
  }
  return Instrs;
}

/// Returns the first difference between the final code of \p Expansions and
/// llc's \p Output, or an empty string. Every trace must have completed.
inline std::string compareWithLlcOutput(ArrayRef<Expansion> Expansions,
                                        StringRef Output) {
  // llc prints functions in IR order, which may differ from the order of the
  // MIR documents.
  std::vector<const FunctionTrace *> Traces;
  for (const Expansion &Exp : Expansions)
    Traces.push_back(Exp.Trace.get());
  auto FindOutputOffset = [&](const FunctionTrace *Trace) {
    return Output.find("\nname:            " + Trace->Name + "\n");
  };
  if (llvm::all_of(Traces, [&](auto *Trace) {
        return FindOutputOffset(Trace) != Output.npos;
      }))
    llvm::sort(Traces, [&](auto *A, auto *B) {
      return FindOutputOffset(A) < FindOutputOffset(B);
    });

  std::vector<std::string> ActualInstrs;
  bool IsMIR = true;
  for (const FunctionTrace *Trace : Traces) {
    const Listing &FinalListing = *Trace->Steps.back().Code;
    IsMIR &= !FinalListing.isAssembly();
    for (const Instruction &I : FinalListing.ParsedBody.Instructions)
      ActualInstrs.push_back(normalizeInstruction(I));
    for (const AsmLine *Line : FinalListing.AsmInstrs)
      if (isInstruction(Line->Text))
        ActualInstrs.push_back(StringRef(Line->Text).take_until(isBlank).str());
  }
  const std::vector<std::string> ExpectedInstrs =
      parseLlcInstructions(Output, IsMIR);
  auto [ActualIt, ExpectedIt] =
      std::mismatch(ActualInstrs.begin(), ActualInstrs.end(),
                    ExpectedInstrs.begin(), ExpectedInstrs.end());
  if (ActualIt == ActualInstrs.end() && ExpectedIt == ExpectedInstrs.end())
    return "";
  return formatv("instruction mismatch: mirls has '{0}', llc has '{1}'",
                 ActualIt == ActualInstrs.end() ? "" : *ActualIt,
                 ExpectedIt == ExpectedInstrs.end() ? "" : *ExpectedIt);
}

} // namespace mirls::test
