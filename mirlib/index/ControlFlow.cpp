#include "mirlib/index/ControlFlow.h"
#include "mirlib/index/DocumentIndex.h"

namespace mirls {

/// Returns the last instruction or bundle of \p B, ignoring debug instructions
/// and pseudo probes.
static ArrayRef<Instruction> getLastBundle(const Block &B) {
  ArrayRef<Instruction> Instrs = B.Instructions;
  while (!Instrs.empty() && !Instrs.back().IsInsideBundle &&
         (Instrs.back().isDebug() || Instrs.back().Opcode == "PSEUDO_PROBE"))
    Instrs = Instrs.drop_back();
  size_t BundleSize = 1;
  while (BundleSize < Instrs.size() &&
         Instrs[Instrs.size() - BundleSize].IsInsideBundle)
    ++BundleSize;
  return Instrs.take_back(BundleSize);
}

static bool mayFallThrough(const Body &Code, const Block &B) {
  return B.Successors.empty() && &B != &Code.Blocks.back();
}

std::vector<const Instruction *>
ControlFlow::getBarrierCandidates(const Body &Code) {
  std::vector<const Instruction *> FinalInstrs;
  for (const Block &B : Code.Blocks)
    if (mayFallThrough(Code, B))
      for (const Instruction &I : getLastBundle(B))
        FinalInstrs.push_back(&I);
  return FinalInstrs;
}

/// Returns the slices whose block references are the successors of \p B.
static SmallVector<StringRef, 4> getSuccessorTexts(const Block &B) {
  SmallVector<StringRef, 4> Texts(B.Successors.begin(), B.Successors.end());
  if (!Texts.empty())
    return Texts;
  for (const Instruction &I : B.Instructions)
    if (!I.IsInsideBundle && I.Opcode != "PHI" && I.Opcode != "G_PHI")
      for (const Operand &Op : I.Operands)
        if (Op.Kind == TokenKind::Block)
          Texts.push_back(Op.Text);
  return Texts;
}

void ControlFlow::addEdge(uint32_t SourceBlock, Edge OutEdge) {
  // Edges are added in source block order, so a duplicate can only be the last
  // predecessor.
  SmallVector<uint32_t, 2> &Preds = Predecessors[OutEdge.TargetBlock];
  if (!Preds.empty() && Preds.back() == SourceBlock)
    return;
  Preds.push_back(SourceBlock);
  Successors[SourceBlock].push_back(OutEdge);
}

ControlFlow::ControlFlow(
    const Body &Code, llvm::function_ref<bool(const Instruction &)> IsBarrier)
    : Successors(Code.Blocks.size()), Predecessors(Code.Blocks.size()) {
  llvm::DenseMap<StringRef, uint32_t> BlockIndexByNumber;
  for (auto [Index, B] : llvm::enumerate(Code.Blocks))
    if (!B.getNumber().empty())
      BlockIndexByNumber.try_emplace(B.getNumber().ltrim('0'), Index);

  for (auto [Index, B] : llvm::enumerate(Code.Blocks)) {
    for (StringRef Text : getSuccessorTexts(B)) {
      const SmallVector<Token, 16> Tokens = tokenize(Text);
      for (auto [TokenIndex, Tok] : llvm::enumerate(Tokens)) {
        if (!Tok.is(TokenKind::Block))
          continue;
        auto It =
            BlockIndexByNumber.find(parseNamedToken(Tok)->Name.ltrim('0'));
        const bool HasWeight =
            TokenIndex + 2 < Tokens.size() &&
            Tokens[TokenIndex + 1].is(TokenKind::LeftParen) &&
            Tokens[TokenIndex + 2].is(TokenKind::Integer);
        if (It != BlockIndexByNumber.end())
          addEdge(Index,
                  {It->second, HasWeight ? Tokens[TokenIndex + 2].Text : ""});
      }
    }
    if (mayFallThrough(Code, B) && llvm::none_of(getLastBundle(B), IsBarrier))
      addEdge(Index, {uint32_t(Index + 1), {}});
  }
}

} // namespace mirls
