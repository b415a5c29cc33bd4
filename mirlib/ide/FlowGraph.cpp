#include "mirlib/ide/FlowGraph.h"
#include "mirlib/query/TargetInfo.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

/// Normalizes the weights of \p Successors to sum to 1, as LLVM does.
static std::vector<FlowGraph::Edge>
createEdges(ArrayRef<ControlFlow::Edge> Successors) {
  std::vector<FlowGraph::Edge> Edges;
  double TotalWeight = 0;
  for (const ControlFlow::Edge &Succ : Successors) {
    uint32_t Weight = 0;
    if (!Succ.Weight.getAsInteger(Succ.Weight.starts_with("0x") ? 0 : 10,
                                  Weight))
      TotalWeight += Weight;
    Edges.push_back({Succ.TargetBlock, Weight});
  }
  for (FlowGraph::Edge &Succ : Edges)
    Succ.Probability = TotalWeight > 0
                           ? std::optional(*Succ.Probability / TotalWeight)
                           : std::nullopt;
  return Edges;
}

FlowGraph buildFlowGraph(const SourceFile &File, const Section &Function,
                         const AnalysisContext &Ctx) {
  const Body &Code = Function->getBody();
  const ControlFlow CFG = TargetInfo(File, Ctx).computeControlFlow(Code);
  FlowGraph Graph{Function->getName().str()};
  llvm::StringSet<> Ids;
  for (auto [Index, MBB] : llvm::enumerate(Code.Blocks)) {
    std::string Id = "bb." + MBB.getNumber().str();
    if (!Ids.insert(Id).second)
      Id += formatv("-{0}", Index);
    Graph.Blocks.push_back({std::move(Id), MBB.Label.str(),
                            Function.getRange(MBB.Text),
                            createEdges(CFG.getSuccessors(Index))});
    for (const Instruction &I : MBB.Instructions)
      Graph.Blocks.back().Instructions.push_back(I.Text);
  }
  return Graph;
}

/// Escapes \p Text for a quoted DOT string, in which Graphviz also interprets
/// HTML entities.
static std::string escapeDotString(StringRef Text) {
  constexpr size_t MaxLength = 100;
  // Truncating at a comma keeps the text valid UTF-8.
  const size_t CutOffset =
      Text.size() > MaxLength ? Text.rfind(',', MaxLength) : Text.npos;
  std::string Result;
  for (char C : Text.take_front(CutOffset)) {
    if (C == '"' || C == '\\')
      Result += '\\';
    if (C == '&')
      Result += "&amp;";
    else
      Result += static_cast<unsigned char>(C) < ' ' ? ' ' : C;
  }
  return CutOffset == Text.npos ? Result : Result + ", ...";
}

/// For a long block, the label has only the first and last instructions.
static std::string formatBlockLabel(const FlowGraph::Node &MBB) {
  constexpr size_t NumInstrsPerEnd = 10;
  std::string Label = escapeDotString(MBB.Label) + ":\\l";
  const size_t NumInstrs = MBB.Instructions.size();
  for (size_t I = 0; I < NumInstrs; ++I) {
    if (I == NumInstrsPerEnd && NumInstrs > 3 * NumInstrsPerEnd) {
      Label += formatv("  ... {0} more\\l", NumInstrs - 2 * NumInstrsPerEnd);
      I = NumInstrs - NumInstrsPerEnd;
    }
    Label += "  " + escapeDotString(MBB.Instructions[I]) + "\\l";
  }
  return Label;
}

std::string FlowGraph::renderDot() const {
  std::string Dot = "digraph \"" + escapeDotString(FunctionName) + "\" {\n" +
                    "  node [shape=box, fontname=\"Courier\"];\n";
  for (const Node &MBB : Blocks)
    Dot += formatv("  \"{0}\" [id=\"{0}\", label=\"{1}\"];\n", MBB.Id,
                   formatBlockLabel(MBB));
  for (const Node &MBB : Blocks)
    for (const Edge &Succ : MBB.Successors) {
      Dot +=
          formatv(R"(  "{0}" -> "{1}")", MBB.Id, Blocks[Succ.TargetBlock].Id);
      if (Succ.Probability && MBB.Successors.size() > 1)
        Dot += formatv(" [label=\"{0:P1}\"]", *Succ.Probability);
      Dot += ";\n";
    }
  return Dot + "}\n";
}

} // namespace mirls
