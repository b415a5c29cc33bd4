// Runs a user-specified program on untrusted input, in a sandbox and without a
// shell.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/Support/Error.h"
#include <atomic>
#include <chrono>
#include <functional>
#include <vector>

namespace mirls {

struct CallTracer;

/// The paths at which the program opens ProgramInvocation::Input and its side
/// files.
inline constexpr llvm::StringLiteral InputPath = "/dev/fd/0";
inline constexpr llvm::StringLiteral SideFilePath = "/dev/fd/3";
inline constexpr llvm::StringLiteral OutputFilePath = "/dev/fd/4";

struct ProgramInvocation {
  std::string Program;
  std::vector<std::string> Arguments;
  /// `NAME=value` entries that are added to the environment of mirls.
  std::vector<std::string> Environment;
  StringRef Input;
  /// The files and directories that the program may read, in addition to the
  /// system's programs and libraries. Without Landlock, it may read any file.
  std::vector<std::string> ReadablePaths;
  std::chrono::milliseconds Timeout{};
  bool MergeStderr = false;
  const std::atomic<bool> *CancelFlag = nullptr;
  /// The value of `argv[0]`. If it is empty, Program is used.
  std::string ProgramName;
  /// Whether the program may start another that lacks the side files'
  /// descriptors, as Python's subprocess module does.
  bool IsWrapper = false;
  /// Limits only resident memory, and lets the program read its memory map. A
  /// sanitizer's runtime needs both.
  bool ReservesAddressSpace = false;
  /// See FileAccessMonitor.
  std::function<void(const std::string &Path, bool IsExec)> OnFileAccess;
  /// If not empty, the program may read, write and create files below this
  /// directory. That needs Landlock.
  std::string WritableDirectory;
  /// If empty, the program inherits the working directory of mirls.
  std::string WorkingDirectory;
  /// If set, the program runs as its tracee.
  CallTracer *Tracer = nullptr;
};

struct ProgramResult {
  int ExitCode = 0;
  /// The signal that terminated the program, or zero.
  int Signal = 0;
  bool TimedOut = false;
  std::string Stdout, Stderr, SideFile, OutputFile;
  bool RanOutOfMemory = false;
  /// Includes the program's children.
  std::chrono::nanoseconds CpuTime{};
};

/// Whether a confined program can open its side files. That needs Landlock.
bool canWriteSideFiles();

/// Runs \p Invocation with a worker's resource limits. The program cannot write
/// any file except its outputs, open a socket, signal a process that is not
/// its own or outlive mirls. Returns an error only if the program cannot be
/// started, is starved of CPU time, is cancelled, is killed by another process,
/// or exceeds the file size limit.
llvm::Expected<ProgramResult>
runConfinedProgram(const ProgramInvocation &Invocation);

} // namespace mirls
