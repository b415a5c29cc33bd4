#include "mirlib/refactor/TestablePasses.h"
#include "mirlib/refactor/PassEffect.h"
#include "mirlib/refactor/PassInputPlan.h"
#include "mirlib/test/ValidationRun.h"

namespace mirls {

StringRef getPassOutcomeName(TestablePass::PassOutcome Outcome) {
  constexpr StringRef Names[] = {"unchanged", "changed", "failed"};
  return Names[Outcome];
}

llvm::Expected<std::vector<TestablePass>>
getTestablePasses(const SourceFile &File, const FunctionHandle &Function,
                  bool RunsPasses, const AnalysisContext &Ctx) {
  llvm::Expected<Configuration> Config =
      getFirstConfiguration(File, Ctx.UserOverrides);
  if (!Config)
    return Config.takeError();
  std::vector<PassInputPlan> Plans;
  if (llvm::Error Err =
          planPassInputs(File, Function, *Config, Ctx).moveInto(Plans))
    return Err;
  std::vector<TestablePass> Passes;
  Passes.reserve(Plans.size());
  for (const PassInputPlan &Plan : Plans)
    Passes.push_back({Plan.Pass});
  if (!RunsPasses)
    return Passes;

  const SourceFile::Ptr Input = extractPassInput(File, Function);
  // Every pass would be listed as failed.
  if (!Function.isIR()) {
    LlcFlags Flags = Config->Flags.getLoadFlags();
    Flags.setFlag("run-pass", "none");
    if (const LlcResult Result = Candidate{Input, Flags}.runLlc(Ctx);
        !Result.isSuccess())
      return llvm::createStringError(formatv("llc rejects {0}(): {1}",
                                             Function.Name,
                                             getFirstErrorMessage(Result)));
  }
  auto FollowsPreviousPlan = [&](size_t Index) {
    return Index > 0 && Plans[Index].PreviousPass == Plans[Index - 1].Pass;
  };
  // Keeps the function, but not the rest of each output.
  using DocumentPtr = std::shared_ptr<const Document>;
  auto PrintWithFlags = [&](const LlcFlags &Flags) -> DocumentPtr {
    const PrintedFunction Printed = printFunction(
        {Input, getReferenceFlags(Flags, *Config)}, Function.Name, Ctx);
    return Printed.Function ? Printed.Function->Doc : nullptr;
  };
  std::vector<DocumentPtr> Inputs(Plans.size()), Outputs(Plans.size());
  Ctx.parallelFor(Plans.size(), [&](size_t Index) {
    if (Ctx.isCancelled())
      return;
    Outputs[Index] = PrintWithFlags(Plans[Index].OutputFlags);
    if (!FollowsPreviousPlan(Index))
      Inputs[Index] = PrintWithFlags(Plans[Index].Flags);
  });
  Ctx.parallelFor(Plans.size(), [&](size_t Index) {
    auto IsChangedFrom = [&](const DocumentPtr &Before) {
      return Before && Outputs[Index] &&
             !compareFunctionKeys(*Before, *Outputs[Index]).empty();
    };
    // An analysis between two passes, such as LiveIntervals, can change flags.
    DocumentPtr Before =
        FollowsPreviousPlan(Index) ? Outputs[Index - 1] : Inputs[Index];
    if (FollowsPreviousPlan(Index) && IsChangedFrom(Before) &&
        !Ctx.isCancelled())
      Before = PrintWithFlags(Plans[Index].Flags);
    if (!Before || !Outputs[Index])
      Passes[Index].Outcome = TestablePass::Failed;
    else if (IsChangedFrom(Before))
      Passes[Index].Outcome = TestablePass::Changed;
  });
  return Passes;
}

} // namespace mirls
