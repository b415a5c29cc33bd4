#include "mirlib/verify/ErrorLocation.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static LlvmError createParserError(const Document &Doc, StringRef Slice,
                                   StringRef Message) {
  return {LlvmError::Parser, Doc.getRange(Slice), Message.trim().str()};
}

LlvmError createErrorAtName(const Document &Doc, std::string Message) {
  const YamlNode *Name = Doc.getYaml().findChild("name");
  StringRef Slice =
      Name && !Name->getScalar().empty()
          ? Name->getScalar()
          : getEnclosingLine(Doc.getText(), Doc.getYaml().Text.begin()).trim();
  return {LlvmError::Parser, Doc.getRange(Slice), std::move(Message)};
}

StringRef findQuotedName(StringRef Message) {
  return Message.split(" '").second.split('\'').first;
}

/// Returns the offending text in \p I. LLVM often detects an error only after
/// its lexer has advanced past the token.
static StringRef findErrorTextInInstruction(const Instruction &I,
                                            const char *Cursor,
                                            const Token &CurrentTok,
                                            StringRef Message) {
  if (Message.starts_with("missing implicit"))
    return I.Opcode;
  if (Message.starts_with("expected"))
    return CurrentTok.Text.empty() ? I.Text : CurrentTok.Text;

  const SmallVector<Token, 16> Tokens = tokenize(I.Text);
  if (StringRef QuotedName = findQuotedName(Message); !QuotedName.empty())
    for (const Token &T : llvm::reverse(Tokens))
      if (T.Text.begin() <= Cursor &&
          (T.Text == QuotedName || T.Text.drop_front() == QuotedName))
        return T.Text;
  if (!CurrentTok.Text.empty() && !CurrentTok.is(TokenKind::Comma) &&
      !CurrentTok.is(TokenKind::Equal) && !CurrentTok.is(TokenKind::ColonColon))
    return CurrentTok.Text;
  for (const Operand &Op : llvm::reverse(I.Operands))
    if (Op.Text.end() <= Cursor &&
        sliceBetween(Op.Text.end(), Cursor).trim().empty())
      return Op.Text;
  return I.Text;
}

/// Returns the key of an entry that has no value and ends directly before \p
/// Cursor.
static StringRef findEmptyEntryBefore(const YamlNode &Parent,
                                      const char *Cursor) {
  auto It = llvm::partition_point(Parent.Children, [&](const YamlNode &N) {
    return N.Text.begin() < Cursor;
  });
  if (It == Parent.Children.begin())
    return {};
  const YamlNode &PrevEntry = *std::prev(It);
  return PrevEntry.Kind == YamlNode::Null
             ? PrevEntry.Key
             : findEmptyEntryBefore(PrevEntry, Cursor);
}

/// Returns the `{` of the last bundle before \p Cursor.
static StringRef findLastOpenBrace(const Document &Doc, const char *Cursor) {
  StringRef Brace;
  for (const Block &B : Doc.getBody().Blocks)
    for (const Token &T : tokenize(B.Text))
      if (T.is(TokenKind::LeftBrace) && T.Text.begin() < Cursor)
        Brace = T.Text;
  return Brace;
}

static StringRef findErrorText(const Document &Doc, const char *Cursor,
                               StringRef Message) {
  if (Message == "expected '}'")
    if (StringRef Brace = findLastOpenBrace(Doc, Cursor); !Brace.empty())
      return Brace;
  StringRef Line = getEnclosingLine(Doc.getText(), Cursor);
  Token CurrentTok = Lexer(sliceBetween(Cursor, Line.end())).next();
  if (CurrentTok.is(TokenKind::Comment))
    CurrentTok = {};

  const char *TrimmedCursor = sliceBetween(Line.begin(), Cursor).rtrim().end();
  const std::vector<Instruction> &Instructions = Doc.getBody().Instructions;
  for (const char *Pos : {Cursor, TrimmedCursor})
    if (const Instruction *I = findNodeAt(Instructions, Pos))
      if (StringRef ErrorText =
              findErrorTextInInstruction(*I, Cursor, CurrentTok, Message);
          !ErrorText.empty())
        return ErrorText;

  if (StringRef EmptyEntryKey = findEmptyEntryBefore(Doc.getYaml(), Cursor);
      !EmptyEntryKey.empty() && Message.starts_with("not a "))
    return EmptyEntryKey;
  SmallVector<const YamlNode *, 4> Path = Doc.getYaml().findPathTo(Cursor);
  if (!Path.empty()) {
    const YamlNode &Entry = *Path.back();
    if (Entry.Kind == YamlNode::Scalar && Cursor == Entry.RawValue.begin())
      return Entry.getScalar().empty() ? Entry.RawValue : Entry.getScalar();
    if (Cursor == Entry.Text.begin() && !Entry.Key.empty())
      return Entry.Key;
  }
  return CurrentTok.Text.empty() ? Line.trim() : CurrentTok.Text;
}

LlvmError locateParserError(const Document &Doc, Position ReportedPos,
                            StringRef Message) {
  // At the end of the input, LLVM reports a position after the last line.
  const char *Cursor = Doc.getCursor(ReportedPos);
  if (getEnclosingLine(Doc.getText(), Cursor).trim().empty())
    Cursor = sliceBetween(Doc.getText().begin(), Cursor).rtrim().end();
  return createParserError(Doc, findErrorText(Doc, Cursor, Message), Message);
}

/// Returns the first virtual register def that violates SSA form.
static StringRef findSSAViolation(const Document &Doc) {
  for (const Occurrence &O : Doc.getIndex().getOccurrences()) {
    const Symbol &S = Doc.getIndex().getSymbol(O);
    if (S.Kind == SymbolKind::VirtualRegister && O.isDef() &&
        (O.Role == SymbolRole::PartialDef || S.getFirstDef() != &O))
      return O.Text;
  }
  return {};
}

static StringRef findFirstOccurrence(const Document &Doc, SymbolKind Kind,
                                     ArrayRef<StringRef> Names) {
  for (const Occurrence &O : Doc.getIndex().getOccurrences()) {
    const Symbol &S = Doc.getIndex().getSymbol(O);
    if (S.Kind == Kind && (Names.empty() || llvm::is_contained(Names, S.Name)))
      return O.Text;
  }
  return {};
}

static StringRef findErrorTextByMessage(const Document &Doc,
                                        StringRef Message) {
  auto MessageContains = [&](StringRef Substring) {
    return Message.contains_insensitive(Substring);
  };
  auto FindKey = [&](StringRef Key) {
    const YamlNode *Entry = Doc.getYaml().findChild(Key);
    return Entry ? Entry->Key : StringRef();
  };
  if (MessageContains("property IsSSA"))
    return findSSAViolation(Doc);
  if (MessageContains("property NoPhi"))
    return findFirstOccurrence(Doc, SymbolKind::Opcode, {"PHI", "G_PHI"});
  if (MessageContains("property NoVRegs"))
    return findFirstOccurrence(Doc, SymbolKind::VirtualRegister, {});
  if (MessageContains("property hasFakeUses"))
    return findFirstOccurrence(Doc, SymbolKind::Opcode, {"FAKE_USE"});
  if (MessageContains("called global"))
    return FindKey("calledGlobals");
  if (MessageContains("call site") || MessageContains("call instruction") ||
      MessageContains("out of range"))
    return FindKey("callSites").empty() ? FindKey("calledGlobals")
                                        : FindKey("callSites");
  if (MessageContains("at least one machine basic block"))
    return FindKey("body");
  return {};
}

LlvmError locateErrorByMessage(const Document &Doc, StringRef Message) {
  // This message uses the source register number, but LLVM prints it without
  // the `%`.
  constexpr llvm::StringLiteral RegisterPhrase = "virtual register ";
  auto [MessagePrefix, MessageSuffix] = Message.split(RegisterPhrase);
  StringRef Name = MessageSuffix.split(' ').first.trim("%'");
  if (const Symbol *S =
          Doc.getIndex().findSymbol({SymbolKind::VirtualRegister, Name, {}}))
    return createParserError(
        Doc, S->Occurrences.front()->Text,
        (MessagePrefix + RegisterPhrase + S->getSpelling()).str());

  StringRef ErrorText = findErrorTextByMessage(Doc, Message);
  return ErrorText.empty() ? createErrorAtName(Doc, Message.trim().str())
                           : createParserError(Doc, ErrorText, Message);
}

void sortErrors(std::vector<LlvmError> &Errors) {
  llvm::sort(Errors, [](const LlvmError &A, const LlvmError &B) {
    return std::tie(A.Loc, A.Message, A.OperandText, A.Details) <
           std::tie(B.Loc, B.Message, B.OperandText, B.Details);
  });
  Errors.erase(llvm::unique(Errors), Errors.end());
}

} // namespace mirls
