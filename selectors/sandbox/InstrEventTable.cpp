#include "selectors/sandbox/InstrEventTable.h"

namespace mirls {

uint32_t InstrEventTable::addStack(std::vector<CodeAddress> Stack) {
  auto [It, IsNew] = StackIds.try_emplace(std::move(Stack), StacksById.size());
  if (IsNew)
    StacksById.push_back(&It->first);
  return It->second;
}

void InstrEventTable::addEvent(uint64_t InstrAddress,
                               InstrEvent::EventKind Kind, uint32_t StackId) {
  auto &Events = EventsByInstr[InstrAddress];
  // A new instruction can reuse the address of an erased one, and only the last
  // rewrite determines the opcode.
  if (Kind == InstrEvent::Created)
    Events.clear();
  else if (!Events.empty() && Events.back().Kind == Kind)
    Events.pop_back();
  Events.push_back({Kind, StackId});
}

InstrEventLog InstrEventTable::takeEvents(ArrayRef<uint64_t> InstrAddresses) {
  InstrEventLog Log;
  llvm::DenseMap<uint32_t, uint32_t> StackIndexes;
  for (auto [Index, Address] : llvm::enumerate(InstrAddresses)) {
    auto Pending = EventsByInstr.find(Address);
    if (Pending == EventsByInstr.end())
      continue;
    for (auto [Kind, StackId] : Pending->second) {
      auto [It, IsNew] = StackIndexes.try_emplace(StackId, Log.Stacks.size());
      if (IsNew)
        Log.Stacks.push_back(*StacksById[StackId]);
      Log.Events.push_back({uint32_t(Index), Kind, It->second});
    }
    EventsByInstr.erase(Pending);
  }
  return Log;
}

} // namespace mirls
