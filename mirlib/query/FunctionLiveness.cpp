#include "mirlib/query/FunctionLiveness.h"

namespace mirls {

std::string FunctionLiveness::Pressure::format() const {
  return formatv("{0} {1}/{2}{3}", Set->Name, Weight, Set->Limit,
                 Weight > Set->Limit ? ", over the limit" : "");
}

FunctionLiveness::FunctionLiveness(const Document &Function,
                                   const FunctionFacts &Facts)
    : Code(Function.getBody()), Facts(Facts), Names(Function) {
  for (const Block &B : Code.Blocks)
    StartPoints.push_back(StartPoints.back() + B.Instructions.size() + 1);
}

bool FunctionLiveness::isAvailable() const {
  return Facts.IsValid && !Code.Blocks.empty() &&
         llvm::all_of(Facts.LiveRanges,
                      [&](const FunctionFacts::LiveRange &Range) {
                        return Range.Segments.back().second <=
                               StartPoints.back();
                      }) &&
         llvm::all_of(
             llvm::make_first_range(Facts.LastUses),
             [&](uint32_t Index) { return Index < Code.Instructions.size(); });
}

uint32_t FunctionLiveness::getPointBefore(const Instruction &I) const {
  return FunctionFacts::getPointBefore(Code.getInstructionIndex(I),
                                       I.BlockIndex);
}

uint32_t FunctionLiveness::getStartPoint(const Block &B) const {
  return StartPoints[&B - Code.Blocks.data()];
}

StringRef FunctionLiveness::getTextBefore(uint32_t Point) const {
  const Block &B = Code.Blocks[llvm::upper_bound(StartPoints, Point) -
                               StartPoints.begin() - 1];
  const uint32_t Offset = Point - getStartPoint(B);
  return Offset ? B.Instructions[Offset - 1].Text : B.Header;
}

std::string
FunctionLiveness::getSpelling(const FunctionFacts::LiveRange &Range) const {
  if (!Range.VirtualRegister)
    return "$" + Range.PhysicalRegister;
  const ArrayRef<const Symbol *> Symbols =
      Names.getSymbols(SymbolKind::VirtualRegister);
  return *Range.VirtualRegister < Symbols.size() &&
                 Symbols[*Range.VirtualRegister]
             ? Symbols[*Range.VirtualRegister]->getSpelling()
             : "%" + std::to_string(*Range.VirtualRegister);
}

std::vector<std::string>
FunctionLiveness::getLiveRegisters(uint32_t Point) const {
  std::vector<std::string> Registers;
  for (const FunctionFacts::LiveRange &Range : Facts.LiveRanges)
    if (const auto Segment = llvm::partition_point(
            Range.Segments, [&](const auto &S) { return S.second <= Point; });
        Segment != Range.Segments.end() && Segment->first <= Point)
      Registers.push_back(getSpelling(Range));
  return Registers;
}

std::vector<FunctionLiveness::Pressure>
FunctionLiveness::getPeakPressure(uint32_t First, uint32_t Last) const {
  std::vector<Pressure> Peaks;
  for (auto [SetIndex, Set] : llvm::enumerate(Facts.PressureSets)) {
    std::vector<int32_t> Changes(StartPoints.back() + 1);
    for (const FunctionFacts::LiveRange &Range : Facts.LiveRanges)
      for (auto [Begin, End] : Range.Segments) {
        Changes[Begin] += Range.Weights[SetIndex];
        Changes[End] -= Range.Weights[SetIndex];
      }
    Pressure Peak{&Set};
    uint32_t Weight = 0;
    for (uint32_t Point = 0; Point <= Last && Point < Changes.size(); ++Point) {
      Weight += Changes[Point];
      if (Point >= First && Weight > Peak.Weight)
        Peak = {&Set, Weight, Point};
    }
    if (Peak.Weight)
      Peaks.push_back(Peak);
  }
  return Peaks;
}

} // namespace mirls
