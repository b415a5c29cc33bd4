#pragma once

#include "mirlib/backend/Backend.h"

namespace mirls {

/// Wraps \p Inner so that each job is logged, with its flags, its duration and
/// any failure, at LogLevel::Verbose.
std::shared_ptr<Backend> createLoggingBackend(std::shared_ptr<Backend> Inner);

} // namespace mirls
