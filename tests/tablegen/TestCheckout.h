#pragma once

#include "selectors/external/ExternalBackend.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include <filesystem>

namespace mirls::test {

/// A copy of tests/tablegen/checkout in `llvm`, and a CMake build directory of
/// it in `build` whose llc wraps the real one.
struct TestCheckout : TempDirectory {
  TestCheckout() {
    namespace fs = std::filesystem;
    fs::copy(MIRLS_SOURCE_DIR "/tests/tablegen/checkout", getPath("llvm"),
             fs::copy_options::recursive);
    fs::create_directories(getPath("build/lib/Target"));
    writeText("build/CMakeCache.txt",
              "# Cache\nLLVM_SOURCE_DIR:STATIC=" + getPath("llvm") + "\n");
    fs::permissions(
        writeText("build/bin/llc", "#!/bin/sh\nexec " MIRLS_LLC " \"$@\"\n"),
        fs::perms::owner_all);
  }

  AnalysisContext createExternalContext() const {
    return {std::make_shared<ExternalBackend>(getPath("build/bin/llc"),
                                              getTestContext().LLVM)};
  }

  /// Adds \p Prefix and \p Suffix to the target's Instructions.td.
  void editInstructions(const std::string &Prefix,
                        const std::string &Suffix = "") const {
    const StringRef Name = "llvm/lib/Target/RISCV/Instructions.td";
    writeText(Name, Prefix + readText(Name) + Suffix);
  }

  /// Returns a test for riscv64 inside the checkout.
  Fixture createTest(StringRef Body, const std::string &Flags = "",
                     StringRef YamlKeys = "") const {
    return Fixture(createMIRText("-mtriple=riscv64" + Flags, Body, YamlKeys),
                   getPath("llvm/test/test.mir"));
  }
};

} // namespace mirls::test
