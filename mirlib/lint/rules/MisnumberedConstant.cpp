#include "mirlib/lint/FileContext.h"

namespace mirls::rules {

namespace {

struct MisnumberedConstants {
  struct Entry {
    StringRef Id;
    size_t Index;
  };
  std::vector<Entry> Entries;
};

} // namespace

/// Finds the used constants whose id differs from their index. LLVM's parser
/// checks that an operand's number is a declared id, but then uses it as an
/// index into the constant pool.
static MisnumberedConstants findMisnumberedConstants(const Document &Function) {
  MisnumberedConstants Result;
  for (auto [Index, Entry] :
       llvm::enumerate(Function.getYaml().getEntryChildren("constants"))) {
    const StringRef Id = Entry.getEntryScalar("id");
    size_t Number;
    if (Id.getAsInteger(10, Number) || Number == Index)
      continue;
    const Occurrence *Def = Function.getIndex().findOccurrenceAt(Id.begin());
    if (Def && Function.getIndex().getSymbol(*Def).Occurrences.size() > 1)
      Result.Entries.push_back({Id, Index});
  }
  return Result;
}

static void checkMisnumberedConstant(FileContext &C) {
  for (auto [Function, Summary] : llvm::zip_equal(
           C.File.getSections(), C.summarizeDocuments<MisnumberedConstants>(
                                     {}, findMisnumberedConstants)))
    for (const auto &[Id, Index] : Summary->Entries)
      C.reportDiagnostic(
          Function.getRange(Id),
          formatv("%const.{0} does not refer to this constant: LLVM uses the "
                  "constant pool index, so the id must be {1}",
                  Id, Index));
}

extern const Rule MisnumberedConstant = {
    .Name = "misnumbered-constant",
    .Group = RuleGroup::Suspect,
    .Level = Severity::Warning,
    .Summary = "A constant's id differs from its pool index, so its uses refer "
               "to another constant or to none.",
    .Example = "---\n"
               "name: f\n"
               "constants:\n"
               "  - { id: 1, value: double 1.0 }\n"
               "  - { id: 0, value: double 2.0 }\n"
               "body: |\n"
               "  bb.0:\n"
               "    $d0 = LDRDl %const.1\n",
    .CheckFile = checkMisnumberedConstant};

} // namespace mirls::rules
