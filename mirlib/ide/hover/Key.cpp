#include "mirlib/ide/KeyDocumentation.h"
#include "mirlib/ide/hover/Hovers.h"

namespace mirls {

static Markup describeKey(StringRef Path, const TargetTables &Tables) {
  const KeyDescription *Key = Tables.findKey(Path);
  const StringRef Documentation = getKeyDocumentation(Path);
  Markup Text;
  // Without a target the key table is empty, so unknown keys cannot be
  // detected.
  if (!Key && (Documentation.empty() || !Tables.Keys.empty()))
    return Text;
  Text.addBold("key").addText(" ").addCode(Path);
  if (Key)
    Text.addText(": " + formatValueType(*Key) +
                 (Key->IsRequired ? ", required" : ""));
  if (!Documentation.empty())
    Text.addParagraph().addText(Documentation);
  return Text;
}

std::optional<Hover> computeKeyHover(const SourceFile &File, Position Pos,
                                     const AnalysisContext &Ctx) {
  const Section &S = File.getSectionAt(Pos.Line);
  const char *Cursor = S.getCursor(Pos);
  const SmallVector<const YamlNode *, 4> Entries =
      S->getYaml().findPathTo(Cursor);
  if (Entries.empty())
    return std::nullopt;
  const YamlNode &Entry = *Entries.back();
  Hover Result;
  if (containsCursor(Entry.Key, Cursor))
    Result = {
        S.getRange(Entry.Key),
        describeKey(getKeyPath(Entries), TargetInfo(File, Ctx).getTables())};
  else if (Entry.Key == "class" && containsCursor(Entry.getScalar(), Cursor))
    Result = {S.getRange(Entry.getScalar()),
              describeTableEntry(Entry.getScalar(),
                                 TargetInfo(File, Ctx).getTables())};
  if (Result.Content.empty())
    return std::nullopt;
  return Result;
}

} // namespace mirls
