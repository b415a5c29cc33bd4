// Identifies a function to trace: a machine function or an IR definition.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

/// Points into a SourceFile, which must outlive the handle.
struct FunctionHandle {
  /// The section that contains the function. If IsPassGenerated, the section
  /// that its code was outlined from, or null.
  const Section *SourceSection = nullptr;
  /// Null for a machine function.
  const IREntity *IRDefinition = nullptr;
  std::string Name;
  bool IsPassGenerated = false;
  /// If IsPassGenerated, the instructions of SourceSection that were outlined
  /// into this function.
  std::vector<StringRef> OutlinedInstrs;

  bool isIR() const { return IRDefinition; }
  Range getRange() const;
  /// Returns the text of each instruction. For IR, the first element is the
  /// `define`, which represents the arguments, and debug records are omitted.
  std::vector<StringRef> getInstructions() const;
  /// Returns the index of the instruction on the line of \p Pos.
  std::optional<uint32_t> findInstructionAt(Position Pos) const;
};

/// Returns the machine functions of \p File, or its IR definitions if it has no
/// machine function. For a log, returns each function of each dump.
std::vector<FunctionHandle> getFunctionHandles(const SourceFile &File);
std::vector<FunctionHandle> getIRFunctionHandles(const SourceFile &File);

/// Returns the function that contains \p Line. If there is none and \p
/// AllowNearest is set, returns the next function, or else the last.
std::optional<FunctionHandle>
findFunctionAtLine(const SourceFile &File, uint32_t Line, bool AllowNearest);

/// Returns the IR definition of \p Function, which may be \p Function itself.
llvm::Expected<FunctionHandle> findIRFunction(const SourceFile &File,
                                              const FunctionHandle &Function);

/// Returns `add` for `%x = add i32 1, 2`, and `call` for a tail call.
StringRef getIROpcode(StringRef Instruction);
/// Returns the line that represents \p Instruction in a
/// TraceSnapshot::IROutline.
StringRef getIROutlineEntry(StringRef Instruction);
/// Returns the result name with its sigil, or an empty string if \p Instruction
/// has no named result.
StringRef getIRResultName(StringRef Instruction);

} // namespace mirls
