#include "mirlib/syntax/Body.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace mirls {

uint16_t parseRegisterFlag(StringRef Word) {
  return llvm::StringSwitch<uint16_t>(Word)
      .Case("implicit", Operand::Implicit)
      .Case("implicit-def", Operand::Implicit | Operand::Def)
      .Case("def", Operand::Def)
      .Case("dead", Operand::Dead)
      .Case("killed", Operand::Killed)
      .Case("undef", Operand::Undef)
      .Case("internal", Operand::Internal)
      .Case("early-clobber", Operand::EarlyClobber)
      .Case("debug-use", Operand::DebugUse)
      .Case("renamable", Operand::Renamable)
      .Default(0);
}

ArrayRef<llvm::StringLiteral> getInstructionFlags() {
  static constexpr llvm::StringLiteral Flags[] = {
      "frame-setup", "frame-destroy", "nnan",     "ninf",       "nsz",
      "arcp",        "contract",      "afn",      "reassoc",    "nuw",
      "nsw",         "exact",         "nneg",     "nofpexcept", "noconvergent",
      "disjoint",    "unpredictable", "samesign", "nusw",       "inbounds"};
  return Flags;
}

static bool isAttributeKeyword(StringRef Word) {
  static constexpr llvm::StringLiteral Keywords[] = {
      "debug-location",    "debug-instr-number",  "pre-instr-symbol",
      "post-instr-symbol", "heap-alloc-marker",   "pcsections",
      "cfi-type",          "deactivation-symbol", "mmra"};
  return llvm::is_contained(Keywords, Word);
}

const Operand *Instruction::getLLVMOperand(unsigned Index) const {
  if (Opcode.starts_with("INLINEASM"))
    return Index < Operands.size() ? &Operands[Index] : nullptr;
  for (bool IsImplicit : {false, true})
    for (const Operand &Op : Operands)
      if (Op.hasFlag(Operand::Implicit) == IsImplicit && Index-- == 0)
        return &Op;
  return nullptr;
}

std::string Instruction::formatOperation() const {
  std::string Operation = Opcode.str();
  for (const Operand &Op : getArguments())
    (Operation += ' ') += Op.isRegister() ? Op.getReg() : Op.Text;
  return Operation;
}

StringRef Block::getNumber() const {
  return Label.substr(strlen("bb.")).take_while(llvm::isDigit);
}

namespace {

class BodyParser {
public:
  BodyParser(StringRef Text, LineStartFinder FindLineStart)
      : Text(Text), FindLineStart(FindLineStart), Lex(Text) {
    skipLinePrefix(Text.begin());
    NextToken = lexNonCommentToken();
    consumeToken();
  }

  Body parse();

private:
  void skipLinePrefix(const char *LineBegin);
  Token lexNonCommentToken();
  void consumeToken();
  bool isAt(TokenKind Kind) const { return CurrentToken.is(Kind); }
  bool isAtWord(StringRef Word) const {
    return isAt(TokenKind::Identifier) && CurrentToken.Text == Word;
  }
  bool isAtLineEnd() const {
    return isAt(TokenKind::Newline) || isAt(TokenKind::End);
  }
  bool isAtInstructionEnd() const {
    return isAtLineEnd() || isAt(TokenKind::LeftBrace) ||
           isAt(TokenKind::RightBrace);
  }
  bool isAtOperandsEnd() const {
    return isAtInstructionEnd() || isAt(TokenKind::ColonColon);
  }
  bool isAtRegister() const {
    return isAt(TokenKind::VirtualRegister) ||
           isAt(TokenKind::PhysicalRegister) || isAtWord("_");
  }
  uint16_t getCurrentRegisterFlag() const {
    return isAt(TokenKind::Identifier) ? parseRegisterFlag(CurrentToken.Text)
                                       : 0;
  }
  bool isAtInstructionFlag() const;
  /// Returns the text from \p Begin to the end of the last consumed token.
  StringRef getConsumedText(const char *Begin) const {
    return sliceBetween(Begin, std::max(Begin, ConsumedEnd));
  }

  void skipTokenOrGroup();
  StringRef consumeRestOfLine();
  Block &getOrCreateCurrentBlock();
  void parseStatement();
  void parseLabel();
  void parseInstruction();
  void parseArguments(Instruction &I);
  void parseRegister(Operand &Op, const char *Begin);
  void assignArrayRefs();

  StringRef Text;
  LineStartFinder FindLineStart;
  Lexer Lex;
  Token CurrentToken, NextToken;
  const char *ConsumedEnd = nullptr;
  bool IsLineEmpty = true;
  bool IsInsideBundle = false;
  std::vector<uint32_t> OperandCounts;
  Body Result;
};

} // namespace

void BodyParser::skipLinePrefix(const char *LineBegin) {
  if (!FindLineStart)
    return;
  StringRef Remaining = sliceBetween(LineBegin, Text.end());
  Lex = Lexer(sliceBetween(FindLineStart(takeLine(Remaining)), Text.end()));
}

Token BodyParser::lexNonCommentToken() {
  for (;;) {
    Token Tok = Lex.next();
    if (IsLineEmpty && Tok.is(TokenKind::Unknown) && Tok.Text == "#") {
      // LLVM rejects a `#` line. Lex it as a comment so that it is not parsed
      // as an instruction.
      Tok = {TokenKind::Comment,
             getEnclosingLine(sliceBetween(Tok.Text.begin(), Text.end()),
                              Tok.Text.begin())};
      Lex = Lexer(sliceBetween(Tok.Text.end(), Text.end()));
    }
    if (!Tok.isComment()) {
      IsLineEmpty = Tok.is(TokenKind::Newline);
      if (IsLineEmpty)
        skipLinePrefix(Tok.Text.end());
      return Tok;
    }
    Result.Comments.push_back(Tok);
  }
}

void BodyParser::consumeToken() {
  ConsumedEnd = CurrentToken.Text.end();
  CurrentToken = std::exchange(NextToken, lexNonCommentToken());
}

static bool isLowerCaseWord(const Token &Tok) {
  return Tok.is(TokenKind::Identifier) &&
         llvm::none_of(Tok.Text, llvm::isUpper);
}

bool BodyParser::isAtInstructionFlag() const {
  if (!isLowerCaseWord(CurrentToken))
    return false;
  if (llvm::is_contained(getInstructionFlags(), CurrentToken.Text))
    return true;
  // Unknown lower-case words before an opcode are flags of a newer LLVM. The
  // words after a lower-case opcode start its first operand.
  constexpr unsigned MaxFlagCount = 16;
  Lexer Lookahead(sliceBetween(CurrentToken.Text.end(), Text.end()));
  Token Tok = Lookahead.next();
  for (unsigned Count = 0; Count < MaxFlagCount && isLowerCaseWord(Tok);
       ++Count)
    Tok = Lookahead.next();
  return Tok.is(TokenKind::Identifier) && Tok.Text != "CustomRegMask";
}

void BodyParser::skipTokenOrGroup() {
  int Depth = 0;
  do {
    Depth += isAt(TokenKind::LeftParen) - isAt(TokenKind::RightParen);
    consumeToken();
  } while (Depth > 0 && !isAtLineEnd() && !isAt(TokenKind::Equal));
}

StringRef BodyParser::consumeRestOfLine() {
  const char *Begin = CurrentToken.Text.begin();
  while (!isAtLineEnd())
    consumeToken();
  return getConsumedText(Begin);
}

Block &BodyParser::getOrCreateCurrentBlock() {
  if (Result.Blocks.empty()) {
    StringRef EmptySlice = CurrentToken.Text.take_front(0);
    Result.Blocks.push_back(
        {.Text = EmptySlice, .Label = EmptySlice, .Header = EmptySlice});
  }
  return Result.Blocks.back();
}

void BodyParser::parseLabel() {
  StringRef Label = CurrentToken.Text;
  consumeToken();
  if (isAt(TokenKind::LeftParen))
    skipTokenOrGroup();
  if (isAt(TokenKind::Colon))
    consumeToken();
  Result.Blocks.push_back({.Text = Label,
                           .Label = Label,
                           .Header = getConsumedText(Label.begin())});
  IsInsideBundle = false;
}

/// Parses flags, then the register and its annotations if one follows.
void BodyParser::parseRegister(Operand &Op, const char *Begin) {
  auto GetSubrange = [&](StringRef Slice) -> Operand::Subrange {
    if (Slice.end() - Begin > UINT16_MAX)
      return {};
    return {uint16_t(Slice.begin() - Begin), uint16_t(Slice.size())};
  };
  auto ConsumeNameAfter = [&](TokenKind Separator) -> Operand::Subrange {
    if (!isAt(Separator))
      return {};
    consumeToken();
    if (!isAt(TokenKind::Identifier))
      return {};
    Operand::Subrange Name = GetSubrange(CurrentToken.Text);
    consumeToken();
    return Name;
  };

  for (uint16_t Flag = getCurrentRegisterFlag(); Flag;
       Flag = getCurrentRegisterFlag()) {
    Op.Flags |= Flag;
    consumeToken();
  }
  Op.Kind = isAtWord("_") ? TokenKind::PhysicalRegister : CurrentToken.Kind;
  if (!isAtRegister())
    return;
  Op.RegisterRange = GetSubrange(CurrentToken.Text);
  consumeToken();
  Op.SubRegisterRange = ConsumeNameAfter(TokenKind::Dot);
  Op.ClassRange = ConsumeNameAfter(TokenKind::Colon);
  while (isAt(TokenKind::LeftParen)) {
    const char *GroupBegin = CurrentToken.Text.end();
    skipTokenOrGroup();
    StringRef Group = getConsumedText(GroupBegin);
    Group.consume_back(")");
    if (!Group.ltrim().starts_with("tied-def"))
      Op.TypeRange = GetSubrange(Group.trim());
  }
}

void BodyParser::parseArguments(Instruction &I) {
  const bool HasSingleOperand = I.Opcode == "CFI_INSTRUCTION";
  auto IsAttribute = [](const Token &Tok) {
    return Tok.is(TokenKind::Identifier) && isAttributeKeyword(Tok.Text);
  };
  while (!isAtOperandsEnd() && !IsAttribute(CurrentToken)) {
    if (isAt(TokenKind::Comma)) {
      consumeToken();
      continue;
    }
    const char *Begin = CurrentToken.Text.begin();
    if (isAtWord("target-flags") && NextToken.is(TokenKind::LeftParen)) {
      consumeToken();
      skipTokenOrGroup();
    }
    Operand Op;
    parseRegister(Op, Begin);
    // A register that follows another register without a comma starts a new
    // operand.
    while (!isAtOperandsEnd() && !(Op.isRegister() && isAtRegister()) &&
           (!isAt(TokenKind::Comma) ||
            (HasSingleOperand && !IsAttribute(NextToken))))
      skipTokenOrGroup();
    Op.Text = getConsumedText(Begin);
    Result.Operands.push_back(Op);
  }

  const char *Begin = CurrentToken.Text.begin();
  while (!isAtOperandsEnd())
    skipTokenOrGroup();
  I.Attributes = getConsumedText(Begin);

  if (isAt(TokenKind::ColonColon)) {
    consumeToken();
    Begin = CurrentToken.Text.begin();
    while (!isAtInstructionEnd())
      skipTokenOrGroup();
    I.MemoryOperands = getConsumedText(Begin);
  }
}

void BodyParser::parseInstruction() {
  getOrCreateCurrentBlock();
  const char *Begin = CurrentToken.Text.begin();
  const size_t FirstOperand = Result.Operands.size();
  Instruction I;
  I.BlockIndex = Result.Blocks.size() - 1;
  I.IsInsideBundle = IsInsideBundle;

  while (isAtRegister() || getCurrentRegisterFlag()) {
    const char *DefBegin = CurrentToken.Text.begin();
    Operand Op;
    Op.Flags = Operand::Def;
    parseRegister(Op, DefBegin);
    Op.Text = getConsumedText(DefBegin);
    Result.Operands.push_back(Op);
    ++I.NumLeadingDefs;
    if (isAt(TokenKind::Comma))
      consumeToken();
  }
  while (isAt(TokenKind::Equal))
    consumeToken();

  const char *FlagsBegin = CurrentToken.Text.begin();
  while (isAtInstructionFlag())
    consumeToken();
  I.Flags = getConsumedText(FlagsBegin);
  I.Opcode = CurrentToken.Text.take_front(0);
  if (isAt(TokenKind::Identifier)) {
    I.Opcode = CurrentToken.Text;
    consumeToken();
  }
  parseArguments(I);

  I.Text = getConsumedText(Begin);
  Result.Instructions.push_back(I);
  OperandCounts.push_back(Result.Operands.size() - FirstOperand);
}

void BodyParser::parseStatement() {
  if (isAt(TokenKind::BlockLabel)) {
    parseLabel();
  } else if (isAtWord("successors")) {
    Block &B = getOrCreateCurrentBlock();
    B.Successors.push_back(consumeRestOfLine());
  } else if (isAtWord("liveins")) {
    Block &B = getOrCreateCurrentBlock();
    B.LiveIns.push_back(consumeRestOfLine());
  } else if (isAt(TokenKind::LeftBrace) || isAt(TokenKind::RightBrace)) {
    getOrCreateCurrentBlock();
    IsInsideBundle = isAt(TokenKind::LeftBrace);
    consumeToken();
  } else {
    parseInstruction();
  }
  Block &B = Result.Blocks.back();
  B.Text = getConsumedText(B.Text.begin());
}

/// Sets the ArrayRefs into the vectors, which are no longer reallocated.
void BodyParser::assignArrayRefs() {
  Result.Operands.shrink_to_fit();
  Result.Instructions.shrink_to_fit();
  const Operand *Operands = Result.Operands.data();
  for (auto [I, NumOperands] :
       llvm::zip_equal(Result.Instructions, OperandCounts)) {
    I.Operands = {Operands, NumOperands};
    Operands += NumOperands;
    ArrayRef<Instruction> &BlockInstrs =
        Result.Blocks[I.BlockIndex].Instructions;
    BlockInstrs = {BlockInstrs.empty() ? &I : BlockInstrs.data(),
                   BlockInstrs.size() + 1};
  }
}

Body BodyParser::parse() {
  while (!isAt(TokenKind::End)) {
    if (isAt(TokenKind::Newline))
      consumeToken();
    else
      parseStatement();
  }
  assignArrayRefs();
  return std::move(Result);
}

Body parseBody(StringRef Text, LineStartFinder FindLineStart) {
  return BodyParser(Text, FindLineStart).parse();
}

} // namespace mirls
