// Tests the rules of `lint --run-passes`.

#include "tests/lint/LintAssertions.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

static std::string lintWithPasses(StringRef Text) {
  return formatDiagnosticList(lintText(Text, {{"passes"}}));
}

static std::string lintFaultWithPasses(StringRef Name) {
  return runMirls({"lint", "--run-passes", getFaultPath(Name)}).Stdout;
}

/// Returns a test that expands a MOVi32imm, and checks it with \p Pattern.
static std::string createExpansionTest(StringRef Pattern,
                                       StringRef Instr = "$w0 = MOVi32imm 7") {
  std::string Text =
      createMIRText("-mtriple=aarch64 -run-pass=aarch64-expand-pseudo",
                    ("; CHECK-LABEL: name: f\n; CHECK: " + Pattern + "\n" +
                     Instr + "\nRET undef $lr, implicit $w0")
                        .str());
  return Text.insert(Text.find('\n'), " | FileCheck %s");
}

TEST_CASE("the first pass whose output fails the verifier is named") {
  const std::string Output = lintFaultWithPasses("thumb1-invalid-mov.ll");
  CHECK_CONTAINS(Output, "the verifier rejects the output of 'prolog");
  CHECK_CONTAINS(Output, "[invalid-pass-output]");
}

TEST_CASE(
    "bytes that differ from the assembler's are reported on their origin") {
  // Later versions have fixed this bug.
  if (IsLLVM22)
    CHECK_CONTAINS(lintFaultWithPasses("unpredictable.mir"),
                   ":8:5: warning: `cmp r3, r1` is emitted as "
                   "[0x0b,0x45], but the assembler makes [0x8b,0x42]");
  CHECK(lintWithPasses(
            createMIRText(Thumb, "liveins: $r0, $r8\ntCMPhir $r0, $r8, 14, "
                                 "$noreg, implicit-def $cpsr\n"
                                 "tBX_RET 14, $noreg, implicit $cpsr")) == "");
}

TEST_CASE("checks that pass without the pass are reported if it changes the "
          "function") {
  CHECK_CONTAINS(lintWithPasses(createExpansionTest("$w0 = MOV")),
                 "7: warning: -run-pass=aarch64-expand-pseudo changes 'f', but "
                 "its checks also pass");
  CHECK(lintWithPasses(createExpansionTest("$w0 = MOVZWi")) == "");
  CHECK(lintWithPasses(
            createExpansionTest("$w0 = MOVZWi", "$w0 = MOVZWi 7, 0")) == "");
}

TEST_CASE("the passes run only on request") {
  const std::string Text = createExpansionTest("$w0 = MOV");
  CHECK(runMirls({"lint", "-"}, Text).ExitCode == 0);
  CHECK(runMirls({"lint", "--select=all", "-"}, Text).ExitCode == 0);
  CHECK(runMirls({"lint", "--run-passes", "-"}, Text).ExitCode == 1);
  CHECK(runMirls({"lint", "--run-passes", "--ignore=vacuous-checks", "-"}, Text)
            .ExitCode == 0);
  CHECK(runMirls({"lint", "-"}, Text + "# mirls-ignore-file: vacuous-checks\n")
            .ExitCode == 0);
}

TEST_CASE(
    "the server publishes the findings of the passes with the test's result") {
  LspClient Client;
  Client.initialize();
  const int Version = Client.openDocument(createExpansionTest("$w0 = MOV"));
  CHECK(Client.waitForDiagnostics(Version).empty());
  CHECK(Client.waitForDiagnostics(Version).at(0)["code"] == "vacuous-checks");
}

TEST_CASE("a pseudo that expands to more than its declared size is reported") {
  // Later versions may declare the right size.
  if (IsLLVM22)
    CHECK_CONTAINS(
        lintWithPasses(createMIRText(
            "-mtriple=thumbv8m.main -mattr=+8msecext -run-pass=arm-pseudo",
            "liveins: $lr\ntBXNS_RET")),
        "declares 2 bytes for tBXNS_RET");
}

TEST_CASE(
    "a live-in that a pass adds but no predecessor provides is reported") {
  // Only $r3 of the pair has a value, and the expansion reads $r2.
  const std::string Text =
      createMIRText("-mtriple=armv7 -run-pass=arm-pseudo",
                    "liveins: $r3, $r4_r5, $lr\n"
                    "dead early-clobber $r0_r1, dead early-clobber $r2_r3 = "
                    "CMP_SWAP_64 $r2_r3, $r4_r5, $r4_r5");
  if (IsLLVM22)
    CHECK_CONTAINS(lintWithPasses(Text), "[pass-breaks-liveness]");
}

TEST_CASE("a crash in computing a size is not attributed to the pass") {
  if (HasAMDGPUAndPowerPC)
    CHECK_NOT_CONTAINS(
        lintWithPasses(createMIRText(
            "-mtriple=amdgcn -mcpu=gfx1010 -run-pass=postrapseudos",
            "liveins: $agpr0\n$vgpr0 = COPY $agpr0, implicit $exec")),
        "[invalid-pass-output]");
}
