// Formats trace errors as messages that say what to change.
#pragma once

#include "mirlib/trace/Tracer.h"

namespace mirls {

struct Explanation {
  /// The zero-based line in the file.
  std::optional<uint32_t> Line;
  /// A single line.
  std::string Message;
  /// The lines of LLVM's message after the first.
  std::string Details;
  /// False for a GlobalISel failure that llc falls back from.
  bool IsError = true;

  std::string getFullMessage() const {
    return Details.empty() ? Message : Message + "\n" + Details;
  }
};

/// Whether to search for a subtarget feature that fixes a selection failure.
/// The search runs many jobs.
enum class FeatureSearchMode { Skip, Search };

/// Returns LLVM's first parser or verifier error in \p Function, or else in the
/// IR section.
std::optional<Explanation> locateInputError(const SourceFile &File,
                                            const FunctionHandle &Function,
                                            const Configuration &Config,
                                            const AnalysisContext &Ctx);

/// \p Err must refer to an error that is stored in Exp.Trace.
Explanation
explainTraceError(const SourceFile &File, const Expansion &Exp,
                  const TraceError &Err, const Configuration &Config,
                  const AnalysisContext &Ctx,
                  FeatureSearchMode SearchMode = FeatureSearchMode::Search);

/// Returns one explanation for each error of the trace and for each additional
/// verifier report.
std::vector<Explanation> explainTraceErrors(const SourceFile &File,
                                            const Expansion &Exp,
                                            const Configuration &Config,
                                            const AnalysisContext &Ctx);

/// Describes \p Err and names its pass, without a suggested fix. Runs no job.
std::string summarizeTraceError(const Expansion &Exp, const TraceError &Err);

/// Whether explainTraceError() would search for a missing subtarget feature for
/// \p Err.
bool mayNeedFeature(const TraceError &Err);

} // namespace mirls
