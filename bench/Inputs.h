// Generates benchmark inputs. The functions are random, so they differ from
// each other and between runs.
#pragma once

#include "mirlib/support/Position.h"
#include <string>

namespace mirls::bench {

struct BenchmarkInput {
  std::string Text;
  std::string Uri;
  /// Locations in the middle function: an integer constant that can be edited,
  /// a use of a value, the definition of that value, and the opcode of its
  /// user.
  Range ConstantRange;
  Position UsePos, DefinitionPos, OpcodePos;
};

struct InputShape {
  unsigned NumFunctions = 1;
  /// The number of instructions per function.
  unsigned NumInstructions = 90;
  unsigned NumBlocks = 1;
  unsigned NumRunLines = 1;
  bool HasDebugInfo = false;
  bool HasMisspelledOpcodes = false;
};

/// Generates legal generic MIR for AArch64, with a RUN line that legalizes and
/// selects it. With the default shape, each function has 100 lines.
BenchmarkInput generateMIR(const InputShape &Shape);
/// Generates \p NumFunctions MLIR functions of 100 lines each.
BenchmarkInput generateMLIR(unsigned NumFunctions);

/// Generates C and compiles it with `clang -O2 -g`. No position is set.
BenchmarkInput compileToIR(unsigned NumFunctions);
/// Likewise, for one function of about 6,600 lines of IR. OpcodePos is in it.
BenchmarkInput compileLargeFunction();
/// Compiles the result of compileToIR() with `llc -stop-after=finalize-isel`.
BenchmarkInput compileToMIR(unsigned NumFunctions);
/// Finds the positions in \p Text, a version of the text of compileToMIR().
BenchmarkInput locateMIRPositions(std::string Text);

} // namespace mirls::bench
