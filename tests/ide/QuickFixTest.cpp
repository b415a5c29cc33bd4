#include "mirlib/lint/Linter.h"
#include "mirlib/support/Diff.h"
#include "mirlib/test/TestRunner.h"
#include "tests/ide/Targets.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"

using namespace mirls;
using namespace mirls::test;

/// Applies the first fix of each diagnostic of \p File.
static SourceFile::Ptr applyFirstFixes(const SourceFile &File) {
  std::vector<TextEdit> Edits;
  for (const Diagnostic &Diag :
       llvm::cantFail(runLinter(File, getTestContext(), {})))
    if (!Diag.Fixes.empty())
      llvm::append_range(Edits, Diag.Fixes.front().Edits);
  return File.replaceText(applyEdits(File.getText(), std::move(Edits)));
}

static std::string fixClasses(StringRef Body, StringRef YamlKeys = "") {
  return applyFirstFixes(*Fixture(createMIRText(AArch64, Body, YamlKeys)).File)
      ->getText();
}

TEST_CASE("a register gets a class that fits all its operands") {
  // ADDXrr takes gpr64, and ADDXri gpr64sp.
  CHECK_CONTAINS(
      fixClasses("%0:gpr32 = ADDXrr $xzr, $xzr\n%1:gpr64sp = ADDXri %0, 1, 0"),
      "%0:gpr64common = ADDXrr");
  CHECK_CONTAINS(fixClasses("%0 = ADDXrr $xzr, $xzr",
                            "registers:\n  - { id: 0, class: gpr32 }\n"),
                 "class: gpr64 }");
}

TEST_CASE("no class is offered if none fits all operands") {
  for (const char *Body :
       {"%0:gpr32 = ADDXrr $xzr, $xzr\n%1:gpr32 = ADDWrr %0, %0",
        "%0:gpr32 = COPY $wzr\n%1:gpr64 = ADDXrr %0, $xzr"})
    CHECK(fixClasses(Body) == createMIRText(AArch64, Body));
}

TEST_CASE("the quick fixes make examples/mistakes.mir a clean, passing test") {
  const SourceFile::Ptr Fixed = applyFirstFixes(*llvm::cantFail(
      SourceFile::read(MIRLS_SOURCE_DIR "/examples/mistakes.mir")));
  CHECK(llvm::cantFail(runLinter(*Fixed, getTestContext(), {})).empty());
  CHECK(llvm::cantFail(runTest(*Fixed, getTestContext())).Outcome ==
        Verdict::Pass);
}
