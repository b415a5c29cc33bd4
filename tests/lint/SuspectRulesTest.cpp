// Tests the rules of the `suspect` group, which report incorrect code that llc
// accepts.

#include "tests/lint/LintAssertions.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

using TestRow = std::tuple<const char *, const char *, const char *>;

TEST_CASE("an out-of-range immediate is reported on each target") {
  auto [Target, Body, ExpectedSubstring] = GENERATE(values<TestRow>(
      {{AArch64, "%0:gpr64sp = ADDXri $sp, <[4096]>, 0", "would encode 0"},
       {AArch64, "$w0 = MOVZWi <[70000]>, 0", "would encode 4464"},
       {AArch64, "$w0 = ANDWri $wzr, <[8191]>", "no encoding"},
       {AArch64, "$w0 = ADDWrs $wzr, $wzr, <[40]>", "no encoding"},
       {Arm, "$r0 = MOVi <[257]>, 14, $noreg, $noreg", "no encoding"},
       {Arm, "$r0 = LDRi12 $sp, <[5000]>, 14, $noreg", "would encode 904"},
       {Thumb, "$r0 = t2MOVi <[5001]>, 14, $noreg, $noreg", "5001"},
       {Thumb, "$r0, $cpsr = tMOVi8 <[300]>, 14, $noreg", "would encode 44"},
       {X86, "$al = MOV8ri <[300]>", "would encode 44"}}));
  checkDiagnostics(createMIRText(Target, Body), "immediate-out-of-range",
                   ExpectedSubstring);
}

TEST_CASE("immediates that are in range or that a later pass legalizes are "
          "accepted") {
  checkDiagnostics(
      createMIRText(AArch64,
                    "$x0 = ADDXri $sp, 4095, 12\n$x0 = ADDXri %stack.0, 9000, "
                    "0\n$w0 = MOVi32imm 70000",
                    "stack:\n  - { id: 0, size: 10000 }\n"));
  checkDiagnostics(createMIRText(
      Arm, "$r0 = MOVi 4096, 14, $noreg, $noreg\n$r0 = MOVi -16777216, "
           "0, undef $cpsr, $noreg\n$r0 = LDRi12 $sp, -4, 14, $noreg"));
  checkDiagnostics(createMIRText(
      "-mtriple=thumbv8.1m.main -mattr=+mve",
      "$q0 = MVE_VMOVimmi32 1, 1, undef $vpr, $noreg, undef $q0"));
  checkDiagnostics(
      createMIRText(X86, "$al = MOV8ri 255\n$eax = MOV32ri 4294967295"));
}

TEST_CASE("a disabled feature is reported once and by name") {
  auto [Target, Body, Feature] = GENERATE(values<TestRow>(
      {{AArch64, "$w0 = <[CRC32Brr]> $wzr, $wzr\n$w0 = CRC32Brr $wzr, $wzr",
        "+crc"},
       {RiscV, "%0:gpr = <[SH1ADD]> $x0, $x0", "+zba"},
       {RiscV, "$x10 = <[DIV]> $x0, $x0", "+m"},
       {Arm, "$r0 = <[SDIV]> undef $r0, undef $r0, 14, $noreg", "+hwdiv-arm"},
       {"-mtriple=thumbv6m", "$r0 = <[t2MOVi]> 1, 14, $noreg, $noreg",
        "+thumb2"}}));
  checkDiagnostics(createMIRText(Target, Body), "feature-off",
                   formatv("feature {0}, which", Feature).str());
  // ARMSubtarget asserts that Thumb2 comes with ARMv6T2.
  if (HasAssertions && StringRef(Feature) == "+thumb2")
    return;
  const Fixture FeatureFixture(
      createMIRText(formatv("{0} -mattr={1}", Target, Feature).str(), Body));
  checkDiagnostics(FeatureFixture.Text);
}

TEST_CASE("ARM and Thumb instructions require the matching mode") {
  checkDiagnostics(
      createMIRText(Thumb, "$r0 = <[ADDri]> undef $r0, 1, 14, $noreg, $noreg"),
      "feature-off", "ARM-mode instruction");
  checkDiagnostics(
      createMIRText(Arm, "$r0 = <[t2ADDri]> undef $r0, 1, 14, $noreg, $noreg"),
      "feature-off", "+thumb-mode");
}

TEST_CASE("an IR function attribute can enable a feature") {
  checkDiagnostics(R"(
# RUN: llc -mtriple=riscv64 -run-pass=none -o - %s
--- |
  define void @on() "target-features"="+zbb" { ret void }
  define void @off() { ret void }
---
name: on
body: |
  bb.0:
    $x10 = CLZ $x0
---
name: off
body: |
  bb.0:
    $x10 = <[CLZ]> $x0
)",
                   "feature-off", "+zbb");
}

TEST_CASE("a use without a reaching def is reported") {
  checkDiagnostics(createMIRText(AArch64, "%7:_(s32) = G_ADD <[%7]>, %7"),
                   "use-before-def", "line 7");
  checkDiagnostics(
      createMIRText(Arm, "%1:gpr = COPY <[%0]>\nbb.1:\n%0:gpr = COPY $sp"),
      "use-before-def");
  checkDiagnostics(
      createMIRText(RiscV, "%1:gpr = COPY undef %0\n%0:gpr = COPY $x0"));
  checkDiagnostics(createMIRText(
      RiscV, "%0:gpr = COPY $x0\nbb.1:\n%1:gpr = PHI %0, %bb.0, %2, "
             "%bb.1\n%2:gpr = ADDI %1, 1\nPseudoBR %bb.1"));
  // Without tracksRegLiveness, the verifier does not check this in any block.
  checkDiagnostics(R"(
# RUN: llc -mtriple=riscv64 -run-pass=none -o - %s
---
name: f
body: |
  bb.0:
    BEQ $x0, $x0, %bb.2
  bb.1:
    %0:gpr = ADDI $x0, 1
    $x10 = COPY %0
  bb.2:
    $x10 = ADD <[%0]>, <[%5]>:gpr
)",
                   "use-before-def");
}

TEST_CASE(
    "a stale inline-asm class is fixed to the class that its comment names") {
  auto [Target, Class] = GENERATE(table<const char *, std::string>(
      {{RiscV, "GPR"}, {Arm, "GPR"}, {X86, "GR32"}}));
  if (!HasX86 && StringRef(Target) == X86)
    return;
  const std::string Comment = " /* regdef:" + Class + " */";
  const std::string MarkedText =
      createMIRText(Target, "INLINEASM &\"\", 0, <[65546]>" + Comment +
                                ", def %0:" + StringRef(Class).lower());
  const std::vector<Diagnostic> Diags =
      checkDiagnostics(MarkedText, "stale-inline-asm-class", Class);
  const std::string FixedText =
      applyEdits(Fixture(MarkedText).Text, Diags[0].Fixes.at(0).Edits);
  checkDiagnostics(FixedText);
  const ProcessResult LlcRun =
      runLlc({Target, "-x=mir", "-run-pass=none"}, FixedText);
  INFO(FixedText << LlcRun.ExitCode << LlcRun.Stderr);
  CHECK_CONTAINS(LlcRun.Stdout, "regdef:" + Class);
}
