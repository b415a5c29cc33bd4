// Generates a test for each pass that changes a function of LLVM's CodeGen
// tests, and runs it in lit with and without that pass.

#include "mirlib/refactor/MakeTest.h"
#include "mirlib/refactor/TestablePasses.h"
#include "tests/refactor/GeneratedTests.h"
#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include <filesystem>

using namespace mirls;
using namespace mirls::test;

TEST_CASE(
    "each test of a changing pass passes lit, and fails without the pass") {
  if (!std::filesystem::exists(MIRLS_CORPUS "/../ir-corpus"))
    return;
  std::mutex Mutex;
  std::vector<std::string> Labels, Tests;
  checkEachFile(
      samplePaths(findCorpusFiles("../ir-corpus", ".ll"), 600),
      [&](const SourceFile::Ptr &File) -> std::string {
        const std::vector<FunctionHandle> Functions = getFunctionHandles(*File);
        if (Functions.empty())
          return "";
        const FunctionHandle &Function = Functions[Functions.size() / 2];
        // Some files have no target, or flags that this LLVM lacks.
        const auto Passes = llvm::expectedToOptional(getTestablePasses(
            *File, Function, /*RunsPasses=*/true, getTestContext()));
        std::string Errors;
        for (const TestablePass &Pass :
             Passes.value_or(std::vector<TestablePass>())) {
          if (Pass.Outcome != TestablePass::Changed)
            continue;
          llvm::Expected<GeneratedTest> Test =
              makeTest(*File, Function, Pass.Name, getTestContext());
          if (!Test) {
            Errors += Pass.Name + ": " + toString(Test.takeError()) + "\n";
            continue;
          }
          const std::lock_guard Lock(Mutex);
          Labels.push_back(formatv("{0} --function {1} --pass {2}",
                                   File->getPath(), Function.Name, Pass.Name));
          llvm::append_values(Tests, Test->Text,
                              removePassFromTest(Test->Text));
        }
        return Errors;
      });
  REQUIRE_FALSE(Tests.empty());
  const std::vector<std::string> Verdicts = runTestsInLit(Tests);
  for (const auto &[Index, Label] : llvm::enumerate(Labels)) {
    INFO(Label);
    CHECK(Verdicts[2 * Index] == "pass");
    CHECK(Verdicts[2 * Index + 1] == "fail");
  }
}
