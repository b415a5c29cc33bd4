#include "selectors/embedded/liveness/LivenessChecks.h"

using namespace llvm;

namespace mirls {

void checkLiveness(const MachineFunction &MF, WarningList &Warnings) {
  const UnitMap Units(MF);
  checkEarlyClobbers(MF, Units, Warnings);
  // Without this property, LLVM declares the flags and lists to be unreliable.
  if (MF.getProperties().hasTracksLiveness())
    checkLanes(MF, checkFlagsAndLiveIns(MF, Units, Warnings), Warnings);
}

} // namespace mirls
