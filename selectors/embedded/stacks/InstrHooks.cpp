// The linker redirects LLVM's calls of MachineInstr's two constructors and of
// setDesc to this file (--wrap in cmake/WrappedFunctions.cmake). Unlike
// MachineFunction::CreateMachineInstr, they have no caller in the object file
// that defines them, where a call would not be redirected.

#include "selectors/embedded/stacks/StackRecorder.h"

using namespace llvm;

namespace mirls {

/// \p Location is a DebugLoc, which is passed in one register.
using InstrConstructor = void(MachineInstr *, MachineFunction *,
                              const void *Desc, const void *Location,
                              bool NoImplicit);
using InstrCopyConstructor = void(MachineInstr *, MachineFunction *,
                                  const MachineInstr *Original);
using InstrDescSetter = void(MachineInstr *, const void *Desc);

InstrConstructor constructInstr asm("__real_" MIRLS_INSTR_CTOR);
InstrConstructor constructObservedInstr asm("__wrap_" MIRLS_INSTR_CTOR);
InstrCopyConstructor copyInstr asm("__real_" MIRLS_INSTR_COPY_CTOR);
InstrCopyConstructor copyObservedInstr asm("__wrap_" MIRLS_INSTR_COPY_CTOR);
InstrDescSetter setInstrDesc asm("__real_" MIRLS_INSTR_SET_DESC);
InstrDescSetter setObservedInstrDesc asm("__wrap_" MIRLS_INSTR_SET_DESC);

void constructObservedInstr(MachineInstr *MI, MachineFunction *MF,
                            const void *Desc, const void *Location,
                            bool NoImplicit) {
  recordInstrStack(MI, InstrEvent::Created, __builtin_return_address(0));
  constructInstr(MI, MF, Desc, Location, NoImplicit);
}

void copyObservedInstr(MachineInstr *MI, MachineFunction *MF,
                       const MachineInstr *Original) {
  recordInstrStack(MI, InstrEvent::Created, __builtin_return_address(0));
  copyInstr(MI, MF, Original);
}

void setObservedInstrDesc(MachineInstr *MI, const void *Desc) {
  recordInstrStack(MI, InstrEvent::Rewritten, __builtin_return_address(0));
  setInstrDesc(MI, Desc);
}

} // namespace mirls
