#include "selectors/sandbox/ToolRunner.h"
#include "mirlib/support/DirectoryWalk.h"
#include "mirlib/support/Files.h"
#include "mirlib/support/Limits.h"
#include "mirlib/support/ResultCache.h"
#include "selectors/sandbox/ResourceLimits.h"
#include "selectors/sandbox/SharedLibraries.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <csignal>

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace mirls {

static std::string resolveSymlinks(StringRef Path) {
  llvm::SmallString<128> RealPath;
  return (fs::real_path(Path, RealPath) ? Path : RealPath.str()).str();
}

/// Keeps the suffix of llc's name: `opt-19` belongs to `llc-19`, and an `opt`
/// in the same directory may not.
static std::optional<std::string> findProgramNextToLlc(StringRef Program,
                                                       StringRef LlcPath) {
  for (const std::string &Llc : {resolveSymlinks(LlcPath), LlcPath.str()}) {
    StringRef Suffix = path::filename(Llc);
    llvm::SmallString<128> Candidate(path::parent_path(Llc));
    if (!Suffix.consume_front("llc"))
      continue;
    path::append(Candidate, Program + Suffix);
    if (!fs::make_absolute(Candidate) && fs::can_execute(Candidate))
      return Candidate.str().str();
  }
  return std::nullopt;
}

static std::optional<std::string> findToolProgram(StringRef Program,
                                                  StringRef LlcPath) {
  const ToolKind Kind = getToolKind(Program).value();
  if (Kind == ToolKind::System) {
    llvm::ErrorOr<std::string> Path =
        llvm::sys::findProgramByName(Program, {"/usr/bin", "/bin"});
    if (!Path)
      Path = llvm::sys::findProgramByName(Program);
    return Path && path::is_absolute(*Path) ? std::optional(*Path)
                                            : std::nullopt;
  }
  std::optional<std::string> Path = findProgramNextToLlc(Program, LlcPath);
  return Path || Kind == ToolKind::LLVMTool
             ? Path
             : findProgramNextToLlc(Program, MIRLS_LINKED_LLC);
}

/// Returns the program, its loader and its libraries.
static std::vector<std::string> getToolReadablePaths(StringRef Program) {
  // The dependencies of a wrapper script are unknown.
  if (auto Header = llvm::MemoryBuffer::getFileSlice(Program, 2, 0);
      Header && (*Header)->getBuffer() == "#!")
    return {"/"};
  static const ResultCache Cache;
  fs::file_status Status;
  std::ignore = fs::status(Program, Status);
  return *Cache.getOrCompute<std::vector<std::string>>(
      CacheKey(Program,
               Status.getLastModificationTime().time_since_epoch().count()),
      [&] {
        std::vector<std::string> Paths = listSharedLibraries(Program.str());
        Paths.push_back(resolveSymlinks(Program));
        return Paths;
      });
}

static std::error_code writeToolFiles(StringRef Root, const ToolFiles &Files) {
  for (const auto &[Name, Contents] : Files) {
    const std::string Path = (Root + "/" + Name).str();
    std::error_code EC =
        fs::create_directories(StringRef(Path).rsplit('/').first);
    if (!EC && !Name.ends_with('/')) {
      llvm::raw_fd_ostream OS(Path, EC);
      if (!EC) {
        OS << Contents;
        OS.close();
        EC = OS.error();
        OS.clear_error();
      }
    }
    if (EC)
      return EC;
  }
  return {};
}

/// Returns the files below \p Root that differ from \p InitialFiles.
static llvm::Expected<ToolFiles>
readWrittenFiles(StringRef Root, const ToolFiles &InitialFiles) {
  std::vector<std::string> Paths;
  if (std::error_code EC = walkDirectory(Root, [&](const auto &Entry) {
        if (Entry.type() == fs::file_type::regular_file)
          Paths.push_back(Entry.path());
      }))
    return llvm::errorCodeToError(EC);
  ToolFiles Files;
  for (const std::string &Path : Paths) {
    auto Buffer = readFile(Path);
    if (!Buffer)
      return Buffer.takeError();
    const std::string Name = Path.substr(Root.size() + 1);
    if (auto It = InitialFiles.find(Name);
        It == InitialFiles.end() || It->second != (*Buffer)->getBuffer())
      Files[Name] = (*Buffer)->getBuffer();
  }
  return Files;
}

static std::string replaceSubstrings(StringRef Text, StringRef OldText,
                                     StringRef NewText) {
  return llvm::join(llvm::split(Text, OldText), NewText);
}

/// Returns why the failure in \p Log may be due to the sandbox, or an empty
/// string.
static std::string getSandboxFailureReason(const ToolJob &Job, StringRef Log) {
  if (Job.Program == "sed" && Log.contains("sandbox"))
    return "uses sed's command e, r or w, or a sed without --sandbox";
  if (Log.contains("error while loading shared libraries"))
    return "runs '" + Job.Program + "', whose libraries cannot be loaded";
  if (Log.contains("Sanitizer") &&
      (Log.contains("shadow") || Log.contains("Shadow")) &&
      !Log.contains("Shadow bytes"))
    return "runs '" + Job.Program +
           "', whose sanitizer exceeds the memory limit";
  if (Log.contains("Permission denied") ||
      Log.contains("Operation not permitted"))
    return "makes " + Job.Program + " open a file other than %s and %t";
  return "";
}

static llvm::Expected<ToolResult> runToolInDirectory(const ToolJob &Job,
                                                     StringRef Program,
                                                     StringRef Root,
                                                     ToolLauncher Launch) {
  if (std::error_code EC = writeToolFiles(Root, Job.Files))
    return llvm::errorCodeToError(EC);
  size_t InputSize = Job.Stdin.size();
  for (const auto &File : Job.Files)
    InputSize += File.second.size();
  ProgramInvocation Invocation;
  Invocation.Program = Program;
  Invocation.ProgramName = Job.Program;
  // This disables the commands that start a shell or open a file.
  if (Job.Program == "sed")
    Invocation.Arguments.emplace_back("--sandbox");
  for (const std::string &Argument : Job.Arguments)
    Invocation.Arguments.push_back(
        replaceSubstrings(Argument, ToolDirectoryPlaceholder, Root));
  Invocation.Environment = {"LLVM_DISABLE_SYMBOLIZATION=1"};
  Invocation.Input = Job.Stdin;
  Invocation.ReadablePaths = getToolReadablePaths(Program);
  Invocation.WritableDirectory = Root;
  Invocation.WorkingDirectory = (Root + "/" + Job.WorkingDirectory).str();
  Invocation.Timeout = limits::getPassTimeout(InputSize);
  Invocation.MergeStderr = Job.MergeStderr;
  Invocation.CancelFlag = Job.CancelFlag;
  llvm::Expected<ProgramResult> Run =
      getToolKind(Job.Program) == ToolKind::System
          ? runConfinedProgram(Invocation)
          : Launch(Invocation);
  if (!Run)
    return Run.takeError();

  // Binary output contains offsets, so its length must not change.
  auto RestoreDirectory = [&](const std::string &Output) {
    return Output.contains('\0')
               ? Output
               : replaceSubstrings(Output, Root, Job.DisplayDirectory);
  };
  ToolResult Result{Run->ExitCode, RestoreDirectory(Run->Stdout),
                    RestoreDirectory(Run->Stderr)};
  if (llvm::Error Err =
          readWrittenFiles(Root, Job.Files).moveInto(Result.WrittenFiles))
    return Err;
  for (auto &File : Result.WrittenFiles)
    File.second = RestoreDirectory(File.second);
  if (Run->TimedOut || Run->Signal == SIGXCPU)
    Result.Failure = {JobFailure::Timeout,
                      formatScaledTimeout(Invocation.Timeout)};
  else if (Run->Signal == SIGKILL)
    Result.Failure = {JobFailure::OutOfMemory};
  else if (Run->Signal)
    Result.Failure = {JobFailure::Crash,
                      StringRef(strsignal(Run->Signal)).lower()};
  if (Result.ExitCode != 0)
    Result.UnsupportedReason = getSandboxFailureReason(
        Job, Job.MergeStderr ? Result.Stdout : Result.Stderr);
  return Result;
}

ToolResult runConfinedTool(const ToolJob &Job, StringRef LlcPath,
                           ToolLauncher Launch) {
  const std::optional<std::string> Program =
      findToolProgram(Job.Program, LlcPath);
  if (!Program)
    return {.UnsupportedReason =
                "runs '" + Job.Program + "', which is not " +
                (getToolKind(Job.Program) == ToolKind::System
                     ? "on the PATH"
                     : "installed next to " + resolveSymlinks(LlcPath))};

  llvm::SmallString<128> Root;
  std::error_code EC = fs::createUniqueDirectory("mirls-tool", Root);
  if (EC)
    return {.UnsupportedReason =
                "runs '" + Job.Program +
                "', which needs a temporary directory: " + EC.message()};
  llvm::scope_exit RemoveRoot(
      [&] { std::ignore = fs::remove_directories(Root); });
  EC = fs::setPermissions(Root, fs::owner_all);
  llvm::Expected<ToolResult> Result =
      EC ? llvm::errorCodeToError(EC)
         : runToolInDirectory(Job, *Program, resolveSymlinks(Root), Launch);
  if (Result)
    return std::move(*Result);
  return {.Failure = JobFailure{JobFailure::Unavailable,
                                "cannot run '" + *Program +
                                    "': " + toString(Result.takeError())}};
}

} // namespace mirls
