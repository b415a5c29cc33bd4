#include "cli/Batch.h"
#include "cli/Progress.h"
#include "cli/SelectFunction.h"
#include "mirlib/query/InputFile.h"
#include "mirlib/refactor/reduce/Reduce.h"
#include <csignal>

namespace cl = llvm::cl;

namespace mirls {

namespace {

class ReduceCommand : public Command {
public:
  ReduceCommand()
      : Command("reduce", "Reduce an input on which llc fails to a test",
                "examples/cannot-select.ll") {}

  ExitStatus run() override;

private:
  llvm::Expected<std::optional<GeneratedTest>>
  reduceFile(const SourceFile &File, const AnalysisContext &Ctx) const;

  cl::opt<std::string> Path{cl::Positional, cl::sub(Sub), cl::Required,
                            cl::desc("FILE")};
  cl::opt<std::string> FunctionName{
      "function", cl::sub(Sub), cl::value_desc("name"),
      cl::desc("Reduce the failure in this function")};
  cl::opt<std::string> Pattern{
      "match", cl::sub(Sub), cl::value_desc("regex"),
      cl::desc("Keep this pattern in llc's output, instead of the same pass "
               "and message")};
  cl::opt<Language> OutputLanguage{
      "emit", cl::sub(Sub), cl::desc("The language of the test"),
      cl::values(clEnumValN(Language::MIR, "mir",
                            "MIR before the failing pass (default, if it "
                            "fails in the same way)"),
                 clEnumValN(Language::IR, "ll", "LLVM IR"))};
  AnalysisOptions Options{Sub};
};

} // namespace

/// Makes the first Ctrl+C set the returned flag. The second terminates mirls.
static std::shared_ptr<std::atomic<bool>> installInterruptHandler() {
  static std::atomic<bool> IsInterrupted = false;
  struct sigaction Action = {};
  Action.sa_handler = [](int) { IsInterrupted = true; };
  Action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &Action, nullptr);
  return {std::shared_ptr<void>(), &IsInterrupted};
}

llvm::Expected<std::optional<GeneratedTest>>
ReduceCommand::reduceFile(const SourceFile &File,
                          const AnalysisContext &Ctx) const {
  ProgressLine Progress;
  ReduceOptions Request{.OutputPattern = Pattern};
  Request.OnProgress = [&](const ReduceProgress &State) {
    Progress.update(State.format());
  };
  if (OutputLanguage.getNumOccurrences())
    Request.OutputLanguage = OutputLanguage;
  if (!FunctionName.empty()) {
    llvm::Expected<FunctionHandle> Function =
        selectFunction(File, FunctionName);
    if (!Function)
      return Function.takeError();
    Request.Function = Function->Name;
  }
  return reduceFailure(File, Request, Ctx);
}

ExitStatus ReduceCommand::run() {
  llvm::Expected<AnalysisContext> Ctx = Options.createContext();
  if (!Ctx)
    return reportError(Ctx.takeError());
  llvm::Expected<SourceFile::Ptr> File = readInputFile(Path, *Ctx);
  if (!File)
    return reportError(File.takeError());
  Ctx->CancelFlag = installInterruptHandler();
  llvm::Expected<std::optional<GeneratedTest>> Test = reduceFile(**File, *Ctx);
  if (!Test)
    return reportError(Path + ": " + toString(Test.takeError()));
  if (!*Test)
    return reportNoMatch(
        Path + ": " +
        (Pattern.empty()
             ? "llc does not fail"
             : "llc prints nothing that matches '" + Pattern + "'") +
        (FunctionName.empty() ? "" : " on " + FunctionName + "()") +
        ", with or without -verify-machineinstrs");
  printData((*Test)->Text);
  printNotes(Path, (*Test)->Notes);
  return ExitSuccess;
}

Command &createReduceCommand() { return *new ReduceCommand; }

} // namespace mirls
