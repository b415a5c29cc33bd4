#include "mirlib/backend/Inspect.h"
#include "mirlib/refactor/BlockLists.h"
#include "mirlib/refactor/CleanUps.h"
#include "mirlib/refactor/EraseEdits.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Returns the source text of each live-in of \p B, including any lane mask:
/// `$q0:0x3`.
static SmallVector<StringRef, 8> getDeclaredLiveIns(const Block &B) {
  SmallVector<StringRef, 8> Items;
  for (StringRef Line : B.LiveIns)
    for (StringRef Item : llvm::split(Line.split(':').second, ','))
      if (!Item.trim().empty())
        Items.push_back(Item.trim());
  return Items;
}

/// Returns the items of \p DeclaredLiveIns that are in \p RequiredLiveIns, in
/// source order, followed by the missing ones.
static std::vector<std::string>
mergeLiveIns(ArrayRef<StringRef> DeclaredLiveIns,
             ArrayRef<std::string> RequiredLiveIns) {
  std::vector<std::string> MissingLiveIns(RequiredLiveIns), Items;
  for (StringRef Item : DeclaredLiveIns) {
    auto It = llvm::find(MissingLiveIns, Item.drop_front().split(':').first);
    if (It == MissingLiveIns.end())
      continue;
    MissingLiveIns.erase(It);
    Items.push_back(Item.str());
  }
  for (const std::string &Register : MissingLiveIns)
    Items.push_back("$" + Register);
  return Items;
}

static TextEdit eraseStatement(const Section &Function, StringRef Statement) {
  StringRef Line = getEnclosingLine(Function->getText(), Statement.begin());
  if (Line.trim() == Statement)
    return eraseLine(Function, Line);
  StringRef TextAfter = sliceBetween(Statement.end(), Line.end()).ltrim();
  return {Function.getRange(sliceBetween(Statement.begin(), TextAfter.begin())),
          ""};
}

CleanUpPlan recomputeLiveIns(const Section &Function,
                             const FunctionFacts &Facts, StringRef LineBreak) {
  CleanUpPlan Plan;
  ArrayRef<Block> Blocks = Function->getBody().Blocks;
  if (!tracksLiveness(*Function.Doc) || Facts.Blocks.size() != Blocks.size())
    return Plan;
  for (auto [B, ComputedFacts] : llvm::zip_equal(Blocks, Facts.Blocks)) {
    const SmallVector<StringRef, 8> DeclaredLiveIns = getDeclaredLiveIns(B);
    const std::vector<std::string> Items =
        mergeLiveIns(DeclaredLiveIns, ComputedFacts.LiveIns);
    if (llvm::equal(DeclaredLiveIns, Items))
      continue;
    if (!Plan.ChangeCount++)
      Plan.Loc = Function.getRange(B.LiveIns.empty() ? B.Label : B.LiveIns[0]);
    const std::string List = llvm::join(Items, ", ");
    ArrayRef<StringRef> Lines = B.LiveIns;
    if (Lines.empty())
      Plan.Edits.push_back(Function.mapToFile(addToBlockList(
          *Function.Doc, B, BlockList::LiveIns, List, LineBreak)));
    else if (!Items.empty())
      Plan.Edits.push_back(
          {Function.getRange(Lines.consume_front()), "liveins: " + List});
    for (StringRef Line : Lines)
      Plan.Edits.push_back(eraseStatement(Function, Line));
  }
  return Plan;
}

bool tracksLiveness(const Document &Function) {
  const YamlNode *Key = Function.getYaml().findChild("tracksRegLiveness");
  return Key && Key->isTrue();
}

} // namespace mirls
