// Lists the passes that makeTest() accepts.
#pragma once

#include "mirlib/query/AnalysisContext.h"
#include "mirlib/source/FunctionHandle.h"

namespace mirls {

struct TestablePass {
  enum PassOutcome {
    Unchanged,
    Changed,
    /// llc fails in this pass or in an earlier one.
    Failed
  };

  /// The second instance of a pass is `machine-cp,1`, as for -stop-before.
  std::string Name;
  PassOutcome Outcome = Unchanged;
};

/// Returns the passes of llc's pipeline that can still run on \p Function, in
/// order. Sets their outcomes only if \p RunsPasses is set, which takes about
/// one llc run per pass.
llvm::Expected<std::vector<TestablePass>>
getTestablePasses(const SourceFile &File, const FunctionHandle &Function,
                  bool RunsPasses, const AnalysisContext &Ctx);

/// Returns "unchanged", "changed" or "failed".
StringRef getPassOutcomeName(TestablePass::PassOutcome Outcome);

} // namespace mirls
