#include "mirlib/refactor/CleanUps.h"
#include "mirlib/refactor/EraseEdits.h"

namespace mirls {

static bool hasMultipleOrPartialDefs(const Symbol &Register) {
  size_t DefCount = 0;
  for (const Occurrence *O : Register.Occurrences)
    DefCount += O->Role == SymbolRole::PartialDef ? 2 : O->isDef();
  return DefCount > 1;
}

/// Returns the value that LLVM's MIR parser infers when \p Key is absent.
static std::optional<bool> computeInferredValue(const Document &Function,
                                                StringRef Key) {
  auto HasOpcode = [&](StringRef Name) {
    return Function.getIndex().findSymbol({SymbolKind::Opcode, Name, {}}) !=
           nullptr;
  };
  auto HasRegister = [&](auto Pred) {
    return llvm::any_of(Function.getIndex().getSymbols(), [&](const Symbol &S) {
      return S.Kind == SymbolKind::VirtualRegister && Pred(S);
    });
  };
  if (Key == "noPhis")
    return !HasOpcode("PHI") && !HasOpcode("G_PHI");
  if (Key == "hasFakeUses")
    return HasOpcode("FAKE_USE");
  if (Key == "noVRegs")
    return !HasRegister([](const Symbol &) { return true; });
  if (Key == "isSSA")
    return !HasRegister(hasMultipleOrPartialDefs);
  return std::nullopt;
}

CleanUpPlan dropDefaultKeys(const Section &Function,
                            const KeyDefaults &Defaults) {
  CleanUpPlan Plan;
  auto FindDefaultEntries = [&](StringRef Table, const YamlNode &Map) {
    SmallVector<const YamlNode *, 16> Entries;
    for (const YamlNode &Entry : Map.Children)
      if (Defaults.isDefault(Table, Entry) ||
          (Table.empty() &&
           computeInferredValue(*Function.Doc, Entry.Key) == Entry.isTrue()))
        Entries.push_back(&Entry);
    return Entries;
  };

  const YamlNode &Root = Function->getYaml();
  Plan.ChangeCount =
      eraseEntries(Function, Root, FindDefaultEntries("", Root), Plan.Edits);
  for (const YamlNode &Table : Root.Children) {
    if (Table.Kind == YamlNode::Map) {
      Plan.ChangeCount += eraseFromTable(
          Function, Table, FindDefaultEntries(Table.Key, Table), Plan.Edits);
      continue;
    }
    for (const YamlNode &Item : Table.Children)
      Plan.ChangeCount += eraseEntries(
          Function, Item, FindDefaultEntries(Table.Key, Item), Plan.Edits);
  }
  if (!Plan.hasEdits())
    return Plan;

  llvm::sort(Plan.Edits, [](const TextEdit &A, const TextEdit &B) {
    return A.Loc < B.Loc;
  });
  const Range FirstEditRange = Plan.Edits.front().Loc;
  StringRef ErasedText = sliceBetween(Function.getCursor(FirstEditRange.Begin),
                                      Function.getCursor(FirstEditRange.End))
                             .ltrim(", \t\r\n");
  Plan.Loc = Function.getRange(takeLine(ErasedText).rtrim(", \t"));
  return Plan;
}

} // namespace mirls
