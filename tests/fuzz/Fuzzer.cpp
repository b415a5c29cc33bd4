// Defines libFuzzer's entry points for the target that MIRLS_FUZZ_TARGET
// selects.

#include "tests/fuzz/Targets.h"
#include "llvm/Support/raw_ostream.h"

using namespace mirls;

static const fuzz::Target *SelectedTarget;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int *Argc, char ***Argv) {
  const StringRef Name = getenv("MIRLS_FUZZ_TARGET");
  SelectedTarget = llvm::find_if(fuzz::getTargets(),
                                 [&](auto &T) { return T.Name == Name; });
  if (SelectedTarget == fuzz::getTargets().end()) {
    llvm::errs() << "MIRLS_FUZZ_TARGET is not the name of a fuzz target; see "
                    "tests/fuzz/Targets.cpp\n";
    exit(2);
  }
  if (*Argc == 2 && StringRef((*Argv)[1]) == "--seed") {
    (llvm::outs() << SelectedTarget->GetSeed()).flush();
    exit(0);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  SelectedTarget->Run({Data, Size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
