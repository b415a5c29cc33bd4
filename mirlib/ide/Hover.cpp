#include "mirlib/ide/Hover.h"
#include "mirlib/ide/ExpansionHover.h"
#include "mirlib/ide/hover/Hovers.h"
#include "llvm/Support/ThreadPool.h"

namespace mirls {

void addListBullet(Markup &Text, StringRef Title, ArrayRef<std::string> Items,
                   size_t MaxItemCount) {
  if (Items.empty())
    return;
  Text.addBullet().addText(Title + ": ");
  for (const std::string &Item : Items.take_front(MaxItemCount))
    Text.addText(&Item == Items.begin() ? "" : ", ").addCode(Item);
  if (Items.size() > MaxItemCount)
    Text.addText(" and " + Twine(Items.size() - MaxItemCount) + " more");
}

/// Returns whether \p File is small enough to inspect without noticeable
/// latency. In a larger file, a register hover does not wait for the known
/// bits.
static bool isSmallFile(const SourceFile &File) {
  return File.getEndPosition().Line < 2000;
}

static bool lacksKnownBits(const SourceFile &File, Reference Ref,
                           const AnalysisContext &Ctx) {
  return Ref.getSymbol().Kind == SymbolKind::VirtualRegister &&
         mayHaveKnownBits(Ref) &&
         !findCachedFacts(File, *Ref.Sec, FactKind::Values, Ctx);
}

static bool isFunctionNameDef(Reference Ref) {
  return Ref.getSymbol().Kind == SymbolKind::Global && Ref.Occ->isDef() &&
         (*Ref.Sec)->isFunction();
}

/// Returns the symbol reference at \p Pos. Excludes opcodes and names in the
/// IR, where the expansion hover takes precedence.
static std::optional<Reference> findHoverSymbolAt(const SourceFile &File,
                                                  Position Pos) {
  std::optional<Reference> Ref = findReferenceAt(File, Pos);
  if (!Ref || Ref->getSymbol().Kind == SymbolKind::Opcode ||
      (*Ref->Sec)->isIR())
    return std::nullopt;
  return Ref;
}

bool hoverNeedsBackend(const SourceFile &File, Position Pos,
                       const AnalysisContext &Ctx) {
  std::optional<Reference> Ref = findHoverSymbolAt(File, Pos);
  if (!Ref || Ref->getSymbol().Kind == SymbolKind::PhysicalRegister ||
      isFunctionNameDef(*Ref))
    return true;
  if (Ref->getSymbol().Kind == SymbolKind::Block)
    return !TargetInfo(File, Ctx).isControlFlowCached((*Ref->Sec)->getBody()) ||
           !findCachedFacts(File, *Ref->Sec, FactKind::Liveness, Ctx);
  return isSmallFile(File) && lacksKnownBits(File, *Ref, Ctx);
}

void prefetchHoverData(const SourceFile::Ptr &File, Position Pos,
                       const AnalysisContext &Ctx) {
  struct TaskToken {};
  std::optional<Reference> Ref = findHoverSymbolAt(*File, Pos);
  if (!Ref || !Ctx.Threads || !lacksKnownBits(*File, *Ref, Ctx))
    return;
  // The token expires when the task ends, so at most one task runs per
  // function.
  using WeakTaskToken = std::weak_ptr<TaskToken>;
  const ResultCache &Cache = (*Ref->Sec)->getCache();
  if (auto RunningTask = Cache.find<WeakTaskToken>({});
      RunningTask && !RunningTask->expired())
    return;
  auto Task = std::make_shared<TaskToken>();
  Cache.store<WeakTaskToken>({}, Task);
  Ctx.Threads->async([File, Function = Ref->Sec, Task,
                      TaskCtx = AnalysisContext{Ctx.LLVM, Ctx.UserOverrides}] {
    inspectFunctions(*File, *Function, FactKind::Values, TaskCtx);
  });
}

static Markup describeSymbol(const SourceFile &File, Reference Ref,
                             const AnalysisContext &Ctx) {
  switch (Ref.getSymbol().Kind) {
  case SymbolKind::VirtualRegister: {
    FactsPtr ValueFacts;
    if (mayHaveKnownBits(Ref))
      ValueFacts = isSmallFile(File)
                       ? inspectFunctions(File, *Ref.Sec, FactKind::Values, Ctx)
                       : findCachedFacts(File, *Ref.Sec, FactKind::Values, Ctx);
    return describeVirtualRegister(Ref, ValueFacts.get());
  }
  case SymbolKind::PhysicalRegister:
    return describePhysicalRegister(File, Ref, Ctx);
  case SymbolKind::Block:
    return describeBlock(File, Ref, Ctx);
  default:
    return isFunctionNameDef(Ref) ? describeFunction(File, *Ref.Sec, Ctx)
                                  : describeSymbolDefinition(File, Ref);
  }
}

/// Returns the expansion of the instruction at \p Pos, followed by the
/// description of its opcode.
static std::optional<Hover>
computeInstructionHover(const SourceFile &File, Position Pos,
                        const AnalysisContext &Ctx,
                        ArrayRef<std::string> WorkspaceDirectories) {
  std::optional<Hover> Result =
      getExpansionHover(File, Pos, Ctx, WorkspaceDirectories);
  const Section &S = File.getSectionAt(Pos.Line);
  const Instruction *I =
      findNodeAt(S->getBody().Instructions, S.getCursor(Pos));
  Markup OpcodeText =
      I ? describeOpcode(I->Opcode, TargetInfo(File, Ctx)) : Markup();
  if (OpcodeText.empty())
    return Result;
  addInstrLiveness(OpcodeText, File, S, *I, Ctx);
  if (!Result)
    return Hover{S.getRange(containsCursor(I->Opcode, S.getCursor(Pos))
                                ? I->Opcode
                                : I->Text),
                 OpcodeText};
  Result->Content.addHorizontalRule().append(OpcodeText);
  return Result;
}

std::optional<Hover> computeHover(const SourceFile &File, Position Pos,
                                  const AnalysisContext &Ctx,
                                  ArrayRef<std::string> WorkspaceDirectories) {
  auto CreateSymbolHover = [&](Reference Ref) -> std::optional<Hover> {
    Markup Text = describeSymbol(File, Ref, Ctx);
    if (Text.empty())
      return std::nullopt;
    return Hover{Ref.getRange(), std::move(Text)};
  };
  if (std::optional<Reference> Ref = findHoverSymbolAt(File, Pos))
    return CreateSymbolHover(*Ref);
  for (auto *ComputeHover :
       {computeRunLineHover, computeKeyHover, computeOperandHover})
    if (std::optional<Hover> Result = ComputeHover(File, Pos, Ctx))
      return Result;
  if (std::optional<Hover> Result =
          computeInstructionHover(File, Pos, Ctx, WorkspaceDirectories))
    return Result;
  std::optional<Reference> IRRef = findReferenceAt(File, Pos);
  return IRRef && !IRRef->Occ->isDef() ? CreateSymbolHover(*IRRef)
                                       : std::nullopt;
}

} // namespace mirls
