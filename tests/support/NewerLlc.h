// Finds the llcs that are newer than the one that the project requires.
#pragma once

#include "tests/support/Catch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

namespace mirls::test {

/// Returns the colon-separated paths in MIRLS_NEWER_LLC, or else llc-23 and
/// llc-24 if they are on the PATH. Reports the test as skipped if there is
/// none.
inline std::vector<std::string> findNewerLlcs() {
  std::vector<std::string> Paths;
  if (const char *Value = std::getenv("MIRLS_NEWER_LLC")) {
    for (StringRef Path : llvm::split(Value, ':'))
      if (!Path.empty())
        Paths.push_back(Path.str());
  } else {
    for (StringRef Name : {"llc-23", "llc-24"})
      if (llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName(Name))
        Paths.push_back(*Path);
  }
  if (Paths.empty())
    WARN("skipped: MIRLS_NEWER_LLC is not set, and the PATH has no llc-23 or "
         "llc-24");
  return Paths;
}

} // namespace mirls::test
