#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/EditSimulator.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

TEST_CASE("diagnostics stay consistent under typing and random edits of LLVM's "
          "tests") {
  std::atomic<size_t> NumEdits = 0, NumRequests = 0;
  checkEachFile(samplePaths(findCorpusFiles(), 400),
                [&](const SourceFile::Ptr &File) {
                  const std::string Text = File->getText();
                  const size_t PrefixLength =
                      StringRef(Text)
                          .drop_back(std::min<size_t>(Text.size(), 150))
                          .rfind('\n') +
                      1;
                  EditSimulator Simulator(File->getSections().back()->getHash(),
                                          Text.substr(0, PrefixLength));
                  Simulator.typeText(Text.substr(PrefixLength));
                  std::string ErrorMessage = Simulator.checkConsistency();
                  for (int Iteration = 0; Iteration < 3 && ErrorMessage.empty();
                       ++Iteration) {
                    Simulator.applyRandomEdits(4);
                    ErrorMessage = Simulator.checkConsistency();
                  }
                  NumEdits += Simulator.getNumEdits();
                  NumRequests += Simulator.getNumRequests();
                  return ErrorMessage;
                });
  WARN(NumEdits << " edits and " << NumRequests << " requests");
}

TEST_CASE("diagnostics do not depend on the file order or on -j") {
  std::vector<std::string> ForwardArgs = {"lint", "--format=json", "-j1"};
  std::vector<std::string> ReverseArgs = {"lint", "--format=json", "-j5"};
  const std::vector<std::string> Files =
      samplePaths(findCorpusFiles("llvm-21/CodeGen"), 16);
  llvm::append_range(ForwardArgs, Files);
  llvm::append_range(ReverseArgs, llvm::reverse(Files));
  const ProcessResult SerialResult = runMirls(ForwardArgs);
  CHECK(SerialResult.ExitCode == 1);
  CHECK(bool(SerialResult.Stdout == runMirls(ReverseArgs).Stdout));
}
