#include "selectors/embedded/trace/Hooks.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopPass.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"

using namespace llvm;

namespace mirls {

namespace {

template <typename Base, typename IRUnitT> class HookPass : public Base {
public:
  explicit HookPass(std::function<void(Pass &, IRUnitT &)> Callback)
      : Base(ID), Callback(std::move(Callback)) {}

  StringRef getPassName() const override { return "mirls trace hook"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
  }

protected:
  bool invokeCallback(IRUnitT &IR) {
    Callback(*this, IR);
    return false;
  }

private:
  static inline char ID = 0;
  std::function<void(Pass &, IRUnitT &)> Callback;
};

struct FunctionHook : HookPass<FunctionPass, Function> {
  using HookPass::HookPass;
  bool runOnFunction(Function &F) override { return invokeCallback(F); }
};

struct LoopHook : HookPass<LoopPass, Function> {
  using HookPass::HookPass;
  bool runOnLoop(Loop *L, LPPassManager &) override {
    return invokeCallback(*L->getHeader()->getParent());
  }
};

struct ModuleHook : HookPass<ModulePass, Module> {
  using HookPass::HookPass;
  bool runOnModule(Module &M) override { return invokeCallback(M); }
};

} // namespace

Pass *createFunctionHook(std::function<void(Function &)> Callback) {
  return new FunctionHook(
      [Callback = std::move(Callback)](Pass &, Function &F) { Callback(F); });
}

Pass *createAnalysisHook(std::function<void(Pass &, Function &)> Callback) {
  return new FunctionHook(std::move(Callback));
}

Pass *createLoopHook(std::function<void(Function &)> Callback) {
  return new LoopHook(
      [Callback = std::move(Callback)](Pass &, Function &F) { Callback(F); });
}

Pass *createModuleHook(std::function<void(Module &)> Callback) {
  return new ModuleHook(
      [Callback = std::move(Callback)](Pass &, Module &M) { Callback(M); });
}

void FunctionSkipper::selectFunctions(ArrayRef<Function *> Functions) {
  LastSelectedFunction = nullptr;
  // If every definition is selected, skip nothing, so that functions that a
  // pass creates are compiled too.
  const DenseSet<const Function *> SelectedFunctions(llvm::from_range,
                                                     Functions);
  if (all_of(M, [&](const Function &F) {
        return F.isDeclaration() || SelectedFunctions.contains(&F);
      }))
    return;

  // Preserve the order of the selected functions: the outliner's result depends
  // on it.
  Module::FunctionListType &FunctionList = M.getFunctionList();
  for (Function &F : make_early_inc_range(FunctionList))
    if (SelectedFunctions.contains(&F)) {
      FunctionList.splice(LastSelectedFunction
                              ? std::next(LastSelectedFunction->getIterator())
                              : FunctionList.begin(),
                          FunctionList, F.getIterator());
      LastSelectedFunction = &F;
    }
}

Pass *FunctionSkipper::createPass() {
  return createFunctionHook([this](Function &F) {
    Module::FunctionListType &FunctionList = M.getFunctionList();
    if (&F == LastSelectedFunction)
      FunctionList.splice(FunctionList.end(), FunctionList, F.getIterator());
  });
}

} // namespace mirls
