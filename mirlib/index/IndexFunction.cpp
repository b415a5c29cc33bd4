// Indexes a machine function: its body, and its tables in YAML or in a dump.

#include "mirlib/index/DocumentIndex.h"
#include "mirlib/syntax/Dump.h"
#include "mirlib/syntax/Yaml.h"
#include "llvm/ADT/StringSwitch.h"

namespace mirls {

/// Returns the kind of symbol that an `id:` under the top-level key \p TableKey
/// defines.
static std::optional<SymbolKind> getDefinedSymbolKind(StringRef TableKey) {
  return llvm::StringSwitch<std::optional<SymbolKind>>(TableKey)
      .Case("registers", SymbolKind::VirtualRegister)
      .Case("stack", SymbolKind::StackSlot)
      .Case("fixedStack", SymbolKind::FixedStackSlot)
      .Case("constants", SymbolKind::Constant)
      .Case("jumpTable", SymbolKind::JumpTable)
      .Default(std::nullopt);
}

namespace {

class FunctionIndexer {
public:
  DocumentIndex run(const YamlNode &Root, const Body &FunctionBody);
  DocumentIndex run(const Dump &Function, const Body &FunctionBody);

private:
  void addOccurrence(SymbolKind Kind, StringRef Name, StringRef Text,
                     SymbolRole Role);
  void addToken(const Token &Tok, SymbolRole Role);
  void addBlockAddress(Lexer &Lex);
  void addTokens(StringRef Text, SymbolRole RegisterRole,
                 bool IsOperand = false);
  void addScalar(const YamlNode &Node, StringRef TableKey);
  void addEntry(const YamlNode &Node, StringRef TableKey);
  void addInstruction(const Instruction &I);
  void addBody(const Body &FunctionBody);
  void addMentions(StringRef Text, SymbolRole Role);
  void addDumpTables(const Dump &Function);

  DocumentIndex Index;
  StringRef FunctionName;
  uint32_t CurrentInstrIndex = Occurrence::NoInstruction;
};

} // namespace

void FunctionIndexer::addOccurrence(SymbolKind Kind, StringRef Name,
                                    StringRef Text, SymbolRole Role) {
  bool IsIRSymbol = Kind == SymbolKind::IRValue || Kind == SymbolKind::IRBlock;
  Index.addOccurrence({Kind, Name, IsIRSymbol ? FunctionName : StringRef()},
                      Text, Role, CurrentInstrIndex);
}

void FunctionIndexer::addToken(const Token &Tok, SymbolRole Role) {
  if (Tok.is(TokenKind::QuotedIR))
    return addTokens(Tok.Text.trim('`'), SymbolRole::Reference);
  std::optional<NamedToken> NameParts = parseNamedToken(Tok);
  if (!NameParts || Tok.Text == "$noreg" || Tok.Text == "_")
    return;
  addOccurrence(NameParts->Kind, Index.canonicalizeName(NameParts->Name),
                mergeSlices(Tok.Text, NameParts->Name), Role);
  if (!NameParts->Suffix.empty())
    addOccurrence(NameParts->Kind == SymbolKind::Block ? SymbolKind::IRBlock
                                                       : SymbolKind::IRValue,
                  NameParts->Suffix, NameParts->Suffix, SymbolRole::Suffix);
}

/// Indexes `(@f, %ir-block.b)`, or `(@f, %b)` in IR. The block is in the scope
/// of `@f`.
void FunctionIndexer::addBlockAddress(Lexer &Lex) {
  Lexer Lookahead = Lex;
  const auto [LeftParenTok, FunctionTok, CommaTok, BlockTok] = std::array{
      Lookahead.next(), Lookahead.next(), Lookahead.next(), Lookahead.next()};
  if (!FunctionTok.is(TokenKind::Global) ||
      !(BlockTok.is(TokenKind::IRBlock) ||
        BlockTok.is(TokenKind::VirtualRegister)))
    return;
  addToken(FunctionTok, SymbolRole::Use);
  Index.addOccurrence(
      {SymbolKind::IRBlock,
       Index.canonicalizeName(parseNamedToken(BlockTok)->Name),
       Index.canonicalizeName(parseNamedToken(FunctionTok)->Name)},
      BlockTok.Text, SymbolRole::Use, CurrentInstrIndex);
  Lex = Lookahead;
}

void FunctionIndexer::addTokens(StringRef Text, SymbolRole RegisterRole,
                                bool IsOperand) {
  Lexer Lex(Text);
  for (Token Tok; !(Tok = Lex.next()).is(TokenKind::End);) {
    if (Tok.Text == "blockaddress")
      addBlockAddress(Lex);
    else if (Tok.is(TokenKind::PhysicalRegister))
      addToken(Tok, RegisterRole);
    else if (Tok.is(TokenKind::BlockLabel))
      addToken(Tok, SymbolRole::Def);
    // Outside an operand, `%x` is an IR type inside an IR constant.
    else if (IsOperand || !Tok.is(TokenKind::VirtualRegister))
      addToken(Tok, SymbolRole::Use);
  }
}

void FunctionIndexer::addScalar(const YamlNode &Node, StringRef TableKey) {
  StringRef Text = Node.getScalar();
  auto GetUnescapedText = [&] {
    return Text.size() == Node.RawValue.size()
               ? Text
               : Index.saveString(Node.getUnescapedScalar());
  };
  std::optional<SymbolKind> DefinedKind = getDefinedSymbolKind(TableKey);
  if (Node.Key == "id" && DefinedKind)
    return addOccurrence(*DefinedKind, Index.canonicalizeName(Text), Text,
                         TableKey == "registers" ? SymbolRole::Declaration
                                                 : SymbolRole::Def);
  if (Node.Key == "name" && TableKey == "stack")
    return addOccurrence(SymbolKind::IRValue, GetUnescapedText(), Text,
                         SymbolRole::Use);
  if (Node.Key == "callee")
    return addOccurrence(SymbolKind::Global, GetUnescapedText(), Text,
                         SymbolRole::Use);

  Token FirstTok = Lexer(Text).next();
  SymbolRole RegisterRole =
      TableKey == "liveins" ? SymbolRole::Declaration : SymbolRole::Reference;
  if (FirstTok.is(TokenKind::VirtualRegister) && TableKey != "constants")
    return addToken(FirstTok, RegisterRole);
  if (FirstTok.is(TokenKind::Metadata) && TableKey == "machineMetadataNodes") {
    addToken(FirstTok, SymbolRole::Def);
    Text = sliceBetween(FirstTok.Text.end(), Text.end());
  }
  addTokens(Text, RegisterRole);
}

void FunctionIndexer::addEntry(const YamlNode &Node, StringRef TableKey) {
  if (Node.Kind == YamlNode::Scalar)
    addScalar(Node, TableKey);
  for (const YamlNode &Child : Node.Children)
    addEntry(Child, TableKey);
}

void FunctionIndexer::addInstruction(const Instruction &I) {
  auto AddOperands = [&](ArrayRef<Operand> Operands) {
    for (const Operand &Op : Operands) {
      if (!Op.isRegister()) {
        addTokens(Op.Text, SymbolRole::Reference, /*IsOperand=*/true);
        continue;
      }
      SymbolRole DefRole =
          Op.getSubReg().empty() ? SymbolRole::Def : SymbolRole::PartialDef;
      addToken({Op.Kind, Op.getReg()}, Op.isDef() ? DefRole : SymbolRole::Use);
      // An unclosed parenthesis makes the following operands part of this
      // operand's text.
      if (StringRef TrailingText =
              sliceBetween(Op.getReg().end(), Op.Text.end());
          !Op.getReg().empty() &&
          TrailingText.find_first_of("%$@") != StringRef::npos)
        addTokens(TrailingText, SymbolRole::Use, /*IsOperand=*/true);
    }
  };
  AddOperands(I.getLeadingDefs());
  addOccurrence(SymbolKind::Opcode, I.Opcode, I.Opcode, SymbolRole::Use);
  AddOperands(I.getArguments());
  addTokens(I.Attributes, SymbolRole::Reference);
  addTokens(I.MemoryOperands, SymbolRole::Reference);
}

void FunctionIndexer::addBody(const Body &FunctionBody) {
  for (const Block &B : FunctionBody.Blocks) {
    addTokens(B.Header, SymbolRole::Reference);
    for (StringRef Line : B.Successors)
      addTokens(Line, SymbolRole::Reference);
    for (StringRef Line : B.LiveIns)
      addTokens(Line, SymbolRole::LiveIn);
    for (const Instruction &I : B.Instructions) {
      CurrentInstrIndex = FunctionBody.getInstructionIndex(I);
      addInstruction(I);
    }
    CurrentInstrIndex = Occurrence::NoInstruction;
  }
}

DocumentIndex FunctionIndexer::run(const YamlNode &Root,
                                   const Body &FunctionBody) {
  if (const YamlNode *Name = Root.findChild("name")) {
    std::string UnescapedName = Name->getUnescapedScalar();
    FunctionName = Name->getScalar() == UnescapedName
                       ? Name->getScalar()
                       : Index.saveString(UnescapedName);
    addOccurrence(SymbolKind::Global, FunctionName, Name->getScalar(),
                  SymbolRole::Def);
  }
  for (const YamlNode &Entry : Root.Children)
    if (Entry.Key != "name" && Entry.Key != "body")
      addEntry(Entry, Entry.Key);
  addBody(FunctionBody);
  Index.finalize();
  return std::move(Index);
}

void FunctionIndexer::addMentions(StringRef Text, SymbolRole Role) {
  for (const Token &Tok : tokenize(Text))
    addToken(Tok, Role);
}

void FunctionIndexer::addDumpTables(const Dump &Function) {
  // The fixed objects come first, with negative frame indexes.
  unsigned FixedSlotCount = 0;
  for (StringRef Remaining = Function.Tables; !Remaining.empty();) {
    const StringRef Line = Function.removeMargin(takeLine(Remaining)).ltrim();
    const auto [Label, Entry] = Line.split(':');
    if (Label.starts_with("fi#-")) {
      addOccurrence(SymbolKind::FixedStackSlot,
                    Index.saveString(std::to_string(FixedSlotCount++)), Label,
                    SymbolRole::Def);
    } else if (Label.starts_with("fi#") || Label.starts_with("cp#")) {
      addOccurrence(Label.starts_with("fi#") ? SymbolKind::StackSlot
                                             : SymbolKind::Constant,
                    Label.split('#').second, Label, SymbolRole::Def);
    } else if (Label.starts_with("%jump-table.")) {
      addMentions(Label, SymbolRole::Def);
      addMentions(Entry, SymbolRole::Use);
    } else {
      addMentions(Line, Label == "Function Live Ins" ? SymbolRole::Declaration
                                                     : SymbolRole::Use);
    }
  }
}

DocumentIndex FunctionIndexer::run(const Dump &Function,
                                   const Body &FunctionBody) {
  FunctionName = Function.FunctionName;
  addOccurrence(SymbolKind::Global, FunctionName, FunctionName,
                SymbolRole::Def);
  addDumpTables(Function);
  addBody(FunctionBody);
  bool IsInReport = false;
  for (StringRef Remaining = Function.TrailingText; !Remaining.empty();) {
    const StringRef Line = Function.removeMargin(takeLine(Remaining));
    IsInReport = Line.starts_with(VerifierReportMarker) ||
                 (IsInReport && Line.starts_with("- "));
    if (IsInReport)
      addMentions(Line, SymbolRole::Reference);
  }
  Index.finalize();
  return std::move(Index);
}

DocumentIndex indexDump(const Dump &Function, const Body &FunctionBody) {
  return FunctionIndexer().run(Function, FunctionBody);
}

DocumentIndex indexFunction(const YamlNode &Root, const Body &FunctionBody) {
  return FunctionIndexer().run(Root, FunctionBody);
}

} // namespace mirls
