// Legacy passes that only invoke a callback and preserve all analyses.
#pragma once

#include "mirlib/support/LLVM.h"
#include <functional>

namespace llvm {
class Function;
class Module;
class Pass;
} // namespace llvm

namespace mirls {

llvm::Pass *createFunctionHook(std::function<void(llvm::Function &)> Callback);
/// \p Callback can get the analyses that are available from its first argument.
llvm::Pass *createAnalysisHook(
    std::function<void(llvm::Pass &, llvm::Function &)> Callback);
/// Runs once for each loop, without splitting a sequence of loop passes.
llvm::Pass *createLoopHook(std::function<void(llvm::Function &)> Callback);
llvm::Pass *createModuleHook(std::function<void(llvm::Module &)> Callback);

/// Restricts a sequence of function passes to selected functions. Deleting the
/// other functions' bodies would change how calls to them are lowered. Instead,
/// the selected functions are moved to the front of the module, and the last
/// one is moved to the end while its passes run, which terminates the pass
/// manager's loop.
class FunctionSkipper {
public:
  explicit FunctionSkipper(llvm::Module &M) : M(M) {}

  /// Call this before each sequence of function passes starts. The sequence
  /// must include the pass that createPass() returns.
  void selectFunctions(ArrayRef<llvm::Function *> Functions);
  llvm::Pass *createPass();

private:
  llvm::Module &M;
  llvm::Function *LastSelectedFunction = nullptr;
};

} // namespace mirls
