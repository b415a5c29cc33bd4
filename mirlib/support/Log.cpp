#include "mirlib/support/Log.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/raw_ostream.h"
#include <atomic>
#include <mutex>

namespace mirls {

static std::atomic<LogLevel> MaxLevel = LogLevel::Error;

void setLogLevel(LogLevel Level) { MaxLevel = Level; }

bool isLogEnabled(LogLevel Level) { return Level <= MaxLevel; }

void writeLog(LogLevel Level, const Twine &Message) {
  if (!isLogEnabled(Level))
    return;
  std::string Text = Message.str();
  // A file name or a method name must not forge a line or a terminal escape.
  llvm::replace(Text, '\n', ' ');
  std::erase_if(Text, [](unsigned char C) { return C < ' ' || C == 0x7F; });
  const llvm::sys::TimePoint<> Now = std::chrono::system_clock::now();
  const std::string Line = formatv("{0}[{1:%H:%M:%S.%L}] {2}\n",
                                   "EIV"[std::to_underlying(Level)], Now, Text);
  static std::mutex Mutex;
  std::lock_guard Lock(Mutex);
  llvm::errs() << Line;
  // A client may close the stream, which must not be fatal.
  llvm::errs().clear_error();
}

std::string Stopwatch::formatElapsed() const {
  const std::chrono::duration<double, std::milli> Elapsed =
      std::chrono::steady_clock::now() - Start;
  return formatv("{0:F1} ms", Elapsed.count());
}

} // namespace mirls
