// Removes globals, metadata, attributes and flags.

#include "selectors/embedded/reduce/Transforms.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace mirls::irtransform {

constexpr StringRef SubtargetAttributeNames[] = {"target-cpu",
                                                 "target-features"};

void eraseFunctionBodies(Module &M, TargetSelector &Selector,
                         ArrayRef<std::string> KeptFunctions) {
  for (Function &F : M) {
    if (F.isDeclaration() || is_contained(KeptFunctions, F.getName()) ||
        !Selector.selectNext())
      continue;
    // An alias must refer to a definition.
    for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
      if (Alias.getAliaseeObject() == &F) {
        Alias.replaceAllUsesWith(Alias.getAliasee());
        Alias.eraseFromParent();
      }
    F.deleteBody();
    F.setComdat(nullptr);
  }
}

void simplifyGlobals(Module &M, TargetSelector &Selector) {
  if (!M.getModuleInlineAsm().empty() && Selector.selectNext())
    M.setModuleInlineAsm(StringRef());
  for (GlobalAlias &Alias : make_early_inc_range(M.aliases()))
    if (Selector.selectNext()) {
      Alias.replaceAllUsesWith(Alias.getAliasee());
      Alias.eraseFromParent();
    }
  for (GlobalIFunc &IFunc : make_early_inc_range(M.ifuncs()))
    if (Selector.selectNext()) {
      IFunc.replaceAllUsesWith(IFunc.getResolver());
      IFunc.eraseFromParent();
    }
  for (GlobalVariable &Variable : M.globals())
    if (Variable.hasInitializer() && Selector.selectNext()) {
      Variable.setInitializer(nullptr);
      Variable.setLinkage(GlobalValue::ExternalLinkage);
      Variable.setComdat(nullptr);
    }
  for (GlobalObject &Object : M.global_objects()) {
    if (Object.hasComdat() && Selector.selectNext())
      Object.setComdat(nullptr);
    if (Object.hasSection() && Selector.selectNext())
      Object.setSection("");
  }
  for (Function &F : M)
    if (F.hasPersonalityFn() &&
        none_of(F, [](BasicBlock &Block) { return Block.isEHPad(); }) &&
        Selector.selectNext())
      F.setPersonalityFn(nullptr);
}

void eraseDebugInfo(Module &M, TargetSelector &Selector) {
  if (M.getNamedMetadata("llvm.dbg.cu") && Selector.selectNext())
    StripDebugInfo(M);
}

/// Clears the selected operands of the named metadata \p Node.
static void eraseNamedMetadata(NamedMDNode &Node, TargetSelector &Selector) {
  SmallVector<MDNode *> KeptOperands;
  for (MDNode *Operand : Node.operands())
    if (!Selector.selectNext())
      KeptOperands.push_back(Operand);
  if (KeptOperands.size() == Node.getNumOperands())
    return;
  Node.clearOperands();
  for (MDNode *Operand : KeptOperands)
    Node.addOperand(Operand);
  if (KeptOperands.empty())
    Node.eraseFromParent();
}

template <typename T>
static void eraseAttachments(T &Owner, TargetSelector &Selector) {
  SmallVector<std::pair<unsigned, MDNode *>> Attachments;
  Owner.getAllMetadata(Attachments);
  for (const unsigned Kind : make_first_range(Attachments))
    if (Selector.selectNext())
      Owner.setMetadata(Kind, nullptr);
}

void eraseMetadata(Module &M, TargetSelector &Selector) {
  for (NamedMDNode &Node : make_early_inc_range(M.named_metadata()))
    eraseNamedMetadata(Node, Selector);
  for (GlobalObject &Object : M.global_objects())
    eraseAttachments(Object, Selector);
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      for (DbgRecord &Record : make_early_inc_range(I.getDbgRecordRange()))
        if (Selector.selectNext())
          Record.eraseFromParent();
      eraseAttachments(I, Selector);
      if (I.isLifetimeStartOrEnd() && Selector.selectNext())
        I.eraseFromParent();
    }
}

template <typename T>
static void eraseListedAttributes(T &Owner, TargetSelector &Selector,
                                  bool KeepsSubtarget) {
  const AttributeList List = Owner.getAttributes();
  for (const unsigned Index : List.indexes())
    for (const Attribute &Attr : List.getAttributes(Index))
      if (Attr.isStringAttribute()) {
        if (!(KeepsSubtarget &&
              is_contained(SubtargetAttributeNames, Attr.getKindAsString())) &&
            Selector.selectNext())
          Owner.removeAttributeAtIndex(Index, Attr.getKindAsString());
      } else if (!Attr.hasAttribute(Attribute::ElementType) &&
                 Selector.selectNext()) {
        // The verifier requires `elementtype` wherever it is allowed.
        Owner.removeAttributeAtIndex(Index, Attr.getKindAsEnum());
      }
}

void eraseAttributes(Module &M, TargetSelector &Selector) {
  for (Function &F : M) {
    if (!F.isIntrinsic())
      eraseListedAttributes(F, Selector, !F.isDeclaration());
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        eraseListedAttributes(*Call, Selector, /*KeepsSubtarget=*/false);
  }
}

void eraseSubtargetAttributes(Function &F, TargetSelector &Selector) {
  for (StringRef Name : SubtargetAttributeNames)
    if (F.hasFnAttribute(Name) && Selector.selectNext())
      F.removeFnAttr(Name);
}

static void eraseInstructionFlags(Instruction &I, TargetSelector &Selector) {
  if (I.hasPoisonGeneratingFlags() && Selector.selectNext())
    I.dropPoisonGeneratingFlags();
  if (isa<FPMathOperator>(I) && I.getFastMathFlags().any() &&
      Selector.selectNext())
    I.copyFastMathFlags(FastMathFlags());
  if (auto *Call = dyn_cast<CallInst>(&I);
      Call && Call->isTailCall() && Selector.selectNext())
    Call->setTailCallKind(CallInst::TCK_None);
  if (auto *Call = dyn_cast<CallBase>(&I);
      Call && Call->getCallingConv() != CallingConv::C && Selector.selectNext())
    Call->setCallingConv(CallingConv::C);
  if (auto *Load = dyn_cast<LoadInst>(&I);
      Load && Load->isVolatile() && Selector.selectNext())
    Load->setVolatile(false);
  if (auto *Store = dyn_cast<StoreInst>(&I);
      Store && Store->isVolatile() && Selector.selectNext())
    Store->setVolatile(false);
}

void eraseFlags(Module &M, TargetSelector &Selector) {
  for (GlobalValue &Global : M.global_values()) {
    if ((!Global.hasExternalLinkage() || !Global.hasDefaultVisibility() ||
         Global.isDSOLocal()) &&
        !Global.hasAppendingLinkage() && Selector.selectNext()) {
      Global.setLinkage(GlobalValue::ExternalLinkage);
      Global.setVisibility(GlobalValue::DefaultVisibility);
      Global.setDSOLocal(false);
    }
    if (Global.hasAtLeastLocalUnnamedAddr() && Selector.selectNext())
      Global.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  }
  for (Function &F : M) {
    if (F.getCallingConv() != CallingConv::C && Selector.selectNext())
      F.setCallingConv(CallingConv::C);
    if (F.getAlign() && Selector.selectNext())
      F.setAlignment(MaybeAlign());
    for (Instruction &I : instructions(F))
      eraseInstructionFlags(I, Selector);
  }
}

} // namespace mirls::irtransform
