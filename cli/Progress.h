#pragma once

#include "mirlib/support/LLVM.h"
#include <chrono>
#include <mutex>

namespace mirls {

/// A status line on standard error. It is drawn only on a terminal, and only
/// after the first 200 ms. Thread-safe.
class ProgressLine {
public:
  ProgressLine();
  ~ProgressLine() { erase(); }

  /// \p Text must fit on one line.
  void update(const Twine &Text);
  /// Erases the line and calls \p Print, which may write to the terminal.
  void suspend(llvm::function_ref<void()> Print);

private:
  void erase();

  std::mutex Mutex;
  std::chrono::steady_clock::time_point NextDrawTime;
  /// The text on the terminal; empty if there is none.
  std::string VisibleText;
};

} // namespace mirls
