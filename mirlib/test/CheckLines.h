// Generates CHECK lines for llc's output, in the format of
// update_mir_test_checks.py.
#pragma once

#include "mirlib/test/LineFilter.h"
#include "llvm/ADT/StringMap.h"
#include <string>
#include <vector>

namespace mirls {

/// The FileCheck patterns for one function of llc's output.
struct FunctionPatterns {
  /// The name as llc prints it, including any quotes.
  std::string Name;
  /// The entries of `fixedStack:`; std::nullopt if llc omits the key.
  std::optional<std::vector<std::string>> FixedStack;
  /// A pattern for each line, indented as it is printed.
  std::vector<std::string> Body;
  /// The blank lines between the body and `...`.
  std::vector<std::string> TrailingLines;

  bool operator==(const FunctionPatterns &) const = default;
};

/// Returns the patterns by function name; empty if \p Output is not MIR.
llvm::StringMap<FunctionPatterns>
computeFunctionPatterns(StringRef Output, const LineFilter &Filter = {});

/// Each level rejects a strict superset of the outputs that the previous level
/// rejects.
enum class CheckPrecision {
  /// The checks that LLVM's script generates.
  Default,
  /// Also checks the first block's label and the closing `...`, so that no
  /// instruction can precede or follow the checked ones.
  Delimited,
  /// Also anchors the start and the end of each line.
  FullLines,
};

inline constexpr llvm::StringLiteral LineStartPattern = "{{^ +}}";

struct CheckStyle {
  /// Omits the label of the only basic block.
  bool IsSingleBlock = false;
  bool IncludeFixedStack = false;
  /// Whether a LineFilter selected the lines, which then need not be adjacent.
  bool IsFiltered = false;
  CheckPrecision Precision = CheckPrecision::Default;
};

/// Returns the CHECK lines for \p Function, label first, each starting with
/// `;`. The result is empty if the function has nothing to check.
std::vector<std::string> generateCheckLines(const FunctionPatterns &Function,
                                            StringRef Prefix, CheckStyle Style);

} // namespace mirls
