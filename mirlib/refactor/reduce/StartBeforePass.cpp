#include "mirlib/refactor/reduce/Phases.h"
#include "mirlib/test/ValidationRun.h"
#include "mirlib/trace/DefaultPipeline.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <expected>

namespace mirls {

namespace {

/// Divides llc's work into the passes before the failing one, and the rest.
struct PipelineSplit {
  /// In -stop-before syntax.
  std::string Pass;
  LlcFlags LeadingFlags;
  /// Alternatives, in order of preference.
  std::vector<LlcFlags> TrailingFlags;
};

using SplitOrReason = std::expected<PipelineSplit, std::string>;

} // namespace

static LlcFlags appendFlag(LlcFlags Flags, StringRef Name, StringRef Value) {
  Flags.addFlag(Name.str(), Value.str());
  return Flags;
}

static bool isReproducedWithFlags(const Reducer &R, const LlcFlags &Flags) {
  return R.getGoal().isReproducedBy(
      Candidate{R.getBest().File, Flags}.runLlc(R.getContext()));
}

static SplitOrReason splitRunPassList(const Reducer &R,
                                      ArrayRef<std::string> Passes) {
  const LlcFlags BaseFlags = R.getBest().Flags.dropPassFlags();
  auto SelectPasses = [&](ArrayRef<std::string> Selected) {
    return appendFlag(BaseFlags, "run-pass",
                      Selected.empty() ? "none" : llvm::join(Selected, ","));
  };
  const auto Indexes = llvm::seq<size_t>(Passes.size() - 1);
  const size_t Index =
      llvm::partition_point(Indexes,
                            [&](size_t Last) {
                              return !isReproducedWithFlags(
                                  R, SelectPasses(Passes.take_front(Last + 1)));
                            }) -
      Indexes.begin();
  return PipelineSplit{Passes[Index],
                       SelectPasses(Passes.take_front(Index)),
                       {SelectPasses(Passes[Index])}};
}

static SplitOrReason splitDefaultPipeline(const Reducer &R) {
  const Candidate &Input = R.getBest();
  auto PipelineOrError =
      getDefaultPipeline(*Input.File, {Input.Flags}, R.getContext());
  if (!PipelineOrError)
    return std::unexpected(toString(PipelineOrError.takeError()));
  const DefaultPipeline &Pipeline = **PipelineOrError;
  const std::string &Title = R.getGoal().Failure->PassTitle;
  std::vector<size_t> Indexes, TitledIndexes;
  for (auto [Index, Pass] : llvm::enumerate(Pipeline.Passes)) {
    if (Pass.Title == Title &&
        (!Pass.IsMachinePass || isIRToMIRPass(Pass.Name)))
      return std::unexpected(
          formatv("the failing pass, '{0}', reads IR", Pass.getDisplayName()));
    if (!Pass.IsMachinePass || Pass.Name.empty() ||
        hasPassRole(Pass.Name, PassRole::AsmPrinter))
      continue;
    Indexes.push_back(Index);
    if (Pass.Title == Title)
      TitledIndexes.push_back(Index);
  }
  if (Indexes.empty())
    return std::unexpected("the pipeline has no machine pass");

  LlcFlags UnlimitedFlags = Input.Flags;
  for (StringRef Name : {"stop-before", "stop-after", "filetype"})
    UnlimitedFlags.eraseFlag(Name);
  const LlcFlags BaseFlags = Input.Flags.dropPassFlags();
  auto CompletesWithoutFailure = [&](size_t Index) {
    return !isReproducedWithFlags(
        R, appendFlag(UnlimitedFlags, "stop-after",
                      Pipeline.formatPassArgument(Index)));
  };
  size_t Index = 0;
  if (!TitledIndexes.empty()) {
    Index =
        *std::partition_point(TitledIndexes.begin(), TitledIndexes.end() - 1,
                              CompletesWithoutFailure);
  } else if (const auto It =
                 llvm::partition_point(Indexes, CompletesWithoutFailure);
             It != Indexes.end()) {
    Index = *It;
  } else {
    // No flag can name the assembly printer.
    const std::string Last = Pipeline.formatPassArgument(Indexes.back());
    return PipelineSplit{Pipeline.Passes.back().getDisplayName(),
                         appendFlag(UnlimitedFlags, "stop-after", Last),
                         {appendFlag(BaseFlags, "start-after", Last)}};
  }

  const std::string &Name = Pipeline.Passes[Index].Name;
  if (isIRToMIRPass(Name))
    return std::unexpected(formatv("the failing pass, '{0}', reads IR", Name));
  const std::string Argument = Pipeline.formatPassArgument(Index);
  return PipelineSplit{Argument,
                       appendFlag(UnlimitedFlags, "stop-before", Argument),
                       {appendFlag(BaseFlags, "run-pass", Name),
                        appendFlag(BaseFlags, "start-before", Argument)}};
}

std::string startBeforeFailingPass(Reducer &R) {
  R.beginPhase("passes");
  const Candidate Input = R.getBest();
  const std::vector<std::string> Passes = Input.Flags.getListValues("run-pass");
  if (Passes.size() == 1 || R.isStopped())
    return "";
  if (!R.getGoal().Failure)
    return "llc does not fail, so there is no pass to start before";
  if (Input.Flags.hasFlag("passes") || Input.Flags.isEnabled("enable-new-pm"))
    return "mirls cannot split a pipeline of the new pass manager";
  SplitOrReason Split =
      Passes.empty() ? splitDefaultPipeline(R) : splitRunPassList(R, Passes);
  if (!Split)
    return Split.error();

  Split->LeadingFlags.setFlag("simplify-mir");
  const LlcResult Leading =
      Candidate{Input.File, Split->LeadingFlags}.runLlc(R.getContext());
  if (!Leading.isSuccess())
    return formatv("llc cannot print the MIR before '{0}': {1}", Split->Pass,
                   getFirstErrorMessage(Leading));
  std::vector<Reducer::Generator> Generators;
  for (const LlcFlags &Flags : Split->TrailingFlags)
    Generators.emplace_back(
        [&] { return Candidate::createFromMIR(Leading.Stdout, Flags); });
  if (R.acceptFirst(Generators))
    return "";
  return formatv("llc does not fail in the same way on the MIR that it prints "
                 "before '{0}'",
                 Split->Pass);
}

} // namespace mirls
