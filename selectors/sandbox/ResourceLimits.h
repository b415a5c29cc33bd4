// Fits the number of workers to the limits on processes and file descriptors,
// and names a limit that a job reaches.
#pragma once

#include <chrono>
#include <string>
#include <system_error>

namespace mirls {

/// Returns how many jobs can run at once; at least 1.
unsigned getMaxJobCount();
/// Returns how many workers may be kept for later jobs.
unsigned getMaxSharedWorkerCount();

/// Returns the message of \p Error, and the limit that causes it with its
/// value.
std::string formatResourceError(std::error_code Error);

/// Formats \p Timeout, multiplied by the user's factor, for
/// JobFailure::Message.
std::string formatScaledTimeout(std::chrono::milliseconds Timeout);

} // namespace mirls
