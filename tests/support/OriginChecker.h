// Checks the origins of a function's final MIR against its IR. It reads only
// their texts, and shares no rule or record with the code that it checks.
#pragma once

#include "mirlib/trace/Tracer.h"

namespace mirls::test {

struct OriginCheckResult {
  std::vector<std::string> WrongOrigins;
  /// How many instructions each rule applied to.
  size_t CallCount = 0, AccessCount = 0, ValueCount = 0;

  size_t getCheckedCount() const {
    return CallCount + AccessCount + ValueCount;
  }
};

/// \p Exp must be an IR function's complete trace to assembly.
void checkOrigins(const Expansion &Exp, OriginCheckResult &Result);

/// Measures the checker: gives a sample of the instructions, one at a time, the
/// origin of another instruction, and checks that.
void checkMutatedOrigins(const Expansion &Exp, OriginCheckResult &Result);

} // namespace mirls::test
