#include "mirlib/test/LlcJobCache.h"
#include "mirlib/support/Text.h"

namespace mirls {

/// Removes comment lines, blank lines and trailing whitespace, except from a
/// string constant that spans lines.
static std::string removeIRCommentLines(StringRef Text) {
  std::string Result;
  bool IsInString = false;
  while (!Text.empty()) {
    StringRef Line;
    std::tie(Line, Text) = Text.split('\n');
    if (!IsInString && (Line.ltrim().empty() || Line.ltrim().front() == ';'))
      continue;
    for (char C : Line) {
      if (C == ';' && !IsInString)
        break;
      IsInString ^= C == '"';
    }
    (Result += IsInString ? Line : Line.rtrim()) += '\n';
  }
  return Result;
}

LlcResult LlcJobCache::runLlcJob(const LlcJob &Job) {
  const bool IsTextualIR = !Job.InputName.ends_with(".mir") &&
                           Job.Flags.getValue("x") != "mir" &&
                           !Job.Input.contains('\0');
  const CacheKey Key(Job.Flags, Job.InputName, Job.OutputToStdout,
                     Job.MergeStderr,
                     IsTextualIR ? removeIRCommentLines(Job.Input) : Job.Input);
  {
    std::lock_guard Lock(Mutex);
    if (auto It = Results.find(Key); It != Results.end())
      return It->second;
  }
  LlcResult Result = LLVM.runLlcJob(Job);
  // The line number in a diagnostic depends on the comments.
  const std::string LocationPrefix =
      (Job.InputName == "-" ? "<stdin>" : Job.InputName) + ":";
  if (Result.isSuccess() && !(Job.MergeStderr ? Result.Stdout : Result.Stderr)
                                 .contains(LocationPrefix)) {
    std::lock_guard Lock(Mutex);
    Results.emplace(Key, Result);
  }
  return Result;
}

} // namespace mirls
