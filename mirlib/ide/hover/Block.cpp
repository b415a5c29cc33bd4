#include "mirlib/ide/hover/Hovers.h"

namespace mirls {

static uint64_t parseEdgeWeight(const ControlFlow::Edge &Succ) {
  uint32_t Weight = 0;
  return Succ.Weight.getAsInteger(Succ.Weight.starts_with("0x") ? 0 : 10,
                                  Weight)
             ? 0
             : Weight;
}

static std::vector<std::string>
formatSuccessors(ArrayRef<ControlFlow::Edge> Edges, const Body &FunctionBody) {
  uint64_t TotalWeight = 0;
  for (const ControlFlow::Edge &Succ : Edges)
    TotalWeight += parseEdgeWeight(Succ);
  std::vector<std::string> Names;
  for (const ControlFlow::Edge &Succ : Edges) {
    Names.push_back("%" + FunctionBody.Blocks[Succ.TargetBlock].Label.str());
    if (TotalWeight && Edges.size() > 1)
      Names.back() +=
          formatv(" ({0:P1})", double(parseEdgeWeight(Succ)) / TotalWeight);
  }
  return Names;
}

Markup describeBlock(const SourceFile &File, Reference Label,
                     const AnalysisContext &Ctx) {
  const Document &Function = *Label.Sec->Doc;
  const Body &FunctionBody = Function.getBody();
  const Occurrence *Def = Label.getSymbol().getFirstDef();
  const Block *DefBlock =
      Def ? findNodeAt(FunctionBody.Blocks, Def->Text.begin()) : nullptr;
  Markup Text;
  Text.addBold("block").addText(" ");
  if (!DefBlock)
    return Text.addCode(Label.getSymbol().getSpelling())
        .addText(" is not defined");
  Text.addCode("%" + DefBlock->Label)
      .addText(formatv(
          ", line {0}, {1}", Label.Sec->getLineNumber(DefBlock->Label) + 1,
          formatCount(DefBlock->Instructions.size(), "instruction")));

  const uint32_t Index = DefBlock - FunctionBody.Blocks.data();
  const ControlFlow CFG =
      TargetInfo(File, Ctx).computeControlFlow(FunctionBody);
  std::vector<std::string> Predecessors, LiveIns;
  for (uint32_t PredIdx : CFG.getPredecessors(Index))
    Predecessors.push_back("%" + FunctionBody.Blocks[PredIdx].Label.str());
  for (StringRef Line : DefBlock->LiveIns)
    for (const Occurrence &O : Function.getIndex().getOccurrencesIn(Line))
      LiveIns.push_back(O.Text.str());

  if (Predecessors.empty())
    Text.addBullet().addText(Index == 0 ? "entry block" : "no predecessors");
  addListBullet(Text, "predecessors", Predecessors);
  if (CFG.getSuccessors(Index).empty())
    Text.addBullet().addText("no successors");
  addListBullet(Text,
                DefBlock->Successors.empty() ? "successors (inferred)"
                                             : "successors",
                formatSuccessors(CFG.getSuccessors(Index), FunctionBody));
  addListBullet(Text, "live-ins", LiveIns, 32);
  addBlockLiveness(Text, File, *Label.Sec, *DefBlock, Ctx);
  return Text;
}

} // namespace mirls
