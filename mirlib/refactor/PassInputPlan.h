// Computes the llc flags that compile a function up to the input of a pass.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/source/FunctionHandle.h"

namespace mirls {

struct PassInputPlan {
  /// The pass name in -stop-before syntax.
  std::string Pass;
  /// The complete flags of the llc run that produces the pass's input.
  LlcFlags Flags;
  /// The flags of the run that continues to the pass's output.
  LlcFlags OutputFlags;
  /// The pass whose output is this pass's input, if the plan runs it.
  std::string PreviousPass;
};

/// Returns a plan for each machine pass that can still run on \p Function, in
/// pipeline order. For IR, the passes that only the GlobalISel pipeline has
/// come first.
llvm::Expected<std::vector<PassInputPlan>>
planPassInputs(const SourceFile &File, const FunctionHandle &Function,
               const Configuration &Config, const AnalysisContext &Ctx);

/// Returns the plan for \p Pass. For a pass outside the pipeline, the plan
/// leaves MIR input unchanged.
llvm::Expected<PassInputPlan> planPassInput(const SourceFile &File,
                                            const FunctionHandle &Function,
                                            StringRef Pass,
                                            const Configuration &Config,
                                            const AnalysisContext &Ctx);

/// Returns a file with \p Function and only the parts of \p File that it needs.
SourceFile::Ptr extractPassInput(const SourceFile &File,
                                 const FunctionHandle &Function);

/// Returns the flags with which to run \p PlanFlags: they print simplified MIR,
/// and run the verifier if \p Config does.
LlcFlags getReferenceFlags(LlcFlags PlanFlags, const Configuration &Config);

/// Returns the flags of \p Config that describe the target and configure its
/// passes.
LlcFlags getTargetFlags(const Configuration &Config);

} // namespace mirls
