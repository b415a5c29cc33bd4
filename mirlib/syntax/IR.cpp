#include "mirlib/syntax/IR.h"
#include "mirlib/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Removes and returns the next token of \p Remaining: a word or a string, with
/// any sigil, or one other character. Sets \p IsAtLineStart if a line break
/// precedes it.
static StringRef takeToken(StringRef &Remaining, bool &IsAtLineStart) {
  IsAtLineStart = false;
  for (;;) {
    Remaining = Remaining.drop_while(isBlank);
    if (Remaining.empty())
      return Remaining;
    if (Remaining.front() != ';' && !isLineBreak(Remaining.front()))
      break;
    takeLine(Remaining);
    IsAtLineStart = true;
  }
  const char FirstChar = Remaining.front();
  size_t Size = FirstChar == '%' || FirstChar == '@' || FirstChar == '!' ||
                FirstChar == '#' || FirstChar == '$';
  if (Remaining.substr(Size).starts_with("\"")) {
    Size += 1 + Remaining.substr(Size + 1)
                    .take_until([](char C) { return C == '"' || C == '\n'; })
                    .size();
    Size += Remaining.substr(Size).starts_with("\"");
  } else {
    Size += Remaining.substr(Size).take_while(isIdentifierChar).size();
  }
  StringRef Token = Remaining.take_front(std::max<size_t>(Size, 1));
  Remaining = Remaining.drop_front(Token.size());
  return Token;
}

static bool isName(StringRef Token) {
  return Token.size() > 1 && (Token[0] == '%' || Token[0] == '@' ||
                              (Token[0] == '!' && llvm::isDigit(Token[1])));
}

static int getBracketDepthDelta(StringRef Token) {
  if (Token.size() != 1)
    return 0;
  const char C = Token.front();
  return (C == '(' || C == '[' || C == '{') -
         (C == ')' || C == ']' || C == '}');
}

namespace {

class IRParser {
public:
  explicit IRParser(StringRef Text) : Remaining(Text) {}

  IRModule parse();

private:
  bool isFollowedBy(StringRef Text) const {
    return Remaining.ltrim(" \t").starts_with(Text);
  }
  std::optional<IREntity::EntityKind>
  classifyEntityStart(StringRef Token) const;
  bool isBodyStart(StringRef Token) const;
  bool isInstructionContinuation(StringRef Token) const;
  void addToBody(IREntity &Function, StringRef Token);

  StringRef Remaining;
  StringRef PreviousToken;
  bool IsAtLineStart = true;
  bool IsInBody = false;
  bool IsInInstruction = false;
  bool HasSeenParameters = false;
  int BracketDepth = 0;
};

} // namespace

std::optional<IREntity::EntityKind>
IRParser::classifyEntityStart(StringRef Token) const {
  // `define` and `declare` also terminate a body whose closing brace is
  // missing.
  if (Token == "define" && !isFollowedBy(":"))
    return IREntity::Definition;
  if (Token == "declare" && !isFollowedBy(":"))
    return IREntity::Declaration;
  if (IsInBody || (BracketDepth > 0 && !IsAtLineStart))
    return std::nullopt;
  if (isFollowedBy("=")) {
    switch (Token.front()) {
    case '@':
      return IREntity::Global;
    case '!':
      return IREntity::Metadata;
    case '%':
      return IREntity::Type;
    case '$':
      return IREntity::Other;
    default:
      break;
    }
  }
  if (IsAtLineStart && !isFollowedBy(":") && !isFollowedBy("(") &&
      (Token == "target" || Token == "attributes" || Token == "module" ||
       Token == "source_filename" || Token.starts_with("uselistorder")))
    return IREntity::Other;
  return std::nullopt;
}

/// The brace of a struct return type or of prefix or prologue data does not
/// start a body.
bool IRParser::isBodyStart(StringRef Token) const {
  return Token == "{" && BracketDepth == 0 && HasSeenParameters &&
         PreviousToken != "prefix" && PreviousToken != "prologue";
}

bool IRParser::isInstructionContinuation(StringRef Token) const {
  static constexpr llvm::StringLiteral Clauses[] = {"to", "unwind", "cleanup",
                                                    "catch", "filter"};
  return IsInInstruction &&
         (!IsAtLineStart || BracketDepth > 0 || PreviousToken == "," ||
          PreviousToken == "=" || llvm::is_contained(Clauses, Token));
}

void IRParser::addToBody(IREntity &Function, StringRef Token) {
  if (Token == "}" && BracketDepth == 0) {
    Function.Body = sliceBetween(Function.Body.begin(), Token.begin());
    IsInBody = false;
    return;
  }
  Function.Body = mergeSlices(Function.Body, Token);
  if (Remaining.starts_with(":") && !isName(Token) &&
      (BracketDepth == 0 || IsAtLineStart)) {
    Function.Labels.push_back(Token);
    Remaining = Remaining.drop_front();
    IsInInstruction = false;
    BracketDepth = 0;
  } else if (isInstructionContinuation(Token)) {
    StringRef &Instruction = Function.Instructions.back();
    Instruction = mergeSlices(Instruction, Token);
  } else {
    Function.Instructions.push_back(Token);
    IsInInstruction = true;
  }
}

IRModule IRParser::parse() {
  IRModule Module;
  for (StringRef Token; !(Token = takeToken(Remaining, IsAtLineStart)).empty();
       PreviousToken = Token) {
    IsAtLineStart |= PreviousToken.empty();
    std::optional NewEntityKind = classifyEntityStart(Token);
    if (NewEntityKind || Module.Entities.empty()) {
      Module.Entities.push_back(
          {NewEntityKind.value_or(IREntity::Other), Token});
      IsInBody = IsInInstruction = HasSeenParameters = false;
      BracketDepth = 0;
    }
    IREntity &Entity = Module.Entities.back();
    Entity.Text = mergeSlices(Entity.Text, Token);
    if (isName(Token))
      Entity.Names.push_back(Token);

    bool IsFunction = Entity.Kind == IREntity::Definition ||
                      Entity.Kind == IREntity::Declaration;
    if (Entity.Name.empty() && Entity.Kind != IREntity::Other &&
        (!IsFunction || Token.starts_with("@")))
      Entity.Name = Token;
    HasSeenParameters |= !Entity.Name.empty() && Token == ")";
    if (Token.starts_with("\"") && Entity.Text.starts_with("target") &&
        Entity.Text.drop_front(strlen("target")).ltrim().starts_with("triple"))
      Module.Triple = Token.trim('"');

    if (IsInBody) {
      addToBody(Entity, Token);
    } else if (Entity.Kind == IREntity::Definition && isBodyStart(Token)) {
      Entity.Body = Token.drop_front();
      IsInBody = true;
      continue;
    }
    BracketDepth = std::max(0, BracketDepth + getBracketDepthDelta(Token));
  }
  return Module;
}

IRModule parseIR(StringRef Text) { return IRParser(Text).parse(); }

} // namespace mirls
