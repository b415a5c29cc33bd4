#include "mirlib/ide/SemanticTokens.h"
#include "mirlib/ide/VisibleLines.h"
#include "mirlib/source/DocumentComments.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static SemanticToken::TokenType getTokenType(SymbolKind Kind) {
  switch (Kind) {
  case SymbolKind::VirtualRegister:
    return SemanticToken::VirtualRegister;
  case SymbolKind::PhysicalRegister:
    return SemanticToken::PhysicalRegister;
  case SymbolKind::Block:
  case SymbolKind::IRBlock:
    return SemanticToken::Block;
  case SymbolKind::IRValue:
    return SemanticToken::IRName;
  case SymbolKind::Global:
    return SemanticToken::Global;
  case SymbolKind::Metadata:
    return SemanticToken::Metadata;
  case SymbolKind::Opcode:
    return SemanticToken::Opcode;
  default:
    return SemanticToken::Slot;
  }
}

/// Returns whether \p Word is a type name, such as `i64` or `float` before a
/// constant, or `s64` or `p0` in a memory operand.
static bool isTypeName(StringRef Word) {
  return (Word.size() > 1 && StringRef("fisp").contains(Word.front()) &&
          llvm::all_of(Word.drop_front(), llvm::isDigit)) ||
         llvm::is_contained(
             {"half", "bfloat", "bf16", "float", "double", "fp128", "x86_fp80"},
             Word);
}

namespace {

/// Collects the semantic tokens in a range of whole lines of one document.
class Tokenizer {
public:
  Tokenizer(const Section &S, StringRef VisibleText)
      : S(S), VisibleText(VisibleText) {}

  void addKeys(const YamlNode &Parent);
  void addSymbols();
  void addBody();
  void addDirectives(const CheckPrefixes &Prefixes);
  void appendTokensTo(std::vector<SemanticToken> &Out);

private:
  void addToken(StringRef Text, SemanticToken::TokenType Type,
                bool IsDefinition = false);
  void addLexedTokens(StringRef Text);
  bool isVisible(StringRef Text) const {
    return Text.begin() <= VisibleText.end() &&
           VisibleText.begin() <= Text.end();
  }

  const Section &S;
  const StringRef VisibleText;
  std::vector<SemanticToken> Tokens;
};

} // namespace

void Tokenizer::addToken(StringRef Text, SemanticToken::TokenType Type,
                         bool IsDefinition) {
  Text = Text.take_until(isLineBreak);
  if (!Text.empty() && containsSlice(VisibleText, Text))
    Tokens.push_back({S.getPosition(Text.begin()), uint32_t(Text.size()), Type,
                      IsDefinition});
}

void Tokenizer::addKeys(const YamlNode &Parent) {
  for (const YamlNode &Entry : Parent.Children) {
    addToken(Entry.Key, SemanticToken::Key);
    if (Entry.Key == "class")
      addToken(Entry.getScalar(), SemanticToken::Class);
    if (isVisible(Entry.Text))
      addKeys(Entry);
  }
}

void Tokenizer::addSymbols() {
  for (const Occurrence &O : S->getIndex().getOccurrencesIn(VisibleText))
    addToken(O.Text, getTokenType(S->getIndex().getSymbol(O).Kind), O.isDef());
}

void Tokenizer::addLexedTokens(StringRef Text) {
  Lexer Lex(Text);
  for (Token T; !(T = Lex.next()).is(TokenKind::End);)
    if (T.is(TokenKind::Identifier))
      addToken(T.Text, isTypeName(T.Text) ? SemanticToken::Type
                                          : SemanticToken::Keyword);
    else if (T.is(TokenKind::Integer) || T.is(TokenKind::Float))
      addToken(T.Text, SemanticToken::Number);
    else if (T.is(TokenKind::SubRegisterIndex))
      addToken(T.Text, SemanticToken::Class);
    else if (T.Text == "$noreg")
      addToken(T.Text, SemanticToken::PhysicalRegister);
}

void Tokenizer::addBody() {
  for (const Block &B : S->getBody().Blocks) {
    if (!isVisible(B.Text))
      continue;
    addLexedTokens(B.Header);
    for (StringRef Line :
         llvm::concat<const StringRef>(B.Successors, B.LiveIns))
      addLexedTokens(Line);
    for (const Instruction &I : B.Instructions) {
      if (!isVisible(I.Text))
        continue;
      for (const Operand &Op : I.Operands) {
        addToken(Op.getSubReg(), SemanticToken::Class);
        addToken(Op.getRegClass(), SemanticToken::Class);
        addToken(Op.getType(), SemanticToken::Type);
      }
      addLexedTokens(I.Text);
    }
  }
}

void Tokenizer::addDirectives(const CheckPrefixes &Prefixes) {
  const CheckDirectives Directives = getCheckDirectives(*S.Doc, Prefixes);
  for (const CheckDirective &Directive : *Directives) {
    if (Directive.Kind >= CheckDirective::Comment || !isVisible(Directive.Text))
      continue;
    addToken(Directive.getName(), SemanticToken::CheckDirective);
    for (const PatternPart &Part : parsePatternParts(Directive)) {
      addToken(Part.DefinedVariable, SemanticToken::CheckVariable, true);
      for (StringRef UsedVariable : Part.UsedVariables)
        addToken(UsedVariable, SemanticToken::CheckVariable);
    }
  }
}

/// Appends the non-overlapping tokens to \p Out. If several tokens start at the
/// same position, the one that was added first is kept.
void Tokenizer::appendTokensTo(std::vector<SemanticToken> &Out) {
  llvm::stable_sort(Tokens, [](const SemanticToken &A, const SemanticToken &B) {
    return A.Begin < B.Begin;
  });
  Position PreviousEnd;
  for (const SemanticToken &T : Tokens)
    if (T.Begin >= PreviousEnd) {
      Out.push_back(T);
      PreviousEnd = {T.Begin.Line, T.Begin.Column + T.Length};
    }
}

std::vector<SemanticToken> computeSemanticTokens(const SourceFile &File,
                                                 Range Lines) {
  const CheckPrefixes Prefixes = File.getTestScript().getCheckPrefixes();
  std::vector<SemanticToken> Result;
  for (const Section &S : getSectionsInRange(File, Lines)) {
    Tokenizer SectionTokenizer(S, getTextInRange(S, Lines));
    SectionTokenizer.addDirectives(Prefixes);
    SectionTokenizer.addSymbols();
    SectionTokenizer.addKeys(S->getYaml());
    SectionTokenizer.addBody();
    SectionTokenizer.appendTokensTo(Result);
  }
  return Result;
}

} // namespace mirls
