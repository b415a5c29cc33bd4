#include "mirlib/ide/KeyDocumentation.h"
#include "mirlib/ide/completion/Completer.h"

namespace mirls {

/// Returns whether the map that contains the cursor already has \p Key, before
/// or after the cursor.
static bool hasKey(const Completer &C, const YamlNode &PartialMap,
                   StringRef ParentPath, StringRef Key) {
  const YamlNode *FullMap = &C.Sec->getYaml();
  if (!ParentPath.empty())
    FullMap = FullMap->findChild(ParentPath);
  const YamlNode *ExistingEntry = FullMap ? FullMap->findChild(Key) : nullptr;
  return PartialMap.findChild(Key) ||
         (ExistingEntry && !containsCursor(ExistingEntry->Key, C.getCursor()));
}

static void addKeyCandidates(Completer &C, const YamlNode &PartialMap,
                             StringRef ParentPath) {
  const bool HasColon =
      C.getTextAfter().drop_while(isIdentifierChar).starts_with(":");
  for (const KeyDescription &Key : C.Target.getTables().Keys) {
    StringRef Name = Key.Path;
    if ((!ParentPath.empty() &&
         !(Name.consume_front(ParentPath) && Name.consume_front("."))) ||
        Name.contains('.') || hasKey(C, PartialMap, ParentPath, Name))
      continue;
    CompletionItem *Item = C.addCandidate(
        CompletionItem::Key, Name, formatValueType(Key), !Key.IsRequired);
    if (!Item)
      continue;
    Item->Documentation = getKeyDocumentation(Key.Path);
    if (HasColon)
      continue;
    const bool IsNested = Key.Kind == KeyDescription::Map;
    Item->InsertText = Name.str() + (Key.Path == "body" ? ": |"
                                     : IsNested         ? ":"
                                                        : ": ");
    if (Key.Kind == KeyDescription::Boolean)
      Item->Snippet = Item->InsertText + "${1|true,false|}";
  }
}

static void addFunctionNameCandidates(Completer &C) {
  const Section *IR = C.File.getIRSection();
  if (!IR)
    return;
  for (const IREntity &Entity : (*IR)->getIR().Entities) {
    const StringRef Name = Entity.Name.substr(1).trim('"');
    const Section *ExistingFunction = C.File.findFunction(Name);
    if (Entity.Kind == IREntity::Definition &&
        (!ExistingFunction || ExistingFunction == &C.Sec))
      C.addCandidate(CompletionItem::Symbol, Name, "IR function");
  }
}

static void addValueCandidates(Completer &C, const KeyDescription &Key) {
  using enum SymbolKind;
  if (C.getWord().starts_with("$")) {
    addPhysicalRegisterCandidates(C, {});
  } else if (C.getWord().starts_with("%")) {
    addVirtualRegisterCandidates(C, {});
    addSymbolCandidates(C, {Block, StackSlot, FixedStackSlot});
  } else if (Key.Kind == KeyDescription::Boolean) {
    C.addCandidates(CompletionItem::Value, std::array{"true", "false"});
  } else if (Key.Path == "registers.class") {
    addClassCandidates(C, {});
  } else if (Key.Path == "name") {
    addFunctionNameCandidates(C);
  } else {
    C.addCandidates(CompletionItem::Value, Key.Choices);
  }
}

bool completeYaml(Completer &C) {
  if (C.Sec->isIR())
    return false;
  C.extendWordBackward(
      [](char Byte) { return isIdentifierChar(Byte) || Byte == '%'; });
  if (C.getTextBefore().ends_with(":") || C.getWord().starts_with("-") ||
      C.getWord().starts_with("."))
    return true;

  // Append a dummy key or value and parse the text to find the YAML path at the
  // cursor.
  const StringRef LinePrefix = C.getTextBefore().rtrim(" \t'\"");
  const bool IsValue = LinePrefix.ends_with(":") || LinePrefix.ends_with("[") ||
                       C.getWord().find_first_of("%$") == 0;
  const std::string PatchedText =
      sliceBetween(C.Sec->getText().begin(), C.getWord().begin()).str() +
      (IsValue ? "x" : "x: x");
  const YamlNode Root = parseYaml(PatchedText);
  SmallVector<const YamlNode *, 4> Entries =
      Root.findPathTo(&PatchedText.back());
  if (Entries.empty())
    return true;
  if (IsValue) {
    if (const KeyDescription *Key =
            C.Target.getTables().findKey(getKeyPath(Entries)))
      addValueCandidates(C, *Key);
  } else if (Entries.pop_back_val()->Key == "x") {
    addKeyCandidates(C, Entries.empty() ? Root : *Entries.back(),
                     getKeyPath(Entries));
  }
  return true;
}

} // namespace mirls
