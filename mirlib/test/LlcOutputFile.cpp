#include "mirlib/test/LlcOutputFile.h"
#include "mirlib/backend/LlcStderr.h"

namespace mirls {

std::string getOutputFileName(const LlcCommand &Llc) {
  if (Llc.Output && !Llc.Output->empty())
    return *Llc.Output;
  const StringRef FileType = Llc.Flags.getValue("filetype");
  if (Llc.readsStandardInput() || FileType == "null")
    return "-";
  StringRef Stem = Llc.Inputs.front();
  for (StringRef Extension : {".mir", ".ll", ".bc"})
    if (Stem.consume_back(Extension))
      break;
  const StringRef Triple = Llc.Flags.getValue("mtriple");
  const bool IsWindows =
      Triple.contains("-windows") || Triple.contains("-win32");
  return Stem.str() + (FileType != "obj" ? ".s" : IsWindows ? ".obj" : ".o");
}

OutputFileEffect getOutputFileEffect(const LlcResult &Result) {
  if (Result.isSuccess())
    return OutputFileEffect::Written;
  // A fatal error outside a pass may come from creating the target.
  if (Result.Failure)
    return Result.Failure->PassContext.empty()
               ? OutputFileEffect::UntouchedOrRemoved
               : OutputFileEffect::Removed;
  const StringRef Streams[] = {Result.Stderr, Result.Stdout};
  if (llvm::any_of(Streams, reportsErrorBeforeOpeningOutput))
    return OutputFileEffect::Untouched;
  return llvm::any_of(Streams, reportsErrorWithoutCleanup)
             ? OutputFileEffect::Written
             : OutputFileEffect::Removed;
}

} // namespace mirls
