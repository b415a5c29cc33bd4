// For each generic COPY of a physical register, the verifier tests the type
// against every register class, and only then whether the class has the
// register. The linker redirects that call to this file (--wrap), which makes
// the cheap test first.
//
// Like NameTables.cpp, this is only an optimization.

#include "llvm/CodeGen/TargetRegisterInfo.h"

using namespace llvm;

namespace mirls {

#ifdef MIRLS_MINIMAL_CLASS
using MinimalClassFn = const TargetRegisterClass *(const TargetRegisterInfo *,
                                                   MCRegister, LLT);
MinimalClassFn findMinimalClass asm("__wrap_" MIRLS_MINIMAL_CLASS);

const TargetRegisterClass *findMinimalClass(const TargetRegisterInfo *TRI,
                                            MCRegister Reg, LLT Type) {
  const TargetRegisterClass *Minimal = nullptr;
  for (const TargetRegisterClass *Class : TRI->regclasses())
    if (Class->contains(Reg) && (!Minimal || Minimal->hasSubClass(Class)) &&
        (!Type.isValid() || TRI->isTypeLegalForClass(*Class, Type)))
      Minimal = Class;
  return Minimal;
}
#endif

} // namespace mirls
