// Compares the facts from the .td files of a real checkout with the corpus and
// with the embedded tables. MIRLS_CHECKOUT names the `llvm` directory of a
// checkout of the linked LLVM.

#include "mirlib/ide/Signature.h"
#include "mirlib/ide/navigation/TableGen.h"
#include "mirlib/query/MergeTables.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace mirls;
using namespace mirls::test;

static std::set<std::string> collectCorpusOpcodes(StringRef Directory) {
  std::set<std::string> Opcodes;
  for (const std::string &Path : findCorpusFiles()) {
    if (!Path.contains("/" + Directory.str() + "/") &&
        !(Directory == "ARM" && Path.contains("/Thumb")))
      continue;
    const SourceFile::Ptr File = getValueOrThrow(SourceFile::read(Path));
    for (const Section &S : File->getSections())
      for (const Instruction &I : S->getBody().Instructions)
        Opcodes.insert(I.Opcode.str());
  }
  return Opcodes;
}

/// Returns the signature of \p Opcode without the operand names.
static std::string formatUnnamedSignature(OpcodeDescription Opcode) {
  for (OperandDescription &Operand : Opcode.Operands)
    Operand.Name.clear();
  llvm::sort(Opcode.Properties);
  const Signature Sig = createSignature(Opcode);
  return Sig.Label + "; " + Sig.Summary;
}

TEST_CASE("the .td files of a checkout describe the corpus's opcodes") {
  const char *Checkout = getenv("MIRLS_CHECKOUT");
  if (!Checkout) {
    WARN("skipped: MIRLS_CHECKOUT is not set");
    return;
  }
  const auto [Directory, Triple] = GENERATE(table<std::string, std::string>(
      {{"ARM", "armv7"}, {"AArch64", "aarch64"}, {"RISCV", "riscv64"}}));
  const AnalysisContext &Ctx = getTestContext();
  const std::string Text = createMIRText("-mtriple=" + Triple, "");
  const Fixture Input(Text, Checkout + std::string("/test/test.mir"));
  const TargetInfo Embedded(*Fixture(Text, "/test.mir").File, Ctx);
  const TableGenFacts Facts =
      getTableGenFacts(TargetInfo(*Input.File, Ctx).findTableGenTarget(), Ctx);
  REQUIRE(Facts.ErrorMessage.empty());
  REQUIRE(Facts.Records);
  for (NameKind Kind : {NameKind::Opcode, NameKind::Feature, NameKind::CPU}) {
    NameList UnmatchedNames;
    std::ranges::set_symmetric_difference(*Facts.Records->getNames(Kind),
                                          Embedded.getNames(Kind),
                                          std::back_inserter(UnmatchedNames));
    llvm::erase_if(UnmatchedNames,
                   [](StringRef Name) { return Name.contains("anonymous_"); });
    // Catch takes minutes to print a long list.
    UnmatchedNames.resize(std::min<size_t>(UnmatchedNames.size(), 10));
    REQUIRE(UnmatchedNames == NameList());
  }

  // Some tests are invalid on purpose, and LLVM has since removed some opcodes.
  const std::set<std::string> AllOpcodes = collectCorpusOpcodes(Directory);
  std::vector<StringRef> Opcodes;
  std::ranges::set_intersection(AllOpcodes, Embedded.getNames(NameKind::Opcode),
                                std::back_inserter(Opcodes));
  Embedded.fetchOpcodes(Opcodes);
  std::vector<std::string> MissingOpcodes, Differences;
  for (StringRef Name : Opcodes) {
    if (getValueOrThrow(findTableGenDefs({}, *Input.File,
                                         {{NameKind::Opcode}, Name.str()}, Ctx))
            .empty())
      MissingOpcodes.push_back(Name.str());
    const OpcodeDescription &Expected = *Embedded.findOpcode(Name);
    if (const std::string Actual = formatUnnamedSignature(mergeOpcodeRecord(
            *Facts.Records->findOpcode(Name), *Facts.Records, &Expected));
        Actual != formatUnnamedSignature(Expected))
      Differences.push_back(Actual + "\n" + formatUnnamedSignature(Expected));
  }
  WARN(Directory << ": found " << Opcodes.size() - MissingOpcodes.size()
                 << " of " << AllOpcodes.size() << " opcodes; "
                 << AllOpcodes.size() - Opcodes.size() << " are not in LLVM");
  CHECK(MissingOpcodes.empty());
  CHECK(llvm::join(Differences, "\n\n") == "");

  // The records must change nothing in the tables that were built from them.
  const TargetTables &Expected = Embedded.getTables();
  TargetDescription Merged = Expected;
  mergeTargetRecords(Merged, *Facts.Records);
  CHECK(Merged.Registers.size() == Expected.Registers.size());
  CHECK(Merged.Features == Expected.Features);
  REQUIRE(Merged.Classes.size() == Expected.Classes.size());
  for (auto [Class, ExpectedClass] :
       llvm::zip_equal(Merged.Classes, Expected.Classes)) {
    INFO(Class.Name);
    CHECK(Class.Members == ExpectedClass.Members);
    CHECK(Class.SizeInBits == ExpectedClass.SizeInBits);
    CHECK(Class.IsAllocatable == ExpectedClass.IsAllocatable);
  }
}
