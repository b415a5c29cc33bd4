#include "bench/Measure.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "tests/support/Process.h"
#include <csignal>
#include <filesystem>

using namespace mirls;

constexpr std::pair<llvm::StringLiteral, void (*)()> Suites[] = {
    {"peers", bench::compareWithPeers},
    {"corpus", bench::compareOnCorpus},
    {"clang", bench::compareOnCompilerOutput},
    {"errors", bench::measureErrorGrowth},
    {"shapes", bench::measureShapes},
    {"logs", bench::measureLogs},
    {"checkout", bench::measureCheckout},
    {"reduce", bench::compareWithLLVMReduce}};

int main(int Argc, char **Argv) {
  EmbeddedBackend::runZygoteIfRequested(Argc, Argv);
  const StringRef SuiteName = Argc > 1 ? Argv[1] : "";
  const auto SuiteNames = llvm::make_first_range(Suites);
  if (Argc > 2 || (Argc == 2 && !llvm::is_contained(SuiteNames, SuiteName))) {
    llvm::errs() << formatv("usage: mirls-bench [{0:$[|]}]\n", SuiteNames);
    return 2;
  }
  signal(SIGPIPE, SIG_IGN);
  try {
    // Some RUN lines of the corpus make llc write to the working directory.
    const test::TempDirectory WorkingDirectory;
    std::filesystem::current_path(WorkingDirectory.getPath());
    for (const auto &[Name, RunSuite] : Suites)
      if (SuiteName.empty() || SuiteName == Name) {
        RunSuite();
        llvm::outs() << '\n';
      }
  } catch (const std::exception &Exception) {
    llvm::errs() << Exception.what() << '\n';
    return 1;
  }
  return 0;
}
