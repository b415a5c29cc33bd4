#include "selectors/embedded/trace/AsmCapture.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/trace/InstrTagger.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirls {

class AsmCapture::Handler : public AsmPrinterHandler {
public:
  explicit Handler(AsmCapture &Capture) : Capture(Capture) {}

  void beginInstruction(const MachineInstr *MI) override {
    Capture.beginSpan(MI);
  }
  void endInstruction() override { Capture.beginSpan(nullptr); }

  void beginFunction(const MachineFunction *) override {}
  void endFunction(const MachineFunction *) override {}
  void endModule() override {}

private:
  AsmCapture &Capture;
};

void AsmCapture::attachToPrinter(AsmPrinter &Printer) {
  Printer.addAsmPrinterHandler(std::make_unique<Handler>(*this));
}

void AsmCapture::beginFunction(const MachineFunction &MF,
                               const InstrTagger &Tagger) {
  CurrentMF = &MF;
  CurrentTagger = &Tagger;
  SchedModel.init(&MF.getSubtarget());
  Spans = {{Text.size()}};
}

std::optional<uint32_t>
AsmCapture::computeLatency(const MachineInstr &MI) const {
  if (MI.isMetaInstruction() || MI.isBundle() || MI.isInlineAsm())
    return std::nullopt;
  // LLVM returns a default latency if the scheduling model does not cover \p
  // MI.
  const bool HasSchedInfo =
      SchedModel.hasInstrItineraries()
          ? !SchedModel.getInstrItineraries()->isEndMarker(
                MI.getDesc().getSchedClass()) &&
                SchedModel.getInstrItineraries()->getStageLatency(
                    MI.getDesc().getSchedClass())
          : SchedModel.hasInstrSchedModel() &&
                SchedModel.resolveSchedClass(&MI)->isValid();
  if (!HasSchedInfo)
    return std::nullopt;
  return SchedModel.computeInstrLatency(&MI);
}

void AsmCapture::beginSpan(const MachineInstr *MI) {
  if (CurrentMF && MI)
    Spans.push_back(
        {Text.size(), CurrentTagger->getDetachedTag(*MI), computeLatency(*MI)});
  else if (CurrentMF)
    Spans.push_back({Text.size()});
}

void AsmCapture::endFunction(TraceSnapshot &Snapshot) {
  Snapshot.Form = TraceSnapshot::Assembly;
  Snapshot.Text = Text.substr(Spans.front().Begin);
  Snapshot.CommentMarker =
      compat::getAsmInfo(CurrentMF->getTarget()).getCommentString();
  Snapshot.CPU = CurrentMF->getSubtarget().getTuneCPU();

  const Span *CurrentSpan = Spans.data();
  for (size_t LineBegin = CurrentSpan->Begin; LineBegin < Text.size();
       LineBegin = std::min(Text.find('\n', LineBegin), Text.size()) + 1) {
    while (CurrentSpan != &Spans.back() && CurrentSpan[1].Begin <= LineBegin)
      ++CurrentSpan;
    Snapshot.Tags.push_back(CurrentSpan->Tag);
    Snapshot.Latencies.push_back(CurrentSpan->Latency);
  }
  CurrentMF = nullptr;
}

} // namespace mirls
