// Compares expansions of LLVM's tests with the output of the llc executable.

#include "mirlib/trace/LlcOutput.h"
#include "tests/expand/LlcComparison.h"
#include "tests/support/Catch.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

namespace {

struct ExpansionStats {
  std::atomic<size_t> NumRuns = 0, NumAttributed = 0, NumUnattributed = 0,
                      NumRegisters = 0;
};

} // namespace

static std::vector<std::string> findSupportedTargetFiles(StringRef Extension) {
  std::vector<std::string> Paths = findCorpusFiles("", Extension);
  llvm::erase_if(Paths, [](StringRef Path) {
    return !Path.contains("/AArch64/") && !Path.contains("/ARM/") &&
           !Path.contains("/Thumb") && !Path.contains("/RISCV/");
  });
  return samplePaths(Paths, 8);
}

/// Checks that the single def of each source register is attributed to the line
/// that defined it, or to a line that this line was folded into.
static std::string checkDefs(const Expansion &Exp, ExpansionStats &Stats) {
  const FunctionTrace &Trace = *Exp.Trace;
  const Listing &FinalListing = *Trace.Steps.back().Code;
  llvm::StringMap<SmallVector<Origin, 1>> DefOriginsByRegister;
  for (auto [I, InstrOrigin] :
       llvm::zip(FinalListing.ParsedBody.Instructions, FinalListing.Origins))
    for (const Operand &Op : I.Operands)
      if (Op.isDef() && Op.isVirtual())
        DefOriginsByRegister[Trace.Names.restoreNames(Op.getReg(),
                                                      FinalListing)]
            .push_back(InstrOrigin);

  for (const Symbol &Register : Trace.MIRDocument->getIndex().getSymbols()) {
    auto IsDef = [](const Occurrence *O) { return O->isDef(); };
    const SmallVector<Origin, 1> FinalOrigins =
        DefOriginsByRegister.lookup(Register.getSpelling());
    if (Register.Kind != SymbolKind::VirtualRegister ||
        FinalOrigins.size() != 1 ||
        llvm::count_if(Register.Occurrences, IsDef) != 1)
      continue;
    ++Stats.NumRegisters;
    const Origin SourceOrigin = Register.getFirstDef()->InstrIndex;
    if (FinalOrigins[0] != SourceOrigin &&
        !llvm::is_contained(FinalListing.Outcomes[SourceOrigin].FoldTargets,
                            FinalOrigins[0]))
      return formatv("{0} in {1}() is defined by another line's result",
                     Register.getSpelling(), Trace.Name);
  }
  return "";
}

static std::string checkAttribution(const Expansion &Exp,
                                    ExpansionStats &Stats) {
  const Listing &FinalListing = *Exp.Trace->Steps.back().Code;
  std::vector<unsigned> AttributionCounts(FinalListing.Origins.size());
  for (const SourceInstrOutcome &InstrOutcome : FinalListing.Outcomes) {
    for (uint32_t DerivedIndex : InstrOutcome.DerivedInstrs)
      ++AttributionCounts[DerivedIndex];
    for (Origin FoldTarget : InstrOutcome.FoldTargets)
      if (!InstrOutcome.DerivedInstrs.empty() ||
          FinalListing.Outcomes[FoldTarget].DerivedInstrs.empty())
        return "a fold in " + Exp.Trace->Name +
               "() has derived instructions or an empty target";
  }
  for (auto [InstrOrigin, AttributionCount] :
       llvm::zip_equal(FinalListing.Origins, AttributionCounts)) {
    if (AttributionCount != isSourceInstr(InstrOrigin))
      return "an instruction of " + Exp.Trace->Name +
             "() is not attributed exactly once";
    Stats.NumAttributed += isSourceInstr(InstrOrigin);
    Stats.NumUnattributed += InstrOrigin == origin::Added;
  }
  return Exp.Trace->MIRDocument ? checkDefs(Exp, Stats) : "";
}

static std::vector<StringRef> getFinalOpcodes(const Expansion &Exp) {
  std::vector<StringRef> Opcodes;
  for (const Instruction &I :
       Exp.Trace->Steps.back().Code->ParsedBody.Instructions)
    Opcodes.push_back(I.Opcode);
  return Opcodes;
}

static std::string compareRun(const SourceFile &File,
                              const Configuration &Config,
                              const TraceRequest &Request,
                              ExpansionStats &Stats) {
  LlcFlags Flags = Config.Flags;
  if (Request.TargetStage)
    Flags.eraseFlag("stop-before");
  std::vector<std::string> Arguments = Flags.getArguments();
  const bool ReadsFromPath = llvm::is_contained(Config.Command->Inputs, "%s");
  llvm::append_values(Arguments, "-o=-", ReadsFromPath ? File.getPath() : "-");
  if (Request.TargetStage)
    Arguments.emplace_back("-stop-after=finalize-isel");
  const ProcessResult LlcProcess =
      runLlc(Arguments, ReadsFromPath ? "" : File.getText());
  const std::vector<FunctionHandle> Functions = getFunctionHandles(File);
  llvm::Expected<LlcResult> Output =
      getLlcOutput(File, Functions, true, Config, Request, getTestContext());
  if (LlcProcess.ExitCode != 0) {
    const std::optional<LlcResult> Actual =
        llvm::expectedToOptional(std::move(Output));
    return Actual && Actual->isSuccess() ? "llc fails, but not --format mir"
                                         : "";
  }
  ++Stats.NumRuns;

  const LlcResult Actual = getValueOrThrow(std::move(Output));
  // Metadata that has no number is printed as its address.
  if (Actual.Stdout != LlcProcess.Stdout &&
      !StringRef(LlcProcess.Stdout).contains("<0x"))
    return "the output of --format mir differs from llc's";

  const std::vector<Expansion> Expansions =
      expandFunctions(File, Functions, Config, Request, getTestContext());
  llvm::erase_if(Arguments, [](StringRef Argument) {
    return Argument.starts_with("-verify-machineinstrs");
  });
  Arguments.emplace_back(Config.Flags.hasFlag("passes")
                             ? "-verify-each"
                             : "-verify-machineinstrs");
  if (!Config.Flags.isEnabled("verify-machineinstrs") &&
      StringRef(runLlc(Arguments, ReadsFromPath ? "" : File.getText()).Stderr)
          .contains("Bad machine code"))
    return llvm::any_of(Expansions,
                        [](const Expansion &Exp) {
                          return Exp.Trace->FatalError.has_value();
                        })
               ? ""
               : "the verifier fails in llc, but not in the expansion";
  for (const Expansion &Exp : Expansions) {
    if (Exp.Trace->hasFailed())
      return Exp.Trace->getErrors().back()->Message;
    if (std::string ErrorMessage = checkAttribution(Exp, Stats);
        !ErrorMessage.empty())
      return ErrorMessage;
  }
  if (!Functions.empty()) {
    const Expansion SingleExpansion = expandFunction(
        File, Functions.back(), Config, Request, getTestContext());
    if (SingleExpansion.Trace->FatalError)
      return "single-function expansion failed: " +
             SingleExpansion.Trace->FatalError->Message;
    if (getFinalOpcodes(SingleExpansion) !=
        getFinalOpcodes(Expansions[Functions.size() - 1]))
      return SingleExpansion.Trace->Name +
             "() has different opcodes in a single-function expansion";
  }
  // For a function that has no MIR document, llc prints code that has no source
  // lines.
  const bool HasIROnlyFunctions =
      !File.getFunctions().empty() &&
      llvm::any_of(getIRFunctionHandles(File),
                   [&](const FunctionHandle &Function) {
                     return !File.findFunction(Function.Name);
                   }) &&
      !Config.Flags.hasFlag("run-pass");
  return HasIROnlyFunctions
             ? ""
             : compareWithLlcOutput(Expansions, LlcProcess.Stdout);
}

static void compareCorpus(StringRef Extension, const TraceRequest &Request) {
  ExpansionStats Stats;
  checkEachFile(
      findSupportedTargetFiles(Extension), [&](const SourceFile::Ptr &File) {
        for (const Configuration &Config :
             getValueOrThrow(getConfigurations(*File, {}))) {
          auto HasPathSubstitution = [](const LlcFlags::Flag &Flag) {
            return Flag.Value && StringRef(*Flag.Value).contains('%');
          };
          if (!Config.Command || !Config.Command->ReadsTestFile ||
              Config.Flags.hasFlag("filetype") ||
              llvm::any_of(Config.Flags.Entries, HasPathSubstitution))
            continue;
          if (std::string ErrorMessage =
                  compareRun(*File, Config, Request, Stats);
              !ErrorMessage.empty())
            return formatv("RUN {0}: {1}", Config.Command->RunLineNumber,
                           ErrorMessage)
                .str();
        }
        return std::string();
      });
  WARN(Stats.NumRuns << " RUN lines; " << Stats.NumAttributed
                     << " instructions attributed to a line and "
                     << Stats.NumUnattributed << " not; " << Stats.NumRegisters
                     << " registers' defs");
  CHECK(Stats.NumRuns > 0);
  // docs/expand.md states this limit.
  CHECK(200 * Stats.NumUnattributed <=
        Stats.NumAttributed + Stats.NumUnattributed);
}

TEST_CASE(
    "MIR tests expand to llc's code, and every instruction is attributed") {
  compareCorpus(".mir", {});
}

TEST_CASE("FastISel tests expand to llc's code, and every instruction is "
          "attributed") {
  compareCorpus(".ll", {Stage::Selected});
}
