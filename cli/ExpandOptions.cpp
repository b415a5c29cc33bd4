#include "cli/ExpandOptions.h"
#include "cli/Batch.h"
#include "cli/InputValidation.h"
#include "mirlib/query/InputFile.h"
#include "mirlib/source/ModuleFlags.h"
#include "llvm/Support/FileSystem.h"

namespace cl = llvm::cl;

namespace mirls {

ExpandOptions::ExpandOptions(cl::SubCommand &Sub)
    : FileAndLine(cl::Positional, cl::sub(Sub), cl::Required,
                  cl::desc("FILE[:LINE]")),
      StageName(
          "to", cl::sub(Sub), cl::value_desc("stage"),
          cl::desc(
              "Run the target's pipeline up to legalized, regbank, selected, "
              "allocated, frame, expanded or asm")),
      SelectorName(
          "selector", cl::sub(Sub), cl::value_desc("name"),
          cl::desc(
              "Start from the IR, with globalisel, fastisel or selectiondag")),
      FunctionName("function", cl::sub(Sub), cl::value_desc("name"),
                   cl::desc("Show only this function")),
      Options(Sub) {}

llvm::Expected<TraceRequest> ExpandOptions::parseTraceRequest() const {
  TraceRequest Request{parseStage(StageName), parseSelector(SelectorName)};
  if (StageName.getNumOccurrences() && !Request.TargetStage)
    return llvm::createStringError("unknown stage '" + StageName +
                                   "': expected legalized, regbank, selected, "
                                   "allocated, frame, expanded or asm");
  if (SelectorName.getNumOccurrences() && !Request.RequestedSelector)
    return llvm::createStringError(
        "unknown selector '" + SelectorName +
        "': expected globalisel, fastisel or selectiondag");
  return Request;
}

llvm::Error ExpandOptions::readFile(ExpandTask &Task) const {
  auto [Path, LineText] = StringRef(FileAndLine).rsplit(':');
  uint32_t Line = 0;
  if (LineText.getAsInteger(10, Line) || llvm::sys::fs::exists(FileAndLine))
    return readInputFile(FileAndLine, Task.Ctx).moveInto(Task.File);
  if (llvm::Error Err = readInputFile(Path, Task.Ctx).moveInto(Task.File))
    return Err;
  const Position End = Task.File->getEndPosition();
  if (Line == 0 || Line > End.Line + (End.Column > 0))
    return llvm::createStringError(formatv("{0} has no line {1}", Path, Line));
  Task.Line = Line - 1;
  return llvm::Error::success();
}

llvm::Error ExpandOptions::selectFunctions(ExpandTask &Task) const {
  const SourceFile &File = *Task.File;
  if (!Task.Line)
    Task.Functions = Task.Request.RequestedSelector ? getIRFunctionHandles(File)
                                                    : getFunctionHandles(File);
  else if (std::optional<FunctionHandle> EnclosingFunction =
               findFunctionAtLine(File, *Task.Line, false))
    Task.Functions = {*EnclosingFunction};
  if (!FunctionName.empty())
    llvm::erase_if(Task.Functions, [&](const FunctionHandle &Candidate) {
      return Candidate.Name != FunctionName;
    });
  if (!Task.Request.RequestedSelector)
    return llvm::Error::success();
  if (!Task.Line && FunctionName.empty() && Task.Functions.empty())
    return llvm::createStringError(
        "--selector requires LLVM IR, but the file defines no IR function");
  for (FunctionHandle &Handle : Task.Functions)
    if (llvm::Error Err = findIRFunction(File, Handle).moveInto(Handle))
      return Err;
  return llvm::Error::success();
}

llvm::Error ExpandOptions::loadFunctions(ExpandTask &Task) const {
  if (llvm::Error Err = Options.createContext().moveInto(Task.Ctx))
    return Err;
  if (llvm::Error Err = readFile(Task))
    return Err;
  if (Task.File->getLanguage() != Language::Log)
    if (llvm::Error Err = validateFileFormat(*Task.File, Task.Ctx))
      return Err;
  return selectFunctions(Task);
}

llvm::Error ExpandOptions::configureTask(ExpandTask &Task) {
  if (llvm::Error Err =
          getFirstConfiguration(*Task.File, Task.Ctx.UserOverrides)
              .moveInto(Task.Config))
    return Err;
  if (const std::string Note = describeModuleFlags(*Task.File, Task.Config);
      !Note.empty())
    printNotes("note", Note);
  for (FunctionHandle &Handle : Task.Functions)
    Handle = selectInputFunction(*Task.File, Handle, Task.Config, Task.Request);
  return validateSubtarget(Task.Config.getTriple(*Task.File), Task.Ctx);
}

ExitStatus ExpandOptions::reportNoFunction(const ExpandTask &Task) const {
  if (Task.Line && FunctionName.empty())
    return reportNoMatch(
        formatv("line {0} is not inside a function", *Task.Line + 1));
  return reportNoMatch("no function" +
                       (FunctionName.empty() ? "" : " " + FunctionName + "()") +
                       " in " + Task.File->getPath());
}

} // namespace mirls
