// The job that applies reducing transformations to an IR module.
#pragma once

#include "mirlib/backend/JobFailure.h"
#include <cstdint>
#include <optional>
#include <vector>

namespace mirls {

/// A transformation visits its *targets*, such as instructions or attributes,
/// in a fixed order, and changes those whose index is in [Begin, End).
struct TargetSelector {
  uint32_t Begin = 0, End = UINT32_MAX;
  uint32_t VisitedCount = 0;

  /// Returns a selector with which a transformation only counts its targets.
  static TargetSelector createEmpty() { return {0, 0}; }
  static TargetSelector createSingle(uint32_t Index) {
    return {Index, Index + 1};
  }
  /// Visits the next target, and returns whether to change it.
  bool selectNext() {
    const uint32_t Index = VisitedCount++;
    return Begin <= Index && Index < End;
  }
};

enum class IRTransform {
  /// Turns definitions other than TransformIRJob::KeptFunctions into
  /// declarations.
  FunctionBodies,
  /// Removes initializers, aliases, comdats, sections and module assembly.
  Globals,
  DebugInfo,
  /// Removes named metadata, module flags, attachments, debug records and
  /// lifetime markers.
  Metadata,
  /// Removes attributes other than the CPU and the features.
  Attributes,
  SubtargetAttributes,
  /// Removes linkage, calling conventions and the flags of instructions.
  Flags,
  UnusedArguments,
  ReturnTypes,
  /// Replaces the constant expressions and globals in operands with arguments.
  GlobalOperands,
  /// Replaces a body with `unreachable`.
  EmptyBodies,

  /// Concatenates a function's blocks.
  Flatten,
  /// Replaces a branch with a return.
  EarlyReturns,
  /// These two make a branch unconditional.
  FirstSuccessors,
  LastSuccessors,
  SimplifyCFG,

  /// Replaces instructions with arguments.
  EraseInstructions,
  /// Like EraseInstructions, but stores the values that lose their last use, so
  /// that they are not dead.
  ExtractInstructions,
  /// Extracts all but the selected instructions. Its targets include the
  /// terminators.
  KeepInstructions,
  /// Like KeepInstructions, but also keeps their transitive operands.
  KeepSlice,
  /// Replaces an instruction with an operand of the same type.
  ForwardOperands,
  /// Returns an instruction's value, and erases the rest of its block.
  ReturnValues,

  Last = ReturnValues
};

struct TransformIRJob {
  struct Step {
    IRTransform Kind = IRTransform::FunctionBodies;
    TargetSelector Selector;
  };

  std::string Text;
  /// Determines the data layout. The result has no triple and no data layout.
  std::string Triple;
  std::vector<Step> Steps;
  std::vector<std::string> KeptFunctions;
  /// Set for the IR section of a MIR file: the globals that the machine
  /// functions refer to, which are not erased. Values then get no new names.
  std::optional<std::vector<std::string>> MIRReferences;
};

struct TransformIRResult {
  std::string Text;
  /// Why Text is empty: the input does not parse, or the result is invalid.
  std::string Error;
  /// The number of targets in Text, indexed by IRTransform.
  std::vector<uint32_t> TargetCounts;
  /// The CPU and the features of Text's definitions, if they all agree.
  std::string CPU, Features;
  std::optional<JobFailure> Failure;
};

} // namespace mirls
