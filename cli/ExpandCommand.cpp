#include "cli/ExpandOptions.h"

namespace cl = llvm::cl;

namespace mirls {

namespace {

enum class ExpandFormat { Text, Json, Mir, Dot };

class ExpandCommand : public Command {
public:
  ExpandCommand()
      : Command("expand", "Show what LLVM lowers each instruction to",
                "examples/riscv.mir:15 --to=asm") {}

  ExitStatus run() override;

private:
  llvm::Error parseTraceRequest(TraceRequest &Request) const;

  cl::list<std::string> Passes{
      "run-pass", cl::sub(Sub), cl::CommaSeparated, cl::value_desc("a,b"),
      cl::desc("Run these passes instead of the RUN line's")};
  cl::opt<bool> ShowTrace{"trace", cl::sub(Sub),
                          cl::desc("Show what each pass changes, as a diff")};
  cl::opt<bool> ShowStages{
      "stages", cl::sub(Sub),
      cl::desc("Trace LINE through every stage, as a hover does")};
  cl::opt<ExpandFormat> OutputFormat{
      "format", cl::sub(Sub), cl::desc("Output format"),
      cl::values(
          clEnumValN(ExpandFormat::Text, "text", "Human-readable text"),
          clEnumValN(ExpandFormat::Json, "json", "Machine-readable JSON"),
          clEnumValN(ExpandFormat::Mir, "mir", "The output of llc"),
          clEnumValN(ExpandFormat::Dot, "dot", "The control-flow graph"))};
  ExpandOptions Options{Sub};
};

} // namespace

llvm::Error ExpandCommand::parseTraceRequest(TraceRequest &Request) const {
  if (llvm::Error Err = Options.parseTraceRequest().moveInto(Request))
    return Err;
  Request.Passes.assign(Passes.begin(), Passes.end());
  if (!Passes.empty() && (Request.TargetStage || Request.RequestedSelector))
    return llvm::createStringError(
        "--run-pass cannot be combined with --to or --selector");
  if (ShowTrace &&
      (OutputFormat == ExpandFormat::Mir || OutputFormat == ExpandFormat::Dot))
    return llvm::createStringError("--trace requires --format text or json");
  if ((ShowStages || OutputFormat == ExpandFormat::Dot) &&
      (!Request.isRunLine() || ShowTrace))
    return llvm::createStringError(
        Twine(ShowStages ? "--stages" : "--format dot") +
        " cannot be combined with --run-pass, --to, --selector or --trace");
  if (ShowStages && OutputFormat != ExpandFormat::Text)
    return llvm::createStringError("--stages requires --format text");

  Request.SnapshotEveryPass = ShowTrace;
  if (ShowTrace && !Request.TargetStage && Passes.empty()) {
    Request.TargetStage = Stage::Asm;
    Request.StartsWithRunLinePasses = true;
  }
  return llvm::Error::success();
}

ExitStatus ExpandCommand::run() {
  ExpandTask Task;
  if (llvm::Error Err = parseTraceRequest(Task.Request))
    return reportError(std::move(Err));
  if (llvm::Error Err = Options.loadFunctions(Task))
    return reportError(std::move(Err));
  const bool IsWholeFile = Options.selectsWholeFile(Task);
  if (Task.Functions.empty() &&
      !(IsWholeFile && OutputFormat == ExpandFormat::Mir))
    return Options.reportNoFunction(Task);
  if (OutputFormat == ExpandFormat::Dot)
    return printGraphs(Task);
  // A log has only the passes that llc ran. Other requests fail below.
  if (Task.File->getLanguage() == Language::Log && !ShowStages &&
      OutputFormat != ExpandFormat::Mir && Passes.empty() &&
      !Options.hasStage() && !Task.Request.RequestedSelector)
    return printLogPipelines(Task, OutputFormat == ExpandFormat::Json);
  if (llvm::Error Err = ExpandOptions::configureTask(Task))
    return reportError(std::move(Err));
  if (ShowStages)
    return printStages(Task);
  return OutputFormat == ExpandFormat::Mir
             ? printLlcOutput(Task, IsWholeFile)
             : printExpansions(Task, OutputFormat == ExpandFormat::Json);
}

Command &createExpandCommand() { return *new ExpandCommand; }

} // namespace mirls
