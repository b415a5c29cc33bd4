#include "tests/support/LLVMVersion.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::test {

std::string respellPasses(StringRef Text) {
  // A name comes before the names whose replacement contains it.
  constexpr std::pair<StringRef, StringRef> RenamedPasses[] = {
      {"irtranslator", "ir-translator"},
      {"regbankselect", "reg-bank-select"},
      {"virtregrewriter", "virt-reg-rewriter"},
      {"twoaddressinstruction", "two-address-instruction"},
      {"prologepilog", "prolog-epilog"},
      {"postrapseudos", "post-ra-pseudos"},
      {"riscv-expand-pseudo", "riscv-expand-pseudo-pre-emit"},
      {"riscv-prera-expand-pseudo", "riscv-expand-pseudo-pre-ra"},
      {"riscv-post-ra-expand-pseudo", "riscv-expand-pseudo-post-ra"},
      {"riscv-expand-atomic-pseudo", "riscv-expand-pseudo-atomics"}};
  const auto Registered = getTestContext().LLVM->getNames(NameKind::Pass);
  std::string Result = Text.str();
  for (const auto &[OldName, NewName] : RenamedPasses)
    if (llvm::is_contained(*Registered, NewName))
      Result = llvm::join(llvm::split(Result, OldName), NewName);
  return Result;
}

std::string readFaultFile(StringRef Name) {
  return respellPasses(
      getValueOrThrow(
          SourceFile::read(MIRLS_SOURCE_DIR "/tests/faults/" + Name.str()))
          ->getText());
}

std::string getFaultPath(StringRef Name) {
  static const TempDirectory Directory;
  return Directory.writeText(Name, readFaultFile(Name));
}

std::string respellTypes(StringRef Text, StringRef NewType) {
  return llvm::join(llvm::split(Text, "(s64)"),
                    IsLLVM22 ? "(s64)" : ("(" + NewType + ")").str());
}

} // namespace mirls::test
