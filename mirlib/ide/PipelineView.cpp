#include "mirlib/ide/PipelineView.h"
#include "mirlib/support/Diff.h"
#include "mirlib/trace/ChangeKind.h"
#include <map>

namespace mirls {

PipelineView::PipelineView(Expansion TracedExp) : Exp(std::move(TracedExp)) {
  for (const FunctionTrace::Step &TraceStep : Exp->Trace->Steps)
    addStep(TraceStep.Pass);
}

PipelineView::PipelineView(std::vector<PipelineStep> DumpSteps)
    : LogSteps(std::move(DumpSteps)) {
  for (const PipelineStep &LogStep : LogSteps)
    addStep(LogStep.Pass);
}

void PipelineView::addStep(const PassName &Pass) {
  const std::string &Name = Pass.getDisplayName();
  const size_t EarlierRunCount = llvm::count_if(Steps, [&](const Step &Other) {
    return Other.Pass.getDisplayName() == Name;
  });
  std::string Id = Name.empty() ? "input" : Name;
  if (EarlierRunCount)
    Id += formatv("#{0}", EarlierRunCount + 1);
  Steps.push_back({std::move(Id), Pass});
}

llvm::Expected<size_t> PipelineView::findStep(StringRef Id) const {
  const auto It = std::ranges::find(Steps, Id, &Step::Id);
  if (It == Steps.end())
    return llvm::createStringError("the pipeline has no step '" + Id + "'");
  return It - Steps.begin();
}

std::vector<ViewLine> PipelineView::renderStep(size_t Index) const {
  return Exp ? buildStepView(*Exp, Index) : LogSteps[Index].Lines;
}

StringRef PipelineView::getLanguageName(size_t Index) const {
  if (!Exp) {
    const ArrayRef<ViewLine> Lines = LogSteps[Index].Lines;
    return !Lines.empty() && Lines.front().Text.starts_with("define") ? "ll"
                                                                      : "mir";
  }
  const Listing &Code = *Exp->Trace->Steps[Index].Code;
  return Code.isAssembly() ? "asm" : Code.isMIR() ? "mir" : "ll";
}

void PipelineView::forEachChange(ChangeCallback Callback) const {
  std::vector<ViewLine> OldLines;
  for (size_t I = 0; I < Steps.size(); ++I) {
    if (Exp && I > 0 &&
        Exp->Trace->Steps[I].Code == Exp->Trace->Steps[I - 1].Code)
      continue;
    std::vector<ViewLine> NewLines = renderStep(I);
    if (I > 0 && std::ranges::equal(OldLines, NewLines, {}, &ViewLine::Text,
                                    &ViewLine::Text))
      continue;
    Callback(I, OldLines, NewLines);
    OldLines = std::move(NewLines);
  }
}

static std::vector<StringRef> getViewLineTexts(ArrayRef<ViewLine> Lines) {
  return {std::from_range, llvm::map_range(Lines, [](const ViewLine &Line) {
            return StringRef(Line.Text);
          })};
}

/// Equal texts are in a diff because the instructions moved.
static bool differsOnlyInFlags(ArrayRef<StringRef> OldTexts,
                               ArrayRef<StringRef> NewTexts) {
  auto Canonicalize = [](StringRef Text) {
    return canonicalizeInstruction(Text.ltrim(), /*KeepRegClasses=*/true);
  };
  return OldTexts != NewTexts &&
         std::ranges::equal(OldTexts, NewTexts, {}, Canonicalize, Canonicalize);
}

ChangeSummary summarizeChange(ArrayRef<ViewLine> OldLines,
                              ArrayRef<ViewLine> NewLines) {
  struct ChangedTexts {
    SmallVector<StringRef, 2> Old, New;
  };
  std::map<uint32_t, ChangedTexts> TextsBySourceLine;
  auto AddTexts = [&](ArrayRef<ViewLine> Lines, auto Side) {
    for (const ViewLine &Line : Lines)
      for (uint32_t SourceLine : Line.SourceLines)
        (TextsBySourceLine[SourceLine].*Side).push_back(Line.Text);
    return Lines.size();
  };
  ChangeSummary Summary;
  for (const auto [OldBegin, OldEnd, NewBegin, NewEnd] :
       diffLines(getViewLineTexts(OldLines), getViewLineTexts(NewLines))) {
    Summary.RemovedLineCount += AddTexts(
        OldLines.slice(OldBegin, OldEnd - OldBegin), &ChangedTexts::Old);
    Summary.AddedLineCount += AddTexts(
        NewLines.slice(NewBegin, NewEnd - NewBegin), &ChangedTexts::New);
  }
  for (const auto &[SourceLine, Texts] : TextsBySourceLine)
    if (!differsOnlyInFlags(Texts.Old, Texts.New))
      Summary.SourceLines.push_back(SourceLine);
  return Summary;
}

} // namespace mirls
