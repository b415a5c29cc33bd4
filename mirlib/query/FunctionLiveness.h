// Queries on the live ranges of a function, in the user's names.
#pragma once

#include "mirlib/backend/Inspect.h"
#include "mirlib/source/Numbering.h"

namespace mirls {

/// For the numbering of points, see FunctionFacts::LiveRange.
class FunctionLiveness {
public:
  struct Pressure {
    const FunctionFacts::PressureSet *Set = nullptr;
    uint32_t Weight = 0;
    /// The first point that has this weight.
    uint32_t Point = 0;

    /// Returns, for example, "GPR 5/27" or "GPR 30/27, over the limit".
    std::string format() const;
  };

  /// \p Facts must be of FactKind::Liveness. Both arguments must outlive this.
  FunctionLiveness(const Document &Function, const FunctionFacts &Facts);

  /// False if LLVM cannot parse the function, or reads other instructions than
  /// its Body has. No other method may be called then.
  bool isAvailable() const;

  uint32_t getPointBefore(const Instruction &I) const;
  uint32_t getStartPoint(const Block &B) const;
  uint32_t getEndPoint(const Block &B) const {
    return getStartPoint(B) + B.Instructions.size();
  }
  /// Returns the instruction that precedes \p Point, or the header of its
  /// block.
  StringRef getTextBefore(uint32_t Point) const;

  /// Returns the register of \p Range with its sigil.
  std::string getSpelling(const FunctionFacts::LiveRange &Range) const;
  std::vector<std::string> getLiveRegisters(uint32_t Point) const;
  /// Returns the maximum over the points [\p First, \p Last] for each pressure
  /// set where it is not zero.
  std::vector<Pressure> getPeakPressure(uint32_t First = 0,
                                        uint32_t Last = UINT32_MAX) const;

private:
  const Body &Code;
  const FunctionFacts &Facts;
  const Numbering Names;
  /// The start point of each block, followed by the number of points.
  std::vector<uint32_t> StartPoints = {0};
};

} // namespace mirls
