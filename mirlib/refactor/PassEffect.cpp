#include "mirlib/refactor/PassEffect.h"
#include "mirlib/refactor/NormalizeOutput.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

PrintedFunction printFunction(const Candidate &Input, StringRef Name,
                              const AnalysisContext &Ctx) {
  PrintedFunction Printed{Input.runLlc(Ctx)};
  Printed.Output = SourceFile::parse("output.mir", Printed.Result.Stdout);
  if (Printed.Result.isSuccess())
    Printed.Function = Printed.Output->findFunction(Name);
  return Printed;
}

namespace {

/// Renumbers the symbols of one function by first occurrence. The MIR parser
/// closes the gaps in their numbers, and reverses the fixed stack objects.
class SymbolNormalizer {
public:
  struct Line {
    StringRef Text;
    std::string NormalizedText;
  };

  std::vector<Line> normalizeEntry(const YamlNode *Entry);

private:
  std::string renameSymbol(StringRef Spelling);
  std::string normalizeLine(StringRef Text);

  llvm::StringMap<size_t> Numbers;
};

} // namespace

std::string SymbolNormalizer::renameSymbol(StringRef Spelling) {
  return "#" + std::to_string(
                   Numbers.try_emplace(Spelling, Numbers.size()).first->second);
}

std::string SymbolNormalizer::normalizeLine(StringRef Text) {
  const std::string Line = normalizeMIRLine(
      Text, [&](StringRef Register) { return renameSymbol(Register); });
  std::string Result;
  const char *CopiedEnd = Line.data();
  for (const Token &Tok : tokenize(Line))
    if (llvm::is_contained({TokenKind::BlockLabel, TokenKind::Block,
                            TokenKind::StackSlot, TokenKind::FixedStackSlot,
                            TokenKind::Metadata},
                           Tok.Kind)) {
      Result += sliceBetween(CopiedEnd, Tok.Text.begin());
      Result += renameSymbol(Tok.Text.ltrim('%'));
      CopiedEnd = Tok.Text.end();
    }
  return Result += sliceBetween(CopiedEnd, Line.data() + Line.size());
}

std::vector<SymbolNormalizer::Line>
SymbolNormalizer::normalizeEntry(const YamlNode *Entry) {
  std::vector<Line> Lines;
  if (!Entry)
    return Lines;
  if (Entry->Key != "stack" && Entry->Key != "fixedStack") {
    for (StringRef Remaining = Entry->Text; !Remaining.empty();)
      if (const StringRef Text = takeLine(Remaining).trim(); !Text.empty())
        Lines.push_back({Text, normalizeLine(Text)});
    return Lines;
  }
  for (const YamlNode &Object : Entry->Children) {
    Line &Fields = Lines.emplace_back(Object.Text);
    for (const YamlNode &Field : Object.Children)
      if (Field.Key != "id" && Field.Key != "name")
        Fields.NormalizedText += normalizeLine(Field.Text) + ",";
  }
  std::ranges::sort(Lines, {}, &Line::NormalizedText);
  return Lines;
}

std::vector<KeyDifference> compareFunctionKeys(const Document &OldFunction,
                                               const Document &NewFunction) {
  if (OldFunction.getText() == NewFunction.getText())
    return {};
  const YamlNode &OldRoot = OldFunction.getYaml(),
                 &NewRoot = NewFunction.getYaml();
  std::vector<StringRef> Keys = {"body"};
  for (const YamlNode *Root : {&OldRoot, &NewRoot})
    for (const YamlNode &Entry : Root->Children)
      if (!llvm::is_contained(Keys, Entry.Key) && Entry.Key != "registers" &&
          Entry.getScalar() != "true" && Entry.getScalar() != "false")
        Keys.push_back(Entry.Key);

  std::vector<KeyDifference> Differences;
  SymbolNormalizer OldNormalizer, NewNormalizer;
  for (StringRef Key : Keys) {
    const auto OldLines = OldNormalizer.normalizeEntry(OldRoot.findChild(Key)),
               NewLines = NewNormalizer.normalizeEntry(NewRoot.findChild(Key));
    constexpr auto GetText = &SymbolNormalizer::Line::NormalizedText;
    const auto [OldIt, NewIt] =
        std::ranges::mismatch(OldLines, NewLines, {}, GetText, GetText);
    auto FormatLine = [](auto It, auto End) {
      StringRef Remaining = It == End ? "" : It->Text;
      return collapseBlanks(takeLine(Remaining).trim());
    };
    if (OldIt != OldLines.end() || NewIt != NewLines.end())
      Differences.push_back({Key.str(), FormatLine(OldIt, OldLines.end()),
                             FormatLine(NewIt, NewLines.end())});
  }
  return Differences;
}

} // namespace mirls
