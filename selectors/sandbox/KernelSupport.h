// Detects an old kernel, or a container's filter, that rejects a system call
// that the sandbox needs.
#pragma once

#include <optional>
#include <string>

namespace mirls {

/// Returns an error message if a worker cannot be confined.
std::optional<std::string> checkWorkerSupport();
/// Returns an error message if runConfinedProgram() cannot work.
std::optional<std::string> checkProgramSupport();

} // namespace mirls
