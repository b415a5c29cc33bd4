#include "mirlib/ide/KeyDocumentation.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::string getKeyPath(ArrayRef<const YamlNode *> Entries) {
  SmallVector<StringRef, 4> Keys;
  for (const YamlNode *Entry : Entries)
    if (!Entry->Key.empty())
      Keys.push_back(Entry->Key);
  return llvm::join(Keys, ".");
}

/// A `*` matches any parent key.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> KeyDocs[] = {
    {"name", "The function's name. If the file has an IR module, the module "
             "must define this function."},
    {"alignment", "The alignment of the function's code, in bytes."},
    {"exposesReturnsTwice",
     "The function calls a returns_twice function, such as setjmp."},
    {"legalized", "The legalizer has run: all generic instructions are legal."},
    {"regBankSelected", "Every generic register has a bank."},
    {"selected", "Instruction selection has run: no generic opcode is left."},
    {"failedISel", "GlobalISel failed; the remaining GlobalISel passes and the "
                   "verifier skip the function."},
    {"tracksRegLiveness", "The blocks' live-ins are complete, so the verifier "
                          "checks that each used register is live."},
    {"hasWinCFI", "The function has Windows unwind instructions."},
    {"noPhis", "The function has no PHI. Inferred from the body if omitted."},
    {"isSSA", "Each virtual register has one def. Inferred if omitted."},
    {"noVRegs", "The function has no virtual register. Inferred if omitted."},
    {"hasFakeUses",
     "The function has a FAKE_USE. Inferred from the body if omitted."},
    {"callsEHReturn", "The function calls llvm.eh.return."},
    {"callsUnwindInit", "The function calls llvm.eh.unwind.init."},
    {"hasEHContTarget", "A block is a target for EH continuation guard."},
    {"hasEHScopes", "The function has exception-handling scopes."},
    {"hasEHFunclets", "The function has exception-handling funclets."},
    {"isOutlined", "The machine outliner created the function."},
    {"debugInstrRef", "Debug values refer to instructions, not to registers."},
    {"failsVerification", "The machine verifier skips the function."},
    {"tracksDebugUserValues",
     "A DBG_VALUE may reference only virtual registers that have a def."},
    {"registers", "The classes of virtual registers, which the body may also "
                  "specify inline."},
    {"registers.class", "A register class, a bank, or _ for neither."},
    {"registers.preferred-register", "A hint for the register allocator."},
    {"registers.flags", "The target's flags for the register."},
    {"liveins", "The registers that hold the function's arguments."},
    {"liveins.reg", "The physical register that passes the argument."},
    {"liveins.virtual-reg",
     "The virtual register that the live-in is copied to."},
    {"calleeSavedRegisters",
     "Overrides the calling convention's list of callee-saved registers."},
    {"frameInfo", "The properties of the stack frame (MachineFrameInfo)."},
    {"frameInfo.isFrameAddressTaken", "The function calls llvm.frameaddress."},
    {"frameInfo.isReturnAddressTaken",
     "The function calls llvm.returnaddress."},
    {"frameInfo.hasStackMap", "The function has a stack map."},
    {"frameInfo.hasPatchPoint", "The function has a patch point."},
    {"frameInfo.stackSize", "The frame's size in bytes, set by prologepilog."},
    {"frameInfo.offsetAdjustment", "Added to the offsets of frame objects."},
    {"frameInfo.maxAlignment", "The largest alignment of any frame object."},
    {"frameInfo.adjustsStack",
     "The function adjusts the stack pointer, for example around a call."},
    {"frameInfo.hasCalls", "The function contains a call."},
    {"frameInfo.stackProtector", "The slot that holds the stack guard."},
    {"frameInfo.functionContext", "The slot for setjmp/longjmp exceptions."},
    {"frameInfo.maxCallFrameSize",
     "The maximum call frame size in bytes; 4294967295 until it is computed."},
    {"frameInfo.cvBytesOfCalleeSavedRegisters",
     "The size of the callee-saved registers in bytes, for CodeView."},
    {"frameInfo.hasOpaqueSPAdjustment",
     "The function has an opaque stack pointer adjustment, for example in "
     "inline assembly."},
    {"frameInfo.hasVAStart", "The function calls llvm.va_start."},
    {"frameInfo.hasMustTailInVarArgFunc",
     "The function is variadic and contains a musttail call."},
    {"frameInfo.hasTailCall", "The function contains a tail call."},
    {"frameInfo.isCalleeSavedInfoValid",
     "The callee-saved register information has been computed."},
    {"frameInfo.localFrameSize", "The size of the preallocated local block."},
    {"frameInfo.savePoint",
     "The block in which shrink-wrapping inserts the prologue."},
    {"frameInfo.restorePoint",
     "The block in which shrink-wrapping inserts the epilogue."},
    {"fixedStack", "Objects at fixed offsets from the incoming stack pointer, "
                   "such as arguments: %fixed-stack.N."},
    {"fixedStack.isImmutable",
     "The function never stores to this stack object."},
    {"fixedStack.isAliased", "An IR value may point to this stack object."},
    {"stack", "Stack objects whose offsets frame lowering assigns: %stack.N."},
    {"stack.name", "The name of the IR alloca for this stack object."},
    {"stack.local-offset",
     "The offset of the stack object in the preallocated local block."},
    {"entry_values",
     "Debug variables described by the entry value of a register."},
    {"callSites", "The registers that pass each call's arguments. Requires "
                  "-emit-call-site-info."},
    {"callSites.offset",
     "The zero-based index of the call instruction in its block."},
    {"debugValueSubstitutions", "Redirects debug references to instructions "
                                "that were replaced."},
    {"constants", "The constant pool: %const.N."},
    {"constants.value", "An IR constant, with its type."},
    {"machineFunctionInfo",
     "Target-specific function state (MachineFunctionInfo)."},
    {"jumpTable", "The jump tables: %jump-table.N."},
    {"jumpTable.kind", "The encoding of the jump table entries."},
    {"machineMetadataNodes", "Metadata that is not in the IR."},
    {"calledGlobals", "The global callee of each call instruction."},
    {"calledGlobals.offset",
     "The zero-based index of the call instruction in its block."},
    {"body", "The blocks and their instructions."},
    {"*.id", "The ID by which the body references this entry."},
    {"*.bb", "The number of the call's block."},
    {"*.type", "The kind of stack object."},
    {"*.offset",
     "The offset in bytes from the stack pointer at function entry."},
    {"*.size", "The value is in bytes."},
    {"*.alignment", "The value is in bytes."},
    {"*.stack-id", "The stack ID (TargetStackID) of the stack object."},
    {"*.callee-saved-register",
     "The callee-saved register that is spilled to this slot."},
    {"*.callee-saved-restored",
     "The epilogue restores the callee-saved register."},
    {"*.debug-info-variable",
     "The DILocalVariable that is stored in this slot."},
    {"*.debug-info-expression",
     "The DIExpression that computes the variable's location from this slot."},
    {"*.debug-info-location", "The DILocation of the variable's declaration."}};

StringRef getKeyDocumentation(StringRef Path) {
  const std::string WildcardPath = "*." + Path.rsplit('.').second.str();
  for (auto [Key, Documentation] : KeyDocs)
    if (Key == Path ||
        (Key == WildcardPath && !Path.starts_with("machineFunctionInfo")))
      return Documentation;
  return "";
}

std::string formatValueType(const KeyDescription &Key) {
  constexpr const char *TypeNames[] = {"string", "boolean", "number", "",
                                       "map"};
  if (Key.Kind == KeyDescription::Choice)
    return llvm::join(Key.Choices, " | ");
  return Key.IsList ? formatv("list of {0}s", TypeNames[Key.Kind]).str()
                    : TypeNames[Key.Kind];
}

bool takesPassNames(StringRef Name) {
  return isLlcFlagInClass(Name, LlcFlagClass::TakesPassNames);
}

} // namespace mirls
