// The implementations of IRTransform, for use in a worker. Each changes the
// targets that its selector selects.
#pragma once

#include "mirlib/backend/TransformIR.h"
#include "mirlib/support/LLVM.h"
#include "llvm/IR/Module.h"

namespace mirls::irtransform {

// ModuleTransforms.cpp
void eraseFunctionBodies(llvm::Module &M, TargetSelector &Selector,
                         ArrayRef<std::string> KeptFunctions);
void simplifyGlobals(llvm::Module &M, TargetSelector &Selector);
void eraseDebugInfo(llvm::Module &M, TargetSelector &Selector);
void eraseMetadata(llvm::Module &M, TargetSelector &Selector);
void eraseAttributes(llvm::Module &M, TargetSelector &Selector);
void eraseSubtargetAttributes(llvm::Function &F, TargetSelector &Selector);
void eraseFlags(llvm::Module &M, TargetSelector &Selector);

// InstructionTransforms.cpp. These may replace \p F with a function of another
// type.
void eraseUnusedArguments(llvm::Function &F, TargetSelector &Selector);
void eraseReturnType(llvm::Function &F, TargetSelector &Selector);
void replaceGlobalOperands(llvm::Function &F, TargetSelector &Selector);
void eraseInstructions(llvm::Function &F, TargetSelector &Selector);
void extractInstructions(llvm::Function &F, TargetSelector &Selector);
void keepInstructions(llvm::Function &F, TargetSelector &Selector);
void keepSlice(llvm::Function &F, TargetSelector &Selector);
void forwardOperands(llvm::Function &F, TargetSelector &Selector);
void returnValue(llvm::Function &F, TargetSelector &Selector);

/// Erases \p Instrs, and passes those that are still used as new arguments. If
/// \p StoresOperands is set, a value that loses its last use is stored. Returns
/// the function that replaces \p F.
llvm::Function &replaceWithArguments(llvm::Function &F,
                                     ArrayRef<llvm::Instruction *> Instrs,
                                     bool StoresOperands);

// BlockTransforms.cpp
void emptyBody(llvm::Function &F, TargetSelector &Selector);
void flattenBlocks(llvm::Function &F, TargetSelector &Selector);
void returnEarly(llvm::Function &F, TargetSelector &Selector);
void keepFirstSuccessors(llvm::Function &F, TargetSelector &Selector);
void keepLastSuccessors(llvm::Function &F, TargetSelector &Selector);
void simplifyBlocks(llvm::Function &F, TargetSelector &Selector);

} // namespace mirls::irtransform
