// Reports each call of chosen functions in a confined program, with ptrace
// breakpoints.
#pragma once

#include "mirlib/backend/Stacks.h"
#include "mirlib/support/LLVM.h"
#include <functional>
#include <sys/types.h>

namespace mirls {

struct TracedCall {
  /// An index into CallTracer::MangledNames.
  size_t FunctionIndex = 0;
  /// `this`, for a member function.
  uint64_t FirstArgument = 0;
  /// How many bytes the program has written to stderr.
  uint64_t StderrSize = 0;
  /// The call sites, innermost first.
  std::vector<CodeAddress> Stack;
};

/// Follows the program through exec, but not into its threads or children.
struct CallTracer {
  /// The functions to report. A symbol table of the program, or of a library
  /// that it loads at startup, must define them.
  ArrayRef<StringRef> MangledNames;
  /// Calls are reported from the first call of this function on.
  StringRef StartFunction;
  uint32_t MaxStackDepth = 0;
  /// Called at StartFunction.
  std::function<void()> OnStart;
  std::function<void(TracedCall)> OnCall;

  // traceUntilExit() sets the next two members.
  bool HasFoundFunctions = false;
  /// Why the program could not be unwound.
  std::string Error;

  /// Call this in the child before exec. Sets errno if it fails.
  static bool requestTracing();
  /// Call this on the thread that forked \p Pid. Does not reap it. Meanwhile
  /// another thread runs \p Supervise, which must return once \p Pid is dead.
  void traceUntilExit(pid_t Pid, int StderrFD,
                      llvm::function_ref<void()> Supervise);
};

} // namespace mirls
