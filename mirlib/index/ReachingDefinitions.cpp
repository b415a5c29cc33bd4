#include "mirlib/index/ReachingDefinitions.h"

namespace mirls {

/// The blocks that remain to be scanned, each with its unvisited register
/// units.
struct ReachingDefinitions::BlockWorklist {
  explicit BlockWorklist(size_t NumBlocks) : VisitedUnits(NumBlocks) {}

  void enqueue(uint32_t Block, RegUnitMask Units) {
    if (RegUnitMask NewUnits = Units & ~VisitedUnits[Block])
      PendingBlocks.emplace_back(Block, NewUnits);
    VisitedUnits[Block] |= Units;
  }

  std::vector<RegUnitMask> VisitedUnits;
  SmallVector<std::pair<uint32_t, RegUnitMask>> PendingBlocks;
};

/// The operands of a BUNDLE header only summarize those of the bundled
/// instructions.
static bool isBundleHeader(const Instruction &I, const Body &Code) {
  return I.Opcode == "BUNDLE" && &I != &Code.Instructions.back() &&
         (&I + 1)->IsInsideBundle;
}

static std::vector<RegisterAccess>
sortAndMergeAccesses(std::vector<RegisterAccess> Accesses) {
  auto GetSortKey = [](const RegisterAccess &A) {
    return std::pair(A.BlockIndex, A.Text.begin());
  };
  llvm::sort(Accesses,
             [&](auto &A, auto &B) { return GetSortKey(A) < GetSortKey(B); });
  std::vector<RegisterAccess> Result;
  for (const RegisterAccess &A : Accesses)
    if (!Result.empty() && GetSortKey(Result.back()) == GetSortKey(A))
      Result.back().Units |= A.Units;
    else
      Result.push_back(A);
  return Result;
}

/// Appends the writes of \p I to \p Out, if it is not null. Returns the subset
/// of \p QueryUnits that \p I writes.
RegUnitMask
ReachingDefinitions::addWrites(const Instruction &I, RegUnitMask QueryUnits,
                               std::vector<RegisterAccess> *Out) const {
  RegUnitMask WrittenUnits = 0;
  auto AddWrite = [&](StringRef Text, RegUnitMask Units) {
    if (Units && Out)
      Out->push_back({Text, I.BlockIndex, &I, Units});
    WrittenUnits |= Units;
  };
  if (isBundleHeader(I, Code))
    return 0;
  for (const Operand &Op : I.Operands)
    if (Op.isPhysical() && Op.isDef())
      AddWrite(Op.getReg(), Overlap.GetSharedUnits(Op.getReg()) & QueryUnits);
  // A call defines its results after its register mask clobbers them.
  for (const Operand &Op : I.Operands)
    if (Op.Kind == TokenKind::Identifier)
      AddWrite(Op.Text,
               Overlap.GetClobberedUnits(Op) & QueryUnits & ~WrittenUnits);
  return WrittenUnits;
}

bool ReachingDefinitions::isEntryBlock(uint32_t Block) const {
  return Block == 0 || CFG.getPredecessors(Block).empty() ||
         Code.Blocks[Block].Header.contains("landing-pad");
}

void ReachingDefinitions::addLiveInWrites(
    uint32_t Block, RegUnitMask QueryUnits,
    std::vector<RegisterAccess> &Out) const {
  RegUnitMask LiveInUnits = 0;
  for (StringRef Line : Code.Blocks[Block].LiveIns)
    for (const Token &Tok : tokenize(Line))
      if (RegUnitMask Units =
              Tok.is(TokenKind::PhysicalRegister)
                  ? Overlap.GetSharedUnits(Tok.Text) & QueryUnits
                  : 0) {
        Out.push_back({Tok.Text, Block, nullptr, Units});
        LiveInUnits |= Units;
      }
  if (QueryUnits & ~LiveInUnits)
    Out.push_back({{}, Block, nullptr, QueryUnits & ~LiveInUnits});
}

/// Returns the subset of \p QueryUnits that no instruction in \p Instrs writes.
RegUnitMask
ReachingDefinitions::scanBackwards(ArrayRef<Instruction> Instrs,
                                   RegUnitMask QueryUnits,
                                   std::vector<RegisterAccess> &Out) const {
  for (; QueryUnits && !Instrs.empty(); Instrs = Instrs.drop_back())
    QueryUnits &= ~addWrites(Instrs.back(), QueryUnits, &Out);
  return QueryUnits;
}

std::vector<RegisterAccess>
ReachingDefinitions::findReachingWrites(const RegisterAccess &Read) const {
  std::vector<RegisterAccess> Accesses;
  BlockWorklist Worklist(Code.Blocks.size());
  auto ScanToStart = [&](uint32_t Block, ArrayRef<Instruction> Instrs,
                         RegUnitMask QueryUnits) {
    QueryUnits = scanBackwards(Instrs, QueryUnits, Accesses);
    if (QueryUnits && isEntryBlock(Block))
      addLiveInWrites(Block, QueryUnits, Accesses);
    for (uint32_t Predecessor : CFG.getPredecessors(Block))
      Worklist.enqueue(Predecessor, QueryUnits);
  };

  // All instructions of a bundle read their operands before any of them writes.
  const Instruction *BlockBegin =
      Code.Blocks[Read.BlockIndex].Instructions.begin();
  const Instruction *ReadInstr = Read.Instr ? Read.Instr : BlockBegin;
  while (!Read.IsInternal && ReadInstr != BlockBegin &&
         ReadInstr->IsInsideBundle)
    --ReadInstr;
  ScanToStart(Read.BlockIndex, {BlockBegin, ReadInstr}, Read.Units);
  while (!Worklist.PendingBlocks.empty()) {
    auto [Block, QueryUnits] = Worklist.PendingBlocks.pop_back_val();
    ScanToStart(Block, Code.Blocks[Block].Instructions, QueryUnits);
  }
  return sortAndMergeAccesses(std::move(Accesses));
}

/// Returns the subset of \p LiveUnits that is still live after \p Instrs.
RegUnitMask
ReachingDefinitions::scanForwards(ArrayRef<Instruction> Instrs,
                                  RegUnitMask LiveUnits,
                                  std::vector<RegisterAccess> &Out) const {
  RegUnitMask LiveUnitsBeforeBundle = 0;
  for (const Instruction &I : Instrs) {
    if (!I.IsInsideBundle)
      LiveUnitsBeforeBundle = LiveUnits;
    if (!LiveUnits && !LiveUnitsBeforeBundle)
      break;
    for (const Operand &Op : I.Operands) {
      if (!Op.isPhysical() || Op.isDef() || Op.hasFlag(Operand::Undef) ||
          isBundleHeader(I, Code))
        continue;
      const bool IsInternal = Op.hasFlag(Operand::Internal);
      if (RegUnitMask Units = Overlap.GetSharedUnits(Op.getReg()) &
                              (IsInternal ? LiveUnits : LiveUnitsBeforeBundle))
        Out.push_back({Op.getReg(), I.BlockIndex, &I, Units, IsInternal});
    }
    LiveUnits &= ~addWrites(I, LiveUnits, nullptr);
  }
  return LiveUnits;
}

std::vector<RegisterAccess>
ReachingDefinitions::findReachedReads(ArrayRef<RegisterAccess> Writes) const {
  std::vector<RegisterAccess> Accesses;
  BlockWorklist Worklist(Code.Blocks.size());
  auto ScanToEnd = [&](uint32_t Block, ArrayRef<Instruction> Instrs,
                       RegUnitMask LiveUnits) {
    LiveUnits = scanForwards(Instrs, LiveUnits, Accesses);
    for (const ControlFlow::Edge &Succ : CFG.getSuccessors(Block))
      Worklist.enqueue(Succ.TargetBlock, LiveUnits);
  };

  for (const RegisterAccess &Write : Writes) {
    if (!Write.Instr) {
      Worklist.enqueue(Write.BlockIndex, Write.Units);
      continue;
    }
    const Instruction *BlockEnd =
        Code.Blocks[Write.BlockIndex].Instructions.end();
    const Instruction *NextInstr = Write.Instr + 1;
    while (isBundleHeader(*Write.Instr, Code) && NextInstr != BlockEnd &&
           NextInstr->IsInsideBundle)
      ++NextInstr;
    ScanToEnd(Write.BlockIndex, {NextInstr, BlockEnd}, Write.Units);
  }
  while (!Worklist.PendingBlocks.empty()) {
    auto [Block, LiveUnits] = Worklist.PendingBlocks.pop_back_val();
    ScanToEnd(Block, Code.Blocks[Block].Instructions, LiveUnits);
  }
  return sortAndMergeAccesses(std::move(Accesses));
}

} // namespace mirls
