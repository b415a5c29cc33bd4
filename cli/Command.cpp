#include "cli/Command.h"
#include "mirlib/backend/Load.h"
#include "mirlib/support/Limits.h"
#include "mirlib/support/TimeoutScale.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/external/ExternalBackend.h"
#include "selectors/sandbox/HugePages.h"
#include "selectors/sandbox/KernelSupport.h"
#include "selectors/sandbox/ResourceLimits.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

namespace cl = llvm::cl;

namespace mirls {

AnalysisOptions::AnalysisOptions(cl::SubCommand &Sub)
    : Run("run", cl::sub(Sub), cl::value_desc("N"),
          cl::desc("Use only this RUN line, counted from 1")),
      Triple("mtriple", cl::sub(Sub), cl::value_desc("triple"),
             cl::desc("Override the target of the RUN lines and the IR")),
      CPU("mcpu", cl::sub(Sub), cl::value_desc("cpu"),
          cl::desc("Override the CPU")),
      Features("mattr", cl::sub(Sub), cl::value_desc("+a,-b"),
               cl::desc("Override the target features")),
      Llc("llc", cl::sub(Sub), cl::value_desc("path"),
          cl::desc("Use this llc instead of the embedded LLVM")),
      TimeoutScale("timeout-scale", cl::sub(Sub), cl::value_desc("factor"),
                   cl::init(1),
                   cl::desc("Multiply LLVM's time limits by this factor")),
      Jobs("j", cl::sub(Sub), cl::Prefix, cl::value_desc("N"),
           cl::desc("Number of worker processes (default: cores + 1)")) {}

void AnalysisOptions::hideOverrides() {
  for (cl::Option *Override :
       std::array<cl::Option *, 4>{&Run, &Triple, &CPU, &Features})
    Override->setHiddenFlag(cl::ReallyHidden);
}

Overrides AnalysisOptions::getOverrides() const {
  return {Run.getNumOccurrences() ? std::optional<unsigned>(Run) : std::nullopt,
          Triple, CPU, Features};
}

unsigned AnalysisOptions::getJobCount() const {
  constexpr unsigned MaxJobs = 256;
  // The extra job runs while another waits for its worker to start or wake up.
  return std::min(
      {Jobs ? Jobs : llvm::hardware_concurrency().compute_thread_count() + 1,
       MaxJobs, getMaxJobCount()});
}

llvm::Error AnalysisOptions::applyTimeoutScale() const {
  if (!(TimeoutScale >= MinTimeoutScale && TimeoutScale <= MaxTimeoutScale))
    return llvm::createStringError("--timeout-scale must be from %g to %g",
                                   MinTimeoutScale, MaxTimeoutScale);
  setTimeoutScale(TimeoutScale);
  return llvm::Error::success();
}

llvm::Expected<AnalysisContext> AnalysisOptions::createContext() const {
  if (llvm::Error Err = applyTimeoutScale())
    return Err;
  if (const std::optional<std::string> Message = checkWorkerSupport())
    return llvm::createStringError(*Message);
  allowHugePageCode();
  // A batch seldom returns to an earlier target, and each idle worker holds
  // memory that a new one could reuse.
  constexpr unsigned CachedTargetCount = 10;
  AnalysisContext Ctx{
      std::make_shared<EmbeddedBackend>(getJobCount(), CachedTargetCount),
      getOverrides()};
  if (!Llc.empty()) {
    auto ExternalLLVM = std::make_shared<ExternalBackend>(Llc, Ctx.LLVM);
    if (std::string ErrorMessage = ExternalLLVM->getSetupError();
        !ErrorMessage.empty())
      return llvm::createStringError(ErrorMessage);
    Ctx.LLVM = std::move(ExternalLLVM);
  }
  if (getJobCount() > 1) {
    static llvm::DefaultThreadPool Threads(
        llvm::ThreadPoolStrategy{getJobCount()});
    Ctx.Threads = &Threads;
  }
  if (!Triple.empty()) {
    LoadJob Probe{.Timeout = limits::getLoadTimeout(0)};
    Probe.Flags.addFlag("mtriple", Triple);
    if (!Ctx.LLVM->runLoadJob(Probe).SetupError.empty())
      return llvm::createStringError(
          formatv("unknown target '{0}': {1} has no backend for it",
                  Triple.getValue(), Ctx.LLVM->getName()));
  }
  return Ctx;
}

std::string escapeControlChars(StringRef Text) {
  std::string Escaped;
  Escaped.reserve(Text.size());
  for (size_t I = 0; I < Text.size(); ++I) {
    unsigned char C = Text[I];
    // UTF-8 encodes the C1 controls U+0080 to U+009F as C2 80 to C2 9F.
    bool IsC1Control =
        C == 0xC2 && I + 1 < Text.size() && (Text[I + 1] & 0xE0) == 0x80;
    if (IsC1Control)
      C = Text[++I];
    bool IsLineEnd = C == '\n' || Text.substr(I).starts_with("\r\n");
    if (IsC1Control || C == 0x7F || (C < ' ' && C != '\t' && !IsLineEnd))
      Escaped += formatv("<U+{0:X-4}>", unsigned(C));
    else
      Escaped += static_cast<char>(C);
  }
  return Escaped;
}

ExitStatus reportError(const Twine &Message) {
  llvm::outs().flush();
  llvm::WithColor::error(llvm::errs(), "mirls")
      << escapeControlChars(Message.str()) << '\n';
  return ExitFailure;
}

ExitStatus reportNoMatch(const Twine &Message) {
  llvm::errs() << "mirls: " << escapeControlChars(Message.str()) << '\n';
  return ExitFindings;
}

ExitStatus flushOutput(ExitStatus Status) {
  llvm::outs().flush();
  std::error_code EC = llvm::outs().error();
  llvm::outs().clear_error();
  return EC ? reportError("cannot write the output: " + EC.message()) : Status;
}

} // namespace mirls
