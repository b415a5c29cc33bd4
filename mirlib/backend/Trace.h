// The job that runs passes and records a snapshot of the function after
// selected passes.
//
// The instructions in a function's snapshots are numbered consecutively from 1,
// continuing across snapshots. The *tag* of an instruction is the number of the
// earlier instruction whose debug location it inherited, or NoTag.
#pragma once

#include "mirlib/backend/InstrWarning.h"
#include "mirlib/backend/JobFailure.h"
#include "mirlib/backend/LlcFlags.h"
#include "mirlib/backend/Stacks.h"
#include "mirlib/backend/TagText.h"
#include <atomic>

namespace mirls {

struct TraceJob {
  enum JobPurpose {
    RunPasses,
    /// These two purposes only populate TraceResult::Pipeline and
    /// TraceResult::Features, respectively.
    ListPipeline,
    ListFeatures,
  };

  struct Function {
    std::string Name;
    /// See LoadJob::Function.
    bool VerifyAfterParsing = false;
  };

  JobPurpose Purpose = RunPasses;
  /// The flags may include -start-*, -stop-* or -passes, but not -run-pass.
  LlcFlags Flags;
  std::string Text;
  bool IsMIR = true;
  /// The functions to trace. The backend may skip the other functions in Text.
  std::vector<Function> Functions;
  /// How many machine functions of the user's file precede Text's first. They
  /// count in the numbers of its labels. A backend may ignore this.
  uint32_t PrecedingFunctions = 0;
  /// For bisection: omit each IR instruction of Functions after this many.
  std::optional<uint32_t> KeptIRInstructions;

  /// The passes to run first, as with -run-pass. A snapshot is recorded after
  /// each.
  std::vector<std::string> Passes;
  /// If true, llc's pipeline runs after Passes, limited by the -start-* and
  /// -stop-* flags.
  bool RunPipeline = false;
  /// The passes after which to record a snapshot. The input, the final MIR and
  /// the assembly are also recorded.
  std::vector<std::string> SnapshotPasses;
  /// If true, the backend may populate TraceSnapshot::Warnings.
  bool CheckOutput = false;
  bool SnapshotEveryPass = false;
  /// Lets -verify-machineinstrs skip the passes that no snapshot follows.
  bool VerifiesOnlySnapshots = false;
  /// How many frames of each stack TraceSnapshot::EventLog gets; 0 leaves the
  /// log empty.
  uint32_t StackDepth = 0;

  /// If true, a backend that is known to be fast uses the shorter hover
  /// timeout.
  bool IsForHover = false;
  /// When the flag is set, the job may fail with JobFailure::Unavailable.
  const std::atomic<bool> *CancelFlag = nullptr;
};

struct PassName {
  /// The argument for -run-pass, or empty if the pass is not registered.
  std::string Name;
  /// The descriptive name, such as "Instruction Select".
  std::string Title;
  bool IsMachinePass = true;

  const std::string &getDisplayName() const {
    return Name.empty() ? Title : Name;
  }
};

/// Describes a GlobalISel failure.
struct SelectionFailure {
  /// LLVM's message, such as "cannot select".
  std::string Reason;
  /// The number of the failing instruction, in this snapshot or an earlier one.
  uint32_t FailingInstrTag = NoTag;
  /// The instruction's LegalizeAction, such as "Libcall", or empty if it has
  /// none.
  std::string Action;
  /// The type to which Action would convert the instruction.
  std::string NewType;
  /// Set if the target has no mapping with the instruction's register banks:
  /// the banks of its default mapping, by operand, empty where they agree.
  std::vector<std::string> ExpectedBanks;
};

/// An error that LLVM continues after, though llc then exits with 1.
struct RecoverableError {
  /// May contain tags; see TagText.h.
  std::string Message;
  /// See JobFailure::PassContext.
  std::string PassContext;
};

/// An IR instruction for which FastISel fell back to SelectionDAG.
struct FastISelFallback {
  uint32_t InstrTag = NoTag;
  /// The instruction that FastISel failed to select: this one or a later one.
  uint32_t CauseTag = NoTag;
};

/// What the backend observed of one instruction's derivation, pass by pass.
struct InstrRecord {
  uint32_t InstrIndex = 0;
  /// The numbers of the earlier instructions that it was made from. The first
  /// determines its origin, and the others were merged into it.
  std::vector<uint32_t> Parents;
  /// For a constant or a reload: the indexes of the instructions that read it,
  /// in the same snapshot.
  std::vector<uint32_t> Users;
  /// Whether the first parent was deduced from data flow or position.
  bool IsInferred = false;
  /// If not NoTag, this earlier instruction determines the origin instead: tail
  /// duplication has undone its merge into the first parent.
  uint32_t RestoredTag = NoTag;
};

enum class SpillKind : uint8_t { Spill, Reload, Copy };

/// An instruction that the register allocator inserted.
struct SpillRecord {
  uint32_t InstrIndex = 0;
  SpillKind Kind = SpillKind::Spill;
  /// The number of the instruction that defines the value.
  uint32_t ValueTag = NoTag;
  bool IsConstant = false;
  /// The remaining fields are empty if the allocator has no live intervals.
  std::string RegisterClass;
  /// The values that are live at the instruction and can use a register of the
  /// class, including those in spill slots.
  std::optional<uint32_t> LiveCount;
  std::optional<uint32_t> AllocatableCount;
  /// The numbers of the calls that the value is live across.
  std::vector<uint32_t> CallTags;
};

struct TraceSnapshot {
  enum SnapshotForm {
    /// The function did not change. Text is empty.
    Unchanged,
    /// Text has one line for the arguments, then one line per instruction: its
    /// name with the sigil, or else its opcode.
    IROutline,
    /// Text is the function as llc prints it, with or without debug locations.
    MIR,
    /// Text is assembly with the comments of -show-mc-encoding.
    Assembly,
    /// The input failed verification. Text is empty.
    Invalid,
    /// Text is the function after an IR pass, without metadata attachments.
    IR,
  };

  std::string Function;
  /// The pass after which the snapshot was recorded. It is empty for the input.
  PassName Pass;
  SnapshotForm Form = Unchanged;
  std::string Text;
  /// One tag per instruction, or per line for Assembly.
  std::vector<uint32_t> Tags;
  /// True if no more passes run on this function.
  bool IsLast = false;
  /// If set, Text shows the function at the point where the pass failed.
  std::optional<SelectionFailure> ISelFailure;
  /// What the verifier printed, if it rejects the function as it now is.
  std::string VerifierLog;

  // The remaining fields are optional for a backend.

  /// If true, an instruction without an entry in Records has one parent, its
  /// tag. Otherwise tags may be stale, and the parents must be inferred.
  bool HasRecords = false;
  std::vector<InstrRecord> Records;
  /// The instructions inserted by register allocation since the last snapshot.
  std::vector<SpillRecord> Spills;
  /// In the first IR snapshot after an IROutline: the input in the same format.
  std::string PrintedInput;

  /// The faults of Text. For Assembly, the instruction indexes are lines.
  std::vector<InstrWarning> Warnings;
  /// A stable ID for each block. The blocks of the input are numbered from 0.
  std::vector<uint32_t> BlockIds;
  /// The number of fixed stack slots added since the input.
  uint32_t NumNewFixedSlots = 0;
  InstrEventLog EventLog;
  /// The non-fatal errors that LLVM reported since the previous snapshot.
  std::vector<RecoverableError> Errors;

  /// The next three fields are set in the first snapshot after the IR.
  bool UsedFastISel = false;
  bool FastISelMissedArguments = false;
  std::vector<FastISelFallback> Fallbacks;

  /// The next three fields are set for Assembly. Latencies has one entry per
  /// line, with a value if the CPU's scheduling model provides one.
  std::string CommentMarker, CPU;
  std::vector<std::optional<uint32_t>> Latencies;
};

struct TargetFeature {
  std::string Name;
  /// The directly and transitively implied features.
  std::vector<std::string> ImpliedFeatures;
};

struct TraceResult {
  /// The error message if an invalid triple, flag or pass name prevented all
  /// passes from running.
  std::string SetupError;
  /// The error message if the text failed to parse.
  std::string InputError;
  /// The snapshots recorded before any failure.
  std::vector<TraceSnapshot> Snapshots;
  std::vector<PassName> Pipeline;
  std::vector<TargetFeature> Features;
  /// The errors reported after the last snapshot, during module finalization.
  std::vector<RecoverableError> Errors;
  std::optional<JobFailure> Failure;
  /// LLVM's stderr, if Failure is set.
  std::string Log;
};

} // namespace mirls
