#include "selectors/embedded/describe/OpcodeProperties.h"
#include "selectors/embedded/tablegen/Records.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirls {

namespace {

/// The machine operands of an instruction: each complex operand of its `outs`
/// and `ins` is replaced by its sub-operands.
class OperandListBuilder {
public:
  void addOperands(const DagInit *List, bool IsDef);
  void applyConstraints(StringRef Constraints);

  std::vector<OperandDescription> Operands;
  bool IsVariadic = false;

private:
  void addOperand(const Record &Type, StringRef Name,
                  const DagInit *SubOperandNames, bool IsDef);

  /// The operand index for each name that a constraint can use.
  StringMap<uint32_t> IndexesByName;
};

} // namespace

/// Returns the name of the register class of operand type \p Type. Returns an
/// empty string if it has none, if it is anonymous, or if it depends on the
/// hardware mode.
static std::string getOperandClassName(const Record &Type) {
  const Record *Class = Type.isSubClassOf("RegisterOperand")
                            ? findRecordField(Type, "RegClass")
                            : &Type;
  return Class && Class->isSubClassOf("RegisterClass") && !Class->isAnonymous()
             ? Class->getName().lower()
             : "";
}

static bool isRegisterOperandType(const Record &Type) {
  return any_of(ArrayRef<StringRef>{"RegisterOperand", "RegisterClassLike",
                                    "RegisterClass", "PointerLikeRegClass"},
                [&](StringRef Class) { return Type.isSubClassOf(Class); });
}

/// Describes one machine operand of \p Type, whose own type is \p SubType.
static OperandDescription describeSubOperand(const Record &Type,
                                             const Record &SubType) {
  OperandDescription Operand{
      .IsPredicate = Type.isSubClassOf("PredicateOp"),
      .IsOptionalDef = Type.isSubClassOf("OptionalDefOperand"),
      .Class = getOperandClassName(SubType),
      .TypeName = Type.isAnonymous() ? "" : Type.getName().str()};
  StringRef OperandType = getStringField(Type, "OperandType");
  if (uint32_t Index; OperandType.consume_front("OPERAND_GENERIC_") &&
                      !OperandType.getAsInteger(10, Index))
    Operand.TypeIndex = Index;
  if (Operand.TypeIndex || isRegisterOperandType(SubType) ||
      OperandType == "OPERAND_REGISTER")
    Operand.Kind = OperandDescription::Register;
  else if (OperandType == "OPERAND_PCREL")
    Operand.Kind = OperandDescription::Target;
  else if (OperandType == "OPERAND_MEMORY")
    Operand.Kind = OperandDescription::Memory;
  else if (!OperandType.empty() && OperandType != "OPERAND_UNKNOWN")
    Operand.Kind = OperandDescription::Immediate;
  return Operand;
}

/// Returns the first default value of \p Type if it is an integer, as the 14 of
/// `(ops (i32 14), (i32 zero_reg))` is.
static std::optional<uint32_t> findDefaultInteger(const Record &Type) {
  const Init *Value = findFieldValue<DagInit>(Type, "DefaultOps");
  while (const auto *Dag = dyn_cast_if_present<DagInit>(Value))
    Value = Dag->getNumArgs() ? Dag->getArg(0) : nullptr;
  if (const auto *Integer = dyn_cast_if_present<IntInit>(Value))
    return Integer->getValue();
  return std::nullopt;
}

void OperandListBuilder::addOperand(const Record &Type, StringRef Name,
                                    const DagInit *SubOperandNames,
                                    bool IsDef) {
  const uint32_t FirstIndex = Operands.size();
  IndexesByName[Name] = FirstIndex;
  const auto *SubTypes = findFieldValue<DagInit>(Type, "MIOperandInfo");
  const unsigned SubTypeCount = SubTypes ? SubTypes->getNumArgs() : 0;
  for (unsigned I : seq(std::max(SubTypeCount, 1U))) {
    const Record *SubType =
        SubTypeCount ? getRecordOrNull(SubTypes->getArg(I)) : nullptr;
    OperandDescription Operand =
        describeSubOperand(Type, SubType ? *SubType : Type);
    Operand.IsDef = IsDef;
    Operand.Name = Name;
    if (SubTypeCount && !SubTypes->getArgNameStr(I).empty()) {
      const std::string QualifiedName =
          (Name + "." + SubTypes->getArgNameStr(I)).str();
      IndexesByName[QualifiedName] = Operands.size();
      if (SubTypeCount > 1)
        Operand.Name = QualifiedName;
    }
    if (SubOperandNames && I < SubOperandNames->getNumArgs()) {
      Operand.Name = SubOperandNames->getArgNameStr(I);
      IndexesByName[Operand.Name] = Operands.size();
    }
    Operands.push_back(std::move(Operand));
  }
  if (Operands[FirstIndex].IsPredicate && Operands[FirstIndex].Class.empty())
    Operands[FirstIndex].AlwaysPredicateValue = findDefaultInteger(Type);
}

void OperandListBuilder::addOperands(const DagInit *List, bool IsDef) {
  for (unsigned I : seq(List ? List->getNumArgs() : 0)) {
    const auto *SubOperandNames = dyn_cast<DagInit>(List->getArg(I));
    const Record *Type = getRecordOrNull(
        SubOperandNames ? SubOperandNames->getOperator() : List->getArg(I));
    if (Type && Type->getName() == "variable_ops")
      IsVariadic = true;
    else if (Type)
      addOperand(*Type, List->getArgNameStr(I), SubOperandNames, IsDef);
  }
}

/// \p Constraints is a list such as "@earlyclobber $rd, $src = $rd".
void OperandListBuilder::applyConstraints(StringRef Constraints) {
  auto FindIndex = [&](StringRef Name) -> std::optional<uint32_t> {
    auto It = IndexesByName.find(Name.trim().ltrim('$'));
    return It == IndexesByName.end() ? std::nullopt : std::optional(It->second);
  };
  for (StringRef Constraint : split(Constraints, ',')) {
    if (Constraint = Constraint.trim();
        Constraint.consume_front("@earlyclobber")) {
      if (std::optional<uint32_t> Index = FindIndex(Constraint))
        Operands[*Index].IsEarlyClobber = true;
      continue;
    }
    const auto [Left, Right] = Constraint.split('=');
    if (auto A = FindIndex(Left), B = FindIndex(Right); A && B)
      Operands[std::max(*A, *B)].TiedOperandIndex = std::min(*A, *B);
  }
}

/// Returns the first word of \p AsmString in its first assembly variant.
static std::string parseMnemonic(StringRef AsmString) {
  std::string Mnemonic;
  for (AsmString = AsmString.ltrim();
       !AsmString.empty() && !isSpace(AsmString[0]) && AsmString[0] != '$';) {
    if (AsmString.consume_front("|"))
      AsmString = AsmString.split('}').second;
    else if (!AsmString.consume_front("{") && !AsmString.consume_front("}"))
      Mnemonic += std::exchange(AsmString, AsmString.drop_front())[0];
  }
  return StringRef(Mnemonic).rtrim('.').str();
}

namespace {

class InstructionReader {
public:
  InstructionReader(const RecordKeeper &Records, TableGenResult &Result);
  void addInstruction(const Record &Def);

private:
  enum FieldIndex {
    Outs,
    Ins,
    Constraints,
    AsmString,
    Size,
    Defs,
    Uses,
    IsUnpredicable,
    FirstProperty
  };
  struct OperandListInfo {
    uint32_t Index;
    bool IsVariadic, HasPredicate;
  };

  template <typename InitType> const InitType *findValue(size_t Field) const {
    return dyn_cast_if_present<InitType>(Values[Field]);
  }
  StringRef getString(FieldIndex Field) const {
    const auto *Value = findValue<StringInit>(Field);
    return Value ? Value->getValue() : "";
  }
  bool getBit(size_t Field) const {
    const auto *Value = findValue<BitInit>(Field);
    return Value && Value->getValue();
  }
  OperandListInfo getOperandList(bool IsPseudo);

  TableGenResult &Result;
  /// Record::getValue() is a linear search, and an instruction has hundreds of
  /// fields, so all of them are read in one iteration.
  DenseMap<const Init *, size_t> FieldIndexes;
  size_t IsPseudoField = 0;
  /// The values of the current record, by FieldIndex.
  std::vector<const Init *> Values;
  DenseMap<std::tuple<const Init *, const Init *, const Init *, unsigned>,
           OperandListInfo>
      OperandLists;
};

} // namespace

InstructionReader::InstructionReader(const RecordKeeper &Records,
                                     TableGenResult &Result)
    : Result(Result) {
  auto AddField = [&](StringRef Name) {
    FieldIndexes.try_emplace(
        StringInit::get(const_cast<RecordKeeper &>(Records), Name),
        FieldIndexes.size());
  };
  for (StringRef Name : {"OutOperandList", "InOperandList", "Constraints",
                         "AsmString", "Size", "Defs", "Uses", "isUnpredicable"})
    AddField(Name);
  for (auto [Flag, Name] : OpcodePropertyNames) {
    if (Flag == MCID::Pseudo)
      IsPseudoField = FieldIndexes.size();
    AddField(Name);
  }
}

InstructionReader::OperandListInfo
InstructionReader::getOperandList(bool IsPseudo) {
  auto [It, IsNew] = OperandLists.try_emplace(
      {Values[Outs], Values[Ins], Values[Constraints], IsPseudo});
  if (!IsNew)
    return It->second;
  OperandListBuilder Builder;
  Builder.addOperands(findValue<DagInit>(Outs), /*IsDef=*/true);
  Builder.addOperands(findValue<DagInit>(Ins), /*IsDef=*/false);
  Builder.applyConstraints(getString(Constraints));
  // See describeOperand() in describe/Opcodes.cpp.
  for (OperandDescription &Operand : Builder.Operands)
    if (Operand.Kind == OperandDescription::Unknown && !IsPseudo &&
        !(Builder.IsVariadic && &Operand == &Builder.Operands.back()))
      Operand.Kind = OperandDescription::Immediate;
  It->second = {
      uint32_t(Result.OperandLists.size()), Builder.IsVariadic,
      any_of(Builder.Operands, std::mem_fn(&OperandDescription::IsPredicate))};
  Result.OperandLists.push_back(std::move(Builder.Operands));
  return It->second;
}

void InstructionReader::addInstruction(const Record &Def) {
  Values.assign(FieldIndexes.size(), nullptr);
  for (const RecordVal &Field : Def.getValues())
    if (auto It = FieldIndexes.find(Field.getNameInit());
        It != FieldIndexes.end())
      Values[It->second] = Field.getValue();

  const bool IsPseudo = getBit(IsPseudoField);
  const OperandListInfo OperandList = getOperandList(IsPseudo);
  TableGenOpcode &Opcode = Result.Opcodes.emplace_back();
  Opcode.OperandListIndex = OperandList.Index;
  OpcodeDescription &Description = Opcode.Description;
  Description.Name = Def.getName();
  if (!IsPseudo)
    Description.Mnemonic = parseMnemonic(getString(AsmString));
  if (const auto *Value = findValue<IntInit>(Size))
    Description.Size = Value->getValue();
  if (const auto *List = findValue<ListInit>(Defs))
    Description.ImplicitDefs = getLowerCaseNames(List->getElements());
  if (const auto *List = findValue<ListInit>(Uses))
    Description.ImplicitUses = getLowerCaseNames(List->getElements());

  size_t Field = FirstProperty;
  for (auto [Flag, Name] : OpcodePropertyNames) {
    bool IsSet = getBit(Field);
    if (Flag == MCID::Variadic)
      IsSet = OperandList.IsVariadic;
    else if (Flag == MCID::Predicable)
      IsSet = (IsSet || OperandList.HasPredicate) && !getBit(IsUnpredicable);
    // TableGen infers isBitcast even if the record says false.
    if (IsSet)
      Description.Properties.emplace_back(Name);
    else if (findValue<UnsetInit>(Field) || Flag == MCID::Bitcast)
      Opcode.UnsetProperties.emplace_back(Name);
    ++Field;
  }
}

void collectInstructionRecords(const RecordKeeper &Records,
                               RecordLocator &Locator, TableGenResult &Result) {
  InstructionReader Reader(Records, Result);
  // A specialization changes a standard pseudo's operands, and is no opcode.
  const Record *SpecializationClass =
      Records.getClass("TargetSpecializedStandardPseudoInstruction");
  for (const Record *Def :
       Records.getAllDerivedDefinitionsIfDefined("Instruction")) {
    if (SpecializationClass && Def->isSubClassOf(SpecializationClass))
      continue;
    // eraseUnusedTableGenCode() changes the numbers in such names.
    if (Def->getName().contains("anonymous_"))
      continue;
    Reader.addInstruction(*Def);
    Result.Definitions.push_back(
        {NameKind::Opcode, Def->getName().str(), Locator.getLocations(*Def)});
  }
  std::ranges::sort(Result.Opcodes, {},
                    [](const TableGenOpcode &Opcode) -> const std::string & {
                      return Opcode.Description.Name;
                    });
}

} // namespace mirls
