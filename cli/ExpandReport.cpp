#include "cli/ExpandReport.h"
#include "cli/report/Json.h"
#include "mirlib/ide/ExpansionText.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatAdapters.h"

namespace mirls {

using Json = nlohmann::ordered_json;

static const Listing &getFinalListing(const ExpandReport &Report) {
  return *Report.Trace->Steps.back().Code;
}

/// Returns the origins that \p Report covers, in source order. The prologue
/// follows the origins of the instructions that precede it in the output.
static std::vector<Origin> getReportedOrigins(const ExpandReport &Report) {
  if (Report.SelectedOrigin)
    return {*Report.SelectedOrigin};
  std::vector<Origin> Origins;
  llvm::append_range(Origins,
                     llvm::seq<Origin>(Report.Trace->SourceInstrs.size()));
  ArrayRef<Origin> OutputOrigins = getFinalListing(Report).Origins;
  Origin PrologueIndex = 0;
  for (Origin Source : OutputOrigins.take_until(
           [](Origin InstrOrigin) { return InstrOrigin == origin::Prologue; }))
    if (isSourceInstr(Source))
      PrologueIndex = std::max(PrologueIndex, Source + 1);
  Origins.insert(Origins.begin() + PrologueIndex, origin::Prologue);
  llvm::append_values(Origins, origin::Epilogue, origin::Added);
  return Origins;
}

std::string joinIntoOneLine(StringRef Source) {
  std::string Text = takeLine(Source).str();
  while (!Source.empty())
    Text += " " + takeLine(Source).trim().str();
  return Text;
}

static std::string formatOriginHeading(const ExpandReport &Report, Origin Src) {
  if (!isSourceInstr(Src))
    return formatv("{0,5}  ({1})\n", "", getOriginName(Src));
  return formatv("{0,5}  {1}\n", Report.getSourceLine(Src) + 1,
                 joinIntoOneLine(Report.Trace->SourceInstrs[Src]));
}

/// Returns the lines to print below the source instruction \p Src.
static std::vector<std::string> formatResultLines(const ExpandReport &Report,
                                                  Origin Src) {
  const Listing &Result = getFinalListing(Report);
  if (isSourceInstr(Src) && isUnchanged(*Report.Trace, Result, Src))
    return {"unchanged"};
  std::vector<std::string> Lines = formatAnnotatedInstrs(Report, Result, Src);
  for (std::string &Line : Lines)
    if (!Line.ends_with(':'))
      Line.insert(0, "=> ");
  if (!isSourceInstr(Src))
    return Lines;
  if (Lines.empty())
    Lines.push_back(describeRemoval(Report, Result, Src));
  if (std::string Note = describeFallback(Report, Src); !Note.empty())
    Lines.insert(Lines.begin(), std::move(Note));
  return Lines;
}

/// Lists the whole function in output order. A source instruction is repeated
/// wherever its code resumes, and one without code precedes its successor.
static std::string formatInOutputOrder(const ExpandReport &Report) {
  const FunctionTrace &Trace = *Report.Trace;
  const Listing &Result = getFinalListing(Report);
  std::string Text;
  auto AddResultLine = [&](const Twine &Line) {
    Text += formatv("{0,9}{1}\n", "", Line.str());
  };
  llvm::BitVector IsListed(Trace.SourceInstrs.size());
  auto ListSourcesWithoutCode = [&](Origin End) {
    Origin Begin = End;
    while (Begin > 0 && !IsListed[Begin - 1] &&
           Result.Outcomes[Begin - 1].DerivedInstrs.empty())
      IsListed.set(--Begin);
    for (Origin Source : llvm::seq(Begin, End)) {
      Text += formatOriginHeading(Report, Source);
      llvm::for_each(formatResultLines(Report, Source), AddResultLine);
    }
  };
  if (Report.Function.isIR())
    ListSourcesWithoutCode(1);

  for (uint32_t Begin = 0, End = 0; Begin < Result.Origins.size();
       Begin = End) {
    const Origin Src = Result.Origins[Begin];
    SmallVector<uint32_t> Indexes;
    for (; End < Result.Origins.size() && Result.Origins[End] == Src; ++End)
      Indexes.push_back(End);
    const bool IsUnchanged =
        isSourceInstr(Src) && isUnchanged(Trace, Result, Src);
    for (auto [I, Line] :
         llvm::zip_equal(Indexes, formatInstrs(Trace, Result, Indexes))) {
      for (const std::string &Label : getLabelsBefore(Trace, Result, I))
        Text += Label + "\n";
      if (I == Begin && isSourceInstr(Src))
        ListSourcesWithoutCode(Src);
      if (I == Begin)
        Text += formatOriginHeading(Report, Src);
      if (isSourceInstr(Src) && !IsListed[Src]) {
        IsListed.set(Src);
        if (const std::string Note = describeFallback(Report, Src);
            !Note.empty())
          AddResultLine(Note);
      }
      AddResultLine(IsUnchanged
                        ? "unchanged"
                        : "=> " + Line + formatOriginNote(Report, Result, I));
    }
  }
  ListSourcesWithoutCode(Trace.SourceInstrs.size());
  return Text;
}

std::string formatExpansion(ArrayRef<ExpandReport> Alternatives) {
  SmallVector<const ExpandReport *> CompleteReports;
  for (const ExpandReport &Report : Alternatives)
    if (!Report.Trace->hasFailed())
      CompleteReports.push_back(&Report);
  if (CompleteReports.empty())
    return "";

  const ExpandReport &FirstReport = *CompleteReports.front();
  const bool IsComparison = Alternatives.size() > 1;
  std::string Text = (IsComparison ? FirstReport.Function.Name + "()"
                                   : describeResult(FirstReport)) +
                     ":\n";
  if (!IsComparison && !FirstReport.SelectedOrigin)
    return Text + formatInOutputOrder(FirstReport);
  for (Origin Src : getReportedOrigins(FirstReport)) {
    std::string Results;
    for (const ExpandReport *Report : CompleteReports) {
      StringRef Label =
          IsComparison ? getTitle(*Report->Plan.RequestedSelector) : "";
      for (const std::string &Line : formatResultLines(*Report, Src))
        Results += formatv("{0,9}{1}{2}\n", "",
                           llvm::fmt_align(std::exchange(Label, ""),
                                           llvm::AlignStyle::Left,
                                           IsComparison ? 14 : 0),
                           Line);
    }
    if (!Results.empty())
      Text += formatOriginHeading(FirstReport, Src) + Results;
  }
  return Text;
}

/// Returns the whole function for the first step, and a diff for a later one.
static std::string formatPipelineStep(StringRef FunctionName,
                                      ArrayRef<PipelineStep> Steps,
                                      size_t Index) {
  const PassName &Pass = Steps[Index].Pass;
  std::string Text = formatv("{0}*** {1}(): ", Index ? "\n" : "", FunctionName);
  Text += Pass.getDisplayName().empty() ? "input"
                                        : "after " + Pass.getDisplayName();
  Text += Pass.Name.empty() ? "\n" : " (" + Pass.Title + ")\n";
  if (Index)
    return Text + formatViewDiff(Steps[Index - 1].Lines, Steps[Index].Lines,
                                 /*ShouldAnnotate=*/true);
  for (const ViewLine &Line : Steps.front().Lines)
    Text += Line.Text + "\n";
  return Text;
}

/// Whether the step from \p Old to \p New changes the code of the selected
/// instruction. True if none is selected.
static bool changesSelectedInstr(const ExpandReport &Report,
                                 const PipelineStep &Old,
                                 const PipelineStep &New) {
  auto GetSelectedLines = [&](const PipelineStep &Step) {
    const uint32_t SourceLine = Report.getSourceLine(*Report.SelectedOrigin);
    SmallVector<StringRef> Lines;
    for (const ViewLine &Line : Step.Lines)
      if (llvm::is_contained(Line.SourceLines, SourceLine))
        Lines.push_back(Line.Text);
    return Lines;
  };
  return !Report.SelectedOrigin ||
         GetSelectedLines(Old) != GetSelectedLines(New);
}

std::string formatPipeline(const ExpandReport &Report) {
  const std::vector<PipelineStep> Steps = buildPipelineSteps(Report);
  std::string Text;
  for (size_t I = 0; I < Steps.size(); ++I)
    if (I == 0 || changesSelectedInstr(Report, Steps[I - 1], Steps[I]))
      Text += formatPipelineStep(Report.Function.Name, Steps, I);
  return Text;
}

std::string formatPipelines(ArrayRef<FunctionPipeline> Pipelines) {
  std::string Text;
  llvm::ListSeparator Separator("\n");
  for (const auto &[Name, Steps] : Pipelines) {
    Text += Separator;
    for (size_t I = 0; I < Steps.size(); ++I)
      Text += formatPipelineStep(Name, Steps, I);
  }
  return Text;
}

static void addResults(Json &Entry, const ExpandReport &Report, Origin Src) {
  const Listing &Result = getFinalListing(Report);
  Entry["result"] = Json::array();
  SmallVector<Origin> SharingOrigins;
  for (uint32_t I : getInstrsWithOrigin(Result, Src)) {
    if (Result.Derivations[I].IsInferred)
      Entry["inferred"] = true;
    mergeOrigins(SharingOrigins, Result.Derivations[I].SharingOrigins);
    Entry["result"].push_back(
        Report.Trace->getInstrTextWithDebugLoc(Result, I));
    if (!Result.isAssembly())
      continue;
    const AsmLine &Line = *Result.AsmInstrs[I];
    Entry["assembly"].push_back(
        {{"encoding", Line.Encoding},
         {"size", Line.getSizeInBytes()},
         {"latency", Line.Latency ? Json(*Line.Latency) : Json()}});
    if (!Line.SpillComment.empty())
      Entry["assembly"].back()["comment"] = Line.SpillComment;
  }
  for (Origin User : SharingOrigins)
    Entry["sharedWith"].push_back(Report.getSourceLine(User) + 1);
}

static Json createAddedEntry(const ExpandReport &Report) {
  return {{"function", Report.Function.Name},
          {"line", nullptr},
          {"source", nullptr},
          {"fate", getName(ChangeKind::Added).str()},
          {"result", Json::array()}};
}

static Json createSourceEntry(const ExpandReport &Report, Origin Source) {
  const FunctionTrace &Trace = *Report.Trace;
  const Listing &Result = getFinalListing(Report);
  Json Entry = {{"function", Report.Function.Name},
                {"line", Report.getSourceLine(Source) + 1},
                {"source", joinIntoOneLine(Trace.SourceInstrs[Source])},
                {"fate", getName(getChangeKind(Trace, Result, Source)).str()}};
  for (Origin FoldTarget : Result.Outcomes[Source].FoldTargets)
    Entry["foldedInto"].push_back(Report.getSourceLine(FoldTarget) + 1);
  const bool IsFallback = Trace.FastISelFallbacks.contains(Source);
  if (Trace.UsedSelector)
    Entry["selector"] =
        getName(IsFallback ? Selector::SelectionDAG : *Trace.UsedSelector)
            .str();
  if (IsFallback)
    Entry["fellBack"] = true;
  return Entry;
}

/// Adds each error to the entry for its line, or to a new entry if there is
/// none.
static void addErrors(std::vector<Json> &Entries, const ExpandReport &Report) {
  for (const Explanation &Error : Report.Errors) {
    auto It = llvm::find_if(Entries, [&](const Json &Entry) {
      return Error.Line && Entry["line"] == *Error.Line + 1;
    });
    if (It == Entries.end())
      It = Entries.insert(It, createAddedEntry(Report));
    const std::string PreviousErrors = It->value("error", "");
    (*It)["error"] = PreviousErrors + (PreviousErrors.empty() ? "" : "\n") +
                     Error.getFullMessage();
  }
}

std::string formatExpansionsAsJson(ArrayRef<ExpandReport> Reports) {
  std::vector<Json> AllEntries;
  for (const ExpandReport &Report : Reports) {
    std::vector<Json> Entries;
    for (Origin Src : Report.Trace->Steps.empty()
                          ? std::vector<Origin>()
                          : getReportedOrigins(Report)) {
      Json Entry = isSourceInstr(Src) ? createSourceEntry(Report, Src)
                                      : createAddedEntry(Report);
      addResults(Entry, Report, Src);
      if (Src == origin::Prologue || Src == origin::Epilogue)
        Entry["part"] = getOriginName(Src).str();
      if (isSourceInstr(Src) || !Entry["result"].empty())
        Entries.push_back(std::move(Entry));
    }
    addErrors(Entries, Report);
    llvm::move(Entries, std::back_inserter(AllEntries));
  }
  return formatJsonArray(AllEntries);
}

static Json createPipelineEntry(const std::string &FunctionName,
                                ArrayRef<PipelineStep> Steps, size_t Index) {
  const PipelineStep &Step = Steps[Index];
  Json Lines = Json::array();
  for (const ViewLine &Line : Step.Lines) {
    Json Sources = Json::array();
    for (uint32_t Source : Line.SourceLines)
      Sources.push_back(Source + 1);
    Lines.push_back({{"text", Line.Text}, {"sourceLines", std::move(Sources)}});
    if (Line.IsInferred)
      Lines.back()["inferred"] = true;
  }
  return {{"function", FunctionName},
          {"pass", Step.Pass.Name},
          {"name", Step.Pass.Title},
          {"lines", std::move(Lines)},
          {"diff", Index ? formatViewDiff(Steps[Index - 1].Lines, Step.Lines,
                                          /*ShouldAnnotate=*/false)
                         : ""}};
}

std::string formatPipelinesAsJson(ArrayRef<FunctionPipeline> Pipelines) {
  std::vector<Json> Entries;
  for (const auto &[Name, Steps] : Pipelines)
    for (size_t I = 0; I < Steps.size(); ++I)
      Entries.push_back(createPipelineEntry(Name, Steps, I));
  return formatJsonArray(Entries);
}

std::string formatPipelinesAsJson(ArrayRef<ExpandReport> Reports) {
  std::vector<Json> Entries;
  for (const ExpandReport &Report : Reports) {
    const std::vector<PipelineStep> Steps = buildPipelineSteps(Report);
    for (size_t I = 0; I < Steps.size(); ++I)
      if (I == 0 || changesSelectedInstr(Report, Steps[I - 1], Steps[I]))
        Entries.push_back(createPipelineEntry(Report.Function.Name, Steps, I));
    SmallVector<std::string> Errors;
    for (const Explanation &Error : Report.Errors)
      Errors.push_back(Error.getFullMessage());
    if (!Errors.empty() && !Steps.empty())
      Entries.back()["error"] = llvm::join(Errors, "\n");
  }
  return formatJsonArray(Entries);
}

} // namespace mirls
