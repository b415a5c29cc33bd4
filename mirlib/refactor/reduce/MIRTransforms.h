// The reducing transformations of a machine function. They edit text, and so
// apply to the MIR of any LLVM version.
#pragma once

#include "mirlib/backend/TransformIR.h"
#include "mirlib/refactor/reduce/BodyRewriter.h"

namespace mirls {

struct MIRTransformState {
  const Section &Function;
  const TerminatorOpcodes &Opcodes;
  TargetSelector &Selector;
  /// Receives the edits for the selected targets.
  std::vector<TextEdit> &Edits;

  void replaceSlice(StringRef Slice, std::string NewText = "") const {
    Edits.push_back({Function.getRange(Slice), std::move(NewText)});
  }
};

using MIRTransform = void (*)(const MIRTransformState &);

namespace mirtransform {

// InstructionTransforms.cpp

void eraseInstructions(const MIRTransformState &State);
/// Like eraseInstructions(), but keeps the operands' definitions live.
void extractInstructions(const MIRTransformState &State);
/// Extracts all but the selected instructions and the terminators.
void keepInstructions(const MIRTransformState &State);
/// Like keepInstructions(), but also keeps the definitions of their transitive
/// operands.
void keepSlice(const MIRTransformState &State);
void eraseDebugInstructions(const MIRTransformState &State);
/// Appends blocks to their predecessors in the layout.
void mergeBlocks(const MIRTransformState &State);
/// Erases an IMPLICIT_DEF or a copy of a physical register, and marks its uses
/// `undef`.
void markUsesUndef(const MIRTransformState &State);

// AnnotationTransforms.cpp

/// Erases the references to IR values, IR blocks and alias metadata.
void eraseIRNames(const MIRTransformState &State);
/// Erases debug locations and other trailing attributes.
void eraseInstructionAttributes(const MIRTransformState &State);
void eraseMemoryOperands(const MIRTransformState &State);
/// Erases implicit operands and register masks.
void eraseImplicitOperands(const MIRTransformState &State);
/// Erases instruction flags, `killed`, `dead` and `renamable`.
void eraseFlags(const MIRTransformState &State);
/// Erases block attributes and successor lists.
void eraseBlockAttributes(const MIRTransformState &State);
void eraseLiveIns(const MIRTransformState &State);
void inlineRegisterTable(const MIRTransformState &State);
/// Erases the keys that refer to instructions or virtual registers.
void eraseInstructionTables(const MIRTransformState &State);
/// Erases YAML keys, and the entries that the body does not refer to.
void eraseKeys(const MIRTransformState &State);
/// Erases the optional fields of stack objects.
void eraseStackFields(const MIRTransformState &State);
/// Renumbers registers, blocks and stack objects.
void renumberSymbols(const MIRTransformState &State);

} // namespace mirtransform
} // namespace mirls
