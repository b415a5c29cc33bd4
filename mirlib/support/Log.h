// The levelled log, on standard error. Thread-safe.
#pragma once

#include "mirlib/support/LLVM.h"
#include <chrono>

namespace mirls {

enum class LogLevel { Error, Info, Verbose };

/// Messages above \p Level are dropped. The default is LogLevel::Error.
void setLogLevel(LogLevel Level);
bool isLogEnabled(LogLevel Level);
/// Writes one line, with the level's initial and the time of day.
void writeLog(LogLevel Level, const Twine &Message);

class Stopwatch {
public:
  /// The time since construction: "12.3 ms".
  std::string formatElapsed() const;

private:
  std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
};

} // namespace mirls
