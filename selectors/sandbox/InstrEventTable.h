// Collects the events of machine instructions by their addresses, for either
// backend.
#pragma once

#include "mirlib/backend/Stacks.h"
#include "mirlib/support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace mirls {

class InstrEventTable {
public:
  /// Returns an ID that is equal for equal stacks.
  uint32_t addStack(std::vector<CodeAddress> Stack);
  void addEvent(uint64_t InstrAddress, InstrEvent::EventKind Kind,
                uint32_t StackId);
  /// Removes and returns the events of the instructions of one snapshot.
  InstrEventLog takeEvents(ArrayRef<uint64_t> InstrAddresses);

private:
  struct PendingEvent {
    InstrEvent::EventKind Kind;
    uint32_t StackId;
  };

  std::map<std::vector<CodeAddress>, uint32_t> StackIds;
  std::vector<const std::vector<CodeAddress> *> StacksById;
  llvm::DenseMap<uint64_t, SmallVector<PendingEvent, 2>> EventsByInstr;
};

} // namespace mirls
