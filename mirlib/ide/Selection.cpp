#include "mirlib/ide/Selection.h"

namespace mirls {

static void addBodySlices(const Body &FunctionBody, const char *Cursor,
                          SmallVector<StringRef> &Slices) {
  if (const Block *B = findNodeAt(FunctionBody.Blocks, Cursor)) {
    llvm::append_values(Slices, B->Text, B->Header);
    llvm::append_range(Slices, B->Successors);
    llvm::append_range(Slices, B->LiveIns);
  }
  const Instruction *I = findNodeAt(FunctionBody.Instructions, Cursor);
  if (!I)
    return;
  llvm::append_values(Slices, I->Text, I->Flags, I->Attributes,
                      I->MemoryOperands);
  for (ArrayRef<Operand> OperandGroup :
       {I->getLeadingDefs(), I->getArguments()})
    if (!OperandGroup.empty())
      Slices.push_back(
          mergeSlices(OperandGroup.front().Text, OperandGroup.back().Text));
  if (const Operand *Op = findNodeAt(I->Operands, Cursor))
    Slices.push_back(Op->Text);
}

static StringRef findWordAt(StringRef Line, const char *Cursor) {
  StringRef Word;
  for (const Token &T : tokenize(Line))
    if (containsCursor(T.Text, Cursor) && !T.isComment() &&
        T.Kind < TokenKind::Comma)
      Word = T.Text;
  return Word;
}

std::vector<Range> computeSelectionRanges(const SourceFile &File,
                                          Position Pos) {
  const Section &S = File.getSectionAt(Pos.Line);
  const char *Cursor = S.getCursor(Pos);
  const StringRef Line = File.getLine(Pos.Line);
  SmallVector<StringRef> Slices = {S->getText(), S->getYaml().Text, Line.trim(),
                                   findWordAt(Line, Cursor)};
  for (const YamlNode *Entry : S->getYaml().findPathTo(Cursor))
    llvm::append_values(Slices, Entry->Text, Entry->RawValue,
                        Entry->getScalar());
  addBodySlices(S->getBody(), Cursor, Slices);
  if (const IREntity *Entity = findNodeAt(S->getIR().Entities, Cursor)) {
    llvm::append_values(Slices, Entity->Text, Entity->Body.trim());
    llvm::append_range(Slices, Entity->Instructions);
  }

  llvm::erase_if(Slices, [&](StringRef Slice) {
    return Slice.empty() || !containsCursor(Slice, Cursor);
  });
  llvm::stable_sort(
      Slices, [](StringRef A, StringRef B) { return A.size() < B.size(); });
  std::vector<Range> Ranges;
  StringRef InnerSlice(Cursor, 0);
  for (StringRef Slice : Slices)
    if (Slice.size() > InnerSlice.size() && containsSlice(Slice, InnerSlice))
      Ranges.push_back(S.getRange(InnerSlice = Slice));
  if (Ranges.empty())
    Ranges.push_back(S.getRange(InnerSlice));
  return Ranges;
}

} // namespace mirls
