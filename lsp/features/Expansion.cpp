// The requests for the editors' views of a function: at one stage, and as a
// control-flow graph.

#include "lsp/features/Expansion.h"
#include "lsp/features/Features.h"
#include "lsp/features/Parameters.h"
#include "mirlib/ide/Explanation.h"
#include "mirlib/ide/FlowGraph.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::lsp {

llvm::Expected<ExpansionParams> parseExpansionParams(const Request &R) {
  ExpansionParams Params;
  if (llvm::Error Err = refuseLog(*R.File))
    return Err;
  if (llvm::Error Err = findRequestedFunction(R).moveInto(Params.Function))
    return Err;
  if (llvm::Error Err = getFirstConfiguration(*R.File, R.Ctx.UserOverrides)
                            .moveInto(Params.Config))
    return Err;
  const StringRef StageName = R.Params.getString("stage").value_or("run");
  Params.TraceReq.TargetStage = parseStage(StageName);
  if (!Params.TraceReq.TargetStage && StageName != "run")
    return llvm::createStringError("unknown stage '" + StageName + "'");
  const std::optional<StringRef> SelectorName = R.Params.getString("selector");
  if (!SelectorName) {
    Params.Function = selectInputFunction(*R.File, Params.Function,
                                          Params.Config, Params.TraceReq);
    return Params;
  }
  Params.TraceReq.RequestedSelector = parseSelector(*SelectorName);
  if (!Params.TraceReq.RequestedSelector)
    return llvm::createStringError("unknown selector '" + *SelectorName + "'");
  if (llvm::Error Err =
          findIRFunction(*R.File, Params.Function).moveInto(Params.Function))
    return Err;
  return Params;
}

json::Array convertLinesToJson(ArrayRef<ViewLine> Lines) {
  return toJsonArray(Lines, [](const ViewLine &Line) {
    json::Object Fields{{"text", toJsonString(Line.Text)},
                        {"sourceLines", json::Array(Line.SourceLines)}};
    if (Line.InstrIndex)
      Fields["instruction"] = *Line.InstrIndex;
    return Fields;
  });
}

static std::string formatLocatedError(const Explanation &Reason) {
  return (Reason.Line ? formatv("line {0}: ", *Reason.Line + 1).str() : "") +
         Reason.getFullMessage();
}

json::Object createBaseResponse(const Request &R, const ExpansionParams &Params,
                                const Expansion &Exp) {
  // The cursor's function, though the passes may start from its other form.
  const FunctionHandle Requested = llvm::cantFail(findRequestedFunction(R));
  json::Object Response = describeFunctionHandle(R, Requested);
  if (Requested.isIR() != Params.Function.isIR())
    Response["unlinked"] =
        formatv("the passes start from the {0} at line {1}, so only its lines "
                "are linked",
                Params.Function.isIR() ? "IR" : "machine function",
                Params.Function.getRange().Begin.Line + 1)
            .str();
  const std::vector<Explanation> Errors =
      explainTraceErrors(*R.File, Exp, Params.Config, R.Ctx);
  if (!Errors.empty())
    Response["error"] = toJsonString(
        llvm::join(llvm::map_range(Errors, formatLocatedError), "\n"));
  if (Exp.Trace->hasFailed() &&
      llvm::any_of(Exp.Trace->getErrors(), [&](const TraceError *Err) {
        return Err->isPassError() && !Err->IsInputInvalid &&
               !Exp.Plan.isOutsideRunLine(Err->Pass);
      }))
    Response["canReduce"] = true;
  return Response;
}

static json::Array listStageNames(const Request &R,
                                  const ExpansionParams &Params) {
  json::Array Names;
  if (Params.Config.Command)
    Names.push_back("run");
  // On failure the list is empty, and the response's `error` field gives the
  // reason.
  for (Stage EndStage :
       llvm::expectedToOptional(
           getRemainingStages(*R.File, Params.Function, Params.Config,
                              Params.TraceReq.RequestedSelector, R.Ctx))
           .value_or(std::vector<Stage>()))
    Names.push_back(getName(EndStage));
  return Names;
}

static json::Array listSelectorNames(const Request &R,
                                     const ExpansionParams &Params) {
  json::Array Names;
  const std::optional<FunctionHandle> IR =
      llvm::expectedToOptional(findIRFunction(*R.File, Params.Function));
  if (!IR)
    return Names;
  for (Selector ISel : AllSelectors) {
    const Expansion Exp = expandFunction(*R.File, *IR, Params.Config,
                                         {.RequestedSelector = ISel}, R.Ctx);
    if (!Exp.Trace->FatalError ||
        Exp.Trace->FatalError->Kind != TraceError::InvalidConfiguration)
      Names.push_back(getName(ISel));
  }
  return Names;
}

static Result handleExpansion(const Request &R) {
  llvm::Expected<ExpansionParams> Params = parseExpansionParams(R);
  if (!Params)
    return Params.takeError();
  const Expansion Exp = expandFunction(*R.File, Params->Function,
                                       Params->Config, Params->TraceReq, R.Ctx);
  const FunctionTrace &Trace = *Exp.Trace;
  const Listing *LastListing =
      Trace.Steps.empty() ? nullptr : Trace.Steps.back().Code.get();

  json::Object Response = createBaseResponse(R, *Params, Exp);
  Response["title"] = toJsonString(describeResult(Exp));
  Response["language"] =
      LastListing && LastListing->isAssembly() ? "asm" : "mir";
  Response["stages"] = listStageNames(R, *Params);
  Response["selectors"] = listSelectorNames(R, *Params);
  Response["lines"] =
      LastListing && (LastListing->isMIR() || LastListing->isAssembly())
          ? convertLinesToJson(buildFunctionView(Exp, *LastListing))
          : json::Array();
  return Response;
}

static std::string explainMissingBlocks(const Request &R,
                                        const FunctionHandle &Function) {
  if (const std::optional<Configuration> Config = llvm::expectedToOptional(
          getFirstConfiguration(*R.File, R.Ctx.UserOverrides)))
    if (const std::optional<Explanation> Reason =
            locateInputError(*R.File, Function, *Config, R.Ctx))
      return formatLocatedError(*Reason);
  return Function.Name + "() has no basic block";
}

static Result handleControlFlow(const Request &R) {
  llvm::Expected<FunctionHandle> Function = findRequestedFunction(R);
  if (!Function)
    return Function.takeError();
  const Section *MachineSection = Function->isIR()
                                      ? R.File->findFunction(Function->Name)
                                      : Function->SourceSection;
  // A log has many machine functions of one name, none of which is this one.
  if (!MachineSection ||
      (Function->isIR() && R.File->getLanguage() == Language::Log))
    return llvm::createStringError(
        "the graph requires a machine function, but " + Function->Name +
        "() is IR");

  const FlowGraph Graph = buildFlowGraph(*R.File, *MachineSection, R.Ctx);
  auto ConvertEdge = [&](const FlowGraph::Edge &Succ) {
    json::Object Edge{{"id", toJsonString(Graph.Blocks[Succ.TargetBlock].Id)}};
    if (Succ.Probability)
      Edge["probability"] = *Succ.Probability;
    return Edge;
  };
  auto ConvertBlock = [&](const FlowGraph::Node &B) {
    return json::Object{{"id", toJsonString(B.Id)},
                        {"label", toJsonString(B.Label)},
                        {"range", R.toJson(B.Loc)},
                        {"successors", toJsonArray(B.Successors, ConvertEdge)}};
  };
  json::Object Response = describeFunctionHandle(R, *Function);
  Response["blocks"] = toJsonArray(Graph.Blocks, ConvertBlock);
  Response["dot"] = toJsonString(Graph.renderDot());
  if (Graph.Blocks.empty())
    Response["error"] = toJsonString(explainMissingBlocks(R, *Function));
  return Response;
}

void registerExpansion(Server &S) {
  S.addAsyncHandler("mirls/expansion", handleExpansion);
  S.addAsyncHandler("mirls/controlFlow", handleControlFlow);
}

} // namespace mirls::lsp
