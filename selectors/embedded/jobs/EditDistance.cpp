// For each failing directive, FileCheck computes 4,096 edit distances to find
// the "possible intended match", which can take longer than llc. The linker
// redirects those calls to this file (--wrap), which has Myers's bit-parallel
// algorithm (1999).
//
// Like NameTables.cpp, this is only an optimization.

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <numeric>

using namespace llvm;

namespace mirls {

/// \p Steps has the difference between each cell of a row of the distance
/// matrix and the cell to its left. Advances it by the at most 64 \p Rows.
static void advanceRows(StringRef Rows, StringRef Columns,
                        MutableArrayRef<int> Steps) {
  uint64_t MatchesByChar[256] = {};
  for (auto [Row, Char] : enumerate(Rows.bytes()))
    MatchesByChar[Char] |= uint64_t(1) << Row;
  const unsigned LastRow = Rows.size() - 1;
  // Each bit says that a cell is one more, or less, than the cell above it.
  uint64_t Increases = ~uint64_t(0), Decreases = 0;
  for (auto [Char, Step] : zip_equal(Columns.bytes(), Steps)) {
    const uint64_t Matches = MatchesByChar[Char] | (Step < 0);
    const uint64_t Vertical = MatchesByChar[Char] | Decreases;
    const uint64_t Horizontal =
        (((Matches & Increases) + Increases) ^ Increases) | Matches;
    const uint64_t Plus = Decreases | ~(Horizontal | Increases);
    const uint64_t Minus = Increases & Horizontal;
    const uint64_t ShiftedPlus = Plus << 1 | (Step > 0);
    Increases = Minus << 1 | (Step < 0) | ~(Vertical | ShiftedPlus);
    Decreases = ShiftedPlus & Vertical;
    Step = int(Plus >> LastRow & 1) - int(Minus >> LastRow & 1);
  }
}

using EditDistanceFn = unsigned(const StringRef *, StringRef, bool, unsigned);
[[gnu::weak]] EditDistanceFn
    computeOriginalDistance asm("__real_" MIRLS_EDIT_DISTANCE);
EditDistanceFn computeEditDistance asm("__wrap_" MIRLS_EDIT_DISTANCE);

unsigned computeEditDistance(const StringRef *From, StringRef To,
                             bool AllowsReplacements, unsigned MaxDistance) {
  if (!AllowsReplacements || MaxDistance)
    return computeOriginalDistance(From, To, AllowsReplacements, MaxDistance);
  SmallVector<int, 256> Steps(To.size(), 1);
  for (size_t Row = 0; Row < From->size(); Row += 64)
    advanceRows(From->substr(Row, 64), To, Steps);
  return std::reduce(Steps.begin(), Steps.end(), int(From->size()));
}

} // namespace mirls
