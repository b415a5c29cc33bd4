#include "cli/WhyReport.h"
#include "cli/report/InstrFactsJson.h"
#include "cli/report/Json.h"
#include "mirlib/ide/FunctionView.h"
#include "mirlib/trace/ChangeKind.h"

namespace mirls {

static InliningChain findEntryLocation(const WhyReport &Report,
                                       const WhyEntry &Entry) {
  return Report.Locations->findLocation(
      *Report.Trace, *Report.Trace->Steps.back().Code, Entry.InstrIndex);
}

static void printPatternCandidates(llvm::raw_ostream &OS,
                                   ArrayRef<PatternCandidate> Patterns) {
  constexpr size_t MaxPrintedCount = 5;
  for (const PatternCandidate &Pattern : Patterns.take_front(MaxPrintedCount)) {
    OS << (Patterns.size() == 1 ? "    pattern at "
                                : "    candidate pattern at ")
       << Pattern.Definition.File << ':' << Pattern.Definition.Line << '\n';
    for (const PatternCandidate::Location &Defm : Pattern.Instantiations)
      OS << "      instantiated at " << Defm.File << ':' << Defm.Line << '\n';
    OS << "      " << Pattern.Text << '\n';
  }
  if (Patterns.size() > MaxPrintedCount)
    OS << "    and "
       << formatCount(Patterns.size() - MaxPrintedCount, "more candidate")
       << "; --format json lists all\n";
}

static void printWhyStep(llvm::raw_ostream &OS, const WhyStep &Step) {
  OS << "  " << Step.Pass.getDisplayName() << ": " << Step.Text << '\n';
  for (const StackFrame &Frame : Step.Stack) {
    if (&Frame == &Step.Stack.front())
      OS << formatv("    {0,9} by ", getActionName(Step));
    else
      OS << "       called by ";
    OS << Frame.Function;
    if (!Frame.File.empty())
      OS << " at " << Frame.File << ':' << Frame.Line;
    else if (!Frame.TranslationUnit.empty())
      OS << " in " << Frame.TranslationUnit;
    OS << '\n';
  }
  printPatternCandidates(OS, Step.Patterns);
}

static void printWhyEntry(llvm::raw_ostream &OS, const WhyReport &Report,
                          const WhyEntry &Entry) {
  OS << '\n'
     << Entry.Result << (Entry.IsInferred ? "  (origin inferred)\n" : "\n");
  if (isSourceInstr(Entry.InstrOrigin))
    OS << "  line " << Report.getSourceLine(Entry.InstrOrigin) + 1 << ": "
       << joinIntoOneLine(Report.Trace->SourceInstrs[Entry.InstrOrigin])
       << '\n';
  else
    OS << "  (" << getOriginName(Entry.InstrOrigin) << ")\n";
  if (const InliningChain Chain = findEntryLocation(Report, Entry);
      !Chain.empty())
    OS << "  source: " << formatInliningChain(Chain) << '\n';
  const Listing &Output = *Report.Trace->Steps.back().Code;
  if (const auto &Spill = Output.Derivations[Entry.InstrIndex].Spill)
    OS << "  " << describeSpill(Report, Output, *Spill) << '\n';
  for (const WhyStep &Step : Entry.History)
    printWhyStep(OS, Step);
}

std::string formatWhyAsText(ArrayRef<WhyReport> Reports) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  for (const WhyReport &Report : Reports) {
    if (!Report.Entries.empty())
      OS << (Text.empty() ? "" : "\n") << describeResult(Report) << ":\n";
    for (const WhyEntry &Entry : Report.Entries)
      printWhyEntry(OS, Report, Entry);
  }
  return Text;
}

using Json = nlohmann::ordered_json;

static Json convertWhyStep(const WhyStep &Step) {
  Json Result;
  Result["pass"] = Step.Pass.getDisplayName();
  Result["text"] = Step.Text;
  if (Step.Action)
    Result["action"] = getActionName(Step).str();
  for (const StackFrame &Frame : Step.Stack) {
    Json &Element = Result["stack"].emplace_back();
    Element["function"] = Frame.Function;
    Element["file"] = Frame.File.empty() ? Json() : Json(Frame.File);
    Element["line"] = Frame.File.empty() ? Json() : Json(Frame.Line);
    if (!Frame.TranslationUnit.empty())
      Element["translationUnit"] = Frame.TranslationUnit;
  }
  for (const PatternCandidate &Pattern : Step.Patterns) {
    Json &Element = Result["patterns"].emplace_back();
    Element["file"] = Pattern.Definition.File;
    Element["line"] = Pattern.Definition.Line;
    Element["text"] = Pattern.Text;
    for (const PatternCandidate::Location &Defm : Pattern.Instantiations)
      Element["instantiatedAt"].push_back(
          Json{{"file", Defm.File}, {"line", Defm.Line}});
  }
  return Result;
}

static Json convertWhyEntry(const WhyReport &Report, const WhyEntry &Entry) {
  Json Result;
  Result["function"] = Report.Function.Name;
  Result["line"] = isSourceInstr(Entry.InstrOrigin)
                       ? Json(Report.getSourceLine(Entry.InstrOrigin) + 1)
                       : Json();
  if (Entry.InstrOrigin == origin::Prologue ||
      Entry.InstrOrigin == origin::Epilogue)
    Result["part"] = getOriginName(Entry.InstrOrigin).str();
  if (Entry.IsInferred)
    Result["inferred"] = true;
  Result["result"] = Entry.Result;
  if (const InliningChain Chain = findEntryLocation(Report, Entry);
      !Chain.empty())
    Result["source"] = convertInliningChain(Chain);
  const Listing &Output = *Report.Trace->Steps.back().Code;
  if (const auto &Spill = Output.Derivations[Entry.InstrIndex].Spill)
    Result["spill"] = convertSpill(Report, Output, *Spill);
  Json &History = Result["history"] = Json::array();
  for (const WhyStep &Step : Entry.History)
    History.push_back(convertWhyStep(Step));
  return Result;
}

std::string formatWhyAsJson(ArrayRef<WhyReport> Reports) {
  std::vector<Json> Entries;
  for (const WhyReport &Report : Reports)
    for (const WhyEntry &Entry : Report.Entries)
      Entries.push_back(convertWhyEntry(Report, Entry));
  return formatJsonArray(Entries);
}

} // namespace mirls
