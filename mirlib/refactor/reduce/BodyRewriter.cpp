#include "mirlib/refactor/reduce/BodyRewriter.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static bool isPHIInstruction(const Instruction &I) {
  return I.Opcode == "PHI" || I.Opcode == "G_PHI";
}

bool TerminatorOpcodes::isTerminator(const Instruction &I) const {
  // The tables may lack the opcodes of another llc.
  return Terminators.contains(I.Opcode) ||
         (!isPHIInstruction(I) &&
          llvm::any_of(I.Operands, [](const Operand &Op) {
            return Op.Kind == TokenKind::Block;
          }));
}

std::string formatWithArguments(const Instruction &I,
                                ArrayRef<std::string> Arguments) {
  std::vector<std::string> Items = Arguments.vec();
  if (!I.Attributes.empty())
    Items.push_back(I.Attributes.str());
  std::string Text = sliceBetween(I.Text.begin(), I.Opcode.end()).str();
  if (!Items.empty())
    Text += " " + llvm::join(Items, ", ");
  if (!I.MemoryOperands.empty())
    Text += " :: " + I.MemoryOperands.str();
  return Text;
}

namespace {

class BodyRewriter {
public:
  BodyRewriter(const Body &Code, BodyChange Change,
               const TerminatorOpcodes &Opcodes)
      : Code(Code), Change(std::move(Change)), Opcodes(Opcodes) {}

  std::string formatBody();

private:
  bool isErased(const Instruction &I) const {
    return Change.ErasedInstrs[Code.getInstructionIndex(I)];
  }
  void erase(const Instruction &I) {
    Change.ErasedInstrs.set(Code.getInstructionIndex(I));
  }
  void eraseBlockBoundaries();
  void eraseCallFramePartners();
  void collectVirtualRegisters();
  std::string redirectBlocks(StringRef Text) const;
  std::string formatReturn(const Instruction &Return) const;
  std::string formatUndefinedValues(const Instruction &I);
  std::string formatLiveIns(ArrayRef<Block> Group) const;
  std::string formatGroup(ArrayRef<Block> Group);

  const Body &Code;
  BodyChange Change;
  const TerminatorOpcodes &Opcodes;
  /// If one block remains, the return that ends it.
  const Instruction *OnlyReturn = nullptr;
  /// Maps the number of a merged block to that of the block it becomes part of.
  llvm::StringMap<StringRef> NewBlockNumbers;
  /// The virtual registers of the remaining instructions, apart from the
  /// implicit operands of OnlyReturn.
  llvm::StringSet<> DefinedRegisters, UsedRegisters;
  /// The virtual registers that only erased instructions read.
  llvm::SetVector<StringRef> UnusedRegisters;
};

} // namespace

void BodyRewriter::eraseBlockBoundaries() {
  const bool IsSingleBlock =
      Change.MergedBlocks.count() + 1 == Code.Blocks.size();
  StringRef FirstNumber;
  for (auto [Index, B] : llvm::enumerate(Code.Blocks)) {
    const bool IsMerged = Change.MergedBlocks[Index],
               IsLast = Index + 1 == Code.Blocks.size();
    if (IsMerged)
      NewBlockNumbers[B.getNumber()] = FirstNumber;
    else
      FirstNumber = B.getNumber();
    const bool LosesTerminators =
        IsLast ? IsSingleBlock && IsMerged : Change.MergedBlocks[Index + 1];
    for (const Instruction &I : B.Instructions) {
      // A tail call is a return too, but one that needs more operands.
      if (IsSingleBlock && Opcodes.isReturn(I) && !I.IsInsideBundle &&
          !isErased(I) &&
          (!OnlyReturn || I.Operands.size() < OnlyReturn->Operands.size()))
        OnlyReturn = &I;
      if ((IsMerged && isPHIInstruction(I)) ||
          (LosesTerminators && Opcodes.isTerminator(I)))
        erase(I);
    }
  }
  if (OnlyReturn)
    Change.ErasedInstrs.reset(Code.getInstructionIndex(*OnlyReturn));
}

/// The verifier requires call frame pseudos in pairs.
void BodyRewriter::eraseCallFramePartners() {
  const Instruction *Setup = nullptr;
  for (const Instruction &I : Code.Instructions) {
    if (!I.Opcode.contains("ADJCALLSTACK"))
      continue;
    if (Setup && (isErased(*Setup) || isErased(I))) {
      erase(*Setup);
      erase(I);
    }
    Setup = Setup ? nullptr : &I;
  }
}

void BodyRewriter::collectVirtualRegisters() {
  for (const Instruction &I : Code.Instructions)
    for (const Operand &Op : I.Operands) {
      if (!Op.isVirtual())
        continue;
      if (isErased(I)) {
        if (!Op.isDef())
          UnusedRegisters.insert(Op.getReg());
      } else if (Op.isDef()) {
        DefinedRegisters.insert(Op.getReg());
      } else if (&I != OnlyReturn || !Op.hasFlag(Operand::Implicit)) {
        UsedRegisters.insert(Op.getReg());
      }
    }
  UnusedRegisters.remove_if([&](StringRef Register) {
    return UsedRegisters.contains(Register) ||
           !DefinedRegisters.contains(Register);
  });
}

std::string BodyRewriter::redirectBlocks(StringRef Text) const {
  std::string Result;
  const char *CopiedEnd = Text.begin();
  if (Text.contains("%bb."))
    for (const Token &Tok : tokenize(Text))
      if (Tok.is(TokenKind::Block))
        if (const auto It = NewBlockNumbers.find(parseNamedToken(Tok)->Name);
            It != NewBlockNumbers.end()) {
          Result += sliceBetween(CopiedEnd, Tok.Text.begin());
          Result += "%bb." + It->second.str();
          CopiedEnd = Tok.Text.end();
        }
  return Result += sliceBetween(CopiedEnd, Text.end());
}

std::string BodyRewriter::formatReturn(const Instruction &Return) const {
  std::vector<std::string> Arguments;
  llvm::SetVector<StringRef> AddedRegisters = UnusedRegisters;
  for (const Operand &Op : Return.getArguments()) {
    if (Op.isVirtual() && Op.hasFlag(Operand::Implicit) &&
        !DefinedRegisters.contains(Op.getReg()))
      continue;
    Arguments.push_back(Op.Text.str());
    AddedRegisters.remove(Op.getReg());
  }
  if (Change.KeepsOperandsLive)
    for (StringRef Register : AddedRegisters)
      Arguments.push_back("implicit " + Register.str());
  return formatWithArguments(Return, Arguments);
}

/// Defines the virtual registers of the erased \p I that are still read.
std::string BodyRewriter::formatUndefinedValues(const Instruction &I) {
  std::string Text;
  for (const Operand &Op : I.Operands) {
    if (!Op.isDef() || !UsedRegisters.contains(Op.getReg()) ||
        !DefinedRegisters.insert(Op.getReg()).second)
      continue;
    Text += "    " + Op.getReg().str();
    if (!Op.getRegClass().empty())
      Text += ":" + Op.getRegClass().str();
    Text += Op.getType().empty()
                ? " = IMPLICIT_DEF\n"
                : "(" + Op.getType().str() + ") = G_IMPLICIT_DEF\n";
  }
  return Text;
}

/// Adds the physical registers that \p Group reads before it defines them to
/// the live-ins of its first block, if it has changed.
std::string BodyRewriter::formatLiveIns(ArrayRef<Block> Group) const {
  std::vector<StringRef> LiveIns;
  llvm::StringSet<> Available = {"$noreg", "_"};
  for (StringRef Line : Group.front().LiveIns)
    for (StringRef Entry : llvm::split(Line.split(':').second, ','))
      if (!Entry.trim().empty()) {
        LiveIns.push_back(Entry.trim());
        Available.insert(Entry.split(':').first.trim());
      }
  bool FollowsChange = false;
  llvm::StringSet<> ErasedDefs;
  for (const Block &B : Group) {
    FollowsChange |= &B != Group.begin();
    for (const Instruction &I : B.Instructions) {
      FollowsChange |= isErased(I);
      for (const Operand &Op : I.Operands)
        if (isErased(I) && Op.isDef())
          ErasedDefs.insert(Op.getReg());
      if (isErased(I) || I.isDebug() || I.Opcode == "CFI_INSTRUCTION")
        continue;
      for (const Operand &Op : I.Operands)
        if (Op.isPhysical() && !Op.isDef() && !Op.hasFlag(Operand::Undef) &&
            Available.insert(Op.getReg()).second &&
            (Change.AssumesAliasedDefs ? FollowsChange
                                       : ErasedDefs.contains(Op.getReg())))
          LiveIns.push_back(Op.getReg());
      for (const Operand &Op : I.Operands)
        if (Op.isPhysical() && Op.isDef())
          Available.insert(Op.getReg());
    }
  }
  return LiveIns.empty() ? ""
                         : "    liveins: " + llvm::join(LiveIns, ", ") + "\n";
}

std::string BodyRewriter::formatGroup(ArrayRef<Block> Group) {
  std::string Text = "  " + Group.front().Header.str() + "\n";
  if (Group.size() == 1 || Group.size() < Code.Blocks.size())
    for (StringRef Line : Group.back().Successors)
      Text += "    " + redirectBlocks(Line) + "\n";
  Text += formatLiveIns(Group);

  // Definitions that replace erased instructions may not precede a PHI or be
  // inside a bundle.
  std::string PendingDefs;
  bool HasBundleHeader = false, IsBundleOpen = false;
  for (const Block &B : Group)
    for (const Instruction &I : B.Instructions) {
      if (!I.IsInsideBundle) {
        Text += std::exchange(IsBundleOpen, false) ? "    }\n" : "";
        HasBundleHeader = !isErased(I);
      }
      if (isErased(I)) {
        PendingDefs += formatUndefinedValues(I);
      } else if (I.IsInsideBundle && HasBundleHeader) {
        if (!std::exchange(IsBundleOpen, true))
          Text.insert(Text.size() - 1, " {");
        Text += "      " + redirectBlocks(I.Text) + "\n";
      } else if (&I != OnlyReturn) {
        Text += isPHIInstruction(I) ? "" : std::exchange(PendingDefs, "");
        Text += "    " + redirectBlocks(I.Text) + "\n";
      }
    }
  Text += (IsBundleOpen ? "    }\n" : "") + PendingDefs;
  return OnlyReturn ? Text + "    " + formatReturn(*OnlyReturn) + "\n" : Text;
}

std::string BodyRewriter::formatBody() {
  eraseBlockBoundaries();
  eraseCallFramePartners();
  collectVirtualRegisters();
  std::vector<std::string> Groups;
  for (size_t Begin = 0, End = 0; Begin < Code.Blocks.size(); Begin = End) {
    do
      ++End;
    while (End < Code.Blocks.size() && Change.MergedBlocks[End]);
    Groups.push_back(
        formatGroup(ArrayRef(Code.Blocks).slice(Begin, End - Begin)));
  }
  return llvm::join(Groups, "\n");
}

TextEdit rewriteBody(const Section &Function, BodyChange Change,
                     const TerminatorOpcodes &Opcodes) {
  const std::string Blocks =
      BodyRewriter(Function->getBody(), std::move(Change), Opcodes)
          .formatBody();
  return {
      Function.getRange(Function->getYaml().findChild("body")->Text.rtrim()),
      "body:             |\n" + StringRef(Blocks).rtrim().str()};
}

} // namespace mirls
