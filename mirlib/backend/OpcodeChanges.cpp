#include "mirlib/backend/OpcodeChanges.h"

namespace mirls {

void OpcodeChangeRecorder::recordState(StringRef Function, StringRef Pass,
                                       ArrayRef<StringRef> Opcodes) {
  OpcodeCounts NewCounts;
  for (StringRef Opcode : Opcodes)
    ++NewCounts[Opcode];
  OpcodeCounts &OldCounts = CountsByFunction[Function];
  auto RecordExcess = [&](const OpcodeCounts &Counts, const OpcodeCounts &Other,
                          OpcodeChange::ChangeKind Kind) {
    for (const auto &[Opcode, Count] : Counts)
      if (!Pass.empty() && Count > Other.lookup(Opcode))
        Changes.insert({Opcode.str(), Pass.str(), Kind});
  };
  RecordExcess(NewCounts, OldCounts, OpcodeChange::Created);
  RecordExcess(OldCounts, NewCounts, OpcodeChange::Consumed);
  OldCounts = std::move(NewCounts);
}

void OpcodeChangeRecorder::recordPrinting(StringRef Function, StringRef Pass) {
  for (const auto &[Opcode, Count] : CountsByFunction[Function])
    Changes.insert({Opcode.str(), Pass.str(), OpcodeChange::Printed});
}

} // namespace mirls
