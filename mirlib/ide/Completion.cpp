#include "mirlib/ide/Completion.h"
#include "mirlib/ide/completion/Completer.h"

namespace mirls {

/// Limits the result size, because some targets have tens of thousands of
/// opcodes.
constexpr size_t MaxItemCount = 100;

Completer::Completer(const SourceFile &File, Position Pos,
                     const AnalysisContext &Ctx)
    : File(File), Ctx(Ctx), Sec(File.getSectionAt(Pos.Line)), Target(File, Ctx),
      Line(File.getLine(Pos.Line)), Word(Line.substr(Pos.Column, 0)) {
  if (Pos.Column >= ByteOrderMark.size())
    Line.consume_front(ByteOrderMark);
}

void Completer::extendWordBackward(llvm::function_ref<bool(char)> IsWordChar) {
  const char *Begin = getCursor();
  while (Begin != Line.begin() && IsWordChar(Begin[-1]))
    --Begin;
  Word = sliceBetween(Begin, getCursor());
}

CompletionItem *Completer::addCandidate(CompletionItem::ItemKind Kind,
                                        StringRef Label, StringRef Detail,
                                        uint32_t Rank) {
  const std::optional<NameMatchKind> NameMatch = matchName(Word, Label);
  if (!NameMatch || Label.empty())
    return nullptr;
  const Score ItemScore = {*NameMatch, Rank, MatchCount++};
  if (BestItems.size() == MaxItemCount) {
    if (BestItems.begin()->first < ItemScore)
      return nullptr;
    BestItems.erase(BestItems.begin());
  }
  return &(BestItems[ItemScore] = {Kind, Label.str(), Detail.str()});
}

CompletionResult Completer::takeResult() {
  CompletionResult Result{.ReplacementRange = Sec.getRange(Word),
                          .IsIncomplete = MatchCount > MaxItemCount};
  for (CompletionItem &Item : llvm::make_second_range(llvm::reverse(BestItems)))
    Result.Items.push_back(std::move(Item));
  addOpcodeDetails(*this, Result.Items);
  // A list with only the text that is already there would consume Enter or Tab.
  if (Result.Items.size() == 1)
    if (const CompletionItem &Item = Result.Items.front();
        Item.Label == Word && Item.Snippet.empty() && Item.InsertText.empty())
      Result.Items.clear();
  return Result;
}

std::string escapeSnippet(StringRef Text) {
  std::string Escaped;
  for (char C : Text) {
    if (C == '$' || C == '}' || C == '\\')
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

CompletionResult computeCompletions(const SourceFile &File, Position Pos,
                                    const AnalysisContext &Ctx) {
  if (File.getLanguage() == Language::Log)
    return {};
  // On a RUN line, complete the CPUs and features of that line's target.
  AnalysisContext RunCtx = Ctx;
  for (const LlcCommand &Command : File.getTestScript().LlcCommands)
    if (Range Lines =
            File.getTestScript().RunLines[Command.RunLineNumber - 1].Loc;
        Lines.Begin.Line <= Pos.Line && Pos.Line <= Lines.End.Line)
      RunCtx.UserOverrides.RunLineNumber = Command.RunLineNumber;

  Completer C(File, Pos, RunCtx);
  for (auto *CompleteContext : {completeSkeleton, completeRunLine,
                                completeComment, completeBody, completeYaml})
    if (CompleteContext(C))
      break;
  return C.takeResult();
}

} // namespace mirls
