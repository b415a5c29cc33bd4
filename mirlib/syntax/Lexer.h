// The lexer for machine function bodies. Token boundaries match LLVM's MILexer,
// but it accepts any bytes and does not evaluate literals.
#pragma once

#include "mirlib/support/Text.h"

namespace mirls {

enum class TokenKind : uint8_t {
  End,
  Newline,
  Unknown,
  Comment,          // ; to the end of the line
  OperandComment,   // /* ... */
  UnclosedComment,  // /* to the end of the line, when no */ follows
  Identifier,       // opcodes, keywords, classes and scalar types
  Integer,          // 12, -3, 0x1f
  Float,            // 1.0e+00
  String,           // "text"
  QuotedIR,         // `ptr undef`
  VirtualRegister,  // %0, %sum
  PhysicalRegister, // $x0
  BlockLabel,       // bb.0.entry
  Block,            // %bb.0.entry
  StackSlot,        // %stack.0.name
  FixedStackSlot,   // %fixed-stack.0
  Constant,         // %const.0
  JumpTable,        // %jump-table.0
  SubRegisterIndex, // %subreg.sub_32
  IRValue,          // %ir.p
  IRBlock,          // %ir-block.entry
  Global,           // @f
  ExternalSymbol,   // &memcpy
  MCSymbol,         // <mcsymbol .Ltmp>
  Metadata,         // !7
  MetadataKeyword,  // !tbaa, !DILocation
  Comma,
  Equal,
  Colon,
  ColonColon,
  Dot,
  LeftParen,
  RightParen,
  LeftBrace,
  RightBrace,
  Punctuation, // + - < > !
};

struct Token {
  TokenKind Kind = TokenKind::End;
  StringRef Text;

  bool is(TokenKind K) const { return Kind == K; }
  bool isComment() const {
    return is(TokenKind::Comment) || is(TokenKind::OperandComment) ||
           is(TokenKind::UnclosedComment);
  }
};

class Lexer {
public:
  explicit Lexer(StringRef Text) : Cursor(Text.begin()), End(Text.end()) {}

  /// Returns the next token. At the end of the text, every call returns
  /// TokenKind::End.
  Token next();

private:
  char peek(size_t Offset = 0) const {
    return Offset < size_t(End - Cursor) ? Cursor[Offset] : '\0';
  }
  bool consumePrefix(StringRef Prefix);
  template <typename Predicate> void skipWhile(Predicate Pred);
  void skipQuoted();
  void skipName();
  void skipNumberAndName();

  TokenKind scanToken();
  TokenKind scanPercent();
  TokenKind scanNumber();
  TokenKind scanExclamation();
  TokenKind scanOperandComment();

  const char *Cursor;
  const char *End;
  bool IsPastLastCommentEnd = false;
};

/// Returns all tokens of \p Text, excluding TokenKind::End.
SmallVector<Token, 16> tokenize(StringRef Text);

/// Whether \p C can be part of an opcode, a keyword or an unquoted IR name.
bool isIdentifierChar(char C);

/// Whether \p C can be part of a register's name.
inline bool isRegisterChar(char C) { return C != '.' && isIdentifierChar(C); }

} // namespace mirls
