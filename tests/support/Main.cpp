#define CATCH_CONFIG_RUNNER
#include "selectors/embedded/EmbeddedBackend.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>

int main(int Argc, char **Argv) {
  mirls::EmbeddedBackend::runZygoteIfRequested(Argc, Argv);
  constexpr int SkipExitCode = 77;
  if (getenv("MIRLS_NEEDS_CORPUS") &&
      !llvm::sys::fs::is_directory(MIRLS_CORPUS)) {
    llvm::outs() << "skipped: there is no corpus at " MIRLS_CORPUS "\n";
    return SkipExitCode;
  }
  signal(SIGPIPE, SIG_IGN);
  // Fork the zygote now, before any threads or signal handlers exist.
  mirls::test::getTestContext();
  return Catch::Session().run(Argc, Argv);
}
