#include "mirlib/lint/FileContext.h"

namespace mirls::rules {

static void checkNoTarget(FileContext &C) {
  if (!C.Configs.empty() || C.File.getFunctions().empty())
    return;
  DiagnosticBuilder Builder = C.reportDiagnostic({}, NoTargetMessage);
  // A test that runs a tool other than llc does not need a target.
  if (!C.File.getTestScript().RunLines.empty())
    Builder.downgradeToInfo();
}

extern const Rule NoTarget = {.Name = "no-target",
                              .Group = RuleGroup::Input,
                              .Level = Severity::Warning,
                              .Summary =
                                  "Neither a RUN line nor the IR specifies a "
                                  "target, so LLVM cannot check the file.",
                              .Example = "name: f\n",
                              .CheckFile = checkNoTarget};

} // namespace mirls::rules
