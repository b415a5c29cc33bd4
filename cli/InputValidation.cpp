#include "cli/InputValidation.h"
#include "mirlib/lint/Linter.h"
#include "llvm/Support/Program.h"

namespace mirls {

/// Returns an empty string if \p Rule reports nothing. A failure of the linter
/// is ignored, because the command then gets the same error and reports it.
static std::string getFirstLintMessage(const SourceFile &File,
                                       const AnalysisContext &Ctx,
                                       StringRef Rule) {
  AnalysisContext DefaultCtx = Ctx;
  DefaultCtx.UserOverrides = {};
  const std::optional<std::vector<Diagnostic>> Findings =
      llvm::expectedToOptional(runLinter(File, DefaultCtx, {{Rule.str()}, {}}));
  return Findings && !Findings->empty() ? Findings->front().Message : "";
}

llvm::Error validateFileFormat(const SourceFile &File,
                               const AnalysisContext &Ctx) {
  std::string Message = toString(refuseLog(File));
  if (Message.empty())
    Message = getFirstLintMessage(File, Ctx, "not-mir");
  return Message.empty()
             ? llvm::Error::success()
             : llvm::createStringError(File.getPath() + ": " + Message);
}

llvm::Error validateSubtarget(StringRef Triple, const AnalysisContext &Ctx) {
  const Overrides &TargetOverrides = Ctx.UserOverrides;
  if (TargetOverrides.CPU.empty() && TargetOverrides.Features.empty())
    return llvm::Error::success();

  // A synthetic RUN line separates the command line's flags from the file's.
  std::string ProbeText = "# RUN: llc -run-pass=none -o - %s";
  llvm::raw_string_ostream OS(ProbeText);
  auto AddFlag = [&](StringRef Flag, StringRef Value) {
    if (!Value.empty())
      llvm::sys::printArg(OS << ' ', (Flag + Value).str(), /*Quote=*/false);
  };
  AddFlag("-mtriple=", Triple);
  AddFlag("-mcpu=", TargetOverrides.CPU);
  AddFlag("-mattr=", TargetOverrides.Features);
  OS << "\n---\nname: f\n...\n";

  const std::string Finding = getFirstLintMessage(
      *SourceFile::parse("probe.mir", ProbeText), Ctx, "unknown-feature");
  StringRef Message = Finding;
  Message.consume_front("llc ignores the ");
  return Message.empty() ? llvm::Error::success()
                         : llvm::createStringError(Message);
}

} // namespace mirls
