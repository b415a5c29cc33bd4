#include "mirlib/ide/hover/Hovers.h"

namespace mirls {

/// Adds the non-empty fields of the YAML \p Entry to \p Text, except `id`.
static void addEntryFields(Markup &Text, const YamlNode &Entry) {
  for (const YamlNode &Field : Entry.Children) {
    std::vector<std::string> Values;
    if (!Field.getScalar().empty() && Field.Key != "id")
      Values.push_back(Field.getScalar().str());
    for (const YamlNode &Item : Field.Children)
      Values.push_back(Item.getScalar().str());
    addListBullet(Text, Field.Key, Values);
  }
}

static void addDefinition(Markup &Text, Reference Def) {
  constexpr size_t MaxLineLength = 400;
  const Section &S = *Def.Sec;
  if (Def.getSymbol().isLocal() && S->getLanguage() == Language::MIR) {
    // The last node of the path is the `id:` field; its parent is the entry.
    const auto Path = S->getYaml().findPathTo(Def.Occ->Text.begin());
    if (Path.size() > 1)
      addEntryFields(Text, *Path[Path.size() - 2]);
  } else if (S->isFunction() && Def.getSymbol().Kind == SymbolKind::Global) {
    Text.addParagraph().addText("A machine function defined in this file.");
  } else {
    StringRef Line =
        getEnclosingLine(S->getText(), Def.Occ->Text.begin()).trim();
    Line.consume_back(" {");
    Text.addCodeBlock(Line.take_front(MaxLineLength) +
                          (Line.size() > MaxLineLength ? " ..." : ""),
                      "llvm");
  }
}

Markup describeSymbolDefinition(const SourceFile &File, Reference Ref) {
  const Symbol &Sym = Ref.getSymbol();
  const std::vector<Reference> Defs =
      findIndexedDefinitions(File, Ref.getRange().Begin);
  Markup Text;
  if (Defs.empty())
    return Text;
  Text.addBold(getSymbolKindName(Sym.Kind))
      .addText(" ")
      .addCode(Sym.getSpelling())
      .addText(", line " + Twine(Defs.front().getRange().Begin.Line + 1));
  if (Sym.isLocal())
    Text.addText(", " + formatCount(Sym.Occurrences.size() - 1, "use"));
  addDefinition(Text, Defs.front());
  return Text;
}

} // namespace mirls
