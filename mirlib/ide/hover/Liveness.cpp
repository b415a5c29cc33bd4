#include "mirlib/ide/hover/Hovers.h"
#include "mirlib/query/FunctionLiveness.h"

namespace mirls {

static void addLiveRegisters(Markup &Text, StringRef Title,
                             ArrayRef<std::string> Registers) {
  if (Registers.empty())
    Text.addBullet().addText(Title + ": none");
  addListBullet(Text, Title, Registers, 32);
}

static void addPressure(Markup &Text, StringRef Title,
                        ArrayRef<FunctionLiveness::Pressure> Peaks) {
  std::vector<std::string> Items;
  for (const FunctionLiveness::Pressure &Peak : Peaks)
    Items.push_back(Peak.format());
  addListBullet(Text, Title, Items);
}

void addBlockLiveness(Markup &Text, const SourceFile &File,
                      const Section &Function, const Block &B,
                      const AnalysisContext &Ctx) {
  const FactsPtr Facts =
      inspectFunctions(File, Function, FactKind::Liveness, Ctx);
  const FunctionLiveness Liveness(*Function.Doc, *Facts);
  if (!Liveness.isAvailable())
    return;
  const uint32_t Start = Liveness.getStartPoint(B),
                 End = Liveness.getEndPoint(B);
  addLiveRegisters(Text, "live at the start", Liveness.getLiveRegisters(Start));
  addLiveRegisters(Text, "live at the end", Liveness.getLiveRegisters(End));
  addPressure(Text, "peak pressure", Liveness.getPeakPressure(Start, End));
}

void addInstrLiveness(Markup &Text, const SourceFile &File,
                      const Section &Function, const Instruction &I,
                      const AnalysisContext &Ctx) {
  const FactsPtr Facts =
      inspectFunctions(File, Function, FactKind::Liveness, Ctx);
  const FunctionLiveness Liveness(*Function.Doc, *Facts);
  if (!Liveness.isAvailable())
    return;
  // A bundle executes as one instruction.
  const uint32_t Before = Liveness.getPointBefore(I);
  uint32_t After = Before + 1;
  for (const Instruction *Next = &I + 1;
       Next != Function->getBody().Blocks[I.BlockIndex].Instructions.end() &&
       Next->IsInsideBundle;
       ++Next)
    ++After;
  addLiveRegisters(Text, "live before", Liveness.getLiveRegisters(Before));
  addLiveRegisters(Text, "live after", Liveness.getLiveRegisters(After));
  addPressure(Text, "pressure", Liveness.getPeakPressure(Before, After));
}

} // namespace mirls
