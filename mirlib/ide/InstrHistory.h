// The instructions that derive from one source instruction at each stage, under
// one configuration.
#pragma once

#include "mirlib/ide/Explanation.h"
#include "mirlib/query/AnalysisContext.h"
#include "mirlib/source/FunctionHandle.h"
#include "mirlib/trace/Stage.h"

namespace mirls {

struct StageEntry {
  /// Orders the entries when several histories are merged.
  unsigned SortKey = 0;
  /// The heading, such as "Selected".
  std::string Title;
  /// The pass flags, such as "-run-pass=legalizer".
  std::string Flags;
  /// A remark, such as "folded into line 15".
  std::string Note;
  std::vector<std::string> CodeLines;
  bool IsAssembly = false;
  /// Whether instruction selection failed on this instruction, so that a
  /// subtarget feature may be missing.
  bool MayNeedFeature = false;
  /// For assembly: CodeLines without encodings and origin notes.
  std::vector<std::string> BareLines;

  bool operator==(const StageEntry &) const = default;
};

inline constexpr const char *RunLineTitle = "RUN line";
/// The title of the only entry for an input that LLVM rejects.
inline constexpr const char *InvalidInputTitle = "No expansion";

using InstrHistory = std::vector<StageEntry>;

/// Returns the request for the trace to assembly that the functions below read.
/// \p Sel is set for an IR function.
TraceRequest createHoverRequest(std::optional<Selector> Sel,
                                const AnalysisContext &Ctx);

/// Returns an entry for the RUN line's passes, followed by one for each later
/// stage that changes \p Source. Similar stages share an entry.
InstrHistory buildMIRHistory(const SourceFile &File,
                             const FunctionHandle &Function, Origin Source,
                             const Configuration &Config,
                             const AnalysisContext &Ctx,
                             FeatureSearchMode SearchMode);

/// Returns the instructions that \p Sel selects for \p Source, followed by
/// their assembly.
InstrHistory buildIRHistory(const SourceFile &File,
                            const FunctionHandle &Function, Origin Source,
                            const Configuration &Config, Selector Sel,
                            const AnalysisContext &Ctx,
                            FeatureSearchMode SearchMode);

} // namespace mirls
