// Reduces an input on which llc fails to a regression test.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/refactor/GeneratedTest.h"
#include <functional>

namespace mirls {

struct ReduceProgress {
  /// What is being reduced, such as "instructions".
  StringRef Phase;
  /// The size of the best result so far.
  size_t InstructionCount = 0;
  size_t TestedCandidateCount = 0;

  std::string format() const {
    return formatv("{0}, {1} tested: {2}",
                   formatCount(InstructionCount, "instruction"),
                   formatCount(TestedCandidateCount, "candidate"), Phase);
  }
};

struct ReduceOptions {
  using ProgressCallback = std::function<void(const ReduceProgress &)>;

  /// If not empty, only the failures in this function are considered.
  std::string Function;
  /// If not empty, a POSIX extended regular expression that llc's output must
  /// match. llc then need not fail.
  std::string OutputPattern;
  /// By default MIR, if the failure can be reproduced from MIR.
  std::optional<Language> OutputLanguage;
  /// If set, replaces the flags of the RUN lines.
  std::optional<LlcFlags> Flags;
  /// Is called on the thread that calls reduceFailure().
  ProgressCallback OnProgress;
};

/// Returns a test that expects the first failure of llc on \p File, or
/// std::nullopt if there is no such failure. After a cancellation, returns the
/// best result so far. Fails if llc rejects the input or its flags.
llvm::Expected<std::optional<GeneratedTest>>
reduceFailure(const SourceFile &File, const ReduceOptions &Options,
              const AnalysisContext &Ctx);

} // namespace mirls
