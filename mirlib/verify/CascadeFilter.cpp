#include "mirlib/verify/CascadeFilter.h"

namespace mirls {

static uint32_t getBlockLabelLine(const Document &Doc, const char *Cursor) {
  const Block *B = findNodeAt(Doc.getBody().Blocks, Cursor);
  return B ? Doc.getPosition(B->Text.begin()).Line : 0;
}

void CascadeFilter::recordPatch(const Document &Doc,
                                const Patch &AppliedPatch) {
  StringRef RemovedText = AppliedPatch.RemovedText;
  const Range RemovedRange = Doc.getRange(RemovedText);
  for (uint32_t Line = RemovedRange.Begin.Line; Line <= RemovedRange.End.Line;
       ++Line)
    PatchedLines.insert(Line);

  IsBundlePatched |= RemovedText == "{" || RemovedText == "}";
  if (const YamlNode *Entry =
          findNodeAt(Doc.getYaml().Children, RemovedText.begin()))
    AffectedKeys.insert(Entry->Key);
  const Instruction *I =
      findNodeAt(Doc.getBody().Instructions, RemovedText.begin());
  for (const Occurrence &O : Doc.getIndex().getOccurrencesIn(RemovedText)) {
    const Symbol &S = Doc.getIndex().getSymbol(O);
    bool IsAnnotated = StringRef(O.Text.end(), 1).find_first_of(":(") == 0;
    if (S.Kind == SymbolKind::PhysicalRegister && O.Role != SymbolRole::Use)
      AffectedBlockLines.insert(getBlockLabelLine(Doc, RemovedText.begin()));
    else if (O.isDef() || O.Role == SymbolRole::Declaration || IsAnnotated)
      AffectedSymbols.insert(S.getSpelling());
    IsControlFlowPatched |= S.Kind == SymbolKind::Block;
  }
  // The removed instruction may have been a terminator, or may have had
  // implicit defs that the source omits.
  if (I) {
    IsControlFlowPatched |=
        I == &Doc.getBody().Blocks[I->BlockIndex].Instructions.back();
    if (I->NumLeadingDefs == 0)
      AffectedBlockLines.insert(getBlockLabelLine(Doc, RemovedText.begin()));
  }
}

void CascadeFilter::recordOmission(const Document &Doc,
                                   const LlvmError &Error) {
  if (StringRef(Error.Message)
          .contains("missing implicit register operand 'implicit-def"))
    AffectedBlockLines.insert(
        getBlockLabelLine(Doc, Doc.getCursor(Error.Loc.Begin)));
}

bool CascadeFilter::isCascadingError(const Document &Doc,
                                     const LlvmError &Error) const {
  if (PatchedLines.empty() && !IsIRPatched)
    return false;
  if (PatchedLines.contains(Error.Loc.Begin.Line))
    return true;
  const char *Cursor = Doc.getCursor(Error.Loc.Begin);
  StringRef ErrorText = sliceBetween(Cursor, Doc.getCursor(Error.Loc.End));
  for (const Occurrence &O : Doc.getIndex().getOccurrencesIn(ErrorText)) {
    const Symbol &S = Doc.getIndex().getSymbol(O);
    bool IsFromIR = !S.isLocal() && S.Kind != SymbolKind::Opcode;
    if (AffectedSymbols.contains(S.getSpelling()) || (IsIRPatched && IsFromIR))
      return true;
  }
  if (Error.Source != LlvmError::Verifier) {
    const YamlNode *Entry = findNodeAt(Doc.getYaml().Children, Cursor);
    return (IsBundlePatched && (ErrorText == "{" || ErrorText == "}")) ||
           (Entry && AffectedKeys.contains(Entry->Key) &&
            StringRef(Error.Message).starts_with("missing required key"));
  }

  auto MessageContainsAny = [&](std::initializer_list<StringRef> Substrings) {
    return llvm::any_of(Substrings, [&](StringRef Substring) {
      return StringRef(Error.Message).contains(Substring);
    });
  };
  const Instruction *I = findNodeAt(Doc.getBody().Instructions, Cursor);
  bool UsesAffectedRegister =
      I && llvm::any_of(I->Operands, [&](const Operand &Op) {
        return AffectedSymbols.contains(Op.getReg());
      });
  return UsesAffectedRegister ||
         MessageContainsAny({"after non-PHI", "FrameSetup", "FrameDestroy",
                             "stack state", "Call frame size"}) ||
         (IsControlFlowPatched &&
          MessageContainsAny({"MBB", "PHI", "CFG", "terminator"})) ||
         (MessageContainsAny({"undefined physical", "Live in"}) &&
          (MessageContainsAny({"Live in"}) ||
           AffectedBlockLines.contains(getBlockLabelLine(Doc, Cursor))));
}

} // namespace mirls
