// Determines llc's output file, and the state of that file after llc fails.
#pragma once

#include "mirlib/backend/Llc.h"
#include "mirlib/lit/LlcCommand.h"
#include <cstdint>

namespace mirls {

/// Returns the value of `-o`, or else the name that llc derives from its input.
/// Substitutions such as `%t` are not expanded.
std::string getOutputFileName(const LlcCommand &Llc);

enum class OutputFileEffect : uint8_t {
  Untouched,
  Written,
  Removed,
  UntouchedOrRemoved,
};

OutputFileEffect getOutputFileEffect(const LlcResult &Result);

} // namespace mirls
