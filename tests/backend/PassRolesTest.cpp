#include "mirlib/backend/PassRoles.h"
#include "mirlib/backend/PassPipeline.h"
#include "mirlib/trace/DefaultPipeline.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"

using namespace mirls;
using namespace mirls::test;

TEST_CASE("Each pass role has a registered pass") {
  const auto Registered = getTestContext().LLVM->getNames(NameKind::Pass);
  for (int Index = 0; Index <= int(PassRole::Last); ++Index) {
    const auto Role = PassRole(Index);
    const StringRef Spelling = getPassSpellings(Role).front();
    CAPTURE(Spelling);
    CHECK(llvm::any_of(
        *Registered, [&](StringRef Pass) { return hasPassRole(Pass, Role); }));
  }
}

TEST_CASE("Pass roles match the spellings of LLVM 23 and 24") {
  const std::pair<StringRef, PassRole> Cases[] = {
      {"prolog-epilog", PassRole::PrologEpilogInserter},
      {"ir-translator", PassRole::IRTranslator},
      {"reg-bank-select", PassRole::RegBankSelect},
      {"virt-reg-rewriter", PassRole::RegisterRewriting},
      {"two-address-instruction", PassRole::TwoAddressInstruction},
      {"process-implicit-defs", PassRole::ProcessImplicitDefs},
      {"live-debug-values", PassRole::LiveDebugValues},
      {"post-ra-pseudos", PassRole::PseudoExpansion},
      {"riscv-expand-pseudo-pre-ra", PassRole::PseudoExpansion},
      {"riscv-expand-pseudo-post-ra", PassRole::PseudoExpansion},
      {"riscv-expand-pseudo-pre-emit", PassRole::PseudoExpansion},
      {"riscv-expand-pseudo-atomics", PassRole::PseudoExpansion}};
  for (const auto &[Pass, Role] : Cases) {
    CAPTURE(Pass);
    CHECK(hasPassRole(Pass, Role));
  }
}

TEST_CASE("A pass spelling matches a substring only at a wildcard") {
  CHECK(hasPassRole("arm-pseudo", PassRole::PseudoExpansion));
  CHECK_FALSE(hasPassRole("pseudo-probe-inserter", PassRole::PseudoExpansion));
  CHECK(hasPassRole("no-op-machine-function", PassRole::NoOp));
  CHECK_FALSE(hasPassRole("gc-verify", PassRole::NoOp));
  CHECK(hasPassRole("module(machine-outliner),verify", PassRole::Outlining));
  CHECK_FALSE(
      hasPassRole("nvptx-prolog-epilog", PassRole::PrologEpilogInserter));
  CHECK_FALSE(hasPassRole("prologepilog-code", PassRole::PrologEpilogInserter));
  for (int Index = 0; Index <= int(PassRole::Last); ++Index)
    CHECK_FALSE(hasPassRole("", PassRole(Index)));
}

TEST_CASE("Only the IR translator and the DAG selectors create MIR from IR") {
  CHECK(isIRToMIRPass("irtranslator"));
  CHECK(isIRToMIRPass("riscv-isel"));
  CHECK_FALSE(isIRToMIRPass("finalize-isel"));
  CHECK_FALSE(isIRToMIRPass("instruction-select"));
}

TEST_CASE("A pipeline finds the first pass with a role") {
  const DefaultPipeline Pipeline{
      {{""}, {"machine-cp"}, {"prolog-epilog"}, {"machine-cp"}}};
  CHECK(Pipeline.findPass(PassRole::CopyPropagation) == 1U);
  CHECK(Pipeline.findPass(PassRole::PrologEpilogInserter) == 2U);
  CHECK_FALSE(Pipeline.findPass(PassRole::Legalizer));
}

TEST_CASE("A renamed pass keeps its role through its title") {
  const SourceFile::Ptr File = SourceFile::parse("a.ll", "");
  const Configuration Config{{{{"mtriple", "riscv64"}, {"global-isel", "1"}}}};
  const auto Pipeline =
      getValueOrThrow(getDefaultPipeline(*File, Config, getTestContext()));
  DefaultPipeline RenamedPipeline = *Pipeline;
  for (PassName &Pass : RenamedPipeline.Passes)
    if (!Pass.Name.empty())
      Pass.Name = "renamed";
  for (int Index = 0; Index <= int(PassRole::AsmPrinter); ++Index) {
    const auto Role = PassRole(Index);
    CAPTURE(getPassSpellings(Role).front());
    CHECK(RenamedPipeline.findPass(Role) == Pipeline->findPass(Role));
  }
  const std::optional<size_t> Index =
      RenamedPipeline.findPass(PassRole::RegBankSelect);
  REQUIRE(Index);
  CHECK(findPassName(PassRole::RegBankSelect, *File, Config,
                     getTestContext()) == Pipeline->Passes[*Index].Name);
}
