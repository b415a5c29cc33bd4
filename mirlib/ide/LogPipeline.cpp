#include "mirlib/ide/LogPipeline.h"
#include "llvm/ADT/MapVector.h"

namespace mirls {

/// Omits slot indexes, because they come and go with an analysis.
static std::vector<ViewLine> convertDumpToViewLines(const Section &S,
                                                    StringRef Text) {
  std::vector<ViewLine> Lines;
  for (uint32_t LineNumber = S.getLineNumber(Text); !Text.empty();
       ++LineNumber) {
    StringRef Line = S->getDump().removeMargin(takeLine(Text)).rtrim();
    if (const StringRef Index = splitSlotIndex(Line).first; !Index.empty())
      Line = sliceBetween(Index.end(), Line.end());
    Line.consume_front("\t");
    if (!Line.empty())
      Lines.push_back({Line.str(), {LineNumber}});
  }
  return Lines;
}

/// A change that a dump before a pass shows was made by an earlier pass, which
/// is the one that the previous dump preceded if the log dumps every pass.
static PassName getChangingPass(const DumpBanner &Banner,
                                const DumpBanner &PreviousBanner) {
  if (!Banner.IsBefore && !Banner.PassTitle.empty())
    return {Banner.PassArgument.str(), Banner.PassTitle.str()};
  if (PreviousBanner.IsBefore)
    return {PreviousBanner.PassArgument.str(),
            PreviousBanner.PassTitle.str() + ", inferred"};
  return {"", "an unnamed pass"};
}

static std::vector<PipelineStep>
buildDumpSteps(ArrayRef<FunctionHandle> Dumps) {
  std::vector<PipelineStep> Steps;
  StringRef PreviousText;
  DumpBanner PreviousBanner;
  bool HasMachineCode = false;
  for (const FunctionHandle &Function : Dumps) {
    const Section &S = *Function.SourceSection;
    const Dump &D = S->getDump();
    PassName Pass =
        getChangingPass(D.Banner, std::exchange(PreviousBanner, D.Banner));
    // A module pass, such as the outliner, dumps the IR among machine passes.
    // Before instruction selection, a machine function has no block.
    if (Function.isIR() ? HasMachineCode : D.Code.trim().empty())
      continue;
    HasMachineCode = !Function.isIR();
    // A loop pass dumps only the loop, so its change appears in the next dump.
    if (&S != Dumps.front().SourceSection && Function.isIR() &&
        (*std::prev(&S))->getDump().Code.contains("; Loop:"))
      (Pass.Name.empty() ? Pass.Title : Pass.Name) +=
          " or an earlier loop pass";
    if (Steps.empty() && (D.Banner.IsBefore || D.Banner.PassTitle.empty()))
      Pass = {};
    const StringRef Text = Function.isIR() ? Function.IRDefinition->Text
                                           : mergeSlices(D.Tables, D.Code);
    if (std::exchange(PreviousText, Text) != Text)
      appendStepIfChanged(Steps,
                          {std::move(Pass), convertDumpToViewLines(S, Text)});
  }
  return Steps;
}

std::vector<FunctionPipeline>
buildLogPipelines(const SourceFile &Log, ArrayRef<FunctionHandle> Functions) {
  llvm::MapVector<StringRef, std::vector<FunctionHandle>> DumpsByName;
  for (const FunctionHandle &Function : Functions)
    DumpsByName.try_emplace(Function.Name);
  for (FunctionHandle &Function : getFunctionHandles(Log))
    if (auto Entry = DumpsByName.find(Function.Name);
        Entry != DumpsByName.end())
      Entry->second.push_back(std::move(Function));

  std::vector<FunctionPipeline> Pipelines;
  for (const auto &[Name, Dumps] : DumpsByName)
    Pipelines.push_back({Name.str(), buildDumpSteps(Dumps)});
  return Pipelines;
}

} // namespace mirls
