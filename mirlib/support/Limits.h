// Defines all limits on input size, time and memory. docs/limits.md documents
// them for users.
#pragma once

#include <chrono>
#include <cstddef>

namespace mirls::limits {

inline constexpr size_t MiB = size_t(1) << 20;

inline constexpr size_t MaxFileBytes = 128 * MiB;
/// A message must be able to hold a JSON-escaped file of MaxFileBytes.
inline constexpr size_t MaxMessageBytes = 256 * MiB;
/// Applies to JSON messages and YAML, both of which LLVM parses recursively.
inline constexpr unsigned MaxNestingDepth = 128;
/// Applies to a RUN line after lit substitutions.
inline constexpr size_t MaxRunLineBytes = 1 * MiB;

inline constexpr size_t MaxWorkerMemoryBytes = 4096 * MiB;
inline constexpr size_t MaxWorkerOutputBytes = 512 * MiB;

/// LLVM stops at the first parse error, so each additional error requires
/// another parse.
inline constexpr unsigned MaxReparsesPerFunction = 25;

/// Timeouts are measured in CPU time. A job that gets less than
/// 1/StarvationFactor of a CPU is aborted, and the failure is not attributed to
/// its input.
inline constexpr int StarvationFactor = 20;

/// Returns the timeout for parsing and verifying \p InputBytes bytes.
inline std::chrono::milliseconds getLoadTimeout(size_t InputBytes) {
  return std::chrono::milliseconds(5000 + InputBytes * 2000 / MiB);
}

/// Returns the timeout for running passes on \p InputBytes bytes.
inline std::chrono::milliseconds getPassTimeout(size_t InputBytes) {
  return std::chrono::milliseconds(15000 + InputBytes * 20000 / MiB);
}

/// Returns the timeout for a hover. It is short because a hover runs passes
/// that the file was not written for, and they may not terminate.
inline std::chrono::milliseconds getHoverTimeout(size_t InputBytes) {
  return std::chrono::milliseconds(500 + InputBytes * 20000 / MiB);
}

} // namespace mirls::limits
