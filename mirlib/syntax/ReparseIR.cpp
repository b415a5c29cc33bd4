#include "mirlib/syntax/ReparseIR.h"

namespace mirls {

/// Returns the sizes of the common prefix and of the common suffix after it.
static std::pair<size_t, size_t> measureCommonAffixes(StringRef A,
                                                      StringRef B) {
  // memcmp on chunks is many times faster than std::mismatch.
  const size_t MaxSize = std::min(A.size(), B.size());
  size_t Prefix = 0, Suffix = 0;
  for (size_t Step : {4096, 1}) {
    while (Prefix + Step <= MaxSize &&
           A.substr(Prefix, Step) == B.substr(Prefix, Step))
      Prefix += Step;
  }
  for (size_t Step : {4096, 1}) {
    while (Prefix + Suffix + Step <= MaxSize &&
           A.drop_back(Suffix).take_back(Step) ==
               B.drop_back(Suffix).take_back(Step))
      Suffix += Step;
  }
  return {Prefix, Suffix};
}

/// Returns \p Slice in the copy of its text in which \p NewBase corresponds to
/// \p OldBase.
static StringRef rebaseSlice(StringRef Slice, const char *OldBase,
                             const char *NewBase) {
  return Slice.data()
             ? StringRef(NewBase + (Slice.data() - OldBase), Slice.size())
             : Slice;
}

static void appendRebasedEntities(ArrayRef<IREntity> Entities,
                                  const char *OldBase, const char *NewBase,
                                  IRModule &Module) {
  for (const IREntity &OldEntity : Entities) {
    IREntity &Entity = Module.Entities.emplace_back(OldEntity);
    for (StringRef *Slice : {&Entity.Text, &Entity.Name, &Entity.Body})
      *Slice = rebaseSlice(*Slice, OldBase, NewBase);
    for (auto *Slices : {&Entity.Labels, &Entity.Instructions, &Entity.Names})
      for (StringRef &Slice : *Slices)
        Slice = rebaseSlice(Slice, OldBase, NewBase);
  }
}

// The parser has no state at the start of an entity, and looks no further ahead
// than the next token.
IRModule reparseIR(StringRef Text, StringRef OldText,
                   const IRModule &OldModule) {
  const auto [PrefixSize, SuffixSize] = measureCommonAffixes(Text, OldText);
  const ArrayRef<IREntity> OldEntities = OldModule.Entities;
  auto CountEntitiesBefore = [&](const char *Cursor) -> size_t {
    return llvm::partition_point(OldEntities,
                                 [&](const IREntity &Entity) {
                                   return Entity.Text.begin() < Cursor;
                                 }) -
           OldEntities.begin();
  };
  // The edit can make the entity that contains it a part of the previous one.
  const size_t NumStarted = CountEntitiesBefore(OldText.begin() + PrefixSize);
  if (NumStarted < 3)
    return parseIR(Text);
  const ArrayRef<IREntity> Head = OldEntities.take_front(NumStarted - 2);
  const char *OldBegin = OldEntities[Head.size()].Text.begin();

  // The region includes the first unchanged entity, to see that it still is
  // one.
  ArrayRef<IREntity> Tail =
      OldEntities.drop_front(CountEntitiesBefore(OldText.end() - SuffixSize));
  const StringRef LastText =
      Tail.empty() ? Text.take_back(0)
                   : rebaseSlice(Tail[0].Text, OldText.end(), Text.end());
  IRModule Region = parseIR(sliceBetween(
      Text.begin() + (OldBegin - OldText.begin()), LastText.end()));
  const bool EndsAlike =
      Tail.empty() ||
      (Region.Entities.back().Text.data() == LastText.data() &&
       Region.Entities.back().Kind == Tail.consume_front().Kind);
  if (!EndsAlike || Region.Triple.data() ||
      (OldModule.Triple.data() && OldModule.Triple.begin() >= OldBegin))
    return parseIR(Text);

  IRModule Module{
      .Triple = rebaseSlice(OldModule.Triple, OldText.begin(), Text.begin())};
  Module.Entities.reserve(Head.size() + Region.Entities.size() + Tail.size());
  appendRebasedEntities(Head, OldText.begin(), Text.begin(), Module);
  llvm::move(Region.Entities, std::back_inserter(Module.Entities));
  appendRebasedEntities(Tail, OldText.end(), Text.end(), Module);
  return Module;
}

} // namespace mirls
