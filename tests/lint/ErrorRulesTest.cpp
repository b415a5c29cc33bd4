// Tests the rules that explain LLVM's errors, and their fixes.

#include "mirlib/support/Limits.h"
#include "tests/lint/LintAssertions.h"
#include "tests/support/LLVMVersion.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

TEST_CASE("an assembly register name gets its MIR name as a suggestion") {
  auto [Target, AsmName, ExpectedSuggestion] =
      GENERATE(table<const char *, std::string, std::string>(
          {{RiscV, "$a0", "'$x10'?"},
           {RiscV, "$zero", "'$x0'?"},
           {RiscV, "$fa0", "'$f10_d', '$f10_f'"},
           {AArch64, "$x30", "'$lr'?"},
           {AArch64, "$x29", "'$fp'?"},
           {AArch64, "$X3", "'$x3'?"},
           {Arm, "$r13", "'$sp'?"},
           {Thumb, "$r14", "'$lr'?"},
           {Thumb, "$ip", "'$r12'?"},
           {Arm, "$fp", "'$r11'?"},
           {RiscV, "$fp", "'$x8'?"},
           {X86, "$rxa", "'$rax'?"}}));
  checkDiagnostics(createMIRText(Target, "<[" + AsmName + "]> = IMPLICIT_DEF"),
                   "unknown-register", ExpectedSuggestion);
}

TEST_CASE("a short register name is not corrected to another register") {
  const auto Diags = checkDiagnostics(
      createMIRText(AArch64, "<[$ip]> = IMPLICIT_DEF"), "unknown-register");
  CHECK(Diags[0].Message == "unknown register '$ip'");
}

TEST_CASE(
    "an assembly name that denotes another register in MIR gets a suggestion") {
  checkDiagnostics(createMIRText(RiscV, "<[$t0]> = ADDI $x0, 1"),
                   "wrong-register-class", "'$x5'?");
}

TEST_CASE(
    "an invalid byte or non-ASCII character is identified in the message") {
  checkDiagnostics(createMIRText(RiscV, "$x5 = COPY $x0 ; caf<[\xE9]>"),
                   "stray-character", "0xE9 is not UTF-8");
  checkDiagnostics(createMIRText(RiscV, "$x5 = COPY<[\xC2\xA0]>$x0"),
                   "stray-character", "no-break space (U+00A0)");
  checkFix(
      createMIRText(RiscV, "$x5 =\xC2\xA0 COPY\xE2\x80\x8B $x0 ; \xC2\xA0."),
      createMIRText(RiscV, "$x5 =  COPY $x0 ; \xC2\xA0."));
}

TEST_CASE("a folded body is reported at its '>'") {
  auto CreateFileWithStyle = [](const std::string &Style) {
    std::string Text = createMIRText(RiscV, "liveins: $x5\n$x6 = COPY $x5");
    return Text.replace(Text.find('|'), 1, Style);
  };
  checkDiagnostics(CreateFileWithStyle("<[>]>"), "folded-body");
  checkFix(CreateFileWithStyle(">"), CreateFileWithStyle("|"));
}

TEST_CASE("misspelled names get suggestions on each target") {
  checkDiagnostics(createMIRText(Arm, "$r0 = <[MOVii]> 1"), "unknown-opcode",
                   "'MOVi'");
  checkDiagnostics(createMIRText(Thumb, "<[tBX_RTE]> 14, $noreg"),
                   "unknown-opcode", "'tBX_RET'?");
  checkDiagnostics(createMIRText(RiscV, "<[livein]>: $x10"), "unknown-opcode",
                   "'liveins'?");
  checkDiagnostics(createMIRText(RiscV, "%0:<[gprbb]>(s64) = G_IMPLICIT_DEF"),
                   "unknown-register-class", "'gprb'");
  checkDiagnostics(
      createMIRText(Arm, "", "registers:\n  - { id: 0, class: <[rpgr]> }\n"),
      "unknown-register-class", "'rgpr'?");
  checkDiagnostics(
      createMIRText(RiscV, "", "frameInfo:\n  <[hasCall]>: true\n"),
      "unknown-key", "'hasCalls'?");
  checkDiagnostics(
      createMIRText(RiscV, "", "stack:\n  - { id: 0, <[szie]>: 4 }\n"),
      "unknown-key", "'size'?");
  checkDiagnostics(createMIRText(AArch64, "$x0 = COPY <[kiled]> $xzr"),
                   "unknown-name", "'killed'?");
  checkDiagnostics(
      createMIRText(AArch64, "%0:gpr64 = COPY $xzr\n$w0 = COPY %0.<[sub_23]>"),
      "unknown-name", "'sub_32'?");
  checkDiagnostics(
      createMIRText(AArch64,
                    "G_INTRINSIC_W_SIDE_EFFECTS intrinsic(<[@llvm.trpa]>)"),
      "unknown-name", "'@llvm.trap'?");
}

TEST_CASE("invalid flags are reported at their position in the RUN line") {
  checkDiagnostics(createMIRText("-mtriple=<[riscv46]>", ""), "unknown-target",
                   "'riscv64'?");
  checkDiagnostics(
      createMIRText("-mtriple=armv7 -run-pass=machine-cse,<[arm-psuedo]>", ""),
      "unknown-pass", "'arm-pseudo'?");
  checkDiagnostics(createMIRText("-mtriple=riscv64 -mattr=+m,<[+zbbb]>", ""),
                   "unknown-feature", "'+zbb'");
  checkDiagnostics(createMIRText("-mtriple=aarch64 -mcpu=<[cortex-a75x]>", ""),
                   "unknown-feature", "'cortex-a75'");
  checkDiagnostics(
      createMIRText("-mtriple=aarch64 -mcpu=apple-m1 -mattr=sve,-neon", ""));
  checkDiagnostics(createMIRText("-mtriple=aarch64 <[-debug-only=isel]>", ""),
                   "unknown-flag", "REQUIRES: asserts");
  checkDiagnostics(
      "# REQUIRES: asserts\n" +
      createMIRText("-mtriple=aarch64 -debug-only=isel -misched=shuffle", ""));
  checkDiagnostics(
      "# RUN: llc -mtriple=aarch64 -stop-after=machine-cp,1 -o - %s\n");
  checkDiagnostics(createMIRText("-mtriple=aarch64 -polly", ""));
  if (IsLLVM22)
    checkDiagnostics(
        createMIRText("-mtriple=aarch64 -regalloc-copy-weight=1", ""));
}

TEST_CASE("the message for a register that is not live names the cause") {
  // wrong-kill-flag also reports the flag.
  CHECK_CONTAINS(
      formatDiagnosticList(lintText(createMIRText(
          AArch64, "liveins: $x0\n$x1 = COPY killed $x0\n$w2 = COPY $w0"))),
      "9: error: $w0 is not live here: the COPY above has 'killed $x0' "
      "[undefined-physical-register]");
  checkDiagnostics(
      createMIRText(AArch64,
                    "liveins: $x0\nBL &g, csr_aarch64_aapcs, "
                    "implicit-def $lr, implicit $sp\n$x1 = COPY <[$x0]>"),
      "undefined-physical-register", "BL above clobbers");
  const auto NonEntryBlockDiags =
      checkDiagnostics(createMIRText(Arm, "bb.1:\n$r0 = COPY <[$r1]>"),
                       "undefined-physical-register", "bb.1");
  CHECK_FALSE(findSafeFix(NonEntryBlockDiags[0]));
}

TEST_CASE("the errors in tests/cases are also detected on other targets") {
  checkDiagnostics(createMIRText(Arm, "$r0 = COPY <[%9]>"),
                   "undefined-virtual-register", "%9");
  checkDiagnostics(createMIRText(AArch64, "$x0 = COPY <[%9]>:gpr64"),
                   "undefined-virtual-register", "%9");
  checkDiagnostics(createMIRText(Thumb, "$r0 = <[t2MOVi]> 1"),
                   "wrong-operand-count", "t2MOVi imm, pred");
  checkDiagnostics(createMIRText(RiscV, "$x10 = ADDI $x0, 1, <[2]>"),
                   "wrong-operand-count", "too many");
  checkDiagnostics(createMIRText(AArch64, "<[STACKMAP]> 1"),
                   "wrong-operand-count", "operand, operand, ...");
  checkDiagnostics(createMIRText(RiscV, "<[%17]>:fpr32 = ADDI $x0, 1"),
                   "wrong-register-class", "%17 is fpr32");
  if (IsLLVM22)
    checkDiagnostics(
        createMIRText(RiscV, "%0:_(<4 x <[i32]>>) = G_IMPLICIT_DEF"),
        "newer-syntax", "'s32'");
  checkDiagnostics(createMIRText(RiscV, "$x10 = ADD $x0, <[...]>"),
                   "llvm-crash");
  checkDiagnostics(createMIRText(Arm, "$r0 = COPY $sp <[/* open]>"),
                   "unclosed-comment");
  checkDiagnostics(createMIRText(Arm, "$r0 = COPY $sp /* a */ <[;]> b"),
                   "hash-comment", "separate line");
}

TEST_CASE("safe fixes correct errors in a function body") {
  auto CheckBodyFix = [](StringRef Target, StringRef Input,
                         StringRef Expected) {
    checkFix(createMIRText(Target, Input), createMIRText(Target, Expected));
  };
  CheckBodyFix(
      RiscV, "$x12 = ADD $a0, $a1 ; sum\n$x13 = COPY $a0",
      "liveins: $x10, $x11\n$x12 = ADD $x10, $x11 ; sum\n$x13 = COPY $x10");
  CheckBodyFix(RiscV, "# caf\xC3\xA9\n$x10 = addi $x0, #1 // one",
               "; caf\xC3\xA9\n$x10 = ADDI $x0, 1 ; one");
  CheckBodyFix(Arm, "CMPri $sp, 0, 14, $noreg /* none */",
               "CMPri $sp, 0, 14, $noreg /* none */, implicit-def $cpsr");
  CheckBodyFix(
      X86, "liveins: $eax\nCDQ debug-instr-number 1",
      "liveins: $eax\nCDQ implicit-def $eax, implicit-def $edx, implicit "
      "$eax, debug-instr-number 1");
  CheckBodyFix(
      Arm, "%0:_(s32) = G_CONSTANT -2\n%1:_(s64) = G_FCONSTANT 2",
      "%0:_(s32) = G_CONSTANT i32 -2\n%1:_(s64) = G_FCONSTANT double 2.0");
  CheckBodyFix(RiscV, "$x10 = ADDI $x0, 0x1F\n%0:_(s32) = G_CONSTANT i32 -0x10",
               "$x10 = ADDI $x0, 31\n%0:_(s32) = G_CONSTANT i32 -16");
  CheckBodyFix(Arm, "%0:_(s32) = G_FCONSTANT 1.5",
               "%0:_(s32) = G_FCONSTANT float 1.5");
  CheckBodyFix(RiscV, "successors: %bb.2\nBEQ $x0, $x0, %bb.2\nbb.1:\nbb.2:",
               "successors: %bb.2, %bb.1\nBEQ $x0, $x0, %bb.2\nbb.1:\nbb.2:");
  CheckBodyFix(RiscV, "$x10 = LW $x0, 0 :: (volatile load acquire 4, align 8)",
               "$x10 = LW $x0, 0 :: (volatile load acquire (s32), align 8)");
}

TEST_CASE("safe fixes upgrade legacy keys") {
  checkFix(
      createMIRText(Arm, "",
                    "hasEHCatchret: false\nframeInfo:\n  savePoint: '%bb.0' # "
                    "here\n  restorePoint: ''\n"),
      createMIRText(Arm, "",
                    "hasEHContTarget: false\nframeInfo:\n  savePoint: [ { "
                    "point: '%bb.0' } ] # here\n  restorePoint: []\n"));
}

TEST_CASE("a constant is corrected only to a value that LLVM accepts") {
  const std::string MarkedText =
      createMIRText(Arm, GENERATE("%0:_(s32) = G_FCONSTANT <[0.1]>",
                                  "%0:_(s16) = G_FCONSTANT <[0.1]>"));
  const std::vector<Diagnostic> Diags =
      checkDiagnostics(MarkedText, "untyped-constant", "0x3FB9");
  checkDiagnostics(
      applyEdits(Fixture(MarkedText).Text, Diags[0].Fixes.at(0).Edits));
  CHECK(checkDiagnostics(
            createMIRText(Arm, "%0:_(s32) = G_CONSTANT <[4294967296]>"),
            "untyped-constant")[0]
            .Fixes.empty());
}

TEST_CASE("a missing final newline after a comment is fixed") {
  const std::string Header = "# RUN: llc -mtriple=riscv64 -run-pass=none -o - "
                             "%s\n---\nname: f\nbody: |";
  const std::string Code = "\n  bb.0:\n    $x1 = ADDI $x0, 1 /* one */\n...";
  checkFix(Header + "-" + Code + "\n", Header + Code + "\n");
}

TEST_CASE("an instruction with too few operands produces one error") {
  CHECK(llvm::count(formatDiagnosticList(lintText(createMIRText(
                        Thumb, "liveins: $r0\n$r0 = tADDi8 $r0, 1"))),
                    '\n') == 1);
}

TEST_CASE("an unsafe fix is not applied automatically") {
  const std::string Text = createMIRText(
      RiscV, GENERATE(as<std::string>(), "$x10 = ADDDI $x0, 1",
                      "%0:_(s8) = G_CONSTANT 300",
                      IsLLVM22 ? "%0:_(f32) = G_IMPLICIT_DEF" : "%0 = COPY %1",
                      "$fa0 = IMPLICIT_DEF", "%0:_(s32) = G_FCONSTANT 0.1",
                      "%0:_(s64) = G_CONSTANT i32 1"));
  CHECK_CONTAINS(formatDiagnosticList(lintText(Text)), "error: ");
  CHECK(getFixedText(Text) == Text);
}

TEST_CASE("a dedented line produces one diagnostic and is reindented") {
  const std::string Header =
      "# RUN: llc -mtriple=armv7 -run-pass=none -o - "
      "%s\n---\nname: f\nbody: |\n  bb.0:\n    B %bb.1\n";
  checkDiagnostics(Header + "<[bb.1:]>\n    $r0 = COPY $sp\n", "dedented-line",
                   "indented");
  checkDiagnostics(Header + "  bb.1:\n\t<[$r0 = COPY $sp]>\n", "dedented-line",
                   "tab");
  checkFix(Header + "bb.1:\n# why\n %0:gpr = COPY $sp\n...\n",
           Header + "  bb.1:\n    ; why\n    %0:gpr = COPY $sp\n...\n");
  checkDiagnostics(
      Header +
      "  bb.1:\n# a comment after the body\ntracksRegLiveness: true\n");
  checkDiagnostics(
      "--- |\n  target triple = \"armv7\"\n  define void @f() { ret void "
      "}\nname: f\nbody: |\n  bb.0:\n");
}

TEST_CASE(
    "a file that is not MIR produces one diagnostic that names the cause") {
  using namespace std::string_literals;
  auto [Text, ExpectedSubstring] = GENERATE(table<std::string, std::string>(
      {{"\xFF\xFE#\0 \0R\0"s, "UTF-16"},
       {"-\0-\0-\0\n\0"s, "UTF-16"},
       {"\x7F"
        "ELF\2\1\1\0\0\0"s,
        "binary"},
       {"BC\xC0\xDE\x35"s, "bitcode"},
       {"// MIR for `main`\n\nfn main() -> () {\n    bb0: {\n", "Rust"},
       {"define void @f() {\nentry:\n  ret void\n}\n", "LLVM IR"},
       {createMIRText(RiscV, "", "stack: " + std::string(100000, '[') + "\n"),
        "nesting"},
       {createMIRText(RiscV, "",
                      "stack:\n" +
                          llvm::join(std::vector<std::string>(
                                         limits::MaxNestingDepth, "- "),
                                     "") +
                          "x\n"),
        "nesting"}}));
  const std::vector<Diagnostic> Diags = lintText(Text);
  REQUIRE(Diags.size() == 1);
  CHECK(Diags[0].Level == Severity::Error);
  CHECK_CONTAINS(Diags[0].Message, ExpectedSubstring);
}

TEST_CASE("a file that exceeds the size limit is rejected") {
  const std::vector<Diagnostic> Diags =
      lintText(std::string(limits::MaxFileBytes + 1, 'x'));
  REQUIRE(Diags.size() == 1);
  CHECK(Diags[0].Rule == "past-limit");
}
