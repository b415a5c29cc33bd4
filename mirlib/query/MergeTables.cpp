#include "mirlib/query/MergeTables.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

namespace {

/// Looks up and appends the entries of one table by name.
template <typename T> class NamedTableEditor {
public:
  explicit NamedTableEditor(std::vector<T> &Entries)
      : Entries(Entries), OriginalCount(Entries.size()) {
    for (auto [Index, Entry] : llvm::enumerate(Entries))
      Indexes[Entry.Name] = Index;
  }

  uint32_t getOrAddIndex(const std::string &Name) {
    auto [It, IsNew] = Indexes.try_emplace(Name, Entries.size());
    if (IsNew)
      Entries.push_back({Name});
    return It->second;
  }
  IndexList getOrAddIndexes(ArrayRef<std::string> Names) {
    IndexList List;
    for (const std::string &Name : Names)
      List.push_back(getOrAddIndex(Name));
    return List;
  }
  T &getOrAddEntry(const std::string &Name) {
    return Entries[getOrAddIndex(Name)];
  }
  bool wasAdded(uint32_t Index) const { return Index >= OriginalCount; }

private:
  std::vector<T> &Entries;
  const size_t OriginalCount;
  llvm::StringMap<uint32_t> Indexes;
};

} // namespace

/// Gives a register the units of its sub-registers, or else a new unit.
static const IndexList &
computeRegisterUnits(std::vector<RegisterDescription> &Registers,
                     uint32_t Index, uint32_t &NextUnit) {
  if (Registers[Index].Units.empty()) {
    // Ends the recursion if the register is its own sub-register.
    Registers[Index].Units = {NextUnit++};
    IndexList Units;
    for (uint32_t SubRegister : Registers[Index].SubRegisters)
      llvm::append_range(
          Units, computeRegisterUnits(Registers, SubRegister, NextUnit));
    llvm::sort(Units);
    Units.erase(llvm::unique(Units), Units.end());
    if (!Units.empty())
      Registers[Index].Units = std::move(Units);
  }
  return Registers[Index].Units;
}

static void mergeRegisterRecords(TargetDescription &Target,
                                 const TableGenRecords &Records) {
  if (Target.Registers.empty())
    Target.Registers.push_back({"noreg"});
  uint32_t NextUnit = 0;
  for (const RegisterDescription &Register : Target.Registers)
    if (!Register.Units.empty())
      NextUnit = std::max(NextUnit, Register.Units.back() + 1);

  NamedTableEditor Indices(Target.SubRegisterIndices);
  for (const SubRegisterIndexDescription &Index : Records.SubRegisterIndices)
    if (const uint32_t Number = Indices.getOrAddIndex(Index.Name);
        Indices.wasAdded(Number))
      Target.SubRegisterIndices[Number] = Index;

  NamedTableEditor Registers(Target.Registers);
  IndexList AddedRegisters;
  for (const TableGenRegister &Register : Records.Registers) {
    const uint32_t Index = Registers.getOrAddIndex(Register.Name);
    if (!Registers.wasAdded(Index))
      continue;
    RegisterDescription Description{
        .Name = Register.Name,
        .AssemblyName = Register.AssemblyName,
        .SubRegisters = Registers.getOrAddIndexes(Register.SubRegisters),
        .SubRegisterIndices =
            Indices.getOrAddIndexes(Register.SubRegisterIndices),
        .IsConstant = Register.IsConstant,
        .IsArtificial = Register.IsArtificial};
    if (Description.SubRegisters.size() !=
        Description.SubRegisterIndices.size()) {
      Description.SubRegisters.clear();
      Description.SubRegisterIndices.clear();
    }
    Target.Registers[Index] = std::move(Description);
    AddedRegisters.push_back(Index);
  }
  for (uint32_t Index : AddedRegisters)
    computeRegisterUnits(Target.Registers, Index, NextUnit);
}

static IndexList sortIndexList(IndexList List) {
  llvm::sort(List);
  return List;
}

/// Recomputes the sub-class relations of the class at \p Index, and the
/// sub-register indices that all of its members have.
static void updateClassRelations(TargetDescription &Target, uint32_t Index) {
  ClassDescription &Class = Target.Classes[Index];
  const IndexList Members = sortIndexList(Class.Members);
  Class.SubClasses = {Index};
  for (auto [OtherIndex, Other] : llvm::enumerate(Target.Classes)) {
    if (OtherIndex == Index)
      continue;
    const IndexList OtherMembers = sortIndexList(Other.Members);
    llvm::erase(Other.SubClasses, Index);
    if (std::ranges::includes(OtherMembers, Members))
      Other.SubClasses.push_back(Index);
    if (std::ranges::includes(Members, OtherMembers))
      Class.SubClasses.push_back(OtherIndex);
  }
  if (Members.empty())
    return;
  Class.SubRegisterIndices = Target.Registers[Members[0]].SubRegisterIndices;
  llvm::erase_if(Class.SubRegisterIndices, [&](uint32_t SubRegisterIndex) {
    return llvm::any_of(Members, [&](uint32_t Member) {
      return !llvm::is_contained(Target.Registers[Member].SubRegisterIndices,
                                 SubRegisterIndex);
    });
  });
}

static void mergeClassRecords(TargetDescription &Target,
                              const TableGenRecords &Records) {
  NamedTableEditor Registers(Target.Registers);
  NamedTableEditor Classes(Target.Classes);
  IndexList ChangedClasses;
  for (const TableGenClass &Record : Records.Classes) {
    const uint32_t Index = Classes.getOrAddIndex(Record.Name);
    ClassDescription &Class = Target.Classes[Index];
    IndexList Members = Registers.getOrAddIndexes(Record.Members);
    if (Classes.wasAdded(Index) ||
        sortIndexList(Members) != sortIndexList(Class.Members))
      ChangedClasses.push_back(Index);
    Class.Members = std::move(Members);
    Class.IsAllocatable = Record.IsAllocatable;
    if (Record.SizeInBits)
      Class.SizeInBits = Record.SizeInBits;
  }
  for (uint32_t Index : ChangedClasses) {
    updateClassRelations(Target, Index);
    // A size that depends on the hardware mode is that of a superclass.
    for (const ClassDescription &Other : Target.Classes)
      if (!Target.Classes[Index].SizeInBits &&
          llvm::is_contained(Other.SubClasses, Index))
        Target.Classes[Index].SizeInBits = Other.SizeInBits;
  }

  NamedTableEditor Banks(Target.Banks);
  for (const TableGenBank &Record : Records.Banks) {
    IndexList &Covered = Banks.getOrAddEntry(Record.Name).Classes;
    for (uint32_t Index : Classes.getOrAddIndexes(Record.Classes))
      for (uint32_t SubClass : Target.Classes[Index].SubClasses)
        if (!llvm::is_contained(Covered, SubClass))
          Covered.push_back(SubClass);
  }
}

void mergeTargetRecords(TargetDescription &Target,
                        const TableGenRecords &Records) {
  mergeRegisterRecords(Target, Records);
  mergeClassRecords(Target, Records);
  if (Records.isComplete())
    Target.Features.clear();
  for (const auto &[Name, Description] : Records.Features)
    Target.Features[Name] = Description;
}

std::shared_ptr<const NameList>
mergeNameRecords(NameKind Kind, std::shared_ptr<const NameList> Embedded,
                 const TableGenRecords &Records) {
  std::shared_ptr<const NameList> Names = Records.getNames(Kind);
  if (!Names)
    return Embedded;
  if (Records.isComplete())
    return Names;
  auto Union = std::make_shared<NameList>();
  std::ranges::set_union(*Names, *Embedded, std::back_inserter(*Union));
  return Union;
}

static bool haveCorrespondingOperands(ArrayRef<OperandDescription> Left,
                                      ArrayRef<OperandDescription> Right) {
  return std::ranges::equal(
      Left, Right,
      [](const OperandDescription &A, const OperandDescription &B) {
        return A.IsDef == B.IsDef && A.IsPredicate == B.IsPredicate;
      });
}

OpcodeDescription mergeOpcodeRecord(const TableGenOpcode &Opcode,
                                    const TableGenRecords &Records,
                                    const OpcodeDescription *Embedded) {
  OpcodeDescription Result = Opcode.Description;
  Result.Operands = Records.OperandLists.at(Opcode.OperandListIndex);
  if (!Embedded)
    return Result;
  for (const std::string &Property : Opcode.UnsetProperties)
    if (Embedded->hasProperty(Property))
      Result.Properties.push_back(Property);
  // The record has no class for an operand whose class depends on the hardware
  // mode.
  if (haveCorrespondingOperands(Result.Operands, Embedded->Operands))
    for (auto [Operand, EmbeddedOperand] :
         llvm::zip_equal(Result.Operands, Embedded->Operands))
      if (Operand.Kind == OperandDescription::Register && Operand.Class.empty())
        Operand.Class = EmbeddedOperand.Class;
  return Result;
}

OpcodeDescription addOperandNames(OpcodeDescription Embedded,
                                  const TableGenOpcode &Opcode,
                                  const TableGenRecords &Records) {
  const std::vector<OperandDescription> &NamedOperands =
      Records.OperandLists.at(Opcode.OperandListIndex);
  if (haveCorrespondingOperands(Embedded.Operands, NamedOperands))
    for (auto [Operand, NamedOperand] :
         llvm::zip_equal(Embedded.Operands, NamedOperands)) {
      Operand.Name = NamedOperand.Name;
      Operand.TypeName = NamedOperand.TypeName;
    }
  return Embedded;
}

} // namespace mirls
