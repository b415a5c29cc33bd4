#include "selectors/embedded/suspects/Copies.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace mirls {

/// The register allocator may insert a copy between any two registers of an
/// allocatable class.
static bool haveCommonClass(const TargetRegisterInfo &TRI, MCRegister A,
                            MCRegister B) {
  for (unsigned ID : seq(TRI.getNumRegClasses()))
    if (const TargetRegisterClass *Class = TRI.getRegClass(ID);
        Class->contains(A, B) && Class->isAllocatable())
      return true;
  return false;
}

/// Returns the name of an alias of \p Reg that shares a class with \p Other, or
/// an empty string.
static std::string findCompatibleAlias(const TargetRegisterInfo &TRI,
                                       MCRegister Reg, MCRegister Other,
                                       const WarningList &Warnings) {
  for (MCRegister Alias : TRI.sub_and_superregs_inclusive(Reg))
    if (haveCommonClass(TRI, Alias, Other))
      return Warnings.getRegisterName(Alias);
  return "";
}

/// Returns a key for the subtarget and the classes that contain each register.
static std::string getLoweringKey(const TargetSubtargetInfo &STI,
                                  MCRegister Destination, MCRegister Source) {
  const TargetRegisterInfo &TRI = *STI.getRegisterInfo();
  std::string Key = (STI.getCPU() + ";" + STI.getFeatureString()).str();
  for (MCRegister Reg : {Destination, Source}) {
    Key += ';';
    for (unsigned ID : seq(TRI.getNumRegClasses()))
      if (TRI.getRegClass(ID)->contains(Reg))
        Key += utostr(ID) + ',';
  }
  return Key;
}

void checkCopy(const MachineInstr &MI, WarningList &Warnings) {
  // A copy of no value, or to a dead register, is lowered to a KILL.
  if (!MI.isCopy() || MI.allDefsAreDead() || MI.getOperand(1).isUndef())
    return;
  const Register Destination = MI.getOperand(0).getReg(),
                 Source = MI.getOperand(1).getReg();
  const TargetSubtargetInfo &STI = MI.getMF()->getSubtarget();
  const TargetRegisterInfo &TRI = *STI.getRegisterInfo();
  if (!Destination.isPhysical() || !Source.isPhysical() ||
      Destination == Source || haveCommonClass(TRI, Destination, Source))
    return;
  InstrWarning &Warning =
      Warnings.addWarning(InstrWarning::CrossClassCopy, MI.getOperand(0));
  Warning.Detail = getLoweringKey(STI, Destination, Source);
  Warning.Replacements = {
      findCompatibleAlias(TRI, Destination, Source, Warnings),
      findCompatibleAlias(TRI, Source, Destination, Warnings)};
}

} // namespace mirls
