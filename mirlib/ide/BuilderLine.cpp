#include "mirlib/ide/BuilderLine.h"
#include "mirlib/ide/Why.h"
#include "mirlib/ide/navigation/CxxDefinition.h"
#include "mirlib/query/Checkout.h"
#include "mirlib/query/TargetInfo.h"
#include "llvm/Support/Path.h"

namespace mirls {

/// Returns the innermost named function of the last step that has a stack, or
/// null. SelectionDAG's emitter is omitted: it builds every instruction of that
/// selector, after the choice was made.
static const StackFrame *findBuilderFrame(const WhyEntry &Entry) {
  for (const WhyStep &Step : llvm::reverse(Entry.History))
    for (const StackFrame &Frame : Step.Stack) {
      if (Frame.Function.contains("InstrEmitter::"))
        return nullptr;
      if (!Frame.Function.ends_with("operator()") &&
          !Frame.Function.starts_with("std::"))
        return &Frame;
    }
  return nullptr;
}

static void addBuilderLocation(Markup &Out, const StackFrame &Frame,
                               const std::optional<CxxLocation> &Target) {
  std::string Label = Frame.TranslationUnit;
  if (!Frame.File.empty())
    Label =
        formatv("{0}:{1}", llvm::sys::path::filename(Frame.File), Frame.Line);
  else if (Target)
    Label = llvm::sys::path::filename(Target->Path);
  if (Target)
    Out.addText(" (")
        .addFileLink(Label, Target->Path, Target->Line)
        .addText(")");
  else if (!Label.empty())
    Out.addText(" (" + Label + ")");
}

Markup describeBuilders(const SourceFile &File, ArrayRef<Expansion> Expansions,
                        Origin Source, const AnalysisContext &Ctx,
                        ArrayRef<std::string> WorkspaceDirectories) {
  constexpr size_t MaxBuilders = 3;
  Markup Out;
  std::optional<std::string> Checkout;
  for (const Expansion &Exp : Expansions) {
    SmallVector<std::string> Names;
    for (const WhyEntry &Entry : explainInstrs(Exp, {Source}, Ctx)) {
      const StackFrame *Frame = findBuilderFrame(Entry);
      if (!Frame || llvm::is_contained(Names, Frame->Function) ||
          Names.size() * Expansions.size() >= MaxBuilders)
        continue;
      Names.push_back(Frame->Function);
      if (!Checkout)
        Checkout = findCheckout(File.getPath(), Ctx, WorkspaceDirectories);
      Out.addText(Out.empty() ? "built by " : ", ")
          .addCode(getUnqualifiedName(Frame->Function));
      addBuilderLocation(Out, *Frame, findFrameSource(*Frame, *Checkout, [&] {
                           return TargetInfo(File, Ctx).getTables().BackendName;
                         }));
      if (Exp.Plan.RequestedSelector)
        Out.addText(" for " + getTitle(*Exp.Plan.RequestedSelector));
    }
  }
  return Out;
}

} // namespace mirls
