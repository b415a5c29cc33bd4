// Completes the registers, register classes and sub-register indices that are
// valid for an operand.

#include "mirlib/ide/Signature.h"
#include "mirlib/ide/completion/Completer.h"
#include "mirlib/source/RegisterType.h"
#include "llvm/ADT/DenseSet.h"

namespace mirls {

uint64_t getNextRegisterNumber(const Document &Function) {
  uint64_t NextNumber = 0;
  for (const Symbol &S : Function.getIndex().getSymbols())
    if (uint32_t Number; S.Kind == SymbolKind::VirtualRegister &&
                         !S.Name.getAsInteger(10, Number))
      NextNumber = std::max<uint64_t>(NextNumber, Number + 1ULL);
  return NextNumber;
}

static const ClassDescription *getRequiredClass(const Completer &C,
                                                const OperandContext &OpCtx) {
  return OpCtx.OperandDesc
             ? C.Target.getTables().findClass(OpCtx.OperandDesc->Class)
             : nullptr;
}

/// Returns whether the verifier accepts a register of the class or bank \p Name
/// for an operand of class \p RequiredClass. An empty \p Name is accepted,
/// because the register can still be constrained to that class.
static bool isCompatibleClass(StringRef Name,
                              const ClassDescription *RequiredClass,
                              const TargetTables &Tables) {
  if (!RequiredClass || Name.empty())
    return true;
  const ClassDescription *Class = Tables.findClass(Name);
  return Class && llvm::is_contained(RequiredClass->SubClasses,
                                     Class - Tables.Classes.data());
}

static RegisterType findRegisterType(const Document &Function,
                                     StringRef Register) {
  const Occurrence *O = Function.getIndex().findOccurrenceAt(Register.begin());
  return O ? getRegisterType(Function, Function.getIndex().getSymbol(*O))
           : RegisterType();
}

/// Returns the type of another operand with the same generic type index as \p
/// OpCtx, or an empty string.
static StringRef getRequiredType(const Completer &C,
                                 const OperandContext &OpCtx) {
  if (!OpCtx.OperandDesc || !OpCtx.OperandDesc->TypeIndex)
    return "";
  for (const Operand &Op : OpCtx.Instr->Operands) {
    const std::optional<uint32_t> OpIdx =
        findOperandNumberAt(*OpCtx.Instr, *OpCtx.Opcode, Op.Text.begin());
    if (!Op.isVirtual() || containsCursor(Op.Text, C.getCursor()) || !OpIdx ||
        *OpIdx >= OpCtx.Opcode->Operands.size() ||
        OpCtx.Opcode->Operands[*OpIdx].TypeIndex !=
            OpCtx.OperandDesc->TypeIndex)
      continue;
    if (StringRef Type = findRegisterType(*C.Sec.Doc, Op.getReg()).Type;
        !Type.empty())
      return Type;
  }
  return "";
}

/// Returns a rank that is lower the closer \p S occurs before the cursor.
/// Returns std::nullopt if \p S occurs only in the current word or the current
/// instruction.
static std::optional<uint32_t>
computeSymbolDistance(const Completer &C, const Symbol &S,
                      const OperandContext &OpCtx) {
  const char *Begin =
      OpCtx.Instr ? OpCtx.Instr->Text.begin() : C.getWord().begin();
  auto NextIt = llvm::partition_point(S.Occurrences, [&](const Occurrence *O) {
    return O->Text.end() < Begin;
  });
  if (NextIt != S.Occurrences.begin())
    return Begin - (*std::prev(NextIt))->Text.end();
  const char *End = OpCtx.Instr ? OpCtx.Instr->Text.end() : C.getCursor();
  if (S.Occurrences.back()->Text.begin() <= End)
    return std::nullopt;
  return S.Occurrences.back()->Text.end() - C.Sec->getText().begin();
}

void addVirtualRegisterCandidates(Completer &C, const OperandContext &OpCtx) {
  const Document &Function = *C.Sec.Doc;
  if (OpCtx.IsDef)
    C.addCandidate(CompletionItem::VirtualRegister,
                   "%" + std::to_string(getNextRegisterNumber(Function)),
                   "new virtual register");
  const ClassDescription *Class = getRequiredClass(C, OpCtx);
  const StringRef Type = getRequiredType(C, OpCtx);
  llvm::DenseMap<StringRef, bool> CompatibilityCache;
  for (const Symbol &S : Function.getIndex().getSymbols()) {
    if (S.Kind != SymbolKind::VirtualRegister)
      continue;
    const std::string Label = "%" + S.Name.str();
    const std::optional<uint32_t> Distance = computeSymbolDistance(C, S, OpCtx);
    if (!Distance || !matchName(C.getWord(), Label))
      continue;
    const RegisterType RegType = getRegisterType(Function, S);
    auto [It, IsNew] = CompatibilityCache.try_emplace(RegType.Class);
    if (IsNew)
      It->second =
          isCompatibleClass(RegType.Class, Class, C.Target.getTables());
    if (!It->second || (!Type.empty() && RegType.Type != Type))
      continue;
    CompletionItem *Item = C.addCandidate(CompletionItem::VirtualRegister,
                                          Label, RegType.Class, *Distance);
    if (Item && !RegType.Type.empty())
      Item->Detail += "(" + RegType.Type.str() + ")";
    if (const Occurrence *Def = Item ? S.getFirstDef() : nullptr)
      Item->Documentation =
          Function.getBody().Instructions[Def->InstrIndex].Text;
  }
}

void addPhysicalRegisterCandidates(Completer &C, const OperandContext &OpCtx) {
  constexpr uint32_t UnusedRank = UINT32_MAX;
  const TargetTables &Tables = C.Target.getTables();
  std::vector<uint32_t> Ranks(Tables.Registers.size(), UnusedRank);
  for (const Symbol &S : C.Sec->getIndex().getSymbols())
    if (S.Kind == SymbolKind::PhysicalRegister)
      if (const RegisterDescription *RegDesc = Tables.findRegister(S.Name))
        Ranks[Tables.getRegisterIndex(*RegDesc)] =
            computeSymbolDistance(C, S, OpCtx).value_or(UnusedRank);
  std::string Label = "$";
  auto AddRegister = [&](const RegisterDescription &Register) {
    const uint32_t Rank = Ranks[Tables.getRegisterIndex(Register)];
    const bool HasDistinctAsmName = Register.AssemblyName != Register.Name;
    Label.erase(1) += Register.Name;
    if (matchName(C.getWord(), Label))
      C.addCandidate(CompletionItem::PhysicalRegister, Label,
                     HasDistinctAsmName ? StringRef(Register.AssemblyName) : "",
                     Rank);
    // Also match the assembly name: `$a0` completes to `$x10`.
    else if (StringRef(Register.AssemblyName)
                 .starts_with(C.getWord().substr(1)))
      if (CompletionItem *Item =
              C.addCandidate(CompletionItem::PhysicalRegister,
                             "$" + Register.AssemblyName, Label, Rank))
        Item->InsertText = Label;
  };
  const ClassDescription *Class = getRequiredClass(C, OpCtx);
  if (OpCtx.OperandDesc &&
      (OpCtx.OperandDesc->IsPredicate || OpCtx.OperandDesc->IsOptionalDef) &&
      Class)
    AddRegister(Tables.Registers.front());
  if (Class) {
    for (uint32_t Member : Class->Members)
      AddRegister(Tables.Registers[Member]);
    return;
  }
  // Add register tuples last, because they are numerous and rarely used.
  for (bool IsTuple : {false, true})
    for (const RegisterDescription &Register : Tables.Registers)
      if (!Register.IsArtificial && Tables.isTuple(Register) == IsTuple)
        AddRegister(Register);
}

void addClassCandidates(Completer &C, const OperandContext &OpCtx) {
  const TargetTables &Tables = C.Target.getTables();
  const ClassDescription *RequiredClass = getRequiredClass(C, OpCtx);
  const bool IsGeneric = OpCtx.Instr && OpCtx.Instr->isGeneric();
  llvm::DenseSet<StringRef> UsedClasses;
  for (const Operand &Op : C.Sec->getBody().Operands)
    if (!Op.getRegClass().empty() && !containsCursor(Op.Text, C.getCursor()))
      UsedClasses.insert(Op.getRegClass());
  auto ComputeRank = [&](StringRef Name, bool IsLikely) {
    return !IsLikely * 2000 + !UsedClasses.contains(Name) * 1000 + Name.size();
  };
  if (!RequiredClass) {
    C.addCandidate(CompletionItem::Class, "_", "no register bank",
                   ComputeRank("_", IsGeneric));
    for (const BankDescription &Bank : Tables.Banks)
      if (!Tables.findClass(Bank.Name))
        C.addCandidate(CompletionItem::Class, Bank.Name, "bank",
                       ComputeRank(Bank.Name, IsGeneric));
  }
  for (const ClassDescription &Class : Tables.Classes)
    if (Class.IsAllocatable && matchName(C.getWord(), Class.Name) &&
        isCompatibleClass(Class.Name, RequiredClass, Tables))
      C.addCandidate(
          CompletionItem::Class, Class.Name,
          formatv("class, {0} of {1} bits",
                  formatCount(Class.Members.size(), "register"),
                  Class.SizeInBits)
              .str(),
          &Class == RequiredClass ? 0 : ComputeRank(Class.Name, !IsGeneric));
}

void addSubRegisterIndexCandidates(Completer &C, StringRef Register,
                                   StringRef Prefix) {
  const TargetTables &Tables = C.Target.getTables();
  const ClassDescription *Class =
      Register.empty()
          ? nullptr
          : Tables.findClass(findRegisterType(*C.Sec.Doc, Register).Class);
  for (auto [Number, Index] : llvm::enumerate(Tables.SubRegisterIndices))
    if (!Class || llvm::is_contained(Class->SubRegisterIndices, Number))
      C.addCandidate(CompletionItem::Class, Prefix.str() + Index.Name,
                     Index.Size ? formatCount(*Index.Size, "bit") : "",
                     UINT32_MAX);
}

} // namespace mirls
