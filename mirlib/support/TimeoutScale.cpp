#include "mirlib/support/TimeoutScale.h"
#include "mirlib/support/LLVM.h"
#include "mirlib/support/Limits.h"
#include "mirlib/support/Log.h"
#include "llvm/Support/Chrono.h"

namespace mirls {

static std::atomic<double> UserTimeoutScale = 1;

void setTimeoutScale(double Scale) {
  UserTimeoutScale = std::clamp(Scale, MinTimeoutScale, MaxTimeoutScale);
}

double getTimeoutScale() { return UserTimeoutScale; }

std::chrono::milliseconds scaleTimeout(std::chrono::milliseconds Timeout) {
  return std::chrono::ceil<std::chrono::milliseconds>(Timeout *
                                                      getTimeoutScale());
}

std::string createCalibrationModule() {
  constexpr unsigned InstrCount = 10000;
  std::string Text = "define i32 @f(i32 %v0) {\n";
  for (unsigned I = 0; I < InstrCount; ++I)
    Text += formatv("  %v{0} = add i32 %v{1}, {0}\n", I + 1, I);
  return Text += formatv("  ret i32 %v{0}\n}\n", InstrCount);
}

static int computeSlowdownFactor(std::chrono::nanoseconds CalibrationTime) {
  // The time of an optimized build on a slow core.
  constexpr std::chrono::milliseconds OptimizedTime(100);
  // A smaller ratio may be noise, and the limits have that margin.
  constexpr int MinRatio = 3;
  // Assertions slow the passes more than they slow the parser.
  constexpr int SafetyMargin = 2;
  constexpr int MaxFactor = 100;
  const int Ratio = CalibrationTime / OptimizedTime;
  return Ratio < MinRatio ? 1 : std::min(Ratio * SafetyMargin, MaxFactor);
}

void Slowdown::runWithTimeout(
    std::chrono::milliseconds Timeout,
    llvm::function_ref<bool(std::chrono::milliseconds)> RunJob,
    Calibration Calibrate) {
  const int InitialFactor = Factor;
  if (!RunJob(Timeout * InitialFactor))
    return;
  if (std::lock_guard Lock(CalibrationMutex); !IsCalibrated) {
    if (const auto CpuTime = Calibrate(limits::getPassTimeout(0))) {
      IsCalibrated = true;
      Factor = computeSlowdownFactor(*CpuTime);
      writeLog(LogLevel::Info,
               formatv("LLVM's calibration job took {0:ms}; timeouts are "
                       "multiplied by {1}",
                       *CpuTime, Factor.load()));
    }
  }
  if (Factor > InitialFactor)
    RunJob(Timeout * Factor.load());
}

} // namespace mirls
