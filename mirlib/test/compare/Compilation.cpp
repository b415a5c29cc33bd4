#include "mirlib/test/compare/Compilation.h"
#include "mirlib/backend/Tool.h"
#include "mirlib/test/TestShell.h"
#include "mirlib/test/UpdateSteps.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Runs the RUN lines without their checks, to get the inputs that sed, opt or
/// another llc produces.
static void collectPipedLlcJobs(const SourceFile &File,
                                const ComparisonSide &Side,
                                std::map<size_t, LlcJob> &Jobs) {
  const TestScript &Script = File.getTestScript();
  auto RunLlc = [&](const LlcCommand &Llc, LlcJob Job) {
    llvm::append_range(Job.Flags.Entries, Side.ExtraFlags.Entries);
    const auto It =
        std::ranges::find(Script.LlcCommands, Llc.Shell, &LlcCommand::Shell);
    const size_t Index = It - Script.LlcCommands.begin();
    Jobs.try_emplace(Index, Job);
    // The output matters only if the next llc command can read it.
    const bool WritesFile =
        !Job.OutputToStdout ||
        llvm::any_of(Llc.Shell->Redirections, [](const Redirection &Redirect) {
          return Redirect.Operator.ends_with('>');
        });
    const bool MayFeedLlc =
        std::next(It) != Script.LlcCommands.end() &&
        (WritesFile || std::next(It)->RunLineNumber == Llc.RunLineNumber);
    return MayFeedLlc ? Side.Ctx.LLVM->runLlcJob(Job) : LlcResult();
  };
  TestShell Shell(File, Side.Ctx, {.SkipChecks = true, .RunLlc = RunLlc});
  TestPaths Paths(File.getPath());
  for (const RunLine &Line : Script.RunLines)
    if (!Line.SyntaxError && !getUnsupportedReason(Line, Paths))
      Shell.run(Line);
}

std::map<size_t, LlcJob> collectLlcJobs(const SourceFile &File,
                                        const ComparisonSide &Side) {
  const TestPaths Paths(File.getPath());
  const std::vector<LlcCommand> &Commands = File.getTestScript().LlcCommands;
  std::map<size_t, LlcJob> Jobs;
  auto AddJob = [&](size_t Index, LlcFlags Flags, bool ReadsStandardInput) {
    Side.Ctx.UserOverrides.applyTo(Flags);
    llvm::append_range(Flags.Entries, Side.ExtraFlags.Entries);
    Jobs[Index] = {std::move(Flags),
                   ReadsStandardInput ? "-" : Paths.expandSubstitutions("%s"),
                   getNormalizedText(File)};
  };
  if (File.getTestScript().RunLines.empty()) {
    Configuration Config{Side.ExtraFlags};
    Side.Ctx.UserOverrides.applyTo(Config.Flags);
    if (!Config.getTriple(File).empty())
      AddJob(0, {}, /*ReadsStandardInput=*/false);
  }
  for (const auto &[Index, Llc] : llvm::enumerate(Commands))
    if (Llc.ReadsTestFile)
      AddJob(Index, Llc.Flags, Llc.readsStandardInput());
  if (Jobs.size() < Commands.size())
    collectPipedLlcJobs(File, Side, Jobs);
  return Jobs;
}

/// Whether \p Flag only selects what llc prints besides, or instead of, the
/// commented assembly.
static bool isReportingFlag(const LlcFlags::Flag &Flag) {
  const StringRef Name = Flag.Name;
  return Name.starts_with("print-") || Name.starts_with("pass-remarks") ||
         Name.starts_with("time-") ||
         llvm::is_contained({"asm-verbose", "debug", "debug-only", "debug-pass",
                             "filetype", "filter-print-funcs", "stats"},
                            Name);
}

Compilation::Compilation(LlcJob InitialJob, Backend &LLVM)
    : Job(std::move(InitialJob)), LLVM(LLVM) {
  llvm::erase_if(Job.Flags.Entries, isReportingFlag);
  Job.OutputToStdout = true;
  Job.MergeStderr = false;
  Result = LLVM.runLlcJob(Job);
  if (Result.isSuccess())
    Functions = isMIR() ? splitMIRFunctions(Result.Stdout)
                        : splitAssemblyFunctions(Result.Stdout);
  for (const auto &[Index, Function] : llvm::enumerate(Functions))
    FunctionIndexes.try_emplace(Function.Name, Index);
}

bool Compilation::isMIR() const { return printsMIR(Job.Flags); }

const FunctionCode *Compilation::findFunction(StringRef Name) const {
  const auto It = FunctionIndexes.find(Name);
  return It == FunctionIndexes.end() ? nullptr : &Functions[It->second];
}

void Compilation::measureSizes() {
  if (isMIR() || Functions.empty())
    return;
  LlcJob ObjectJob = Job;
  ObjectJob.Flags.addFlag("filetype", "obj");
  ObjectJob.Flags.addFlag("pass-remarks-analysis", "prolog-?epilog");
  const LlcResult Object = LLVM.runLlcJob(ObjectJob);
  for (StringRef Log = Object.Stderr; !Log.empty();) {
    const auto [Head, Name] = takeLine(Log).split(" stack bytes in function '");
    const auto It = FunctionIndexes.find(Name.rsplit('\'').first);
    if (uint64_t Size = 0; It != FunctionIndexes.end() &&
                           !Head.rsplit(' ').second.getAsInteger(10, Size))
      Functions[It->second].Metrics.StackBytes = Size;
  }
  if (!Object.isSuccess())
    return;
  const SymbolSizesResult Symbols = LLVM.readSymbolSizes(Object.Stdout);
  for (FunctionCode &Function : Functions)
    if (auto It = Symbols.Sizes.find(Function.Symbol);
        It != Symbols.Sizes.end())
      Function.Metrics.CodeBytes = It->second;
}

llvm::StringMap<FunctionStates>
Compilation::runWithDumps(LlcJob DumpJob, ArrayRef<StringRef> Names) {
  // Linux limits one argument to 128 KiB.
  constexpr size_t MaxArgumentBytes = 100'000;
  if (std::string Filter = llvm::join(Names, ",");
      Filter.size() < MaxArgumentBytes)
    DumpJob.Flags.addFlag("filter-print-funcs", std::move(Filter));
  DumpJob.Flags.eraseFlag("verify-machineinstrs");
  const LlcResult Dumps = LLVM.runLlcJob(DumpJob);
  return parsePassDumps(Dumps.isSuccess() ? StringRef(Dumps.Stderr) : "");
}

/// -print-after-all would print every pass, with a system call per operand.
llvm::StringMap<FunctionStates>
Compilation::dumpMachinePasses(ArrayRef<StringRef> Names) {
  LlcJob DumpJob = Job;
  DumpJob.Flags.addFlag("print-changed");
  DumpJob.Flags.addFlag("print-isel-input");
  return runWithDumps(std::move(DumpJob), Names);
}

llvm::StringMap<FunctionStates>
Compilation::dumpIRPasses(ArrayRef<StringRef> Names,
                          StringRef FirstMachinePass) {
  LlcJob DumpJob = Job;
  DumpJob.Flags.addFlag("print-after-all");
  DumpJob.Flags.eraseFlag("stop-after");
  DumpJob.Flags.setFlag("stop-before", FirstMachinePass.str());
  return runWithDumps(std::move(DumpJob), Names);
}

} // namespace mirls
