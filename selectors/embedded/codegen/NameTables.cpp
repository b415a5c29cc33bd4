// Every MIRParser hashes all of its target's opcode and register names before
// it reads a line, which is two thirds of the work for a typical test. It has
// no API that accepts prebuilt tables, so the linker redirects its only use of
// them to this file (--wrap), and a worker builds them once or inherits them.
//
// This is only an optimization. If the call cannot be redirected, as in
// libLLVM.so, or a later LLVM changes the signature, the wrapper is never
// called.

#include "selectors/embedded/codegen/NameTables.h"
#include "selectors/embedded/codegen/Session.h"
#include "selectors/sandbox/SharedFlags.h"
#include "llvm/CodeGen/MIRParser/MIParser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include <map>

using namespace llvm;

namespace mirls {

namespace {

/// Built from the target's constant MC tables. Creating a TargetMachine in the
/// zygote instead would change process-wide state that later jobs inherit.
struct PreloadedNames {
  StringMap<unsigned> Opcodes;
  StringMap<Register> Registers;
};

/// The names are the same for all subtargets, but the tables keep a reference
/// to the first subtarget, so its TargetMachine is kept alive too.
struct NameTables {
  explicit NameTables(const MachineFunction &MF);

  std::shared_ptr<const TargetMachine> Owner;
  PerTargetMIParsingState Names;
};

} // namespace

/// Both are indexed by the target's position in the TargetRegistry.
static auto &PreloadedByTarget = *new std::map<size_t, PreloadedNames>;
static SharedFlags *IsTargetUsed;

static PreloadedNames buildNameTables(const Target &TheTarget) {
  PreloadedNames Names;
  const std::unique_ptr<MCInstrInfo> MII(TheTarget.createMCInstrInfo());
  const std::unique_ptr<MCRegisterInfo> MRI(
      TheTarget.createMCRegInfo(Triple(Triple::getArchTypeName(
          Triple::getArchTypeForLLVMName(TheTarget.getName())))));
  if (!MII || !MRI)
    return Names;
  Names.Opcodes = StringMap<unsigned>(MII->getNumOpcodes());
  for (unsigned Opcode : seq(MII->getNumOpcodes()))
    Names.Opcodes.try_emplace(MII->getName(Opcode), Opcode);
  Names.Registers.try_emplace("noreg", 0);
  for (unsigned Reg : seq(MRI->getNumRegs()))
    Names.Registers.try_emplace(StringRef(MRI->getName(Reg)).lower(), Reg);
  return Names;
}

void preloadNameTables() {
  if (!IsTargetUsed)
    IsTargetUsed = new SharedFlags;
  for (auto [Index, TheTarget] : enumerate(TargetRegistry::targets()))
    if (IsTargetUsed->test(Index) && !PreloadedByTarget.contains(Index))
      PreloadedByTarget[Index] = buildNameTables(TheTarget);
}

// The parser's own tables serve only the `registers:` list, which most tests
// lack, so their class names are hashed on first use.
using InitializerFn = void(PerTargetMIParsingState *);
using ClassLookupFn = const TargetRegisterClass *(PerTargetMIParsingState *,
                                                  StringRef);
[[gnu::weak]] InitializerFn
    initClassNames asm("__real_" MIRLS_INIT_CLASS_NAMES);
InitializerFn deferClassNames asm("__wrap_" MIRLS_INIT_CLASS_NAMES);
[[gnu::weak]] ClassLookupFn
    getRegisterClass asm("__real_" MIRLS_GET_REGISTER_CLASS);
ClassLookupFn getDeferredRegisterClass asm("__wrap_" MIRLS_GET_REGISTER_CLASS);

void deferClassNames(PerTargetMIParsingState * /*Names*/) {}

const TargetRegisterClass *
getDeferredRegisterClass(PerTargetMIParsingState *Names, StringRef Name) {
  initClassNames(Names);
  return getRegisterClass(Names, Name);
}

NameTables::NameTables(const MachineFunction &MF)
    : Owner(Session::getCurrentTargetMachine()), Names(MF.getSubtarget()) {
  initClassNames(&Names);
  const size_t Index =
      std::distance(TargetRegistry::targets().begin(),
                    find_if(TargetRegistry::targets(), [&](const Target &T) {
                      return &T == &MF.getTarget().getTarget();
                    }));
  if (IsTargetUsed)
    IsTargetUsed->set(Index);

  // These members are private; this file is built with -fno-access-control.
  const TargetSubtargetInfo &Subtarget = MF.getSubtarget();
  PreloadedNames &InheritedNames = PreloadedByTarget[Index];
  if (InheritedNames.Opcodes.size() ==
          Subtarget.getInstrInfo()->getNumOpcodes() &&
      InheritedNames.Registers.size() ==
          Subtarget.getRegisterInfo()->getNumRegs() + 1) {
    Names.Names2InstrOpCodes = std::move(InheritedNames.Opcodes);
    Names.Names2Regs = std::move(InheritedNames.Registers);
  }
}

using ConstructorFn = void(PerFunctionMIParsingState *, MachineFunction &,
                           SourceMgr &, const SlotMapping &,
                           PerTargetMIParsingState &);
[[gnu::weak]] ConstructorFn
    constructState asm("__real_" MIRLS_PARSER_STATE_CTOR);
ConstructorFn constructWithSharedNames asm("__wrap_" MIRLS_PARSER_STATE_CTOR);

void constructWithSharedNames(PerFunctionMIParsingState *State,
                              MachineFunction &MF, SourceMgr &Sources,
                              const SlotMapping &Slots,
                              PerTargetMIParsingState & /*Fresh*/) {
  static auto &TablesByTarget = *new std::map<const Target *, NameTables>;
  NameTables &SharedTables =
      TablesByTarget.try_emplace(&MF.getTarget().getTarget(), MF).first->second;
  constructState(State, MF, Sources, Slots, SharedTables.Names);
}

} // namespace mirls
