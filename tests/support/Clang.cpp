#include "tests/support/Clang.h"
#include "tests/support/Process.h"
#include "llvm/Support/Program.h"

namespace mirls::test {

std::string compileToIR(const std::string &Path, StringRef Triple,
                        const std::vector<std::string> &Flags) {
  // Every supported LLVM reads the IR of the oldest.
  const llvm::ErrorOr<std::string> Clang =
      llvm::sys::findProgramByName("clang-22");
  if (!Clang)
    throw std::runtime_error("clang-22 is not on the PATH");
  std::vector<std::string> Command = {*Clang, "--target=" + Triple.str()};
  llvm::append_values(Command, "-O2", "-S", "-emit-llvm",
                      "-fno-discard-value-names", "-o", "-", Path);
  llvm::append_range(Command, Flags);
  ProcessResult Result = runProcess(Command);
  if (Result.ExitCode != 0)
    throw std::runtime_error("clang failed: " + Result.Stderr);
  return std::move(Result.Stdout);
}

} // namespace mirls::test
