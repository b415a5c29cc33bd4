#include "mirlib/syntax/TableGenOutline.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Returns the length of the comment that starts \p Text. Comments nest.
static size_t getNestedCommentLength(StringRef Text) {
  size_t Length = 2;
  for (unsigned Depth = 1; Depth && Length < Text.size();) {
    const StringRef Pair = Text.substr(Length, 2);
    Depth += (Pair == "/*") - (Pair == "*/");
    Length += Pair == "/*" || Pair == "*/" ? 2 : 1;
  }
  return Length;
}

static size_t getTableGenTokenLength(StringRef Text) {
  size_t Length = 1;
  if (Text[0] == '"') {
    while (Length < Text.size() && Text[Length] != '"' &&
           !isLineBreak(Text[Length]))
      Length += Text[Length] == '\\' ? 2 : 1;
    return Length + 1;
  }
  if (Text[0] == '[' && Text.starts_with("[{"))
    return std::min(Text.find("}]"), Text.size()) + 2;
  if (isWordChar(Text[0]) || Text[0] == '$' || Text[0] == '!')
    while (Length < Text.size() && isWordChar(Text[Length]))
      ++Length;
  return Length;
}

StringRef takeTableGenToken(StringRef &Remaining) {
  while (!(Remaining = Remaining.drop_while(llvm::isSpace)).empty()) {
    if (Remaining[0] == '/' && Remaining.starts_with("//")) {
      takeLine(Remaining);
    } else if (Remaining[0] == '/' && Remaining.starts_with("/*")) {
      Remaining = Remaining.substr(getNestedCommentLength(Remaining));
    } else {
      const StringRef Token =
          Remaining.take_front(getTableGenTokenLength(Remaining));
      Remaining = Remaining.drop_front(Token.size());
      return Token;
    }
  }
  return Remaining;
}

static std::optional<TableGenStatement::StatementKind>
getTableGenStatementKind(StringRef Keyword) {
  if (Keyword == "def")
    return TableGenStatement::Def;
  if (Keyword == "defm")
    return TableGenStatement::Defm;
  if (Keyword == "class")
    return TableGenStatement::Class;
  if (Keyword == "multiclass")
    return TableGenStatement::Multiclass;
  return std::nullopt;
}

/// Reads the name and the parent classes of \p Statement from \p Remaining.
/// Stops before the body, the `;` or the next statement.
static void parseTableGenHeader(TableGenStatement &Statement,
                                StringRef &Remaining) {
  unsigned Depth = 0, NameTokenCount = 0;
  bool IsInName = true, ExpectsParent = false;
  for (;;) {
    StringRef Lookahead = Remaining;
    const StringRef Token = takeTableGenToken(Lookahead);
    if (Token.empty() || Token[0] == ';' || (Token[0] == '{' && !Depth) ||
        getTableGenStatementKind(Token))
      break;
    Remaining = Lookahead;
    Statement.Text = mergeSlices(Statement.Text, Token);
    if (std::exchange(ExpectsParent, false))
      Statement.ParentClasses.push_back(Token);
    const char Punctuator = Token.size() == 1 ? Token[0] : '\0';
    if (Punctuator == '<' || Punctuator == '(' || Punctuator == '[')
      ++Depth;
    if (Depth && (Punctuator == '>' || Punctuator == ')' || Punctuator == ']'))
      --Depth;
    if (!Depth && (Punctuator == ':' || Punctuator == ',')) {
      IsInName = false;
      ExpectsParent = true;
    }
    if (IsInName && ++NameTokenCount == 1 &&
        (isWordChar(Token[0]) || Token[0] == '"'))
      Statement.Name = Token.trim('"');
  }
  Statement.HasLiteralName = NameTokenCount == 1;
}

std::vector<TableGenStatement> parseTableGenOutline(StringRef Text) {
  std::vector<TableGenStatement> Statements;
  StringRef Multiclass;
  // The depth of braces in the body of Multiclass.
  unsigned BraceDepth = 0;
  for (StringRef Token; !(Token = takeTableGenToken(Text)).empty();) {
    if (auto Kind = getTableGenStatementKind(Token)) {
      TableGenStatement &Statement = Statements.emplace_back(*Kind, Token);
      parseTableGenHeader(Statement, Text);
      if (Kind == TableGenStatement::Multiclass) {
        Multiclass = Statement.Name;
        BraceDepth = 0;
      } else {
        Statement.EnclosingMulticlass = Multiclass;
      }
    } else if (!Multiclass.empty()) {
      BraceDepth += (Token[0] == '{') - (Token[0] == '}' && BraceDepth);
      if (!BraceDepth)
        Multiclass = {};
    }
  }
  return Statements;
}

std::vector<StringRef> findTableGenIncludes(StringRef Text) {
  std::vector<StringRef> Names;
  while (!(Text = Text.split("include").second).empty()) {
    StringRef Lookahead = Text;
    if (StringRef Token = takeTableGenToken(Lookahead); Token.starts_with("\""))
      Names.push_back(Token.trim('"'));
  }
  return Names;
}

} // namespace mirls
