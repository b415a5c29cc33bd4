#include "mirlib/lint/ErrorContext.h"
#include "mirlib/lint/Suggestions.h"
#include "mirlib/query/TargetInfo.h"

namespace mirls::rules {

/// Returns the keys that are valid in the mapping that contains the last node
/// of \p Path.
static NameList getValidSiblingKeys(const TargetTables &Tables,
                                    ArrayRef<const YamlNode *> Path) {
  std::string ParentPath;
  for (const YamlNode *Node : Path.drop_back())
    if (!Node->Key.empty())
      ParentPath += Node->Key.str() + ".";
  NameList Keys;
  for (const KeyDescription &Key : Tables.Keys)
    if (StringRef Name = Key.Path;
        Name.consume_front(ParentPath) && !Name.contains('.'))
      Keys.push_back(Name.str());
  return Keys;
}

/// LLVM reports the missing required key before it reports the misspelled one.
static bool explainMissingKey(ErrorContext &C,
                              ArrayRef<const YamlNode *> Path) {
  SmallVector<const YamlNode *> Maps = {&C.Doc.getYaml()};
  llvm::append_range(Maps, Path);
  const std::string MissingKey = C.getQuotedName().str();
  for (const YamlNode *Map : llvm::reverse(Maps))
    for (const YamlNode &Entry : Map->Children)
      if (Entry.Key.size() > 2 &&
          !findClosestNames(Entry.Key, MissingKey).empty())
        return C.reportUnknownName("key", Entry.Key, MissingKey);
  return false;
}

static bool explainUnknownKey(ErrorContext &C) {
  if (!C.messageContains(" key '"))
    return false;
  const auto Path = C.Doc.getYaml().findPathTo(C.ErrorText.begin());
  if (C.messageContains("missing required key"))
    return explainMissingKey(C, Path);
  if (!C.messageContains("unknown key") || Path.empty() ||
      Path.back()->Key != C.getQuotedName())
    return false;
  return C.reportUnknownName(
      "key", Path.back()->Key,
      C.getTarget() ? getValidSiblingKeys(C.getTarget()->getTables(), Path)
                    : NameList());
}

extern const Rule UnknownKey = {
    .Name = "unknown-key",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A YAML key is not valid in the mapping that contains it.",
    .Example = "---\n"
               "name: f\n"
               "trackRegLiveness: true\n"
               "body: |\n"
               "  bb.0:\n",
    .ExplainError = explainUnknownKey};

} // namespace mirls::rules
