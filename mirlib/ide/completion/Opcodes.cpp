#include "mirlib/ide/Signature.h"
#include "mirlib/ide/completion/Completer.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

void addOpcodeCandidates(Completer &C) {
  const NameList &Names = C.Target.getNames(NameKind::Opcode);
  llvm::BitVector UsedOpcodes(Names.size());
  bool IsGeneric = false;
  for (const Symbol &S : C.Sec->getIndex().getSymbols()) {
    if (S.Kind != SymbolKind::Opcode ||
        (S.Occurrences.size() == 1 &&
         containsCursor(S.Occurrences[0]->Text, C.getCursor())))
      continue;
    IsGeneric |= S.Name.starts_with("G_");
    if (auto It = llvm::lower_bound(Names, S.Name);
        It != Names.end() && *It == S.Name)
      UsedOpcodes.set(It - Names.begin());
  }
  // Rank the opcodes that the function already uses first, then those of the
  // same stage (generic or selected). Within a group, shorter names come first.
  for (auto [Index, Name] : llvm::enumerate(Names)) {
    const uint32_t Group =
        UsedOpcodes[Index] ? 0 : 1 + (Name.starts_with("G_") != IsGeneric);
    C.addCandidate(CompletionItem::Opcode, Name, "",
                   Group * 1000 + Name.size());
  }
}

namespace {

class SnippetWriter {
public:
  std::string createPlaceholder(const Twine &Hint) {
    return formatv("${{{0}:{1}}", ++TabStopCount, escapeSnippet(Hint.str()));
  }
  std::string formatOperand(const OperandDescription &Operand);
  std::string formatVirtualDef(const OperandDescription &Operand,
                               uint64_t RegNumber);

private:
  unsigned TabStopCount = 0;
};

} // namespace

std::string SnippetWriter::formatOperand(const OperandDescription &Operand) {
  if (Operand.AlwaysPredicateValue)
    return createPlaceholder(Twine(*Operand.AlwaysPredicateValue));
  if (Operand.IsOptionalDef && !Operand.IsDef)
    return createPlaceholder("$noreg");
  std::string Hint = formatOperandConstraint(Operand);
  if (Hint.empty())
    Hint = Operand.Name.empty() ? getOperandRole(Operand).str() : Operand.Name;
  return createPlaceholder(Hint);
}

/// Returns a def of virtual register \p RegNumber, with the register class of
/// \p Operand or a type placeholder.
std::string SnippetWriter::formatVirtualDef(const OperandDescription &Operand,
                                            uint64_t RegNumber) {
  std::string Text = "%" + createPlaceholder(Twine(RegNumber)) + ":";
  if (Operand.TypeIndex)
    return Text + "_(" + formatOperand(Operand) + ")";
  return Text +
         (Operand.Class.empty() ? createPlaceholder("class") : Operand.Class);
}

/// Returns the snippet for an instruction with \p Opcode. Defs are omitted
/// unless \p IncludeDefs is set. If \p RegNumber has a value, the defs are
/// virtual registers numbered from that value.
static std::string createOpcodeSnippet(const OpcodeDescription &Opcode,
                                       bool IncludeDefs,
                                       std::optional<uint64_t> RegNumber) {
  SnippetWriter Writer;
  std::vector<std::string> Defs, Uses;
  bool FollowsPredicateImm = false;
  for (const OperandDescription &Operand : Opcode.Operands) {
    // An unconditional instruction does not read the flags, so its predicate
    // register is $noreg.
    if (std::exchange(FollowsPredicateImm,
                      Operand.AlwaysPredicateValue.has_value()) &&
        Operand.IsPredicate) {
      Uses.push_back(Writer.createPlaceholder("$noreg"));
    } else if (!Operand.IsDef) {
      Uses.push_back(Writer.formatOperand(Operand));
    } else if (IncludeDefs) {
      const bool IsVirtual =
          (RegNumber || Operand.TypeIndex) && !Operand.IsOptionalDef;
      Defs.push_back((Operand.IsEarlyClobber ? "early-clobber " : "") +
                     (IsVirtual
                          ? Writer.formatVirtualDef(
                                Operand, RegNumber.value_or(0) + Defs.size())
                          : Writer.formatOperand(Operand)));
    }
  }
  for (const std::string &ImplicitOperand : formatImplicitOperands(Opcode))
    Uses.push_back(escapeSnippet(ImplicitOperand));
  return llvm::join(Defs, ", ") + (Defs.empty() ? "" : " = ") + Opcode.Name +
         (Uses.empty() ? "" : " ") + llvm::join(Uses, ", ");
}

static bool definesSymbolKind(const Document &Function, SymbolKind Kind) {
  return llvm::any_of(Function.getIndex().getSymbols(), [&](const Symbol &S) {
    return S.Kind == Kind && S.getFirstDef();
  });
}

static bool mayHaveDef(const OpcodeDescription *Opcode) {
  return !Opcode ||
         (Opcode->Operands.empty() ? Opcode->hasProperty("variable_ops")
                                   : Opcode->Operands[0].IsDef);
}

void addOpcodeDetails(const Completer &C, std::vector<CompletionItem> &Items) {
  std::vector<StringRef> Names;
  for (const CompletionItem &Item : Items)
    if (Item.Kind == CompletionItem::Opcode)
      Names.push_back(Item.Label);
  if (Names.empty())
    return;
  C.Target.fetchOpcodes(Names);
  if (C.getTextBefore().contains('='))
    std::ranges::stable_partition(Items, [&](const CompletionItem &Item) {
      return Item.Kind != CompletionItem::Opcode ||
             C.getWord().equals_insensitive(Item.Label) ||
             mayHaveDef(C.Target.findOpcode(Item.Label));
    });

  const Document &Function = *C.Sec.Doc;
  const StringRef TrailingText = C.getTextAfter().ltrim();
  const bool HasOperands =
      !TrailingText.empty() && !TrailingText.starts_with(";");
  std::optional<uint64_t> RegNumber;
  if (definesSymbolKind(Function, SymbolKind::VirtualRegister) ||
      !definesSymbolKind(Function, SymbolKind::PhysicalRegister))
    RegNumber = getNextRegisterNumber(Function);

  for (CompletionItem &Item : Items) {
    const OpcodeDescription *Opcode = Item.Kind == CompletionItem::Opcode
                                          ? C.Target.findOpcode(Item.Label)
                                          : nullptr;
    if (!Opcode)
      continue;
    Signature Sig = createSignature(*Opcode);
    Item.Detail = std::move(Sig.Label);
    Item.Documentation = std::move(Sig.Summary);
    if (HasOperands)
      continue;
    Item.Snippet = createOpcodeSnippet(
        *Opcode, C.getTextBefore().trim().empty(), RegNumber);
    if (Opcode->Operands.empty() && !Opcode->hasProperty("variable_ops"))
      Item.InsertText = Item.Detail;
  }
}

} // namespace mirls
