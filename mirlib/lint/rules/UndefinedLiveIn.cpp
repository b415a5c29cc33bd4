#include "mirlib/lint/LivenessFindings.h"
#include "mirlib/refactor/BlockLists.h"

namespace mirls::rules {

static void reportUndefinedLiveIn(RunContext &C, const Section &Function,
                                  const InstrWarning &Warning) {
  const Body &Code = Function->getBody();
  if (std::max(Warning.LiveInBlock, Warning.Predecessor) >= Code.Blocks.size())
    return;
  const Block &B = Code.Blocks[*Warning.LiveInBlock],
              &Predecessor = Code.Blocks[*Warning.Predecessor];
  const StringRef LiveIn = findLiveIn(*Function.Doc, B, Warning.Detail);
  if (LiveIn.empty())
    return;
  const bool IsClobbered =
      Warning.OperandIndex && Warning.InstrIndex < Code.Instructions.size();
  const std::string Cause =
      IsClobbered
          ? formatv("the call on line {0}, in its predecessor bb.{1}, "
                    "clobbers it",
                    Function.getLineNumber(
                        Code.Instructions[Warning.InstrIndex].Text) +
                        1,
                    Predecessor.getNumber())
                .str()
          : formatv("its predecessor bb.{0} neither defines it nor lists it "
                    "as a live-in",
                    Predecessor.getNumber())
                .str();
  const std::string Read = describeRead(Function, Warning, LiveIn);
  DiagnosticBuilder Builder = C.reportDiagnostic(
      Function.getRange(LiveIn),
      formatv("{0} is a live-in of bb.{1}, but {2}; {3}", LiveIn, B.getNumber(),
              Cause, Read.empty() ? "nothing reads it" : Read));
  if (Read.empty()) {
    Builder.downgradeToInfo();
    Builder.addFix("Remove " + LiveIn + " from the live-ins of bb." +
                       B.getNumber(),
                   {Function.mapToFile(removeLiveIn(*Function.Doc, B, LiveIn))},
                   /*IsSafe=*/false);
  } else if (!IsClobbered) {
    // The predecessor may instead lack a def.
    Builder.addFix(
        "Add " + LiveIn + " to the live-ins of bb." + Predecessor.getNumber(),
        {Function.mapToFile(addToBlockList(*Function.Doc, Predecessor,
                                           BlockList::LiveIns, LiveIn,
                                           C.File.getLineBreak()))},
        /*IsSafe=*/false);
  }
}

static void checkUndefinedLiveIn(RunContext &C) {
  for (const auto &[Function, DocResult] : C.Verification.Documents)
    for (const InstrWarning &Warning : DocResult->Warnings)
      if (Warning.Kind == InstrWarning::UndefinedLiveIn)
        reportUndefinedLiveIn(C, *Function, Warning);
}

extern const Rule UndefinedLiveIn = {
    .Name = "undefined-live-in",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary =
        "A block lists a live-in that a predecessor does not provide, so "
        "a pass may use the register as a temporary there.",
    .Details = "The editor offers to add it to the predecessor's live-ins. If "
               "nothing reads it, it is `info`, and the fix removes it.",
    .Example = "bb.1:\n"
               "liveins: $x1\n"
               "RET_ReallyLR implicit $x1\n",
    .CheckRun = checkUndefinedLiveIn};

} // namespace mirls::rules
