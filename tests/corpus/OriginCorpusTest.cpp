// Checks the origins of clang's optimized output with each selector.

#include "tests/expand/LlcComparison.h"
#include "tests/support/Catch.h"
#include "tests/support/Clang.h"
#include "tests/support/Corpus.h"
#include "tests/support/Fixture.h"
#include "tests/support/OriginChecker.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

namespace {

struct OriginStats {
  OriginCheckResult Checks, Mutations;
  size_t FunctionCount = 0, InstrCount = 0, InferredCount = 0,
         UnattributedCount = 0;
};

} // namespace

static void checkSelector(const SourceFile &File, Selector Sel,
                          OriginStats &Stats) {
  INFO(getName(Sel).str());
  const std::vector<Expansion> Expansions =
      expandFunctions(File, getFunctionHandles(File),
                      getValueOrThrow(getFirstConfiguration(File, {})),
                      {.TargetStage = Stage::Asm,
                       .RequestedSelector = Sel,
                       .ForceVerifier = false},
                      getTestContext());
  OriginCheckResult &Checks = Stats.Checks;
  bool HasFailed = false;
  for (const Expansion &Exp : Expansions) {
    // A target may lack FastISel, and GlobalISel does not support everything.
    HasFailed |= Exp.Trace->hasFailed();
    if (Exp.Trace->hasFailed() || Exp.Function.IsPassGenerated)
      continue;
    ++Stats.FunctionCount;
    checkOrigins(Exp, Checks);
    checkMutatedOrigins(Exp, Stats.Mutations);
    const Listing &Assembly = *Exp.Trace->Steps.back().Code;
    for (auto [Line, Source, Instr] : llvm::zip_equal(
             Assembly.AsmInstrs, Assembly.Origins, Assembly.Derivations))
      if (isInstruction(Line->Text)) {
        ++Stats.InstrCount;
        Stats.InferredCount += Instr.IsInferred;
        Stats.UnattributedCount += Source == origin::Added;
      }
  }
  for (const std::string &Finding : std::exchange(Checks.WrongOrigins, {}))
    FAIL_CHECK(Finding);
  CHECK((Sel != Selector::SelectionDAG || !HasFailed));
  if (!HasFailed)
    CHECK(compareWithLlcOutput(
              Expansions, runLlc(Expansions.front().Plan.Flags.getArguments(),
                                 File.getText())
                              .Stdout) == "");
}

TEST_CASE("the origins of clang's output agree with an independent check") {
  // MIRLS_ORIGINS_INPUT names another freestanding C file to check.
  const char *OtherInput = getenv("MIRLS_ORIGINS_INPUT");
  const std::string Input = OtherInput ? OtherInput
                                       : MIRLS_SOURCE_DIR
                                "/tests/expand/inputs/origins.c";
  std::vector<std::string> Configurations;
  // Thumb2, which is iOS's default, has FastISel only on Mach-O.
  for (StringRef Triple : {"aarch64-linux-gnu", "riscv64-linux-gnu",
                           "thumbv6m-none-eabi", "armv7-apple-ios"})
    for (StringRef DebugFlag : {"-g0", "-g"})
      Configurations.push_back((Triple + " " + DebugFlag).str());

  OriginStats Stats;
  for (StringRef Configuration : samplePaths(Configurations, 3)) {
    INFO(Configuration.str());
    const auto [Triple, DebugFlag] = Configuration.split(' ');
    // A stack protector's code has no IR instruction to be checked against.
    const SourceFile::Ptr File = SourceFile::parse(
        "origins.ll",
        compileToIR(Input, Triple, {DebugFlag.str(), "-fno-stack-protector"}));
    for (Selector Sel : AllSelectors)
      if (Sel != Selector::FastISel ||
          !(Triple.starts_with("riscv") || Triple.starts_with("thumbv6")))
        checkSelector(*File, Sel, Stats);
  }
  WARN(formatv("{0} compiled functions; {1} instructions, {2} inferred and {3} "
               "without an origin; checked {4} calls, {5} accesses, {6} "
               "values; detected {7} of {8} mutated origins",
               Stats.FunctionCount, Stats.InstrCount, Stats.InferredCount,
               Stats.UnattributedCount, Stats.Checks.CallCount,
               Stats.Checks.AccessCount, Stats.Checks.ValueCount,
               Stats.Mutations.WrongOrigins.size(),
               Stats.Mutations.getCheckedCount())
           .str());
  CHECK(Stats.Checks.ValueCount > Stats.InstrCount / 4);
  CHECK(2 * Stats.Mutations.WrongOrigins.size() >
        Stats.Mutations.getCheckedCount());
  // docs/expand.md states this limit.
  CHECK(200 * Stats.UnattributedCount < Stats.InstrCount);
}
