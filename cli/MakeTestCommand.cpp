#include "cli/Batch.h"
#include "cli/SelectFunction.h"
#include "mirlib/query/InputFile.h"
#include "mirlib/refactor/MakeTest.h"
#include "mirlib/refactor/TestablePasses.h"
#include "mirlib/refactor/reduce/Reduce.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

class MakeTestCommand : public Command {
public:
  MakeTestCommand()
      : Command("make-test", "Generate a test that runs one pass on a function",
                "examples/scale.ll --pass=machine-scheduler") {}

  ExitStatus run() override;

private:
  llvm::Error printPasses(const SourceFile &File,
                          const AnalysisContext &Ctx) const;
  llvm::Expected<GeneratedTest>
  createReproducer(const SourceFile &File, const AnalysisContext &Ctx) const;
  llvm::Expected<GeneratedTest> createTest(const SourceFile &File,
                                           const AnalysisContext &Ctx) const;

  cl::opt<std::string> Path{cl::Positional, cl::sub(Sub), cl::Required,
                            cl::desc("FILE")};
  cl::opt<std::string> Pass{"pass", cl::sub(Sub), cl::value_desc("name"),
                            cl::desc("The pass to test")};
  cl::opt<bool> ListPasses{
      "list-passes", cl::sub(Sub),
      cl::desc("List the valid values of --pass, and mark those that change "
               "the function")};
  cl::opt<std::string> FunctionName{
      "function", cl::sub(Sub), cl::value_desc("name"),
      cl::desc("The function to test, if the file has several")};
  AnalysisOptions Options{Sub};
};

} // namespace

constexpr llvm::StringLiteral MakeTestUsageMessage =
    "specify either --pass NAME or --list-passes";

llvm::Error MakeTestCommand::printPasses(const SourceFile &File,
                                         const AnalysisContext &Ctx) const {
  llvm::Expected<FunctionHandle> Function = selectFunction(File, FunctionName);
  if (!Function)
    return Function.takeError();
  llvm::Expected<std::vector<TestablePass>> Passes =
      getTestablePasses(File, *Function, /*RunsPasses=*/true, Ctx);
  if (!Passes)
    return Passes.takeError();
  for (const TestablePass &Entry : *Passes)
    printData(Entry.Outcome == TestablePass::Unchanged
                  ? Entry.Name + "\n"
                  : formatv("{0,-39} {1}\n", Entry.Name,
                            getPassOutcomeName(Entry.Outcome))
                        .str());
  return llvm::Error::success();
}

/// Without --pass, the pass is the one in which llc fails.
llvm::Expected<GeneratedTest>
MakeTestCommand::createReproducer(const SourceFile &File,
                                  const AnalysisContext &Ctx) const {
  llvm::Expected<std::optional<GeneratedTest>> Test = reduceFailure(
      File, {.Function = StringRef(FunctionName).ltrim('@').str()}, Ctx);
  if (!Test)
    return Test.takeError();
  if (!*Test)
    return llvm::createStringError(MakeTestUsageMessage);
  return std::move(**Test);
}

llvm::Expected<GeneratedTest>
MakeTestCommand::createTest(const SourceFile &File,
                            const AnalysisContext &Ctx) const {
  if (Pass.empty() && FunctionName.empty())
    return createReproducer(File, Ctx);
  llvm::Expected<FunctionHandle> Function = selectFunction(File, FunctionName);
  if (!Function)
    return Function.takeError();
  return Pass.empty() ? createReproducer(File, Ctx)
                      : makeTest(File, *Function, Pass, Ctx);
}

ExitStatus MakeTestCommand::run() {
  if (!Pass.empty() && ListPasses)
    return reportError(MakeTestUsageMessage);
  llvm::Expected<AnalysisContext> Ctx = Options.createContext();
  if (!Ctx)
    return reportError(Ctx.takeError());
  llvm::Expected<SourceFile::Ptr> File = readInputFile(Path, *Ctx);
  if (!File)
    return reportError(File.takeError());
  if (ListPasses) {
    llvm::Error Err = printPasses(**File, *Ctx);
    return Err ? reportError(Path + ": " + toString(std::move(Err)))
               : ExitSuccess;
  }
  llvm::Expected<GeneratedTest> Test = createTest(**File, *Ctx);
  if (!Test)
    return reportError(Path + ": " + toString(Test.takeError()));
  printData(Test->Text);
  printNotes(Path, Test->Notes);
  return ExitSuccess;
}

Command &createMakeTestCommand() { return *new MakeTestCommand; }

} // namespace mirls
