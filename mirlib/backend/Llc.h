// The job that is equivalent to running the llc program, with byte-identical
// output.
#pragma once

#include "mirlib/backend/JobFailure.h"
#include "mirlib/backend/LlcFlags.h"
#include "mirlib/backend/OpcodeChanges.h"
#include <atomic>

namespace mirls {

struct LlcJob {
  LlcFlags Flags;
  /// The input file name, or `-` for standard input. As in llc, the suffix
  /// `.mir` selects MIR.
  std::string InputName;
  std::string Input;
  /// True for `-o -`, false for an output file.
  bool OutputToStdout = true;
  /// True for the redirection `2>&1`.
  bool MergeStderr = false;
  /// When the flag is set, the job may fail with JobFailure::Unavailable.
  const std::atomic<bool> *CancelFlag = nullptr;
  /// Whether to set LlcResult::OpcodeChanges. Stderr may then differ from
  /// llc's.
  bool RecordsOpcodeChanges = false;
};

struct LlcResult {
  int ExitCode = 0;
  /// The contents of the `-o` file. It is empty if LlcJob::OutputToStdout is
  /// true.
  std::string Output;
  std::string Stdout, Stderr;
  /// The contents of the `-pass-remarks-output` file.
  std::string Remarks;
  /// An llc flag that this backend does not support. If it is not empty, the
  /// job did not run.
  std::string UnsupportedFlag;
  /// True if the sandbox denied LLVM access to a file. The result may then
  /// differ from llc's.
  bool WasFileAccessDenied = false;
  std::optional<JobFailure> Failure;
  /// Empty if Failure is set.
  std::set<OpcodeChange> OpcodeChanges;

  bool isSuccess() const { return !Failure && ExitCode == 0; }
};

} // namespace mirls
