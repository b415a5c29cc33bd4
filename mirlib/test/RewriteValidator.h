// The one policy for every rewrite of a test: lint --fix, update-checks,
// simplify, rename and make-test.
//
// - lit reads the same RUN, XFAIL and similar lines.
// - A directive that the rewrite does not regenerate is kept.
// - A CHECK-NOT follows each changed name.
// - A RUN line that passed still passes, and one that failed matches no fewer
//   directives.
// - A passing RUN line that fails under -run-pass=none still does, in each
//   function.
#pragma once

#include "mirlib/test/NegativeChecks.h"
#include "mirlib/test/ValidationRun.h"

namespace mirls {

struct RewriteCandidate {
  SourceFile::Ptr File;
  /// The names that llc prints differently after the rewrite.
  std::vector<ChangedName> ChangedNames;
  /// Set if the rewrite generates directives: the sorted lines of the original
  /// that they replace. Otherwise the directives correspond one to one.
  std::optional<std::vector<uint32_t>> RegeneratedLines;
};

struct ValidationError {
  enum ErrorKind {
    /// The test would fail, or lit would read it differently.
    Regression,
    /// The test would pass, but detect less.
    Weakening,
    /// A RUN line that the rewrite affects cannot be run.
    Inconclusive,
  };

  /// Empty if the error belongs to no single function.
  std::string Function;
  /// A clause such as "'CHECK: ADD' would fail".
  std::string Reason;
  ErrorKind Kind = Regression;
  /// The 1-based number of the RUN line; 0 if there is none.
  unsigned RunLineNumber = 0;
  /// The line of the directive in the original, if the error names one.
  std::optional<uint32_t> Line;
};

/// Runs each version of the test at most once. Not thread-safe.
class RewriteValidator {
public:
  /// runTest() uses \p RunOptions. A rewrite that regenerates its directives
  /// does not need FileCheck's matches.
  explicit RewriteValidator(const AnalysisContext &Ctx,
                            TestOptions RunOptions = {.RecordMatches = true})
      : Ctx(Ctx), RunOptions(RunOptions) {}

  /// Returns no errors if \p Candidate may replace \p OriginalFile.
  std::vector<ValidationError> validate(const SourceFile::Ptr &OriginalFile,
                                        const RewriteCandidate &Candidate);

  /// Runs \p File. The returned reference lives
  /// as long as the validator.
  const ValidationRun &runTest(const SourceFile::Ptr &File);
  /// Runs \p File with `-run-pass=none` instead of the passes of each llc
  /// command.
  const ValidationRun &runWithoutPasses(const SourceFile::Ptr &File);

  /// The first failure of mirls itself, such as a missing worker or a
  /// cancellation. It invalidates all results.
  llvm::Error getToolError() const;

private:
  using RunCache = std::map<SourceFile::Ptr, ValidationRun>;

  const ValidationRun &getOrRunTest(RunCache &Cache,
                                    const SourceFile::Ptr &File,
                                    TestOptions Options);
  std::vector<ValidationError>
  findRegressions(const SourceFile::Ptr &OriginalFile,
                  const RewriteCandidate &Candidate);
  std::vector<ValidationError>
  findWeakenings(const SourceFile::Ptr &OriginalFile,
                 const RewriteCandidate &Candidate);

  const AnalysisContext &Ctx;
  const TestOptions RunOptions;
  RunCache CachedRuns, CachedRunsWithoutPasses;
  std::optional<std::string> ToolError;
};

} // namespace mirls
