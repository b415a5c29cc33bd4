// Compares mirls with llc, lit and LLVM's scripts on LLVM's own tests.

#include "bench/Measure.h"
#include "mirlib/test/GeneratorNote.h"
#include "mirlib/test/TestRunner.h"
#include "mirlib/test/UpdateChecks.h"
#include "tests/support/Fixture.h"
#include "tests/support/LitSuite.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <filesystem>
#include <thread>

using namespace mirls::test;

namespace mirls::bench {

static std::string getCorpusPath() {
  return std::filesystem::path(MIRLS_CORPUS).lexically_normal();
}

static void compareLint() {
  std::vector<std::vector<std::string>> Commands;
  // Lint is not required to report errors in a file that is preprocessed, for
  // example by sed, before llc reads it.
  llvm::StringSet<> ReportedPaths;
  for (const std::string &Path : findCorpusFiles()) {
    const SourceFile::Ptr File = getValueOrThrow(SourceFile::read(Path));
    const std::vector<Configuration> Configs =
        getValueOrThrow(getConfigurations(*File, {}));
    if (!Configs.empty() && Configs.front().Command &&
        !Configs.front().Command->ReadsTestFile)
      ReportedPaths.insert(Path);
    Commands.push_back(
        Configs.empty() ? std::vector<std::string>()
                        : Configs.front().Flags.getLoadFlags().getArguments());
    llvm::append_values(Commands.back(), "-run-pass=none", "-o=/dev/null",
                        Path);
  }
  Json Diagnostics;
  std::vector<std::string> Errors(Commands.size());
  // The machine's speed drifts, so a part of llc's runs follows each of lint's.
  constexpr size_t RoundCount = 5;
  size_t Round = 0;
  double PeerResult = 0;
  const double MirlsResult = measureMedian(RoundCount, [&] {
    ProcessResult LintResult;
    const double ElapsedMs = measureTimeMs([&] {
      LintResult = runMirls({"lint", "--format=json", getCorpusPath()});
    });
    Diagnostics = Json::parse(LintResult.Stdout);
    const size_t Begin = Round * Commands.size() / RoundCount;
    const size_t End = ++Round * Commands.size() / RoundCount;
    PeerResult += measureTimeMs([&] {
      test::getTestContext().parallelFor(End - Begin, [&](size_t I) {
        Errors[Begin + I] = runLlc(Commands[Begin + I]).Stderr;
      });
    });
    return ElapsedMs;
  });

  for (const Json &Diag : Diagnostics)
    ReportedPaths.insert(Diag["file"].get<std::string>());
  for (auto [Command, Error] : llvm::zip_equal(Commands, Errors))
    checkResult(!StringRef(Error).starts_with("error: ") ||
                    ReportedPaths.contains(Command.back()),
                "llc reports an error, but lint reports none in " +
                    Command.back());
  printRow(formatv("`lint`, {0:N} files", Commands.size()).str(),
           "one `llc -run-pass=none` per file", MirlsResult, PeerResult);
}

static std::vector<std::string> findCodeGenTests() {
  return findCorpusFiles("../ir-corpus", ".ll");
}

/// Times mirls and lit on those tests of \p Paths that mirls supports.
static void compareTest(StringRef Workload, std::vector<std::string> Paths) {
  Paths.insert(Paths.begin(), {"test", "--format=json"});
  const LitSuite Suite;
  std::map<std::string, std::string> Verdicts;
  for (const Json &Result : Json::parse(runMirls(Paths).Stdout)) {
    if (Result["verdict"] == "unsupported")
      continue;
    const std::string Path =
        std::filesystem::canonical(Result["file"].get<std::string>());
    Suite.addFile(*getValueOrThrow(SourceFile::read(Path)));
    Verdicts[Path] = Result["verdict"];
  }
  const double MirlsResult = measureMedian(3, [&] {
    return measureTimeMs([&] { runMirls({"test", Suite.getPath()}); });
  });
  const double PeerResult = measureTimeMs([&] {
    checkResult(Suite.runLit() == Verdicts,
                "the test results of lit and mirls differ");
  });
  printRow(formatv("`test`, {0:N} {1}", Verdicts.size(), Workload).str(),
           "`lit`", MirlsResult, PeerResult);
}

/// Times mirls and LLVM's script, on all cores, on tests with stale checks.
static void compareUpdateChecks(const std::string &ScriptPath) {
  const TempDirectory MirlsDirectory, ScriptDirectory;
  std::vector<std::string> Names;
  std::vector<std::vector<std::string>> Commands(
      std::max(1U, std::thread::hardware_concurrency()),
      {"python3", "-B", ScriptPath, "--llc-binary=" MIRLS_LLC});
  for (const std::string &Path : findCodeGenTests()) {
    const SourceFile::Ptr File = getValueOrThrow(SourceFile::read(Path));
    if (getGeneratedFormat(*File) != CheckFormat::Assembly ||
        getValueOrThrow(runTest(*File, getTestContext())).Outcome !=
            Verdict::Pass)
      continue;
    const std::string Text = llvm::join(
        llvm::split(File->getText(), "-NEXT:    "), "-NEXT:    stale ");
    const SourceFile::Ptr StaleFile = File->replaceText(Text);
    if (getValueOrThrow(updateChecks(*StaleFile, getTestContext())).Error)
      continue;
    Names.push_back(std::to_string(Names.size()) + ".ll");
    MirlsDirectory.writeText(Names.back(), Text);
    Commands[Names.size() % Commands.size()].push_back(
        ScriptDirectory.writeText(Names.back(), Text));
  }
  const double MirlsResult = measureTimeMs(
      [&] { runMirls({"update-checks", MirlsDirectory.getPath()}); });
  const double PeerResult = measureTimeMs([&] {
    std::vector<std::jthread> Threads;
    Threads.reserve(Commands.size());
    for (const std::vector<std::string> &Command : Commands)
      Threads.emplace_back([&] { runProcess(Command, "", 600); });
  });
  const size_t EqualCount = llvm::count_if(Names, [&](const std::string &Name) {
    return MirlsDirectory.readText(Name) == ScriptDirectory.readText(Name);
  });
  checkResult(EqualCount * 100 >= Names.size() * 95,
              "the checks of mirls and of the script differ");
  printRow(formatv("`update-checks`, {0:N} `.ll` tests", Names.size()).str(),
           "`update_llc_test_checks.py`", MirlsResult, PeerResult);
}

void compareOnCorpus() {
  if (!std::filesystem::is_directory(MIRLS_CORPUS)) {
    llvm::outs()
        << "lint and test are skipped: there is no corpus at " MIRLS_CORPUS
           "\n";
    return;
  }
  printComparisonHeader();
  compareLint();
  compareTest("MIR tests", findCorpusFiles());
  if (!std::filesystem::is_directory(MIRLS_CORPUS "/../ir-corpus"))
    return;
  compareTest("`.ll` tests", findCodeGenTests());
  if (const char *ScriptPath = getenv("MIRLS_UPDATE_LLC_SCRIPT"))
    compareUpdateChecks(ScriptPath);
  else
    llvm::outs() << "\nupdate-checks is skipped: set MIRLS_UPDATE_LLC_SCRIPT "
                    "to the path of LLVM's update_llc_test_checks.py\n";
}

} // namespace mirls::bench
