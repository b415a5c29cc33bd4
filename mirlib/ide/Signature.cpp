#include "mirlib/ide/Signature.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

namespace {
struct OperandRoleText {
  StringRef ShortName, Description;
};
} // namespace

static OperandRoleText getRoleText(const OperandDescription &Operand) {
  if (Operand.IsOptionalDef)
    return {"optdef", "an optional register def, or $noreg"};
  if (Operand.IsDef)
    return {"def", "a register def"};
  if (Operand.IsPredicate)
    return {"pred", "a predicate operand"};
  switch (Operand.Kind) {
  case OperandDescription::Register:
    return {"use", "a register use"};
  case OperandDescription::Immediate:
    return {"imm", "an immediate"};
  case OperandDescription::Memory:
    return {"mem", "a memory address operand"};
  case OperandDescription::Target:
    return {"target", "a basic block or a symbol"};
  default:
    return {"op", "an operand whose type the target does not declare"};
  }
}

StringRef getOperandRole(const OperandDescription &Operand) {
  return getRoleText(Operand).ShortName;
}

std::string formatOperandConstraint(const OperandDescription &Operand) {
  return Operand.TypeIndex ? formatv("type{0}", *Operand.TypeIndex).str()
                           : Operand.Class;
}

std::vector<std::string>
formatImplicitOperands(const OpcodeDescription &Opcode) {
  std::vector<std::string> Operands;
  Operands.reserve(Opcode.ImplicitDefs.size() + Opcode.ImplicitUses.size());
  for (const std::string &Register : Opcode.ImplicitDefs)
    Operands.push_back("implicit-def $" + Register);
  for (const std::string &Register : Opcode.ImplicitUses)
    Operands.push_back("implicit $" + Register);
  return Operands;
}

static std::string formatOperandLabel(const OperandDescription &Operand,
                                      size_t OpIdx) {
  std::string Label =
      formatv("{0}{1}{2}", Operand.IsEarlyClobber ? "early-clobber " : "",
              getOperandRole(Operand), OpIdx);
  if (std::string Constraint = formatOperandConstraint(Operand);
      !Constraint.empty())
    Label += ":" + Constraint;
  if (!Operand.Name.empty())
    Label += ":$" + Operand.Name;
  if (Operand.TiedOperandIndex)
    Label += formatv("(tied-def {0})", *Operand.TiedOperandIndex);
  return Label;
}

static std::string formatOperandDocumentation(const OperandDescription &Operand,
                                              size_t OpIdx) {
  std::string Text = formatv("Operand {0}", OpIdx);
  if (!Operand.Name.empty())
    Text += formatv(" ({0}{1}${2})", Operand.TypeName,
                    Operand.TypeName.empty() ? "" : ":", Operand.Name);
  Text += ": " + getRoleText(Operand).Description.str();
  if (!Operand.Class.empty())
    Text += ", in register class " + Operand.Class;
  if (Operand.TypeIndex)
    Text += formatv(", with generic type index {0}", *Operand.TypeIndex);
  if (Operand.TiedOperandIndex)
    Text += formatv(", tied to operand {0}", *Operand.TiedOperandIndex);
  if (Operand.IsEarlyClobber)
    Text += ", early-clobber (written before all uses are read)";
  if (Operand.AlwaysPredicateValue)
    Text += formatv("; the value {0} means unconditional execution",
                    *Operand.AlwaysPredicateValue);
  return Text + ".";
}

static std::string formatOpcodeSummary(const OpcodeDescription &Opcode) {
  std::vector<std::string> SummaryParts;
  if (!Opcode.Mnemonic.empty())
    SummaryParts.push_back("prints as " + Opcode.Mnemonic);
  if (Opcode.Size)
    SummaryParts.push_back(formatCount(Opcode.Size, "byte"));
  if (!Opcode.Properties.empty())
    SummaryParts.push_back(llvm::join(Opcode.Properties, ", "));
  return llvm::join(SummaryParts, "; ");
}

Signature createSignature(const OpcodeDescription &Opcode) {
  Signature Sig{.Summary = formatOpcodeSummary(Opcode)};
  StringRef Separator;
  auto AddParameter = [&](StringRef Label, std::string Documentation) {
    Sig.Label += std::exchange(Separator, ", ");
    const uint32_t Begin = Sig.Label.size();
    Sig.Label += Label;
    Sig.Parameters.push_back(
        {Begin, uint32_t(Sig.Label.size()), std::move(Documentation)});
  };
  auto AddExplicitOperands = [&](bool IsDef) {
    for (auto [OpIdx, Operand] : llvm::enumerate(Opcode.Operands))
      if (Operand.IsDef == IsDef)
        AddParameter(formatOperandLabel(Operand, OpIdx),
                     formatOperandDocumentation(Operand, OpIdx));
  };
  AddExplicitOperands(true);
  Sig.Label += (Sig.Label.empty() ? "" : " = ") + Opcode.Name;
  Separator = " ";
  AddExplicitOperands(false);
  if (Opcode.hasProperty("variable_ops"))
    AddParameter("...", "Variadic operands.");
  for (const std::string &ImplicitOperand : formatImplicitOperands(Opcode))
    AddParameter(
        ImplicitOperand,
        "An implicit operand of the opcode; MIR requires it to be listed.");
  return Sig;
}

const Instruction *findInstructionAtCursor(const Document &Function,
                                           const char *Cursor) {
  const std::vector<Instruction> &Instrs = Function.getBody().Instructions;
  auto NextIt = llvm::partition_point(
      Instrs, [&](const Instruction &I) { return I.Text.begin() <= Cursor; });
  if (NextIt == Instrs.begin())
    return nullptr;
  const Instruction &PrevInstr = *std::prev(NextIt);
  if (Cursor <= PrevInstr.Text.end())
    return &PrevInstr;
  const bool HasEnded =
      sliceBetween(PrevInstr.Text.end(), Cursor).find_first_of("\r\n;{}") !=
      StringRef::npos;
  return HasEnded ? nullptr : &PrevInstr;
}

/// Returns the number of explicit operands in \p Operands that are followed by
/// a comma before \p Cursor.
static uint32_t countOperandsBefore(ArrayRef<Operand> Operands,
                                    const char *Cursor) {
  return llvm::count_if(Operands, [&](const Operand &Op) {
    return !Op.hasFlag(Operand::Implicit) && Op.Text.end() < Cursor &&
           sliceBetween(Op.Text.end(), Cursor).contains(',');
  });
}

std::optional<uint32_t> findOperandNumberAt(const Instruction &I,
                                            const OpcodeDescription &Opcode,
                                            const char *Cursor) {
  const Operand *CursorOp = findNodeAt(I.Operands, Cursor);
  if (containsCursor(I.Opcode, Cursor) ||
      (CursorOp && CursorOp->hasFlag(Operand::Implicit)) ||
      (!I.Attributes.empty() && I.Attributes.begin() <= Cursor) ||
      sliceBetween(I.Text.begin(), Cursor).contains(" ::"))
    return std::nullopt;
  const uint32_t NumDefs = llvm::count_if(
      Opcode.Operands, [](const OperandDescription &Op) { return Op.IsDef; });
  // The descriptor of G_UNMERGE_VALUES has one def operand for all of its
  // results.
  const bool HasVariadicDefs = NumDefs && Opcode.hasProperty("variable_ops");
  if (Cursor < I.Opcode.begin()) {
    const uint32_t OpIdx = countOperandsBefore(I.getLeadingDefs(), Cursor);
    return HasVariadicDefs ? std::min(OpIdx, NumDefs - 1) : OpIdx;
  }
  // The user may type the defs after the rest of the instruction.
  const bool IsMissingDefs =
      !I.NumLeadingDefs && (I.Operands.empty() || !I.Operands.front().isDef());
  return (IsMissingDefs || (HasVariadicDefs && I.NumLeadingDefs > NumDefs)
              ? NumDefs
              : I.NumLeadingDefs) +
         countOperandsBefore(I.getArguments(), Cursor);
}

static std::optional<uint32_t>
findActiveParameter(const Instruction &I, const OpcodeDescription &Opcode,
                    const char *Cursor) {
  const bool IsVariadic = Opcode.hasProperty("variable_ops");
  const uint32_t NumExplicit = Opcode.Operands.size();
  const std::optional<uint32_t> OpIdx = findOperandNumberAt(I, Opcode, Cursor);
  if (OpIdx && (*OpIdx < NumExplicit || IsVariadic))
    return std::min(*OpIdx, NumExplicit);

  const Operand *CursorOp = findNodeAt(I.Operands, Cursor);
  for (auto [Index, ImplicitOperand] :
       llvm::enumerate(formatImplicitOperands(Opcode))) {
    const StringRef Spelling = ImplicitOperand;
    auto MatchesSpelling = [&](const Operand &Op) {
      return Op.hasFlag(Operand::Implicit) &&
             Op.getReg() == Spelling.split(' ').second &&
             Op.isDef() == Spelling.starts_with("implicit-def");
    };
    const bool ExpectsImplicit =
        OpIdx || (CursorOp && CursorOp->hasFlag(Operand::Implicit));
    if ((CursorOp && MatchesSpelling(*CursorOp)) ||
        (ExpectsImplicit && llvm::none_of(I.Operands, MatchesSpelling)))
      return NumExplicit + IsVariadic + Index;
  }
  return std::nullopt;
}

std::optional<Signature> computeSignatureHelp(const SourceFile &File,
                                              Position Pos,
                                              const AnalysisContext &Ctx) {
  const Section &S = File.getSectionAt(Pos.Line);
  const Instruction *I = findInstructionAtCursor(*S.Doc, S.getCursor(Pos));
  if (!I)
    return std::nullopt;
  const TargetInfo Target(File, Ctx);
  const OpcodeDescription *Opcode = Target.findOpcode(I->Opcode);
  if (!Opcode)
    return std::nullopt;
  Signature Sig = createSignature(*Opcode);
  if (StringRef ErrorMessage = Target.getCheckoutError(); !ErrorMessage.empty())
    Sig.Summary += (Sig.Summary.empty() ? "" : "\n\n") + ErrorMessage.str();
  Sig.ActiveParameter = findActiveParameter(*I, *Opcode, S.getCursor(Pos));
  return Sig;
}

} // namespace mirls
