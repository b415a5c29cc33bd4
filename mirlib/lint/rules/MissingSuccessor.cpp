#include "mirlib/lint/ErrorContext.h"
#include "mirlib/refactor/BlockLists.h"

namespace mirls::rules {

static bool hasSuccessor(const Document &Doc, const Block &B,
                         StringRef BlockNumber) {
  for (StringRef Line : B.Successors)
    for (const Occurrence &O : Doc.getIndex().getOccurrencesIn(Line))
      if (const Symbol &S = Doc.getIndex().getSymbol(O);
          S.Kind == SymbolKind::Block && S.Name == BlockNumber)
        return true;
  return false;
}

static bool reportMissingSuccessor(ErrorContext &C, const Block &B,
                                   StringRef Slice, StringRef EdgeKind,
                                   StringRef BlockNumber) {
  const std::string Target = "%bb." + BlockNumber.str();
  // The fix is not safe if the list has probabilities, which the new entry
  // would lack, or an unexpected entry, which may be a typo.
  const bool IsSafe = !B.Successors.back().contains('(') &&
                      !C.anyMessageOnLineContains("unexpected successors");
  C.reportDiagnostic(Slice, "bb." + B.getNumber() + " " + EdgeKind + " to " +
                                Target + ", which is not in its successor list")
      .addFix("Add " + Target + " to the successors",
              {addToBlockList(C.Doc, B, BlockList::Successors, Target,
                              C.Run.File.getLineBreak())},
              IsSafe);
  return true;
}

static bool explainMissingSuccessor(ErrorContext &C) {
  const std::vector<Block> &Blocks = C.Doc.getBody().Blocks;
  if (!C.messageContains("MBB exits via") ||
      !C.messageContains("CFG successor"))
    return false;
  const Block *B = findNodeAt(Blocks, C.ErrorText.begin());
  if (!B || B->Successors.empty())
    return false;
  if (C.messageContains("fall-through"))
    return B != &Blocks.back() && !hasSuccessor(C.Doc, *B, B[1].getNumber()) &&
           reportMissingSuccessor(C, *B, B->Successors.back(), "falls through",
                                  B[1].getNumber());

  bool IsExplained = false;
  for (const Occurrence &O : C.Doc.getIndex().getOccurrencesIn(B->Text)) {
    const Symbol &S = C.Doc.getIndex().getSymbol(O);
    if (S.Kind == SymbolKind::Block && O.isInInstruction() &&
        !C.Doc.getBody().Instructions[O.InstrIndex].Opcode.ends_with("PHI") &&
        !hasSuccessor(C.Doc, *B, S.Name))
      IsExplained = reportMissingSuccessor(C, *B, O.Text, "branches", S.Name);
  }
  return IsExplained;
}

extern const Rule MissingSuccessor = {
    .Name = "missing-successor",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A block branches or falls through to a block that is not in "
               "its successor list.",
    .Details =
        "Safe fix, unless the list has probabilities or a wrong entry: add it.",
    .Example = "successors: %bb.1\n"
               "CBZX $xzr, %bb.2\n"
               "bb.1:\n"
               "bb.2:\n",
    .ExplainError = explainMissingSuccessor};

} // namespace mirls::rules
