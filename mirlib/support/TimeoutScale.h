// The two factors of every timeout in Limits.h: the user's, and the measured
// slowdown of the LLVM in use. Thread-safe.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>

namespace mirls {

inline constexpr double MinTimeoutScale = 0.01, MaxTimeoutScale = 1000;

/// Sets the user's factor, which is 1 by default.
void setTimeoutScale(double Scale);
double getTimeoutScale();
/// Returns \p Timeout multiplied by the user's factor.
std::chrono::milliseconds scaleTimeout(std::chrono::milliseconds Timeout);

/// Returns a target-independent IR module whose processing time measures the
/// speed of an LLVM build.
std::string createCalibrationModule();

/// The factor by which a build of LLVM is slower than an optimized one. It is
/// measured when a job first times out, so that other runs do not pay for it.
class Slowdown {
public:
  /// Parses, verifies and prints createCalibrationModule() within the given
  /// timeout. Returns the CPU time that it used, or nullopt if it failed.
  using Calibration =
      llvm::function_ref<std::optional<std::chrono::nanoseconds>(
          std::chrono::milliseconds)>;

  /// Calls \p RunJob with \p Timeout multiplied by the factor. If it returns
  /// true, which means that the job timed out, and \p Calibrate then raises the
  /// factor, calls it again.
  void
  runWithTimeout(std::chrono::milliseconds Timeout,
                 llvm::function_ref<bool(std::chrono::milliseconds)> RunJob,
                 Calibration Calibrate);

private:
  std::mutex CalibrationMutex;
  bool IsCalibrated = false;
  std::atomic<int> Factor = 1;
};

} // namespace mirls
