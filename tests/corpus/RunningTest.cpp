// Runs LLVM's tests and regenerates their checks with mirls, and compares the
// results with lit using the llc and FileCheck executables.

#include "mirlib/test/GeneratorNote.h"
#include "mirlib/test/TestRunner.h"
#include "mirlib/test/UpdateChecks.h"
#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/LitSuite.h"
#include "llvm/ADT/StringExtras.h"
#include <filesystem>

using namespace mirls;
using namespace mirls::test;

static std::vector<std::string> findAllTests() {
  std::vector<std::string> Paths = findCorpusFiles();
  llvm::append_range(Paths, findCorpusFiles("", ".ll"));
  return Paths;
}

TEST_CASE("every test that is run gets lit's verdict") {
  std::vector<std::string> Paths = findAllTests();
  if (std::filesystem::exists(MIRLS_CORPUS "/../ir-corpus"))
    llvm::append_range(Paths, findCorpusFiles("../ir-corpus", ".ll"));
  Paths = samplePaths(Paths, 20);
  const LitSuite Suite;
  for (const std::string &Path : Paths)
    Suite.addFile(*getValueOrThrow(SourceFile::read(Path)));
  const std::map<std::string, std::string> LitVerdicts = Suite.runLit();

  std::atomic<size_t> NumRunByLit = 0, NumRunByMirls = 0;
  checkEachFile(Paths, [&](const SourceFile::Ptr &File) -> std::string {
    const TestResult Actual = getValueOrThrow(runTest(*File, getTestContext()));
    const std::string &Expected = LitVerdicts.at(File->getPath());
    // LLVM's lit.local.cfg files skip these tests, but the corpus has none.
    if (!(HasX86 && HasAMDGPUAndPowerPC) &&
        Actual.Outcome == Verdict::Unsupported &&
        Actual.Reason.contains("this build of LLVM"))
      return "";
    NumRunByLit += Expected != "unsupported";
    if (Actual.IsUnrunnable)
      return "";
    NumRunByMirls += Actual.Outcome != Verdict::Unsupported;
    if (getLitVerdict(Actual) == Expected)
      return "";
    return formatv("lit reports {0}, mirls reports {1}: {2}", Expected,
                   getLitVerdict(Actual), Actual.Reason);
  });
  WARN("ran " << NumRunByMirls << " of the " << NumRunByLit
              << " tests that lit runs");
  CHECK(NumRunByMirls > 0);
  CHECK(NumRunByMirls * 100 >= NumRunByLit * 98);
}

TEST_CASE("update-checks keeps passing tests passing, and leaves most of them "
          "unchanged") {
  const LitSuite Suite;
  std::atomic<size_t> NumPassing = 0, NumUnchanged = 0, NumFixed = 0;
  checkEachFile(
      samplePaths(findCorpusFiles(), 20),
      [&](const SourceFile::Ptr &File) -> std::string {
        if (!hasGeneratedChecks(*File))
          return "";
        const Verdict OldVerdict =
            getValueOrThrow(runTest(*File, getTestContext())).Outcome;
        const CheckUpdate Update =
            getValueOrThrow(updateChecks(*File, getTestContext()));
        NumPassing += OldVerdict == Verdict::Pass;
        if (OldVerdict == Verdict::Pass && Update.Error)
          return "update-checks failed: " + Update.Error->Message;
        if (Update.Text == File->getText()) {
          NumUnchanged += OldVerdict == Verdict::Pass;
          return "";
        }
        const SourceFile::Ptr NewFile = File->replaceText(Update.Text);
        const bool IsFixed =
            OldVerdict == Verdict::Fail &&
            getValueOrThrow(runTest(*NewFile, getTestContext())).Outcome ==
                Verdict::Pass;
        NumFixed += IsFixed;
        if (OldVerdict == Verdict::Pass || IsFixed)
          Suite.addFile(*NewFile);
        return getValueOrThrow(updateChecks(*NewFile, getTestContext())).Text ==
                       Update.Text
                   ? ""
                   : "update-checks is not idempotent";
      });

  const std::map<std::string, std::string> Verdicts = Suite.runLit();
  CHECK(Verdicts.size() == NumPassing - NumUnchanged + NumFixed);
  for (const auto &PathAndVerdict : Verdicts) {
    INFO(PathAndVerdict.first);
    CHECK(PathAndVerdict.second == "pass");
  }
  WARN(NumUnchanged << " of " << NumPassing << " passing tests are unchanged; "
                    << NumFixed << " failing tests are fixed");
  CHECK(NumPassing > 0);
  // docs/testing-mir.md states this limit.
  CHECK(NumUnchanged * 100 >= NumPassing * 75);
}

TEST_CASE("update-checks restores stale assembly checks") {
  if (!std::filesystem::exists(MIRLS_CORPUS "/../ir-corpus"))
    return;
  std::atomic<size_t> NumPassing = 0, NumRestored = 0;
  checkEachFile(
      samplePaths(findCorpusFiles("../ir-corpus", ".ll"), 25),
      [&](const SourceFile::Ptr &File) -> std::string {
        if (getGeneratedFormat(*File) != CheckFormat::Assembly ||
            getValueOrThrow(runTest(*File, getTestContext())).Outcome !=
                Verdict::Pass)
          return "";
        const SourceFile::Ptr StaleFile = File->replaceText(llvm::join(
            llvm::split(File->getText(), "-NEXT:    "), "-NEXT:    stale "));
        const CheckUpdate Update =
            getValueOrThrow(updateChecks(*StaleFile, getTestContext()));
        ++NumPassing;
        NumRestored += Update.Text == File->getText();
        return "";
      });
  WARN(NumRestored << " of " << NumPassing << " tests are restored");
  // Earlier versions of the script wrote some of the files.
  CHECK(NumRestored * 100 >= NumPassing * 75);
}
