#include "mirlib/ide/WhyPatterns.h"
#include "mirlib/backend/PassRoles.h"

namespace mirls {

static bool hasFrameContaining(ArrayRef<StackFrame> Stack, StringRef Text) {
  return llvm::any_of(Stack, [&](const StackFrame &Frame) {
    return StringRef(Frame.Function).contains(Text);
  });
}

/// The generated `fastEmit_` functions end with a call of `fastEmitInst_`, so
/// an optimized build lacks their frames. A target's own code calls it too.
static bool isFastISelTableStack(ArrayRef<StackFrame> Stack) {
  if (Stack.size() < 2 || !hasFrameContaining(Stack[0], "::fastEmitInst_"))
    return false;
  const StringRef Caller = Stack[1].Function;
  return Caller.contains("fastEmit_") || Caller.starts_with("llvm::FastISel::");
}

/// Returns the selector whose match table can have built \p Step.
static std::optional<Selector> findTableSelector(const FunctionTrace &Trace,
                                                 const WhyEntry &Entry,
                                                 const WhyStep &Step) {
  // A post-selection hook can replace the opcode that the pattern created.
  if (hasFrameContaining(Step.Stack, "InstrEmitter::"))
    return llvm::any_of(Entry.History,
                        [&](const WhyStep &Other) {
                          return Other.StepIndex == Step.StepIndex &&
                                 Other.Action &&
                                 Other.Action != InstrEvent::Created;
                        })
               ? std::nullopt
               : std::optional(Selector::SelectionDAG);
  if (isFastISelTableStack(Step.Stack))
    return Selector::FastISel;
  if (hasPassRole(Step.Pass, PassRole::InstructionSelect) &&
      (Step.Stack.empty() ||
       hasFrameContaining(Step.Stack, "executeMatchTable")))
    return Selector::GlobalISel;
  if (Step.Stack.empty() && Trace.UsedSelector == Selector::SelectionDAG &&
      !Trace.Steps[Step.StepIndex - 1].Code->isMIR())
    return Selector::SelectionDAG;
  return std::nullopt;
}

/// Returns the instruction that \p Step selected, or an empty string.
static StringRef getSelectedSource(const FunctionTrace &Trace,
                                   const WhyEntry &Entry, const WhyStep &Step,
                                   Selector UsedSelector) {
  if (UsedSelector == Selector::GlobalISel)
    for (const WhyStep &Earlier : llvm::reverse(Entry.History))
      if (Earlier.StepIndex < Step.StepIndex)
        return Earlier.Text;
  const Origin Source =
      Trace.Steps[Step.StepIndex].Code->Origins[Step.InstrIndex];
  return isSourceInstr(Source) ? Trace.SourceInstrs[Source] : "";
}

std::string addPatternCandidates(const SourceFile &File, const Expansion &Exp,
                                 llvm::MutableArrayRef<WhyEntry> Entries,
                                 const AnalysisContext &Ctx,
                                 ArrayRef<std::string> WorkspaceDirectories) {
  const FunctionTrace &Trace = *Exp.Trace;
  std::optional<PatternFinder> Finder;
  for (WhyEntry &Entry : Entries)
    for (WhyStep &Step : Entry.History) {
      const Listing &Code = *Trace.Steps[Step.StepIndex].Code;
      const std::optional<Selector> UsedSelector =
          Code.isMIR() ? findTableSelector(Trace, Entry, Step) : std::nullopt;
      if (!UsedSelector)
        continue;
      if (!Finder)
        Finder.emplace(File, Exp.Function.Name, Ctx, WorkspaceDirectories);
      Step.Patterns = Finder->findPatterns(
          *UsedSelector, Code.ParsedBody,
          Code.ParsedBody.Instructions[Step.InstrIndex],
          getSelectedSource(Trace, Entry, Step, *UsedSelector));
    }
  return Finder ? Finder->getErrorMessage().str() : "";
}

} // namespace mirls
