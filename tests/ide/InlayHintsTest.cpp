#include "mirlib/ide/InlayHints.h"
#include "mirlib/support/Diff.h"
#include "tests/ide/Targets.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"

using namespace mirls;
using namespace mirls::test;

/// Checks the inlay hints of a file. \p Expected is its text with each hint
/// inserted between `<<` and `>>`.
static void checkHints(const std::string &Expected,
                       InlayHintOptions Options = {}) {
  std::string Text;
  for (StringRef Remaining = Expected; !Remaining.empty();) {
    Text += Remaining.split("<<").first;
    Remaining = Remaining.split(">>").second;
  }
  const Fixture Input(Text);
  std::vector<TextEdit> Edits;
  for (const InlayHint &Hint :
       computeInlayHints(*Input.File, {{}, Input.File->getEndPosition()},
                         Options, getTestContext()))
    Edits.push_back({{Hint.Loc, Hint.Loc}, "<<" + Hint.Label + ">>"});
  CHECK(applyEdits(Text, Edits) == Expected);
}

TEST_CASE("a class or type is hinted at the first use in a block") {
  checkHints(createMIRText(RiscV, R"(%0:_(s64) = COPY $x10
                               %1<<:gpr>> = COPY $x11
                               %2:_(s64) = G_ADD %0<<(s64)>>, %0
                               KILL %0, %2(s64), %1<<:gpr>>
                               bb.1:
                               KILL %0<<(s64)>>)",
                           "registers:\n  - { id: 1, class: gpr }\n"));
}

TEST_CASE("immediates without a comment are decoded if LLVM supports it") {
  checkHints(createMIRText(AArch64, R"(Bcc 11<</* lt */>>, %bb.0, implicit $nzcv
      $w0 = CSINCWr $wzr, $wzr, 1<</* ne */>>, implicit $nzcv
      CCMPWi $w0, 3, 4, 8<</* hi */>>, implicit-def $nzcv, implicit $nzcv
      $x0 = ADDXri $x0, 1, 0
      INLINEASM &"", 1<</* sideeffect attdialect */>>, 12<</* clobber */>>, implicit-def $x0)"));
  checkHints(
      createMIRText(Thumb, R"($r0 = t2MOVi 1, 1<</* CC::ne */>>, $cpsr, $noreg
                               $r0 = t2MOVi 1, 0 /* CC::eq */, $cpsr, $noreg
                               $r0 = t2MOVi 1, 14, $noreg, $noreg)"));
  checkHints(createMIRText(RiscV,
                           "$x1 = PseudoVSETVLI $x1, 208<</* e32, m1, ta, ma "
                           "*/>>, implicit-def $vl, implicit-def $vtype"));
}

TEST_CASE("a parse error in one function does not affect the hints of other "
          "functions") {
  auto FormatFunction = [](StringRef Name, StringRef Line) {
    return formatv("---\nname: {0}\nbody: |\n  bb.0:\n    {1}\n", Name, Line)
        .str();
  };
  const StringRef ValidInstr = "Bcc 0<</* eq */>>, %bb.0, implicit $nzcv";
  checkHints(
      "# RUN: llc -mtriple=aarch64 %s\n" + FormatFunction("a", ValidInstr) +
      FormatFunction("b", "NOPE 1") + FormatFunction("c", ValidInstr) +
      FormatFunction("d", "Bcc 0, ...") + FormatFunction("e", ValidInstr));
}

TEST_CASE("each kind of hint can be disabled") {
  const char *BodyFormat = "%0:gpr64 = COPY $x0\n%1:gpr64 = CSELXr %0{0}, %0, "
                           "0{1}, implicit $nzcv";
  checkHints(
      createMIRText(AArch64, formatv(BodyFormat, "<<:gpr64>>", "").str()),
      {.ShowOperands = false});
  checkHints(
      createMIRText(AArch64, formatv(BodyFormat, "", "<</* eq */>>").str()),
      {.ShowTypes = false});
}
