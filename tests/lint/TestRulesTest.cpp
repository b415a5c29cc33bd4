// Tests the rules of the `test` and `style` groups.

#include "tests/lint/LintAssertions.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

/// Returns a test that passes \p Flags to FileCheck and has \p Comments after
/// its function.
static std::string createFileCheckTest(StringRef Flags, StringRef Comments) {
  return formatv("# RUN: llc -mtriple=armv7 -run-pass=none -o - %s | FileCheck "
                 "%s {0}\n---\nname: f\n...\n{1}\n",
                 Flags, Comments);
}

TEST_CASE("directives that FileCheck ignores are reported") {
  auto [Line, RuleName, ExpectedSubstring] =
      GENERATE(table<std::string, const char *, const char *>(
          {{"<[CHECK]> : a", "check-without-colon", "colon"},
           {"<[CHECK-NEXT]>; body:", "check-without-colon", "colon"},
           {"<[CHECK]> add r0, r1", "check-without-colon", "colon"},
           {"<[V7]> $r0 = COPY", "check-without-colon", "V7"},
           {"<[RUN]> llc -mtriple=thumbv7 %s", "check-without-colon",
            "lit skips"},
           {"<[RUn]>: llc -mtriple=thumbv7 %s", "misspelt-check", "'RUN'?"},
           {"<[check-next]>: a", "misspelt-check", "'CHECK-NEXT'?"},
           {"<[CHECK_LABEL]>: a", "misspelt-check", "'CHECK-LABEL'?"},
           {"<[CHECKNEXT]>: a", "misspelt-check", "'CHECK-NEXT'?"},
           {"<[CHEKC-NOT]>: a", "misspelt-check", "'CHECK-NOT'?"},
           {"<[V7-LABLE]>: a", "misspelt-check", "'V7-LABEL'?"},
           {"<[V8]>: %0:gpr = COPY\n# V8-NEXT: a", "unread-check",
            "its 2 lines"},
           {"<[CHECK-NOP]>: a", "unread-check", "CHECK-NOP"}}));
  checkDiagnostics(createFileCheckTest("--check-prefixes=CHECK,V7",
                                       "# CHECK: f\n# V7: f\n# " + Line),
                   RuleName, ExpectedSubstring);
}

TEST_CASE("prose and disabled checks are not reported as directives") {
  const std::string Line = GENERATE(
      "CHECK that nothing is folded.", "Check: the load stays where it is",
      "V7 has no divide, see %0", "NOTE: %0 is dead", "FIXME-NEXT: $r0 = COPY",
      "TODO-CHECK: $r0", "COM: CHECK $r0", "WARNING: generated",
      "CHECK(if supported): $r0",
      "XUN: llc %s | FileCheck %s --check-prefix=V8\n# V8-NEXT: a",
      "Run: the pass twice", "run: llc %s");
  checkDiagnostics(createFileCheckTest("--check-prefixes=CHECK,V7",
                                       "# CHECK: f\n# V7: f\n# " + Line));
}

TEST_CASE("an unused prefix is reported only if FileCheck rejects it") {
  checkDiagnostics(
      createFileCheckTest("-check-prefix A -check-prefix <[B]>", "# A: f"),
      "prefix-without-checks", "B");
  checkDiagnostics(createFileCheckTest(
      "-check-prefixes=A,B -allow-unused-prefixes", "# A: f"));
  checkDiagnostics(createFileCheckTest("-implicit-check-not=COPY", ""));
  checkDiagnostics("# RUN: llc -mtriple=armv7 -o - %s | <[FileCheck]> %s\n",
                   "prefix-without-checks");
}

TEST_CASE("prefixes are not checked if another program runs FileCheck") {
  checkDiagnostics(
      "# RUN: llvm-reduce --test FileCheck --test-arg %s %s\n# KEPT-NEXT: "
      "a\n---\nname: f\n");
}

TEST_CASE("only the rules for RUN and CHECK lines apply to an IR test") {
  const SourceFile::Ptr File = SourceFile::parse(
      "test.ll", "; RUN: llc -mtriple=armv7 < %s | FileCheck %s\n; CHECK: f\n; "
                 "CHECK-NXET: bx\ndefine void @f() {\n  ret void\n}\n");
  const std::vector<Diagnostic> Diags =
      getValueOrThrow(runLinter(*File, getTestContext(), {}));
  REQUIRE(Diags.size() == 1);
  CHECK(Diags[0].Rule == "misspelt-check");
}

TEST_CASE("a function without checks is reported if the others have checks") {
  const std::string Header = createFileCheckTest("", "# CHECK-LABEL: name: f");
  const std::string Body =
      "\nbody: |\n  bb.0:\n    $r0 = COPY $sp\n    $r1 = COPY $sp\n";
  checkDiagnostics(Header + "---\nname: e\n# CHECK: name: e\n---\nname: <[g]>" +
                       Body,
                   "unchecked-function", "'g'");
  checkDiagnostics(Header + "---\nname: g" + Body + "    ; CHECK: COPY\n");
  checkDiagnostics(Header + "# CHECK: name: g\n---\nname: g" + Body);
  checkDiagnostics(
      Header + "---\nname: g" + Body + "---\nname: h" + Body +
      "    ; CHECK: name: h\n    BL @g, implicit-def $lr, implicit $sp\n");
}

TEST_CASE("a missing -o is added, as -o /dev/null if stderr is redirected") {
  checkFix("# RUN: llc -mtriple=armv7 %s\n",
           "# RUN: llc -o - -mtriple=armv7 %s\n");
  checkFix("# RUN: llc -mtriple=armv7 %s 2>&1 | count 0\n",
           "# RUN: llc -o /dev/null -mtriple=armv7 %s 2>&1 | count 0\n");
  checkDiagnostics(
      "# RUN: llc -mtriple=armv7 -x mir < %s\n# RUN: llc -mtriple=armv7 "
      "-filetype=null %s\n");
}

TEST_CASE("a fix that enables a check is not applied automatically") {
  const std::string Text =
      createFileCheckTest("", "# CHECK: f\n# CHECK-NEXT $r0");
  const std::vector<Diagnostic> Diags =
      lintText(Text, {.SelectedRules = {"test"}});
  CHECK(applyEdits(Text, Diags.at(0).Fixes.at(0).Edits) ==
        createFileCheckTest("", "# CHECK: f\n# CHECK-NEXT: $r0"));
  CHECK(getFixedText(Text) == Text);
}

TEST_CASE("style rules report once per file and skip tests of the MIR syntax") {
  const std::string Functions =
      "---\nname: f\nlegalized: false\n---\nname: g\nlegalized: false\n";
  const std::string RunLinePrefix =
      "# RUN: llc -mtriple=riscv64 -o - %s -run-pass=";
  const std::vector<Diagnostic> Diags =
      lintText(RunLinePrefix + "machine-cse\n" + Functions);
  REQUIRE(Diags.size() == 1);
  CHECK(Diags[0].Rule == "default-keys");
  CHECK(Diags[0].Level == Severity::Info);
  CHECK(lintText(RunLinePrefix + "none | FileCheck %s\n# CHECK: legalized\n" +
                 Functions)
            .empty());
}

TEST_CASE("a CHECK-NOT of an opcode that does not exist is reported") {
  checkDiagnostics(createFileCheckTest(
                       "", "# CHECK-NOT: {{%[0-9]+}}:gpr = nsw <[t2ADDrx]> %0"),
                   "unknown-check-opcode", "did you mean 't2ADDr");
  for (const char *Pattern : {"t2ADDri", "t2ADD", "ADD{{.*}}xy", "isSSA: true",
                              "BL @Callee", "spill", "OUTLINED_FUNCTION_0"})
    checkDiagnostics(
        createFileCheckTest("", std::string("# CHECK-NOT: ") + Pattern));
  const auto CountInIR = [](StringRef Flags, StringRef Pattern) {
    const std::string Text =
        formatv("; RUN: llc -mtriple=aarch64 {0} < %s | FileCheck %s\n"
                "; CHECK-NOT: {1}\n",
                Flags, Pattern);
    return getValueOrThrow(runLinter(*SourceFile::parse("test.ll", Text),
                                     getTestContext(),
                                     {{"unknown-check-opcode"}}))
        .size();
  };
  CHECK(CountInIR("-stop-after=finalize-isel", "LDPXui") == 1);
  CHECK(CountInIR("", "ldpx x0, x1") == 1);
  CHECK(CountInIR("", "cmp x0, x1") == 0);
  CHECK(CountInIR("", "sbfx w0, w0, #0, #1") == 0);
  CHECK(CountInIR("", "memcpy") == 0);
}

TEST_CASE(
    "an assembly check with a prefix that no RUN line reads is reported") {
  checkDiagnostics(
      createFileCheckTest("", "# CHECK: f\n\n# <[V8]>: mov sp, fp"),
      "unread-check", "V8");
  checkDiagnostics(createFileCheckTest("", "# CHECK: f\n# <[V8]>: ret"),
                   "unread-check", "V8");
  checkDiagnostics(
      createFileCheckTest("", "# CHECK: f\n# ABI: the callee saves it"));
}

TEST_CASE("a NOTE whose script cannot have written the checks is reported") {
  const std::string Note =
      "# NOTE: Assertions have been autogenerated by utils/";
  const std::string Test = createFileCheckTest("", "# CHECK: f");
  checkDiagnostics(Note + "update_mir_test_checks.py\n" + Test);
  checkDiagnostics(Note + "<[update_llc_test_checks.py]>\n" + Test,
                   "false-note", "update_mir_test_checks.py handles");
  checkDiagnostics(Note + "<[update_test_checks.py]>\n" + Test, "false-note");
  checkDiagnostics(
      Note + "update_mir_test_checks.py\n" +
          createFileCheckTest("", "---\nname: g\nbody: |\n  bb.0:\n    ; "
                                  "<[CHECK-NOT]>: COPY\n    KILL"),
      "false-note", "would delete");
}

TEST_CASE("IR in a .mir file is an error only if llc reads it as MIR") {
  const std::string IR = "define void @f() {\n  ret void\n}\n";
  checkDiagnostics("; RUN: llc -mtriple=aarch64 < %s\n" + IR);
  checkDiagnostics("; RUN: llc -mtriple=aarch64 -x ir %s -o - | FileCheck "
                   "%s\n; CHECK: f\n; <[CHECK-NXET]>: ret\n" +
                       IR,
                   "misspelt-check");
  CHECK(lintText("; RUN: llc -mtriple=aarch64 %s -o -\n" + IR).at(0).Rule ==
        "not-mir");
}
