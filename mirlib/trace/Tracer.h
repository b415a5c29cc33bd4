// Runs pass plans and caches each function's trace.
#pragma once

#include "mirlib/trace/FunctionTrace.h"

namespace mirls {

/// A function with its pass plan and the resulting trace.
struct Expansion {
  FunctionHandle Function;
  PassPlan Plan;
  /// Never null. If planning failed, its FatalError gives the reason.
  std::shared_ptr<const FunctionTrace> Trace;

  /// Returns the zero-based line of \p Source in the file.
  uint32_t getSourceLine(Origin Source) const {
    return Function.SourceSection->getLineNumber(Trace->SourceInstrs[Source]);
  }
};

/// Traces \p Function. The result is cached in the function's document, so a
/// repeated request runs no pass.
Expansion expandFunction(const SourceFile &File, const FunctionHandle &Function,
                         const Configuration &Config,
                         const TraceRequest &Request,
                         const AnalysisContext &Ctx);

/// Returns the expansions of \p Functions in order, followed by those of
/// pass-generated functions. Functions are batched into jobs, but a failure in
/// one does not affect the others.
std::vector<Expansion> expandFunctions(const SourceFile &File,
                                       ArrayRef<FunctionHandle> Functions,
                                       const Configuration &Config,
                                       const TraceRequest &Request,
                                       const AnalysisContext &Ctx);

/// Whether \p Function has an unterminated comment, on which LLVM's MIR lexer
/// loops forever.
bool hasUnterminatedComment(const FunctionHandle &Function);

/// Creates the job for \p Functions, which must be all IR or all MIR. If \p
/// Replacement is not null, it replaces the text of the only machine function.
TraceJob createTraceJob(const SourceFile &File,
                        ArrayRef<FunctionHandle> Functions,
                        const PassPlan &Plan,
                        const Document *Replacement = nullptr);

} // namespace mirls
