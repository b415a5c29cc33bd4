#include "cli/Progress.h"

using namespace std::chrono_literals;

namespace mirls {

constexpr llvm::StringLiteral EraseLineSequence = "\r\x1B[K";

ProgressLine::ProgressLine()
    : NextDrawTime(llvm::errs().is_displayed()
                       ? std::chrono::steady_clock::now() + 200ms
                       : std::chrono::steady_clock::time_point::max()) {}

void ProgressLine::erase() {
  if (!VisibleText.empty())
    llvm::errs() << EraseLineSequence;
}

void ProgressLine::update(const Twine &Text) {
  std::lock_guard Lock(Mutex);
  const auto Now = std::chrono::steady_clock::now();
  if (Now < NextDrawTime)
    return;
  NextDrawTime = Now + 100ms;
  VisibleText = Text.str();
  llvm::errs() << EraseLineSequence.str() + VisibleText;
}

void ProgressLine::suspend(llvm::function_ref<void()> Print) {
  std::lock_guard Lock(Mutex);
  erase();
  Print();
  llvm::outs().flush();
  llvm::errs() << VisibleText;
}

} // namespace mirls
