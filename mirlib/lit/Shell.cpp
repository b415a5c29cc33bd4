#include "mirlib/lit/Shell.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

void LocatedText::append(StringRef Slice, Position Start) {
  Text += Slice;
  for (uint32_t I = 0; I < Slice.size(); ++I)
    Origins.push_back({Start.Line, Start.Column + I});
}

void LocatedText::appendReplacement(StringRef Replacement, Position Origin) {
  Text += Replacement;
  Origins.resize(Text.size(), Origin);
}

Range LocatedText::getRange(size_t Begin, size_t End) const {
  Position LastPos = Origins[End - 1];
  return {Origins[Begin], {LastPos.Line, LastPos.Column + 1}};
}

static bool isOperatorChar(char C) { return StringRef("|&;<>").contains(C); }

bool isLitRedirection(StringRef Operator) {
  return llvm::is_contained({"<", ">", ">>", "2>", "2>>", "2>&", "&>", ">&"},
                            Operator);
}

std::optional<std::string> ShellCommand::getStdinFile() const {
  for (const Redirection &Redirect : llvm::reverse(Redirections))
    if (Redirect.Operator == "<" || Redirect.Operator == "0<")
      return Redirect.Target.Text;
  return std::nullopt;
}

/// Moves `not`, `!`, `not --crash` and `env A=B` into the command's fields.
static void extractWrapperCommands(ShellCommand &Command) {
  ArrayRef<ShellWord> Words = Command.Words;
  SmallVector<StringRef> NegationWords;
  while (Words.size() > 1 &&
         llvm::is_contained({"not", "!", "env"}, Words[0].Text)) {
    const StringRef Wrapper = Words.consume_front().Text;
    if (Wrapper == "env") {
      while (Words.size() > 1 && StringRef(Words[0].Text).contains('='))
        Command.Environment.push_back(Words.consume_front().Text);
      continue;
    }
    NegationWords.push_back(Wrapper);
    if (Wrapper == "not" && Words[0].Text == "--crash") {
      Command.ExpectsCrash = true;
      NegationWords.push_back(Words.consume_front().Text);
    } else {
      ++Command.NumNegations;
    }
  }
  Command.NegationWords = llvm::join(NegationWords, " ");
  Command.Words.erase(Command.Words.begin(),
                      Command.Words.end() - Words.size());
}

namespace {

class ShellParser {
public:
  explicit ShellParser(const LocatedText &Line)
      : Line(Line), Remaining(Line.Text) {}

  ShellLine parse();

private:
  size_t getOffset() const { return Line.Text.size() - Remaining.size(); }
  void consumeChar(ShellWord &Word);
  void parseQuotedString(ShellWord &Word);
  ShellWord parseWord();
  StringRef parseRedirectionOperator();
  ShellCommand parseCommand();

  const LocatedText &Line;
  StringRef Remaining;
  ShellLine Result;
};

} // namespace

void ShellParser::consumeChar(ShellWord &Word) {
  Word.append(Remaining.take_front(), Line.Origins[getOffset()]);
  Remaining = Remaining.drop_front();
}

void ShellParser::parseQuotedString(ShellWord &Word) {
  const StringRef Quote = Remaining.take_front();
  Remaining = Remaining.drop_front();
  while (!Remaining.consume_front(Quote)) {
    if (Remaining.empty()) {
      Result.SyntaxError = "unterminated quoted string";
      return;
    }
    if (Quote == "\"" && Remaining.size() > 1 && Remaining[0] == '\\' &&
        StringRef("\"\\$").contains(Remaining[1]))
      Remaining = Remaining.drop_front();
    consumeChar(Word);
  }
}

ShellWord ShellParser::parseWord() {
  ShellWord Word;
  const size_t Begin = getOffset();
  bool HasQuotedWildcard = false, HasUnquotedWildcard = false;
  while (!Remaining.empty() && !llvm::isSpace(Remaining[0]) &&
         !isOperatorChar(Remaining[0])) {
    // At the start of a word, lit recognizes neither an escape nor a wildcard.
    const bool IsWordStart = getOffset() == Begin;
    if (Remaining[0] == '\'' || Remaining[0] == '"') {
      const size_t Size = Word.Text.size();
      parseQuotedString(Word);
      HasQuotedWildcard |= !IsWordStart && Word.Text.find_first_of(
                                               "*?", Size) != std::string::npos;
      continue;
    }
    HasUnquotedWildcard |=
        !IsWordStart && StringRef("*?").contains(Remaining[0]);
    if (!IsWordStart && Remaining[0] == '\\' && Remaining.size() > 1)
      Remaining = Remaining.drop_front();
    consumeChar(Word);
  }
  if (HasQuotedWildcard && HasUnquotedWildcard)
    Result.SyntaxError = "a word has both a quoted and an unquoted wildcard";
  Word.Loc =
      Line.getRange(getOffset() == Begin ? Begin - 1 : Begin, getOffset());
  return Word;
}

StringRef ShellParser::parseRedirectionOperator() {
  StringRef Lookahead = Remaining.drop_while(llvm::isDigit);
  bool HasDescriptor = Lookahead.size() < Remaining.size();
  for (StringRef Operator : {">>", ">&", "<&", "<<", "&>", ">", "<"}) {
    if ((Operator == "&>" && HasDescriptor) ||
        !Lookahead.consume_front(Operator))
      continue;
    StringRef OperatorText = Remaining.drop_back(Lookahead.size());
    Remaining = Lookahead.ltrim();
    return OperatorText;
  }
  return {};
}

ShellCommand ShellParser::parseCommand() {
  ShellCommand Command;
  while (!(Remaining = Remaining.ltrim()).empty()) {
    if (StringRef Operator = parseRedirectionOperator(); !Operator.empty()) {
      if (Command.Words.empty())
        Result.SyntaxError = "a redirection precedes its command";
      Command.Redirections.push_back({Operator.str(), parseWord()});
      if (Command.Redirections.back().Target.Text.empty())
        Result.SyntaxError =
            "expected a file name after the redirection operator";
    } else if (isOperatorChar(Remaining.front())) {
      break;
    } else {
      Command.Words.push_back(parseWord());
    }
  }
  extractWrapperCommands(Command);
  return Command;
}

ShellLine ShellParser::parse() {
  std::string Connector;
  while (!Remaining.ltrim().empty()) {
    ShellPipeline &Pipeline = Result.Pipelines.emplace_back();
    Pipeline.Connector = Connector;
    do {
      Pipeline.Commands.push_back(parseCommand());
      if (Pipeline.Commands.back().Words.empty() && !Result.SyntaxError)
        Result.SyntaxError =
            "expected a command on each side of the shell operator";
    } while (!Remaining.starts_with("||") && Remaining.consume_front("|"));
    bool IsLogicalOperator =
        Remaining.starts_with("||") || Remaining.starts_with("&&");
    Connector = Remaining.take_front(IsLogicalOperator ? 2 : 1).str();
    Remaining = Remaining.drop_front(Connector.size());
  }
  if (!Connector.empty())
    Result.SyntaxError =
        "expected a command on each side of the shell operator";
  return std::move(Result);
}

ShellLine parseShellLine(const LocatedText &Line) {
  return ShellParser(Line).parse();
}

} // namespace mirls
