// Copies TableGen's records into plain data. These functions run in a worker.
#pragma once

#include "mirlib/backend/TableGen.h"
#include "selectors/embedded/tablegen/RecordLocator.h"
#include "llvm/TableGen/Record.h"

namespace mirls {

// Each of these functions also appends to TableGenResult::Definitions.
void collectInstructionRecords(const llvm::RecordKeeper &Records,
                               RecordLocator &Locator, TableGenResult &Result);
void collectRegisterRecords(const llvm::RecordKeeper &Records,
                            RecordLocator &Locator, TableGenResult &Result);

void collectPatternRecords(const llvm::RecordKeeper &Records,
                           RecordLocator &Locator, TableGenResult &Result);

// Record's accessors exit if a field is missing or has another type. The
// following ones do not, because the classes may be from any version of LLVM.

/// Returns null unless \p Field of \p Def has a value of type \p InitType.
template <typename InitType>
const InitType *findFieldValue(const llvm::Record &Def, StringRef Field) {
  const llvm::RecordVal *Value = Def.getValue(Field);
  return Value ? llvm::dyn_cast<InitType>(Value->getValue()) : nullptr;
}

inline StringRef getStringField(const llvm::Record &Def, StringRef Field) {
  const auto *Value = findFieldValue<llvm::StringInit>(Def, Field);
  return Value ? Value->getValue() : "";
}

inline int64_t getIntegerField(const llvm::Record &Def, StringRef Field) {
  const auto *Value = findFieldValue<llvm::IntInit>(Def, Field);
  return Value ? Value->getValue() : 0;
}

inline bool getBitField(const llvm::Record &Def, StringRef Field) {
  const auto *Value = findFieldValue<llvm::BitInit>(Def, Field);
  return Value && Value->getValue();
}

inline ArrayRef<const llvm::Init *> getListField(const llvm::Record &Def,
                                                 StringRef Field) {
  const auto *List = findFieldValue<llvm::ListInit>(Def, Field);
  return List ? List->getElements() : ArrayRef<const llvm::Init *>();
}

/// Returns the record that \p Value names, or null.
inline const llvm::Record *getRecordOrNull(const llvm::Init *Value) {
  const auto *Def = llvm::dyn_cast_if_present<llvm::DefInit>(Value);
  return Def ? Def->getDef() : nullptr;
}

inline const llvm::Record *findRecordField(const llvm::Record &Def,
                                           StringRef Field) {
  return getRecordOrNull(findFieldValue<llvm::DefInit>(Def, Field));
}

/// Returns the names of the records in \p List in lower case, as MIR has them.
inline std::vector<std::string>
getLowerCaseNames(ArrayRef<const llvm::Init *> List) {
  std::vector<std::string> Names;
  for (const llvm::Init *Element : List)
    if (const llvm::Record *Def = getRecordOrNull(Element))
      Names.push_back(Def->getName().lower());
  return Names;
}

} // namespace mirls
