// Maps each line of assembly to the machine instruction that emitted it.
#pragma once

#include "mirlib/backend/Trace.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/CodeGen/TargetSchedule.h"

namespace llvm {
class AsmPrinter;
} // namespace llvm

namespace mirls {

class InstrTagger;

class AsmCapture {
public:
  /// Returns the output stream for the AsmPrinter.
  llvm::raw_pwrite_stream &getStream() { return Stream; }
  void attachToPrinter(llvm::AsmPrinter &Printer);

  /// Call these before and after the AsmPrinter runs, once \p Tagger has
  /// detached its tags.
  void beginFunction(const llvm::MachineFunction &MF,
                     const InstrTagger &Tagger);
  void endFunction(TraceSnapshot &Snapshot);

private:
  class Handler;

  /// The output from the offset Begin to the start of the next span.
  struct Span {
    size_t Begin;
    uint32_t Tag = NoTag;
    std::optional<uint32_t> Latency;
  };

  void beginSpan(const llvm::MachineInstr *MI);
  std::optional<uint32_t> computeLatency(const llvm::MachineInstr &MI) const;

  llvm::SmallString<0> Text;
  llvm::raw_svector_ostream Stream{Text};
  std::vector<Span> Spans;
  const llvm::MachineFunction *CurrentMF = nullptr;
  const InstrTagger *CurrentTagger = nullptr;
  llvm::TargetSchedModel SchedModel;
};

} // namespace mirls
