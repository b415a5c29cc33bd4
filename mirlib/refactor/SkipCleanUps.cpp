#include "mirlib/backend/PassRoles.h"
#include "mirlib/refactor/CleanUps.h"

namespace mirls {

static bool runsNoPass(const LlcCommand &Llc) {
  std::vector<std::string> Passes = Llc.Flags.getListValues("run-pass");
  llvm::append_range(Passes, Llc.Flags.getListValues("passes"));
  return !Passes.empty() && llvm::all_of(Passes, [](StringRef Pass) {
    return Pass == "none" || hasPassRole(Pass, PassRole::NoOp);
  });
}

std::string getReasonToSkipCleanUps(const SourceFile &File) {
  const TestScript &Script = File.getTestScript();
  for (const LlcCommand &Llc : Script.LlcCommands)
    if (Llc.Shell->expectsFailure())
      return formatv("RUN line {0} expects llc to fail", Llc.RunLineNumber);
  if (!Script.LlcCommands.empty() && !Script.FileCheckCommands.empty() &&
      llvm::all_of(Script.LlcCommands, runsNoPass))
    return "the test runs no pass, so it tests MIR parsing and printing";
  return "";
}

} // namespace mirls
