#include "mirlib/ide/navigation/LiveRange.h"
#include "mirlib/query/FunctionLiveness.h"
#include "mirlib/query/Inspection.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/source/References.h"
#include "llvm/ADT/BitVector.h"

namespace mirls {

static bool shareRegisterUnit(const TargetTables &Tables, StringRef NameA,
                              StringRef NameB) {
  const RegisterDescription *A = Tables.findRegister(NameA),
                            *B = Tables.findRegister(NameB);
  return A && B && llvm::any_of(A->Units, [&](uint32_t Unit) {
           return llvm::binary_search(B->Units, Unit);
         });
}

std::vector<NavigationLink> findLiveRange(const SourceFile &File, Position Pos,
                                          const AnalysisContext &Ctx) {
  const std::optional<Reference> Ref = findReferenceAt(File, Pos);
  if (!Ref || Ref->getSymbol().Kind > SymbolKind::PhysicalRegister)
    return {};
  const Symbol &Register = Ref->getSymbol();
  const Section &Function = *Ref->Sec;
  const FactsPtr Facts =
      inspectFunctions(File, Function, FactKind::Liveness, Ctx);
  const FunctionLiveness Liveness(*Function.Doc, *Facts);
  if (!Liveness.isAvailable())
    return {};

  const Body &Code = Function->getBody();
  const TargetInfo Target(File, Ctx);
  llvm::BitVector LivePoints(Liveness.getEndPoint(Code.Blocks.back()) + 1);
  for (const FunctionFacts::LiveRange &Range : Facts->LiveRanges)
    if (Register.Kind == SymbolKind::VirtualRegister
            ? Liveness.getSpelling(Range) == Register.getSpelling()
            : shareRegisterUnit(Target.getTables(), Register.Name,
                                Range.PhysicalRegister))
      for (auto [Begin, End] : Range.Segments)
        LivePoints.set(Begin, End);

  std::vector<NavigationLink> Links;
  for (const Block &B : Code.Blocks) {
    if (LivePoints[Liveness.getStartPoint(B)])
      Links.push_back({Function.getRange(B.Label)});
    for (const Instruction &I : B.Instructions)
      if (LivePoints[Liveness.getPointBefore(I)])
        Links.push_back({Function.getRange(I.Opcode)});
  }
  return Links;
}

} // namespace mirls
