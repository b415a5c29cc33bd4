#include "mirlib/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include <array>

using llvm::isAlpha;
using llvm::isDigit;

namespace mirls {

bool isIdentifierChar(char C) {
  static constexpr auto Table = [] {
    std::array<bool, 256> CharTable{};
    for (unsigned char Byte : std::string_view("abcdefghijklmnopqrstuvwxyz"
                                               "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                               "0123456789_-.$"))
      CharTable[Byte] = true;
    return CharTable;
  }();
  return Table[static_cast<unsigned char>(C)];
}

bool Lexer::consumePrefix(StringRef Prefix) {
  if (!sliceBetween(Cursor, End).starts_with(Prefix))
    return false;
  Cursor += Prefix.size();
  return true;
}

template <typename Predicate> void Lexer::skipWhile(Predicate Pred) {
  while (Cursor != End && Pred(*Cursor))
    ++Cursor;
}

/// A quoted string has no escape for the quote character. An unterminated
/// string ends at the line break.
void Lexer::skipQuoted() {
  const char Quote = *Cursor++;
  skipWhile([&](char C) { return C != Quote && !isLineBreak(C); });
  if (peek() == Quote)
    ++Cursor;
}

void Lexer::skipName() {
  if (peek() == '"')
    skipQuoted();
  else if (isDigit(peek()))
    skipWhile(isDigit);
  else
    skipWhile(isIdentifierChar);
}

void Lexer::skipNumberAndName() {
  skipWhile(isDigit);
  if (peek() == '.')
    skipWhile(isIdentifierChar);
}

TokenKind Lexer::scanPercent() {
  ++Cursor;
  if (isDigit(peek())) {
    skipWhile(isDigit);
    return TokenKind::VirtualRegister;
  }
  const char *WordBegin = Cursor;
  skipWhile(isRegisterChar);
  if (Cursor == WordBegin)
    return TokenKind::Unknown;
  if (peek() != '.')
    return TokenKind::VirtualRegister;

  StringRef Prefix = sliceBetween(WordBegin, Cursor);
  if (Prefix == "bb" || (Prefix == "stack" && isDigit(peek(1)))) {
    ++Cursor;
    skipNumberAndName();
    return Prefix == "bb" ? TokenKind::Block : TokenKind::StackSlot;
  }
  TokenKind Kind = TokenKind::VirtualRegister;
  if (Prefix == "ir")
    Kind = TokenKind::IRValue;
  else if (Prefix == "ir-block")
    Kind = TokenKind::IRBlock;
  else if (Prefix == "subreg")
    Kind = TokenKind::SubRegisterIndex;
  else if (Prefix == "fixed-stack" && isDigit(peek(1)))
    Kind = TokenKind::FixedStackSlot;
  else if (Prefix == "const" && isDigit(peek(1)))
    Kind = TokenKind::Constant;
  else if (Prefix == "jump-table" && isDigit(peek(1)))
    Kind = TokenKind::JumpTable;
  if (Kind != TokenKind::VirtualRegister) {
    ++Cursor;
    skipName();
  }
  return Kind;
}

TokenKind Lexer::scanNumber() {
  if (peek() == '0' && llvm::toLower(peek(1)) == 'x') {
    Cursor += 2;
    bool HasFloatPrefix = StringRef("HKLMR").contains(peek());
    Cursor += HasFloatPrefix;
    skipWhile(llvm::isHexDigit);
    return HasFloatPrefix ? TokenKind::Float : TokenKind::Integer;
  }
  ++Cursor;
  skipWhile(isDigit);
  if (!consumePrefix("."))
    return TokenKind::Integer;
  skipWhile(isDigit);
  size_t SignLength = peek(1) == '+' || peek(1) == '-';
  if (llvm::toLower(peek()) == 'e' && isDigit(peek(1 + SignLength))) {
    Cursor += 1 + SignLength;
    skipWhile(isDigit);
  }
  return TokenKind::Float;
}

TokenKind Lexer::scanExclamation() {
  ++Cursor;
  if (!isIdentifierChar(peek()))
    return TokenKind::Punctuation;
  bool IsNumbered = isDigit(peek());
  skipName();
  return IsNumbered ? TokenKind::Metadata : TokenKind::MetadataKeyword;
}

/// Like LLVM, searches for `*/` across lines, starting at the opening '*'.
TokenKind Lexer::scanOperandComment() {
  size_t CloseOffset = IsPastLastCommentEnd
                           ? StringRef::npos
                           : sliceBetween(Cursor, End).find("*/");
  if (CloseOffset != StringRef::npos) {
    Cursor += CloseOffset + 2;
    return TokenKind::OperandComment;
  }
  IsPastLastCommentEnd = true;
  skipWhile([](char C) { return !isLineBreak(C); });
  return TokenKind::UnclosedComment;
}

TokenKind Lexer::scanToken() {
  auto ConsumeOneChar = [&](TokenKind Kind) {
    ++Cursor;
    return Kind;
  };
  const char FirstChar = *Cursor;
  switch (FirstChar) {
  case '\r':
    Cursor += peek(1) == '\n';
    [[fallthrough]];
  case '\n':
    return ConsumeOneChar(TokenKind::Newline);
  case ';':
    Cursor += getEnclosingLine(sliceBetween(Cursor, End), Cursor).size();
    return TokenKind::Comment;
  case '%':
    return scanPercent();
  case '$':
    ++Cursor;
    skipWhile(isRegisterChar);
    return TokenKind::PhysicalRegister;
  case '@':
  case '&':
    ++Cursor;
    skipName();
    return FirstChar == '@' ? TokenKind::Global : TokenKind::ExternalSymbol;
  case '!':
    return scanExclamation();
  case '"':
  case '`':
    skipQuoted();
    return FirstChar == '"' ? TokenKind::String : TokenKind::QuotedIR;
  case '<':
    if (!consumePrefix("<mcsymbol "))
      return ConsumeOneChar(TokenKind::Punctuation);
    if (peek() == '"')
      skipQuoted();
    skipWhile(isIdentifierChar);
    consumePrefix(">");
    return TokenKind::MCSymbol;
  case '/':
    return peek(1) == '*' ? scanOperandComment()
                          : ConsumeOneChar(TokenKind::Unknown);
  case ':':
    return consumePrefix("::") ? TokenKind::ColonColon
                               : ConsumeOneChar(TokenKind::Colon);
  case '-':
    return isDigit(peek(1)) ? scanNumber()
                            : ConsumeOneChar(TokenKind::Punctuation);
  case '+':
  case '>':
    return ConsumeOneChar(TokenKind::Punctuation);
  case ',':
    return ConsumeOneChar(TokenKind::Comma);
  case '=':
    return ConsumeOneChar(TokenKind::Equal);
  case '.':
    return ConsumeOneChar(TokenKind::Dot);
  case '(':
    return ConsumeOneChar(TokenKind::LeftParen);
  case ')':
    return ConsumeOneChar(TokenKind::RightParen);
  case '{':
    return ConsumeOneChar(TokenKind::LeftBrace);
  case '}':
    return ConsumeOneChar(TokenKind::RightBrace);
  default:
    break;
  }
  if (isDigit(FirstChar))
    return scanNumber();
  if (FirstChar == 'b' && consumePrefix("bb.")) {
    skipNumberAndName();
    return TokenKind::BlockLabel;
  }
  // In LLVM 23's `reguse tiedto:$0`, `$0` is an operand index, not a register.
  if (FirstChar == 't' && consumePrefix("tiedto:$")) {
    skipWhile(isDigit);
    return TokenKind::Identifier;
  }
  if (isAlpha(FirstChar) || FirstChar == '_') {
    skipWhile(isIdentifierChar);
    return TokenKind::Identifier;
  }
  // Never end a token in the middle of a UTF-8 sequence.
  ++Cursor;
  skipWhile([](char C) { return (C & 0xC0) == 0x80; });
  return TokenKind::Unknown;
}

Token Lexer::next() {
  skipWhile(isBlank);
  const char *Begin = Cursor;
  TokenKind Kind = Cursor == End ? TokenKind::End : scanToken();
  return {Kind, sliceBetween(Begin, Cursor)};
}

SmallVector<Token, 16> tokenize(StringRef Text) {
  SmallVector<Token, 16> Tokens;
  Lexer Lex(Text);
  for (Token Tok = Lex.next(); !Tok.is(TokenKind::End); Tok = Lex.next())
    Tokens.push_back(Tok);
  return Tokens;
}

} // namespace mirls
