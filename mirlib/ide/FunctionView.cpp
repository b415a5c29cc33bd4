#include "mirlib/ide/FunctionView.h"
#include "mirlib/support/Diff.h"
#include "mirlib/syntax/PrintedMIR.h"
#include "mirlib/trace/ChangeKind.h"

namespace mirls {

namespace {

class ViewBuilder {
public:
  ViewBuilder(const Expansion &Exp, const Listing &Code);

  /// If \p PrintedIR is not empty, it replaces the text of an IR input.
  std::vector<ViewLine> run(StringRef PrintedIR = "");

private:
  void addLine(std::string Text, std::optional<uint32_t> InstrIndex);
  void addShrinkWrapPoints();
  void addText(StringRef Text, ArrayRef<StringRef> Instructions);
  void addAssembly();

  const Expansion &Exp;
  const Listing &Code;
  /// Maps a fold target to the source lines that were folded into it.
  llvm::DenseMap<Origin, SmallVector<uint32_t, 2>> FoldedLinesByTarget;
  std::vector<ViewLine> Lines;
};

} // namespace

ViewBuilder::ViewBuilder(const Expansion &Exp, const Listing &Code)
    : Exp(Exp), Code(Code) {
  for (auto [Source, Outcome] : llvm::enumerate(Code.Outcomes))
    for (Origin FoldTarget : Outcome.FoldTargets)
      FoldedLinesByTarget[FoldTarget].push_back(Exp.getSourceLine(Source));
}

void ViewBuilder::addLine(std::string Text,
                          std::optional<uint32_t> InstrIndex) {
  ViewLine &NewLine = Lines.emplace_back(ViewLine{std::move(Text)});
  if (!InstrIndex)
    return;
  NewLine.InstrIndex = InstrIndex;
  const Origin InstrOrigin =
      NewLine.InstrOrigin.emplace(Code.Origins[*InstrIndex]);
  if (!isSourceInstr(InstrOrigin))
    return;
  const Derivation &Instr = Code.Derivations[*InstrIndex];
  NewLine.IsInferred = Instr.IsInferred;
  NewLine.SourceLines.push_back(Exp.getSourceLine(InstrOrigin));
  NewLine.SourceLines.append(FoldedLinesByTarget.lookup(InstrOrigin));
  for (Origin User : Instr.SharingOrigins)
    NewLine.SourceLines.push_back(Exp.getSourceLine(User));
}

/// These keys are all that the shrink-wrap pass changes.
void ViewBuilder::addShrinkWrapPoints() {
  const StringRef Header = getPrintedHeader(Code.Snapshot.Text);
  if (!Header.contains("- point:"))
    return;
  const YamlNode Root = parseYaml(Header);
  if (const YamlNode *FrameInfo = Root.findChild("frameInfo"))
    for (StringRef Key : {"savePoint", "restorePoint"})
      for (const YamlNode &Point : FrameInfo->getEntryChildren(Key))
        addLine(Key.str() + ": " +
                    Exp.Trace->Names.restoreNames(Point.getEntryScalar("point"),
                                                  Code),
                std::nullopt);
}

void ViewBuilder::addText(StringRef Text, ArrayRef<StringRef> Instructions) {
  uint32_t NextInstr = 0;
  while (!Text.empty()) {
    StringRef Line = takeLine(Text).rtrim();
    std::optional<uint32_t> InstrIndex;
    for (; NextInstr < Instructions.size() &&
           Instructions[NextInstr].begin() < Line.end();
         ++NextInstr)
      InstrIndex = InstrIndex.value_or(NextInstr);
    // LLVM prints a blank line between a block's header and its instructions.
    if (Line.empty())
      continue;
    if (Code.isMIR())
      Line.consume_front("  ");
    addLine(Code.isMIR() ? Exp.Trace->Names.restoreNames(Line, Code)
                         : Line.str(),
            InstrIndex);
  }
}

void ViewBuilder::addAssembly() {
  constexpr size_t CommentColumn = 36;
  uint32_t NextInstr = 0;
  // With -g, locations and their labels would outnumber the instructions.
  const bool UsesTempLabels =
      llvm::any_of(Code.AsmLines, [](const AsmLine &Line) {
        return !Line.isLabel() && Line.Text.contains("Ltmp");
      });
  for (const AsmLine &Line : Code.AsmLines) {
    if (Line.Text.starts_with(".loc ") ||
        (Line.isLabel() && !UsesTempLabels &&
         StringRef(Line.Text).ltrim(".$").starts_with("Ltmp")))
      continue;
    std::string Text = Line.isLabel() ? Line.Text : "  " + Line.Text;
    if (const std::string Comment = Line.formatComment(); !Comment.empty()) {
      Text.resize(std::max(Text.size(), CommentColumn), ' ');
      Text += formatv("  {0} {1}", Code.Snapshot.CommentMarker, Comment);
    }
    addLine(std::move(Text),
            Line.Tag == NoTag ? std::nullopt : std::optional(NextInstr++));
  }
}

std::vector<ViewLine> ViewBuilder::run(StringRef PrintedIR) {
  if (Code.isAssembly()) {
    addAssembly();
  } else if (Code.isMIR()) {
    std::vector<StringRef> Instructions;
    Instructions.reserve(Code.ParsedBody.Instructions.size());
    for (const Instruction &I : Code.ParsedBody.Instructions)
      Instructions.push_back(I.Text);
    addShrinkWrapPoints();
    addText(Code.BodyText, Instructions);
  } else if (Code.isTransformedIR()) {
    addText(Code.Snapshot.Text, Code.IRInstrs);
  } else if (const Listing Printed(
                 {.Form = TraceSnapshot::IR, .Text = PrintedIR.str()});
             Printed.IRInstrs.size() == Code.Origins.size()) {
    addText(Printed.Snapshot.Text, Printed.IRInstrs);
  } else {
    addText(Exp.Function.IRDefinition->Text, Exp.Trace->SourceInstrs);
  }
  return std::move(Lines);
}

std::vector<ViewLine> buildFunctionView(const Expansion &Exp,
                                        const Listing &Code) {
  return ViewBuilder(Exp, Code).run();
}

std::string describeResult(const Expansion &Exp) {
  const FunctionTrace &Trace = *Exp.Trace;
  std::string Text = Trace.Name + "()";
  if (Trace.UsedSelector)
    Text += ", " + getTitle(*Trace.UsedSelector).str();
  if (Trace.Steps.empty())
    return Text;
  const FunctionTrace::Step &LastStep = Trace.Steps.back();
  if (LastStep.Code->isAssembly())
    return Text + ", as assembly";
  const std::string &Pass = LastStep.Pass.getDisplayName();
  return Text + (Pass.empty() ? ", with no pass run" : ", after " + Pass);
}

void appendStepIfChanged(std::vector<PipelineStep> &Steps, PipelineStep Step) {
  if (Steps.empty() || !std::ranges::equal(Steps.back().Lines, Step.Lines, {},
                                           &ViewLine::Text, &ViewLine::Text))
    Steps.push_back(std::move(Step));
}

std::vector<ViewLine> buildStepView(const Expansion &Exp, size_t StepIndex) {
  const ArrayRef<FunctionTrace::Step> Steps = Exp.Trace->Steps;
  return ViewBuilder(Exp, *Steps[StepIndex].Code)
      .run(Steps.size() > 1 ? StringRef(Steps[1].Code->Snapshot.PrintedInput)
                            : StringRef());
}

std::vector<PipelineStep> buildPipelineSteps(const Expansion &Exp) {
  std::vector<PipelineStep> Steps;
  const Listing *PreviousListing = nullptr;
  for (auto [Index, Step] : llvm::enumerate(Exp.Trace->Steps))
    if (std::exchange(PreviousListing, Step.Code.get()) != Step.Code.get())
      appendStepIfChanged(Steps, {Step.Pass, buildStepView(Exp, Index)});
  return Steps;
}

static std::string joinViewLines(ArrayRef<ViewLine> Lines) {
  std::string Text;
  for (const ViewLine &Line : Lines)
    (Text += Line.Text) += '\n';
  return Text;
}

static std::string formatOriginComment(const ViewLine &Line) {
  if (!Line.InstrOrigin)
    return "";
  return isSourceInstr(*Line.InstrOrigin)
             ? formatv("  ; line {0}{1}", Line.SourceLines.front() + 1,
                       Line.IsInferred ? ", inferred" : "")
                   .str()
             : "  ; " + getOriginName(*Line.InstrOrigin).str();
}

std::string formatViewDiff(ArrayRef<ViewLine> OldLines,
                           ArrayRef<ViewLine> NewLines, bool ShouldAnnotate) {
  const std::string Diff = formatUnifiedDiff(joinViewLines(OldLines),
                                             joinViewLines(NewLines), "", "");
  StringRef Hunks = StringRef(Diff).substr(Diff.find("@@"));
  if (!ShouldAnnotate)
    return Hunks.str();

  std::string Result;
  size_t OldLineNumber = 0, NewLineNumber = 0;
  while (!Hunks.empty()) {
    const StringRef Line = takeLine(Hunks);
    Result += Line;
    if (Line.starts_with("@@")) {
      Line.split('-').second.consumeInteger(10, OldLineNumber);
      Line.split('+').second.consumeInteger(10, NewLineNumber);
    } else {
      if (Line.starts_with("-"))
        Result += formatOriginComment(OldLines[OldLineNumber - 1]);
      else if (Line.starts_with("+"))
        Result += formatOriginComment(NewLines[NewLineNumber - 1]);
      OldLineNumber += !Line.starts_with("+");
      NewLineNumber += !Line.starts_with("-");
    }
    Result += '\n';
  }
  return Result;
}

} // namespace mirls
