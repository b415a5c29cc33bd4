// The requests for the passes that change a function, and for one pass's diff.

#include "lsp/features/Expansion.h"
#include "lsp/features/Features.h"
#include "lsp/features/Parameters.h"
#include "mirlib/ide/LogPipeline.h"
#include "mirlib/ide/PipelineView.h"

namespace mirls::lsp {

/// Also sets the fields of \p Response that identify the function.
static llvm::Expected<PipelineView> loadPipeline(const Request &R,
                                                 json::Object &Response) {
  if (R.File->getLanguage() == Language::Log) {
    llvm::Expected<FunctionHandle> Function = findRequestedFunction(R);
    if (!Function)
      return Function.takeError();
    Response = describeFunctionHandle(R, *Function);
    return PipelineView(
        std::move(buildLogPipelines(*R.File, *Function).front().Steps));
  }
  llvm::Expected<ExpansionParams> Params = parseExpansionParams(R);
  if (!Params)
    return Params.takeError();
  Params->TraceReq.SnapshotEveryPass = true;
  Params->TraceReq.StartsWithRunLinePasses = !Params->TraceReq.TargetStage;
  Params->TraceReq.TargetStage =
      Params->TraceReq.TargetStage.value_or(Stage::Asm);
  Expansion Exp = expandFunction(*R.File, Params->Function, Params->Config,
                                 Params->TraceReq, R.Ctx);
  Response = createBaseResponse(R, *Params, Exp);
  return PipelineView(std::move(Exp));
}

static json::Object describePipelineStep(const PipelineView::Step &Step) {
  const std::string &Pass = Step.Pass.getDisplayName();
  return json::Object{
      {"id", toJsonString(Step.Id)},
      {"pass", toJsonString(Pass.empty() ? "input" : Pass)},
      {"name", toJsonString(Pass.empty() ? "Input" : Step.Pass.Title)}};
}

static Result handlePipeline(const Request &R) {
  json::Object Response;
  llvm::Expected<PipelineView> Pipeline = loadPipeline(R, Response);
  if (!Pipeline)
    return Pipeline.takeError();
  // Each line is a json::Object, which takes 4 KiB.
  constexpr size_t DefaultMaxLineCount = 20'000;
  const std::optional<bool> IncludesText = R.Params.getBoolean("text");
  const size_t MaxLineCount = !IncludesText   ? DefaultMaxLineCount
                              : *IncludesText ? SIZE_MAX
                                              : 0;
  size_t LineCount = 0;
  json::Array Steps;
  Pipeline->forEachChange([&](size_t Index, ArrayRef<ViewLine> OldLines,
                              ArrayRef<ViewLine> NewLines) {
    const ChangeSummary Summary =
        Index ? summarizeChange(OldLines, NewLines) : ChangeSummary();
    json::Object Step = describePipelineStep(Pipeline->getSteps()[Index]);
    Step["added"] = Summary.AddedLineCount;
    Step["removed"] = Summary.RemovedLineCount;
    Step["changedLines"] = json::Array(Summary.SourceLines);
    LineCount += NewLines.size();
    if (LineCount <= MaxLineCount) {
      Step["lines"] = convertLinesToJson(NewLines);
      Step["diff"] = toJsonString(
          Index ? formatViewDiff(OldLines, NewLines, /*ShouldAnnotate=*/false)
                : "");
    }
    Steps.push_back(std::move(Step));
  });
  if (LineCount > MaxLineCount)
    for (json::Value &Step : Steps)
      for (StringRef Key : {"lines", "diff"})
        Step.getAsObject()->erase(Key);
  Response["steps"] = std::move(Steps);
  return Response;
}

static Result handlePipelineStep(const Request &R) {
  json::Object Response;
  llvm::Expected<PipelineView> Pipeline = loadPipeline(R, Response);
  if (!Pipeline)
    return Pipeline.takeError();
  llvm::Expected<size_t> Index =
      Pipeline->findStep(R.Params.getString("step").value_or(""));
  if (!Index) {
    // The trace's error is the reason why the step was not reached.
    Response.try_emplace("error", toJsonString(toString(Index.takeError())));
    return Response;
  }
  auto AddSide = [&](StringRef Key, size_t StepIndex) {
    std::vector<ViewLine> Lines = Pipeline->renderStep(StepIndex);
    json::Object Side = describePipelineStep(Pipeline->getSteps()[StepIndex]);
    Side["language"] = Pipeline->getLanguageName(StepIndex);
    Side["lines"] = convertLinesToJson(Lines);
    Response[Key] = std::move(Side);
    return Lines;
  };
  const std::vector<ViewLine> NewLines = AddSide("after", *Index);
  if (*Index)
    Response["diff"] = toJsonString(formatViewDiff(
        AddSide("before", *Index - 1), NewLines, /*ShouldAnnotate=*/false));
  return Response;
}

void registerPipeline(Server &S) {
  S.addAsyncHandler("mirls/pipeline", handlePipeline);
  S.addAsyncHandler("mirls/pipelineStep", handlePipelineStep);
}

} // namespace mirls::lsp
