#include "mirlib/verify/Patches.h"

namespace mirls {

std::shared_ptr<const Document> applyPatches(const Document &Doc,
                                             std::vector<Patch> Patches) {
  llvm::stable_sort(Patches, [](const Patch &A, const Patch &B) {
    return A.RemovedText.begin() < B.RemovedText.begin();
  });
  std::string Text;
  Text.reserve(Doc.getText().size());
  const char *CopyPos = Doc.getText().begin();
  for (const Patch &P : Patches) {
    if (P.RemovedText.begin() < CopyPos)
      continue;
    Text += sliceBetween(CopyPos, P.RemovedText.begin());
    Text += P.Replacement;
    Range RemovedRange = Doc.getRange(P.RemovedText);
    Text.append(RemovedRange.End.Line - RemovedRange.Begin.Line, '\n');
    CopyPos = P.RemovedText.end();
    if (RemovedRange.End.Line != RemovedRange.Begin.Line &&
        CopyPos != getEnclosingLine(Doc.getText(), CopyPos).end())
      Text.append(RemovedRange.End.Column, ' ');
  }
  Text += sliceBetween(CopyPos, Doc.getText().end());
  // The IR spans the whole document only in a `.ll` file.
  const bool IsPlainIRFile =
      Doc.isIR() && Doc.getYaml().RawValue.size() == Doc.getText().size();
  return std::make_shared<Document>(
      std::move(Text), IsPlainIRFile ? Language::IR : Language::MIR);
}

Patch createImplicitDefPatch(const Instruction &I, bool KeepDefs) {
  // RISC-V's verifier reads past the operands of an IMPLICIT_DEF without a def.
  const bool HasDefs = KeepDefs && I.NumLeadingDefs > 0;
  std::string Text = HasDefs ? "IMPLICIT_DEF" : "KILL";
  // Keep the block operands: without a `successors:` line, LLVM infers the
  // successors from them.
  const char *Separator = " ";
  for (const Operand &Op : I.getArguments())
    if (KeepDefs && Op.Kind == TokenKind::Block && !I.Opcode.ends_with("PHI"))
      (Text += std::exchange(Separator, ", ")) +=
          mergeSlices(Op.Text, parseNamedToken(Lexer(Op.Text).next())
                                   .value_or(NamedToken{{}, Op.Text, {}})
                                   .Name);
  if (!HasDefs)
    return {I.Text, Text};
  return {sliceBetween(I.getLeadingDefs().back().Text.end(), I.Text.end()),
          " = " + Text};
}

static std::optional<Patch> createBodyPatch(const Document &Function,
                                            const char *Cursor, bool IsRetry) {
  const Body &FunctionBody = Function.getBody();
  const Block *B = findNodeAt(FunctionBody.Blocks, Cursor);
  if (B && B->Label.empty())
    return std::nullopt;
  if (*Cursor == '{' || *Cursor == '}')
    return Patch{{Cursor, 1}, " "};
  if (const Instruction *I = findNodeAt(FunctionBody.Instructions, Cursor)) {
    bool IsInDefs =
        I->NumLeadingDefs && Cursor < I->getLeadingDefs().back().Text.end();
    return createImplicitDefPatch(*I, !IsRetry && !IsInDefs);
  }
  if (B && containsCursor(B->Header, Cursor) && !IsRetry &&
      !B->getNumber().empty())
    return Patch{B->Header, formatv("bb.{0}:", B->getNumber())};
  // Use a comment, because a blank line could determine the indentation of the
  // block scalar.
  return Patch{getEnclosingLine(Function.getText(), Cursor).trim(), ";"};
}

std::optional<Patch> createFunctionPatch(const Document &Function,
                                         const char *Cursor, bool IsRetry) {
  SmallVector<const YamlNode *, 4> Path = Function.getYaml().findPathTo(Cursor);
  StringRef Line = getEnclosingLine(Function.getText(), Cursor);
  if (Path.empty() || Function.getYaml().IsFlow) {
    if (Line.trim().empty() || isDocumentStart(Line) || isDocumentEnd(Line))
      return std::nullopt;
    return Patch{Line, ""};
  }

  const YamlNode &TopLevelEntry = *Path.front();
  if (TopLevelEntry.Key == "body" &&
      TopLevelEntry.Kind == YamlNode::BlockScalar &&
      Cursor >= TopLevelEntry.RawValue.begin())
    return containsCursor(TopLevelEntry.DedentedText, Cursor) &&
                   (IsRetry || !isBlank(Line.front()))
               ? Patch{Line, ""}
               : createBodyPatch(Function, Cursor, IsRetry);
  bool IsRequiredKey =
      TopLevelEntry.Key == "name" || TopLevelEntry.Key == "body";
  if (IsRequiredKey &&
      Function.getYaml().findChild(TopLevelEntry.Key) == &TopLevelEntry)
    return std::nullopt;

  // Remove a sequence item as a whole, because each of its keys may be
  // required.
  const YamlNode *Entry = &TopLevelEntry;
  for (const YamlNode *Child : llvm::drop_begin(Path)) {
    if (Entry->IsFlow || Entry->Key.empty() || Entry->Children.size() == 1 ||
        IsRetry)
      break;
    Entry = Child;
  }
  return Patch{Entry->Text, ""};
}

std::optional<Patch> createIRPatch(const Document &IR, const char *Cursor,
                                   bool IsRetry) {
  const IREntity *Entity = findNodeAt(IR.getIR().Entities, Cursor);
  if (!Entity)
    return std::nullopt;
  if (containsCursor(Entity->Body, Cursor) && !IsRetry)
    return Patch{sliceBetween(Entity->Body.begin(), Entity->Text.end()),
                 " unreachable }"};
  return Patch{Entity->Text, ";"};
}

} // namespace mirls
