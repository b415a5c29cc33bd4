// The job that prints a bitcode module as text, as llvm-dis does.
#pragma once

#include "mirlib/backend/JobFailure.h"
#include <optional>

namespace mirls {

struct DisassemblyResult {
  std::string Text;
  /// The bitcode reader's message, if it rejects the input.
  std::string InputError;
  std::optional<JobFailure> Failure;
};

} // namespace mirls
