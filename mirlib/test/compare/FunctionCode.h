// Splits llc's output into functions, and measures them.
#pragma once

#include "mirlib/support/LLVM.h"
#include <optional>
#include <vector>

namespace mirls {

struct CodeMetrics {
  uint64_t InstructionCount = 0, SpillCount = 0, ReloadCount = 0;
  /// std::nullopt if llc does not report the value.
  std::optional<uint64_t> CodeBytes, StackBytes;

  /// An unknown value makes the sum unknown.
  CodeMetrics &operator+=(const CodeMetrics &Other);
};

struct FunctionCode {
  /// The name in the IR.
  std::string Name;
  /// The name in the object file.
  std::string Symbol;
  /// The body, constant pool and jump tables, without comments. In MIR, the
  /// body.
  std::string Text;
  /// Equal for two functions whose Text differs only in whitespace and in the
  /// label numbers that depend on other functions.
  std::string CanonicalText;
  CodeMetrics Metrics;
};

/// \p Assembly must have llc's comments. Sets neither CodeBytes nor StackBytes.
std::vector<FunctionCode> splitAssemblyFunctions(StringRef Assembly);
/// Does not set CodeBytes.
std::vector<FunctionCode> splitMIRFunctions(StringRef MIR);

} // namespace mirls
