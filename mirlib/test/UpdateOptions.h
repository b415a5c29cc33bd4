// The options of LLVM's update scripts that a test gives in UTC_ARGS.
#pragma once

#include "mirlib/test/GeneratorNote.h"
#include "mirlib/test/LineFilter.h"
#include "mirlib/test/TestResult.h"
#include <expected>

namespace mirls {

struct UpdateOptions {
  LineFilter Filter;
  bool PrintFixedStack = false;
  bool CheckUnusedPrefixes = true;
  /// Maps the line of each --enable and --disable to whether it enables.
  std::vector<std::pair<uint32_t, bool>> Toggles;

  // These options apply only to assembly checks.
  bool IncludeGeneratedFunctions = false;
  bool ScrubStackOffsets = true;
  bool ScrubRipOffsets = false;
  bool ScrubMemoryShuffles = true;
  /// If not empty, only this function is updated.
  std::string FunctionName;
  /// The options of the first line as the script writes them back: in a fixed
  /// order, and without those that have their default value.
  std::string NoteArguments;

  bool isEnabledAt(uint32_t Line) const;
};

/// Fails for an option that is unknown or malformed.
std::expected<UpdateOptions, TestFailure>
parseUpdateOptions(const SourceFile &File, CheckFormat Format);

} // namespace mirls
