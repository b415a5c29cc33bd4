#include "mirlib/backend/Llc.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/support/Limits.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/embedded/LLVMCompat.h"
#include "selectors/embedded/codegen/Flags.h"
#include "selectors/embedded/codegen/MachinePassObserver.h"
#include "selectors/embedded/jobs/OpcodeCounter.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/MC/MCTargetOptionsCommandFlags.h"
#include "llvm/Support/Timer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LlcJob, Flags, InputName, OutputToStdout,
                                   RecordsOpcodeChanges)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpcodeChange, Opcode, Pass, Kind)

namespace {

/// Prints diagnostics in llc's format, and continues after an error as llc
/// does.
struct LlcDiagnosticHandler : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (const auto *SrcMgrDiag = dyn_cast<DiagnosticInfoSrcMgr>(&Info)) {
      SrcMgrDiag->getSMDiag().print(nullptr, errs());
      if (SrcMgrDiag->isInlineAsmDiag() && SrcMgrDiag->getLocCookie())
        errs() << "note: !srcloc = " << SrcMgrDiag->getLocCookie() << '\n';
      return true;
    }
    const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
    if (Remark && !Remark->isEnabled())
      return true;
    errs() << LLVMContext::getDiagnosticMessagePrefix(Info.getSeverity())
           << ": ";
    DiagnosticPrinterRawOStream Printer(errs());
    Info.print(Printer);
    errs() << '\n';
    return true;
  }
};

} // namespace

static int reportLlcError(const Twine &Reason) {
  WithColor::error(errs(), "llc") << Reason << '\n';
  return 1;
}

/// Returns true for llc's flags for a remarks file, which a job keeps in
/// memory.
static bool isRemarksFlag(StringRef Name) {
  return isLlcFlagInClass(Name, LlcFlagClass::RemarksFile);
}

static Error setUpRemarks(const LlcFlags &Flags, LLVMContext &Context,
                          raw_ostream &OS) {
  if (none_of(Flags.Entries,
              [](auto &Flag) { return isRemarksFlag(Flag.Name); }))
    return Error::success();
  // With "auto", the threshold comes from the profile summary.
  const StringRef ThresholdText =
      Flags.getValue("pass-remarks-hotness-threshold");
  uint64_t Threshold = 0;
  const bool IsAuto =
      !ThresholdText.empty() && ThresholdText.getAsInteger(10, Threshold);
  const StringRef Format = Flags.getValue("pass-remarks-format");
  return setupLLVMOptimizationRemarks(
      Context, OS, Flags.getValue("pass-remarks-filter"),
      Format.empty() ? "yaml" : Format,
      Flags.isEnabled("pass-remarks-with-hotness"),
      IsAuto ? std::nullopt : std::optional(Threshold));
}

static int reportLlcError(Error Err) {
  if (!Err.isA<UnprefixedError>())
    return reportLlcError(toString(std::move(Err)));
  errs() << toString(std::move(Err)) << '\n';
  return 1;
}

/// With -mcpu=help or -mattr=help, llc creates the target and reads no input.
static bool isCpuHelpRequested() {
  return codegen::getCPUStr() == "help" ||
         ArrayRef(codegen::getMAttrs()).take_front() ==
             ArrayRef<std::string>{"help"};
}

/// llc prints these reports at exit.
static void printTimersAndStats(const LlcFlags &Flags) {
  if (Flags.isEnabled("time-passes"))
    TimerGroup::printAll(*CreateInfoOutputFile());
  if (Flags.isEnabled("stats") && !GetStatistics().empty())
    PrintStatistics();
}

static Error runLlcPipeline(Session &S, raw_pwrite_stream &Out,
                            MachinePassObserver Observer) {
  if (!getLlcOptions().NewPassManager && getLlcOptions().Passes.empty())
    return runLegacyPipeline(S, Out, Observer);
  if (!Observer)
    return runNewPipeline(S, Out);
  return runNewPipeline(S, Out, [&](const NewPipelineState &State) {
    observeNewPipeline(S.getModule(), State, Observer);
  });
}

/// Returns llc's exit code.
static int compileModule(const LlcJob &Job, const std::string &Input,
                         raw_pwrite_stream &Out, raw_ostream &Remarks,
                         MachinePassObserver Observer) {
  const LlcOptions &Llc = getLlcOptions();
  if (!Llc.Passes.empty() && !Llc.getRunPasses().empty()) {
    errs() << "The `llc -run-pass=...` syntax for the new pass manager is not "
              "supported, please use `llc -passes=<pipeline>` (or the `-p` "
              "alias for a more concise version).\n";
    return 1;
  }
  StringRef Language = Llc.Language;
  if (!Language.empty() && Language != "ir" && Language != "mir")
    return reportLlcError("input language must be '', 'IR' or 'MIR'");

  StringRef Name = Job.InputName == "-" ? "<stdin>" : StringRef(Job.InputName);
  const bool IsMIR =
      Language.empty() ? Name.ends_with(".mir") : Language == "mir";
  if (isCpuHelpRequested()) {
    Error Err = createTargetMachine("", Name).takeError();
    return Err ? reportLlcError(std::move(Err)) : 0;
  }

  Session S(std::make_unique<LlcDiagnosticHandler>());
  if (Error Err = setUpRemarks(Job.Flags, S.getContext(), Remarks))
    return reportLlcError(std::move(Err));
  scope_exit FinalizeRemarks(
      [&] { finalizeLLVMOptimizationRemarks(S.getContext()); });
  if (!S.parseIR({Name, Input, IsMIR})) {
    if (!S.getSetupError().empty())
      return reportLlcError(S.getSetupError());
    S.getIRError().print("llc", WithColor::error(errs(), "llc"));
    return 1;
  }
  if (!S.verifyIR(errs()))
    return reportLlcError("'" + Name + "': input module cannot be verified");
  S.applyFunctionFlags();
  S.getTargetMachine().Options.ObjectFilenameForDebug = "-";

  if (mc::getExplicitRelaxAll() &&
      codegen::getFileType() != CodeGenFileType::ObjectFile)
    WithColor::warning(errs(), "llc")
        << ": warning: ignoring -mc-relax-all because filetype != obj";

  if (Error Err = runLlcPipeline(S, Out, Observer))
    return reportLlcError(std::move(Err));
  return S.getContext().getDiagHandlerPtr()->HasErrors;
}

static Message createReply(int ExitCode, StringRef Output = "",
                           StringRef Remarks = "",
                           const std::set<OpcodeChange> &OpcodeChanges = {}) {
  return {{{"ExitCode", ExitCode},
           {"OutputSize", Output.size()},
           {"OpcodeChanges", OpcodeChanges}},
          (Output + Remarks).str()};
}

/// Prints LLVM's errors and returns false if llc rejects the flags. Exits for
/// -help and -version.
static bool parseCommandLine(const LlcJob &Job, JobContext &Context) {
  LlcFlags Flags = Job.Flags;
  erase_if(Flags.Entries, [](auto &Flag) { return isRemarksFlag(Flag.Name); });
  const std::vector<std::string> Arguments =
      Flags.getArguments(/*KeepTwoDashes=*/true);
  Context.imitateLlcOnFatalError("llc " + join(Arguments, " ") + " " +
                                 Job.InputName);

  SmallVector<const char *> Argv = {"llc"};
  for (const std::string &Argument : Arguments)
    Argv.push_back(Argument.c_str());
  // The default file system would look up the working directory.
  vfs::InMemoryFileSystem EmptyFS;
  return compat::parseCommandLine(Argv, "llvm system compiler\n", errs(),
                                  EmptyFS);
}

static Message runLlc(const Message &Request, JobContext &Context) {
  const auto Job = Request.Data.get<LlcJob>();
  if (!parseCommandLine(Job, Context))
    return createReply(1);

  SmallString<0> Output, Remarks;
  raw_svector_ostream Buffer(Output), RemarksBuffer(Remarks);
  // Text output is streamed, so that it interleaves with stderr as llc's does.
  const bool IsStreaming =
      Job.OutputToStdout &&
      codegen::getFileType() == CodeGenFileType::AssemblyFile;
  OpcodeCounter Counter;
  const int ExitCode = compileModule(
      Job, Request.Text,
      IsStreaming ? static_cast<raw_pwrite_stream &>(outs()) : Buffer,
      RemarksBuffer,
      Job.RecordsOpcodeChanges ? MachinePassObserver(Counter) : nullptr);
  if (Job.OutputToStdout)
    outs() << std::exchange(Output, {});
  printTimersAndStats(Job.Flags);
  return createReply(ExitCode, Output, Remarks, Counter.takeChanges());
}

static LlcResult readLlcResult(WorkerOutcome Outcome) {
  LlcResult Result{.Stdout = std::move(Outcome.Stdout),
                   .Stderr = std::move(Outcome.Stderr),
                   .WasFileAccessDenied = Outcome.WasFileAccessDenied,
                   .Failure = std::move(Outcome.Failure)};
  if (Result.Failure) {
    Result.ExitCode = Result.Failure->ExitCode;
    if (Result.Failure->Kind == JobFailure::Exit && Result.ExitCode == 0)
      Result.Failure.reset();
    return Result;
  }
  Message &Reply = Outcome.Reports.back();
  const size_t OutputSize =
      std::min(Reply.Data.at("OutputSize").get<size_t>(), Reply.Text.size());
  Result.ExitCode = Reply.Data.at("ExitCode");
  Reply.Data.at("OpcodeChanges").get_to(Result.OpcodeChanges);
  Result.Remarks = Reply.Text.substr(OutputSize);
  Result.Output = std::move(Reply.Text);
  Result.Output.resize(OutputSize);
  return Result;
}

LlcResult EmbeddedBackend::runLlcJob(const LlcJob &Job) {
  for (const LlcFlags::Flag &Flag : Job.Flags.Entries)
    if (isUnsupportedLlcFlag(Flag.Name) && !isRemarksFlag(Flag.Name))
      return {.ExitCode = 1,
              .Stderr =
                  "llc: error: mirls does not support '-" + Flag.Name + "'\n",
              .UnsupportedFlag = Flag.Name};

  return Pool->run(
      {runLlc, Job, Job.Input, limits::getPassTimeout(Job.Input.size()),
       /*SharingKey=*/std::nullopt, Job.MergeStderr, Job.CancelFlag},
      readLlcResult);
}

} // namespace mirls
