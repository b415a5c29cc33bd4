#include "mirlib/ide/ExpansionText.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::string formatSourceLines(const Expansion &Exp, ArrayRef<Origin> Sources) {
  constexpr size_t MaxListedLines = 5;
  std::string Text = Sources.size() == 1 ? "line " : "lines ";
  for (auto [I, Source] : llvm::enumerate(Sources.take_front(MaxListedLines))) {
    if (I > 0)
      Text += I + 1 == Sources.size() ? " and " : ", ";
    Text += std::to_string(Exp.getSourceLine(Source) + 1);
  }
  return Sources.size() > MaxListedLines ? Text + " and more" : Text;
}

std::string describeRemoval(const Expansion &Exp, const Listing &Code,
                            Origin Source) {
  const SourceInstrOutcome &Outcome = Code.Outcomes[Source];
  if (!Outcome.FoldTargets.empty())
    return "folded into " + formatSourceLines(Exp, Outcome.FoldTargets);
  if (Outcome.IsDead)
    return "erased as dead";
  if (Code.isAssembly())
    return "emits no instruction";
  return Exp.Function.isIR() ? "needs no code" : "erased";
}

std::string describeFallback(const Expansion &Exp, Origin Source) {
  auto It = Exp.Trace->FastISelFallbacks.find(Source);
  if (It == Exp.Trace->FastISelFallbacks.end())
    return "";
  if (It->second == Source || !isSourceInstr(It->second))
    return "fell back to SelectionDAG";
  return "fell back to SelectionDAG because of " +
         formatSourceLines(Exp, It->second);
}

std::vector<std::string> formatInstrs(const FunctionTrace &Trace,
                                      const Listing &Code,
                                      ArrayRef<uint32_t> Indexes) {
  constexpr size_t MaxAlignedWidth = 40;
  std::vector<std::string> Lines;
  size_t Width = 0;
  for (uint32_t I : Indexes)
    Width =
        std::max(Width, Lines.emplace_back(Trace.getInstrText(Code, I)).size());
  if (!Code.isAssembly())
    return Lines;
  for (auto [Line, I] : llvm::zip_equal(Lines, Indexes))
    if (const std::string Comment = Code.AsmInstrs[I]->formatComment();
        !Comment.empty()) {
      Line.resize(std::max(Line.size(), std::min(Width, MaxAlignedWidth)), ' ');
      Line += formatv("  {0} {1}", Code.Snapshot.CommentMarker, Comment);
    }
  return Lines;
}

std::vector<std::string> formatDerivedInstrs(const FunctionTrace &Trace,
                                             const Listing &Code,
                                             Origin InstrOrigin) {
  return formatInstrs(Trace, Code, getInstrsWithOrigin(Code, InstrOrigin));
}

std::string formatOriginNote(const Expansion &Exp, const Listing &Code,
                             uint32_t Index) {
  const Derivation &Instr = Code.Derivations[Index];
  SmallVector<std::string, 2> Clauses;
  if (Instr.IsInferred)
    Clauses.push_back("inferred");
  if (!Instr.SharingOrigins.empty())
    Clauses.push_back("also for " +
                      formatSourceLines(Exp, Instr.SharingOrigins));
  return Clauses.empty() ? "" : "  (" + llvm::join(Clauses, "; ") + ")";
}

SmallVector<std::string, 1> getLabelsBefore(const FunctionTrace &Trace,
                                            const Listing &Code,
                                            uint32_t Index) {
  SmallVector<std::string, 1> Labels;
  if (Code.isAssembly()) {
    for (const AsmLine *Line = Index ? Code.AsmInstrs[Index - 1]
                                     : Code.AsmLines.data();
         Line != Code.AsmInstrs[Index]; ++Line)
      if (const StringRef Name = StringRef(Line->Text).ltrim(".$");
          Line->isLabel() && !Name.starts_with("Ltmp") &&
          (Index > 0 || Name.contains("BB")))
        Labels.push_back(Line->Text);
  } else if (Code.isMIR()) {
    const Body &Function = Code.ParsedBody;
    // Print the entry block's label only if it is not the only block.
    const uint32_t FirstBlock =
        Index ? Function.Instructions[Index - 1].BlockIndex + 1
              : Function.Blocks.size() == 1;
    for (uint32_t I = FirstBlock; I <= Function.Instructions[Index].BlockIndex;
         ++I)
      Labels.push_back(
          Trace.Names.restoreNames(Function.Blocks[I].Label, Code) + ":");
  }
  return Labels;
}

void annotateDerivedInstrs(const Expansion &Exp, const Listing &Code,
                           Origin InstrOrigin, std::vector<std::string> &Lines,
                           bool AddOriginNotes) {
  const std::vector<uint32_t> Indexes = getInstrsWithOrigin(Code, InstrOrigin);
  auto IsBranchTarget = [&](StringRef Label) {
    // An operand omits the IR block's name in `bb.1.loop`.
    const StringRef Name = Code.isMIR()
                               ? Label.take_front(Label.find_first_of(".:", 3))
                               : Label.drop_back();
    return llvm::any_of(Lines, [&](StringRef Line) {
      const size_t Pos = Line.find(Name);
      return Pos != Line.npos &&
             Line.substr(Pos + Name.size()).take_while(llvm::isDigit).empty();
    });
  };
  std::vector<std::string> Result;
  for (auto [Line, I] : llvm::zip_equal(Lines, Indexes)) {
    for (std::string &Label : getLabelsBefore(*Exp.Trace, Code, I))
      if (I != Indexes.front() || IsBranchTarget(Label))
        Result.push_back(std::move(Label));
    Result.push_back(AddOriginNotes ? Line + formatOriginNote(Exp, Code, I)
                                    : Line);
  }
  Lines = std::move(Result);
}

std::vector<std::string> formatAnnotatedInstrs(const Expansion &Exp,
                                               const Listing &Code,
                                               Origin InstrOrigin) {
  std::vector<std::string> Lines =
      formatDerivedInstrs(*Exp.Trace, Code, InstrOrigin);
  annotateDerivedInstrs(Exp, Code, InstrOrigin, Lines);
  return Lines;
}

} // namespace mirls
