#include "mirlib/ide/Navigation.h"
#include "tests/ide/Targets.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"

using namespace mirls;
using namespace mirls::test;

static void checkLinkRanges(const Fixture &Input,
                            ArrayRef<NavigationLink> Links) {
  INFO(Input.Text);
  std::vector<Range> Ranges;
  for (NavigationLink ActualLink : Links)
    Ranges.push_back(ActualLink.Loc);
  CHECK(Ranges == Input.Ranges);
}

static void checkDefinitions(StringRef MarkedText) {
  const Fixture Input(MarkedText);
  checkLinkRanges(Input,
                  findDefinitions(*Input.File, Input.Cursor, getTestContext()));
}

static void checkUses(StringRef MarkedText) {
  const Fixture Input(MarkedText);
  checkLinkRanges(Input, findReferences(*Input.File, Input.Cursor, false,
                                        getTestContext()));
}

TEST_CASE("navigation finds the definitions and uses of registers, blocks and "
          "stack slots") {
  checkDefinitions(
      createMIRText(AArch64, "<[%0]>:gpr64 = COPY $x0\n$x1 = COPY %0<|>"));
  checkDefinitions(createMIRText(Thumb, "t2B %bb.1<|>\n<[bb.1]>:"));
  checkDefinitions(createMIRText(RiscV, "$x1 = LD %stack.0<|>",
                                 "stack:\n  - { id: <[0]> }\n"));
  checkUses(
      createMIRText(RiscV, "%a<|>:gpr = LI\n%b:gpr = ADD <[%a]>, <[%a]>") +
      "---\nname: g\nbody: |\n  bb.0:\n    $x1 = COPY %a\n");
  const Fixture Input(createMIRText(AArch64, "%0<|>:gpr64 = COPY $x0"));
  CHECK_FALSE(navigationNeedsBackend(*Input.File, Input.Cursor));
}

TEST_CASE("the definitions of a physical register are its reaching defs") {
  checkDefinitions(createMIRText(AArch64, R"($x1 = MOVi64imm 0
                                        <[$x1]> = MOVi64imm 1
                                        CBZX $x0, %bb.2
                                        bb.1:
                                        <[$w1]> = MOVi32imm 2
                                        B %bb.2
                                        bb.3:
                                        $w1 = MOVi32imm 3
                                        RET_ReallyLR
                                        bb.2:
                                        $w1 = ADDWrr $w1<|>, $w2)"));
  checkDefinitions(createMIRText(Thumb, R"(<[$q0]> = IMPLICIT_DEF
                                      <[$s1]> = IMPLICIT_DEF
                                      $s2 = IMPLICIT_DEF
                                      $d5 = COPY $d0<|>)"));
  checkDefinitions(createMIRText(RiscV, R"(liveins: <[$x10]>, $x11
                                      bb.1:
                                      liveins: $x10
                                      <[$x10]> = ADDI $x10<|>, -1
                                      BNE $x10, $x0, %bb.1)"));
}

TEST_CASE("a call's register mask defines the registers that it clobbers") {
  auto CheckDefsAfterCall = [](StringRef DefReg, StringRef CallOperands,
                               StringRef UseReg) {
    checkDefinitions(
        createMIRText(AArch64, formatv("{0} = IMPLICIT_DEF\nBL @f, {1}\n"
                                       "KILL {2}<|>",
                                       DefReg, CallOperands, UseReg)
                                   .str()));
  };
  CheckDefsAfterCall("$x9", "<[csr_aarch64_aapcs]>", "$w9");
  CheckDefsAfterCall("<[$x19]>", "csr_aarch64_aapcs", "$w19");
  CheckDefsAfterCall("$x0", "csr_aarch64_aapcs, implicit-def <[$x0]>", "$x0");
  CheckDefsAfterCall("<[$q8]>", "<[csr_aarch64_aapcs]>", "$q8");
  CheckDefsAfterCall("<[$x9]>", "CustomRegMask($x9,$w9)", "$x9");
}

TEST_CASE(
    "the references of a physical register def are the uses that it reaches") {
  checkUses(createMIRText(AArch64, R"($x1<|> = MOVi64imm 1
                                 KILL <[$w1]>, undef $x1
                                 CBZX <[$x1]>, %bb.2
                                 bb.1:
                                 $x1 = ADDXrr <[$x1]>, $x2
                                 KILL $x1
                                 RET_ReallyLR
                                 bb.2:
                                 KILL <[$x1]>)"));
  checkUses(createMIRText(RiscV, R"($x5<|> = ADDI $x0, 1
                               PseudoCALL &f, csr_ilp32_lp64, implicit <[$x5]>
                               KILL $x5)"));
  checkUses(createMIRText(Thumb,
                          "KILL <[$sp]>\nKILL <[$sp<|>]>\n$sp = COPY $r0\n"
                          "KILL $sp"));
}

TEST_CASE(
    "uses in a bundle precede its defs, and a constant register has no defs") {
  constexpr const char *BundleFormat = R"({0}$r0{1} = IMPLICIT_DEF
      BUNDLE implicit-def $r0, implicit $r0 {{
        {2}$r0{3} = IMPLICIT_DEF
        KILL $r0{4}, internal $r0{5}
      })";
  checkDefinitions(createMIRText(
      Thumb, formatv(BundleFormat, "<[", "]>", "", "", "<|>", "").str()));
  checkDefinitions(createMIRText(
      Thumb, formatv(BundleFormat, "", "", "<[", "]>", "", "<|>").str()));
  checkDefinitions(
      createMIRText(AArch64, "$xzr = SUBSXrr $x0, $x1\nKILL $xzr<|>"));
}

/// Returns a file with an IR module in which \p Markers[N] applies to the name
/// at `{N}`. The marker "range" encloses the name; any other is appended to it.
static std::string createInputWithIR(std::array<StringRef, 8> Markers) {
  auto ApplyMarker = [&](size_t I, StringRef Name) {
    return Markers[I] == "range" ? ("<[" + Name + "]>").str()
                                 : (Name + Markers[I]).str();
  };
  return formatv(R"(--- |
  define void {0}(ptr {1}) {{ ret void }
  define void @g(ptr %x) {{ ret void }
  {2} = !{{}
...
---
name: {3}
body: |
  bb.0:
    BL {4}, debug-location {5} :: (load (s8) from {6})
)",
                 ApplyMarker(0, "@f"), ApplyMarker(1, "%x"),
                 ApplyMarker(2, "!7"), ApplyMarker(3, "f"),
                 ApplyMarker(4, "@f"), ApplyMarker(5, "!7"),
                 ApplyMarker(6, "%ir.x"));
}

TEST_CASE("navigation links names between MIR and IR in both directions") {
  checkDefinitions(createInputWithIR({"range", "", "", "<|>"}));
  checkDefinitions(createInputWithIR({"<|>", "", "", "range"}));
  checkDefinitions(createInputWithIR({"range", "", "", "range", "<|>"}));
  checkDefinitions(createInputWithIR({"", "", "range", "", "", "<|>"}));
  checkDefinitions(createInputWithIR({"", "range", "", "", "", "", "<|>"}));
  checkUses(createInputWithIR({"", "<|>", "", "", "", "", "range"}));
}

TEST_CASE("a FileCheck variable resolves to its reaching definition for each "
          "RUN line") {
  const std::string RunLines =
      R"(# RUN: llc %s | FileCheck %s --check-prefixes=ALL,A
# RUN: llc %s | FileCheck %s --check-prefixes=ALL,B
)";
  checkDefinitions(RunLines + R"(# A: [[V:%0]]
# A: [[<[V]>:%1]]
# B: [[<[V]>:%2]]
# UNUSED: [[V:%3]]
# ALL: [[V<|>]]
# A: [[V:%4]])");
  checkUses(RunLines + R"(# A: [[V<|>:%0]]
# B: [[V]]
# ALL: [[#<[V]>+1]]
# A: [[V:%1]] = [[V]])");
  checkDefinitions("# RUN: llc %s | FileCheck %s <[-DV=1]>\n# CHECK: [[<|>V]]");
}

TEST_CASE(
    "navigation links a check prefix and its RUN line in both directions") {
  checkDefinitions("# RUN: llc %s | FileCheck %s --check-prefixes=A,<[B]>\n"
                   "# B-NE<|>XT: x");
  checkDefinitions("# RUN: llc %s | <[FileCheck]> %s\n# CHECK<|>: x");
  checkUses("# RUN: llc %s | FileCheck %s --check-prefixes=A,B<|>\n# A: x\n"
            "# <[B]>: x\n---\nbody: |\n  ; <[B]>-NOT: y");
}
