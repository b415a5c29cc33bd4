#include "mirlib/ide/CrossReference.h"
#include "mirlib/lit/PatternWords.h"
#include "mirlib/source/DocumentComments.h"

namespace mirls {

static std::optional<NamedToken> parseName(StringRef Name) {
  SmallVector<Token, 16> Tokens = tokenize(Name);
  if (Tokens.size() != 1)
    return std::nullopt;
  if (Tokens.front().is(TokenKind::Identifier))
    return NamedToken{SymbolKind::Opcode, Tokens.front().Text, {}};
  std::optional<NamedToken> NameTok = parseNamedToken(Tokens.front());
  return NameTok && !NameTok->Name.empty() ? NameTok : std::nullopt;
}

llvm::Error validateName(StringRef Name) {
  if (parseName(Name))
    return llvm::Error::success();
  return llvm::createStringError(
      "'" + Name +
      "' is not a name such as %2, %bb.1, %stack.0, '$x10', @callee or G_ADD");
}

/// Returns the name of the IR function that contains \p Cursor, or an empty
/// string.
static std::string getEnclosingFunctionName(const Document &IR,
                                            const char *Cursor) {
  const IREntity *Entity = findNodeAt(IR.getIR().Entities, Cursor);
  if (!Entity || Entity->Kind != IREntity::Definition)
    return "";
  const Occurrence *Name = IR.getIndex().findOccurrenceAt(Entity->Name.begin());
  return Name ? IR.getIndex().getSymbol(*Name).Name.str() : "";
}

/// Appends the check directives of \p S that spell the opcode \p Name.
static void addCheckRows(const SourceFile &File, const Section &S,
                         StringRef Name, const CrossReferenceQuery &Query,
                         std::vector<CrossReferenceRow> &Rows) {
  const CheckDirectives Checks =
      getCheckDirectives(*S.Doc, File.getTestScript().getCheckPrefixes());
  for (const CheckDirective &Check : *Checks) {
    const SmallVector<StringRef> Words = getLiteralWords(Check);
    const StringRef *Word = llvm::find(Words, Name);
    if (Word == Words.end())
      continue;
    // A directive outside a function may check any of them.
    std::string FunctionName;
    if (S->isIR())
      FunctionName = getEnclosingFunctionName(*S.Doc, Word->begin());
    else if (containsSlice(S->getYaml().Text, *Word))
      FunctionName = S->getName();
    const Range Loc = S.getRange(*Word);
    if (Query.FunctionName.empty() || FunctionName == Query.FunctionName)
      Rows.push_back({Loc, File.getLine(Loc.Begin.Line).trim().str(),
                      std::move(FunctionName), /*IsCheck=*/true});
  }
}

std::vector<CrossReferenceRow>
findCrossReferences(const SourceFile &File, const CrossReferenceQuery &Query) {
  std::vector<CrossReferenceRow> Rows;
  std::optional<NamedToken> NameTok = parseName(Query.Name);
  if (!NameTok)
    return Rows;
  DocumentIndex TempIndex;
  const StringRef Name = TempIndex.canonicalizeName(NameTok->Name);
  // Search the text first, which is much faster than indexing the document.
  const bool HasUniqueSpelling = llvm::all_of(Name, isIdentifierChar);

  for (const Section &S : File.getSections()) {
    if ((HasUniqueSpelling && !S->getText().contains(Name)) ||
        (!S->isIR() && !Query.FunctionName.empty() &&
         S->getName() != Query.FunctionName))
      continue;
    for (const Occurrence &O : S->getIndex().getOccurrences()) {
      const Symbol &Sym = S->getIndex().getSymbol(O);
      if (Sym.Kind != NameTok->Kind || Sym.Name != Name ||
          (Query.IsDefinitionsOnly && !O.isDef()))
        continue;
      CrossReferenceRow Row{
          S.getRange(O.Text), "",
          S->isIR() ? getEnclosingFunctionName(*S.Doc, O.Text.begin())
                    : S->getName().str()};
      const uint32_t Line = Row.Loc.Begin.Line;
      if ((!Rows.empty() && Rows.back().Loc.Begin.Line == Line) ||
          (!Query.FunctionName.empty() &&
           Row.FunctionName != Query.FunctionName))
        continue;
      Row.Text = File.getLine(Line).trim();
      Row.PassPosition = S->getDump().Banner.formatPosition();
      Rows.push_back(std::move(Row));
    }
    if (NameTok->Kind == SymbolKind::Opcode && !Query.IsDefinitionsOnly)
      addCheckRows(File, S, Name, Query, Rows);
  }
  auto GetLine = [](const CrossReferenceRow &Row) {
    return Row.Loc.Begin.Line;
  };
  std::ranges::stable_sort(Rows, {}, GetLine);
  Rows.erase(std::ranges::unique(Rows, {}, GetLine).begin(), Rows.end());
  return Rows;
}

std::string formatListing(StringRef Path, const CrossReferenceQuery &Query,
                          ArrayRef<CrossReferenceRow> Rows) {
  std::string Listing;
  llvm::raw_string_ostream OS(Listing);
  OS << "Cross Reference: " << Path << "\n\nLines Matching "
     << (Query.IsDefinitionsOnly ? "defs:" : "refs:") << Query.Name << '\n';
  for (const CrossReferenceRow &Row : Rows) {
    OS << Row.Loc.Begin.Line + 1 << ' ' << Row.Text;
    if (!Row.FunctionName.empty())
      OS << "  in " << Row.FunctionName << "()";
    if (!Row.PassPosition.empty())
      OS << ' ' << Row.PassPosition;
    OS << (Row.IsCheck ? "  [check]\n" : "\n");
  }
  return Listing;
}

} // namespace mirls
