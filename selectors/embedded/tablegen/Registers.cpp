// Reads registers, register classes, register banks and sub-register indices.

#include "selectors/embedded/tablegen/Records.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/SetTheory.h"

using namespace llvm;

namespace mirls {

namespace {

/// Creates a register for each tuple of a `RegisterTuples` record.
class RegisterTupleExpander : public SetTheory::Expander {
public:
  RegisterTupleExpander(RecordLocator &Locator, TableGenResult &Result)
      : Locator(Locator), Result(Result) {}

  void expand(SetTheory &Sets, const Record *Def,
              SetTheory::RecSet &Elements) override;

private:
  RecordLocator &Locator;
  TableGenResult &Result;
  std::vector<std::unique_ptr<Record>> TupleRecords;
};

} // namespace

static std::vector<std::string> getSubRegisterIndexNames(const Record &Def) {
  std::vector<std::string> Names;
  for (const Init *Index : getListField(Def, "SubRegIndices"))
    Names.push_back(Index->getAsString());
  return Names;
}

void RegisterTupleExpander::expand(SetTheory &Sets, const Record *Def,
                                   SetTheory::RecSet &Elements) {
  std::vector<SetTheory::RecSet> Columns;
  size_t TupleCount = SIZE_MAX;
  for (const Init *Expression : getListField(*Def, "SubRegs")) {
    Sets.evaluate(Expression, Columns.emplace_back(), Def->getLoc());
    TupleCount = std::min(TupleCount, Columns.back().size());
  }
  const ArrayRef<const Init *> AssemblyNames =
      getListField(*Def, "RegAsmNames");
  for (size_t Row : seq<size_t>(Columns.empty() ? 0 : TupleCount)) {
    TableGenRegister Tuple{.SubRegisterIndices =
                               getSubRegisterIndexNames(*Def)};
    for (const SetTheory::RecSet &Column : Columns)
      Tuple.SubRegisters.push_back(Column[Row]->getName().lower());
    Tuple.Name = join(Tuple.SubRegisters, "_");
    if (Row < AssemblyNames.size())
      Tuple.AssemblyName = AssemblyNames[Row]->getAsUnquotedString();
    TupleRecords.push_back(
        std::make_unique<Record>(Tuple.Name, Def->getLoc(), Def->getRecords()));
    Elements.insert(TupleRecords.back().get());
    Result.Definitions.push_back(
        {NameKind::PhysicalRegister, Tuple.Name, Locator.getLocations(*Def)});
    Result.Registers.push_back(std::move(Tuple));
  }
}

static uint32_t getClassSizeInBits(const Record &Class) {
  if (findRecordField(Class, "RegInfos"))
    return 0;
  if (const int64_t Size = getIntegerField(Class, "Size"))
    return Size;
  const ArrayRef<const Init *> Types = getListField(Class, "RegTypes");
  const Record *Type = Types.empty() ? nullptr : getRecordOrNull(Types.front());
  return Type ? getIntegerField(*Type, "Size") : 0;
}

void collectRegisterRecords(const RecordKeeper &Records, RecordLocator &Locator,
                            TableGenResult &Result) {
  auto AddDefinition = [&](NameKind Kind, std::string Name, const Record *Def) {
    Result.Definitions.push_back({Kind, Name, Locator.getLocations(*Def)});
    return Name;
  };
  auto GetRecords = [&](StringRef Class) {
    return Records.getAllDerivedDefinitionsIfDefined(Class);
  };

  for (const Record *Def : GetRecords("Register"))
    Result.Registers.push_back(
        {AddDefinition(NameKind::PhysicalRegister, Def->getName().lower(), Def),
         getStringField(*Def, "AsmName").str(),
         getLowerCaseNames(getListField(*Def, "SubRegs")),
         getSubRegisterIndexNames(*Def), getBitField(*Def, "isConstant"),
         getBitField(*Def, "isArtificial")});

  SetTheory Sets;
  Sets.addFieldExpander("RegisterClass", "MemberList");
  Sets.addExpander("RegisterTuples",
                   std::make_unique<RegisterTupleExpander>(Locator, Result));
  for (const Record *Def : GetRecords("RegisterTuples"))
    Sets.expand(Def);
  for (const Record *Def : GetRecords("RegisterClass")) {
    // eraseUnusedTableGenCode() changes the number in such a name.
    if (Def->isAnonymous())
      continue;
    TableGenClass Class{
        AddDefinition(NameKind::RegisterClass, Def->getName().lower(), Def),
        getClassSizeInBits(*Def), getBitField(*Def, "isAllocatable")};
    for (const Record *Member : *Sets.expand(Def))
      Class.Members.push_back(Member->getName().lower());
    Result.Classes.push_back(std::move(Class));
  }

  for (const Record *Def : GetRecords("RegisterBank"))
    Result.Banks.push_back(
        {AddDefinition(NameKind::RegisterBank,
                       getStringField(*Def, "Name").lower(), Def),
         getLowerCaseNames(getListField(*Def, "RegisterClasses"))});

  for (const Record *Def : GetRecords("SubRegIndex")) {
    // A negative value means that the bit range is not contiguous.
    auto GetIfKnown = [&](StringRef Field) -> std::optional<uint32_t> {
      const int64_t Bits = getIntegerField(*Def, Field);
      return Bits < 0 ? std::nullopt : std::optional<uint32_t>(Bits);
    };
    Result.SubRegisterIndices.push_back(
        {AddDefinition(NameKind::SubRegisterIndex, Def->getName().str(), Def),
         GetIfKnown("Offset"), GetIfKnown("Size")});
  }
}

} // namespace mirls
