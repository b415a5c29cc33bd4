#include "mirlib/lint/CheckedLanguage.h"

namespace mirls {

OutputLanguage getCheckedLanguage(const FileCheckCommand &Check) {
  const LlcCommand *Llc = Check.SourceLlc;
  if (!Llc || Check.IsFiltered || Llc->Shell->expectsFailure())
    return OutputLanguage::Unknown;
  const LlcFlags &Flags = Llc->Flags;
  // These flags print something else, which a test then sends to FileCheck.
  if (llvm::any_of(Flags.Entries, [](const LlcFlags::Flag &F) {
        const StringRef Name = F.Name;
        return Name.starts_with("debug") || Name.starts_with("print") ||
               Name.starts_with("pass-remarks") || Name == "stats" ||
               Name == "filetype" ||
               StringRef(F.Value.value_or("")).contains("print");
      }))
    return OutputLanguage::Unknown;
  return Flags.hasFlag("run-pass") || Flags.hasFlag("passes") ||
                 Flags.hasFlag("stop-before") || Flags.hasFlag("stop-after")
             ? OutputLanguage::MIR
             : OutputLanguage::Assembly;
}

} // namespace mirls
