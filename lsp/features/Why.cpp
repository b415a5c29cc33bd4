// The request `mirls/why`.

#include "mirlib/ide/Why.h"
#include "lsp/features/Expansion.h"
#include "lsp/features/Features.h"
#include "mirlib/ide/ExpansionText.h"
#include "mirlib/ide/InstrFacts.h"
#include "mirlib/ide/PipelineView.h"
#include "mirlib/ide/WhyPatterns.h"
#include "mirlib/ide/navigation/CxxDefinition.h"
#include "mirlib/query/Checkout.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/trace/ChangeKind.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace mirls::lsp {

namespace {

/// Converts the entries of one listing to JSON.
class WhyConverter {
public:
  WhyConverter(const Server &S, const Request &R, const Expansion &Exp,
               const Listing &Code, const DebugLocationReader &Locations)
      : R(R), Exp(Exp), Code(Code), Locations(Locations), Pipeline(Exp),
        HasLinks(R.Params.getBoolean("links").value_or(false)),
        Checkout(HasLinks ? findCheckout(R.File->getPath(), R.Ctx,
                                         S.getWorkspaceFolders())
                          : "") {}

  json::Object convertEntry(const WhyEntry &Entry);

private:
  json::Object convertStep(const WhyStep &Step);
  json::Object convertFrame(const StackFrame &Frame);
  json::Object convertPattern(const PatternCandidate &Pattern) const;
  json::Object convertSpill(const SpillInfo &Spill) const;
  json::Object convertSource(const InliningChain &Chain) const;
  /// Adds `location` for the one-based \p Line, if links are requested and the
  /// file exists. A relative \p Path starts at \p Directory.
  void addLink(json::Object &Fields, StringRef Directory, StringRef Path,
               uint32_t Line) const;

  const Request &R;
  const Expansion &Exp;
  const Listing &Code;
  const DebugLocationReader &Locations;
  const PipelineView Pipeline;
  const bool HasLinks;
  const std::string Checkout;
  /// Many stacks share a frame, and a search reads several files.
  std::map<std::pair<std::string, uint32_t>, std::optional<CxxLocation>>
      FrameSources;
};

} // namespace

void WhyConverter::addLink(json::Object &Fields, StringRef Directory,
                           StringRef Path, uint32_t Line) const {
  llvm::SmallString<256> AbsolutePath(Path);
  llvm::sys::path::make_absolute(Directory, AbsolutePath);
  if (!HasLinks || !llvm::sys::path::is_absolute(AbsolutePath) ||
      !llvm::sys::fs::is_regular_file(AbsolutePath))
    return;
  const json::Value Start =
      json::Object{{"line", std::max(Line, 1U) - 1}, {"character", 0}};
  Fields["location"] =
      json::Object{{"uri", convertPathToUri(AbsolutePath)},
                   {"range", json::Object{{"start", Start}, {"end", Start}}}};
}

json::Object WhyConverter::convertFrame(const StackFrame &Frame) {
  json::Object Result{{"function", toJsonString(Frame.Function)},
                      {"file", nullptr},
                      {"line", nullptr}};
  if (!Frame.File.empty()) {
    Result["file"] = toJsonString(Frame.File);
    Result["line"] = Frame.Line;
  }
  if (!Frame.TranslationUnit.empty())
    Result["translationUnit"] = toJsonString(Frame.TranslationUnit);
  if (!HasLinks)
    return Result;
  auto [It, IsNew] = FrameSources.try_emplace({Frame.Function, Frame.Line});
  if (IsNew)
    It->second = findFrameSource(Frame, Checkout, [&] {
      return TargetInfo(*R.File, R.Ctx).getTables().BackendName;
    });
  if (const std::optional<CxxLocation> &Source = It->second)
    addLink(Result, Checkout, Source->Path, Source->Line);
  return Result;
}

static json::Object
convertPatternLocation(const PatternCandidate::Location &Location) {
  return json::Object{{"file", toJsonString(Location.File)},
                      {"line", Location.Line}};
}

json::Object
WhyConverter::convertPattern(const PatternCandidate &Pattern) const {
  json::Object Result = convertPatternLocation(Pattern.Definition);
  Result["text"] = toJsonString(Pattern.Text);
  if (!Pattern.Instantiations.empty())
    Result["instantiatedAt"] =
        toJsonArray(Pattern.Instantiations, convertPatternLocation);
  addLink(Result, Checkout, Pattern.Definition.File, Pattern.Definition.Line);
  return Result;
}

json::Object WhyConverter::convertStep(const WhyStep &Step) {
  json::Object Result{{"pass", toJsonString(Step.Pass.getDisplayName())},
                      {"text", toJsonString(Step.Text)}};
  if (Step.Action)
    Result["action"] = getActionName(Step);
  if (!Step.Stack.empty())
    Result["stack"] = toJsonArray(
        Step.Stack, std::bind_front(&WhyConverter::convertFrame, this));
  if (!Step.Patterns.empty())
    Result["patterns"] = toJsonArray(
        Step.Patterns, std::bind_front(&WhyConverter::convertPattern, this));
  if (HasLinks) {
    Result["step"] = toJsonString(Pipeline.getSteps()[Step.StepIndex].Id);
    Result["instruction"] = Step.InstrIndex;
  }
  return Result;
}

json::Object WhyConverter::convertSpill(const SpillInfo &Spill) const {
  auto GetSourceLine = std::bind_front(&Expansion::getSourceLine, &Exp);
  // The fast allocator has no live intervals.
  auto RequireLiveness = [&](json::Value Value) -> json::Value {
    return Spill.LiveCount && Spill.AllocatableCount ? Value : nullptr;
  };
  json::Object Result{
      {"kind", getName(Spill.Kind)},
      {"value", toJsonString(getSpilledValueName(*Exp.Trace, Code, Spill))},
      {"valueLine", isSourceInstr(Spill.Value)
                        ? json::Value(GetSourceLine(Spill.Value))
                        : nullptr},
      {"slot", Spill.Slot.empty() ? nullptr : toJsonString(Spill.Slot)},
      {"registerClass", RequireLiveness(Spill.RegisterClass)},
      {"liveCount", RequireLiveness(Spill.LiveCount)},
      {"allocatableCount", RequireLiveness(Spill.AllocatableCount)},
      {"callLines", RequireLiveness(toJsonArray(Spill.Calls, GetSourceLine))}};
  if (HasLinks)
    Result["text"] = toJsonString(describeSpill(Exp, Code, Spill));
  return Result;
}

json::Object WhyConverter::convertSource(const InliningChain &Chain) const {
  auto ConvertLocation = [](const SourceLocation &Location) {
    return json::Object{{"file", toJsonString(Location.File)},
                        {"line", Location.Line},
                        {"column", Location.Column},
                        {"function", toJsonString(Location.Function)}};
  };
  const SourceLocation &Innermost = Chain.front();
  json::Object Result = ConvertLocation(Innermost);
  Result["inlinedAt"] = toJsonArray(llvm::drop_begin(Chain), ConvertLocation);
  if (HasLinks)
    Result["text"] = toJsonString(formatInliningChain(Chain));
  addLink(Result, Innermost.Directory, Innermost.File, Innermost.Line);
  return Result;
}

json::Object WhyConverter::convertEntry(const WhyEntry &Entry) {
  json::Object Result{
      {"line", nullptr},
      {"result", toJsonString(Entry.Result)},
      {"history",
       toJsonArray(Entry.History,
                   std::bind_front(&WhyConverter::convertStep, this))}};
  if (isSourceInstr(Entry.InstrOrigin))
    Result["line"] = Exp.getSourceLine(Entry.InstrOrigin);
  else if (Entry.InstrOrigin != origin::Added)
    Result["part"] = getOriginName(Entry.InstrOrigin);
  if (Entry.IsInferred)
    Result["inferred"] = true;
  if (const InliningChain Chain =
          Locations.findLocation(*Exp.Trace, Code, Entry.InstrIndex);
      !Chain.empty())
    Result["source"] = convertSource(Chain);
  if (Entry.InstrIndex < Code.Derivations.size())
    if (const auto &Spill = Code.Derivations[Entry.InstrIndex].Spill)
      Result["spill"] = convertSpill(*Spill);
  return Result;
}

static TraceRequest createTraceRequestForWhy(const Request &R,
                                             const TraceRequest &ViewRequest) {
  TraceRequest WhyRequest = createWhyRequest(
      ViewRequest.TargetStage, ViewRequest.RequestedSelector, R.Ctx);
  // An instruction of `mirls/expansion` is in the listing at which that stops.
  if (R.Params.getInteger("instruction") && !R.Params.getString("step")) {
    WhyRequest.TargetStage = ViewRequest.TargetStage;
    WhyRequest.StartsWithRunLinePasses = false;
  }
  return WhyRequest;
}

/// Requires a trace with at least one step.
static llvm::Expected<WhyFilter>
parseWhyFilter(const Request &R, const Expansion &Exp,
               const DebugLocationReader &Locations) {
  WhyFilter Filter{.Match = R.Params.getString("match").value_or("").str()};
  if (const json::Object *Source = R.Params.getObject("source")) {
    if (!Locations.hasDebugInfo())
      return llvm::createStringError("a source line requires debug "
                                     "information; compile the source with -g");
    Filter.Locations = &Locations;
    Filter.SourcePath = Source->getString("file").value_or("");
    Filter.SourceLine = Source->getInteger("line").value_or(0);
  } else if (const std::optional<int64_t> Index =
                 R.Params.getInteger("instruction")) {
    Filter.InstrIndex = *Index;
  } else if (const Range Loc = Exp.Function.getRange();
             Loc.Begin.Line <= R.Pos.Line && R.Pos.Line <= Loc.End.Line &&
             !R.Params.get("function")) {
    Filter.Source = Exp.Function.findInstructionAt(R.Pos);
  }
  const std::optional<StringRef> StepId = R.Params.getString("step");
  if (!StepId)
    return Filter;
  if (llvm::Error Err =
          PipelineView(Exp).findStep(*StepId).moveInto(Filter.StepIndex))
    return Err;
  // An instruction of the input has no history, so explain what it becomes.
  if (Filter.StepIndex == 0U) {
    Filter.StepIndex.reset();
    if (Filter.InstrIndex < Exp.Trace->SourceInstrs.size())
      Filter.Source = std::exchange(Filter.InstrIndex, std::nullopt);
  }
  return Filter;
}

static Result handleWhy(const Server &S, const Request &R) {
  llvm::Expected<ExpansionParams> Params = parseExpansionParams(R);
  if (!Params)
    return Params.takeError();
  const Expansion Exp =
      expandFunction(*R.File, Params->Function, Params->Config,
                     createTraceRequestForWhy(R, Params->TraceReq), R.Ctx);
  json::Object Response = createBaseResponse(R, *Params, Exp);
  Response["entries"] = json::Array();
  const ArrayRef<FunctionTrace::Step> Steps = Exp.Trace->Steps;
  if (Steps.empty())
    return Response;
  const DebugLocationReader Locations(*R.File);
  llvm::Expected<WhyFilter> Filter = parseWhyFilter(R, Exp, Locations);
  if (!Filter)
    return Filter.takeError();

  std::vector<WhyEntry> Entries = explainInstrs(Exp, *Filter, R.Ctx);
  if (const std::string ErrorMessage = addPatternCandidates(
          *R.File, Exp, Entries, R.Ctx, S.getWorkspaceFolders());
      !ErrorMessage.empty())
    Response["tableGenError"] = toJsonString(ErrorMessage);
  const Listing &Code =
      *Steps[Filter->StepIndex.value_or(Steps.size() - 1)].Code;
  WhyConverter Converter(S, R, Exp, Code, Locations);
  Response["entries"] = toJsonArray(
      Entries, std::bind_front(&WhyConverter::convertEntry, &Converter));
  if (const std::optional<Origin> Source = Filter->Source;
      Source && !Exp.Trace->FatalError &&
      Code.Outcomes[*Source].DerivedInstrs.empty())
    Response["removal"] =
        formatv("line {0}: {1}", Exp.getSourceLine(*Source) + 1,
                describeRemoval(Exp, Code, *Source))
            .str();
  if (const std::string Note = getMissingStacksNote(R.Ctx); !Note.empty())
    Response["note"] = toJsonString(Note);
  return Response;
}

void registerWhy(Server &S) {
  S.addAsyncHandler("mirls/why", std::bind_front(handleWhy, std::cref(S)));
}

} // namespace mirls::lsp
