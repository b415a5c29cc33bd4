#include "mirlib/ide/Completion.h"
#include "tests/ide/Targets.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include "llvm/ADT/StringExtras.h"

using namespace mirls;
using namespace mirls::test;

static CompletionResult getCompletions(StringRef MarkedText) {
  const Fixture Input(MarkedText);
  return computeCompletions(*Input.File, Input.Cursor, getTestContext());
}

/// Checks the completion labels at the cursor in \p MarkedText. \p Expected is
/// a space-separated list; a trailing `...` allows additional labels.
static void checkLabels(StringRef MarkedText, StringRef Expected) {
  INFO(MarkedText.str());
  std::string Labels;
  for (const CompletionItem &Item : getCompletions(MarkedText).Items)
    Labels += Item.Label + " ";
  if (Expected.consume_back(" ..."))
    Labels = Labels.substr(0, Expected.size() + 1);
  CHECK(StringRef(Labels).rtrim() == Expected);
}

static CompletionItem getFirstItem(StringRef MarkedText) {
  const CompletionResult Result = getCompletions(MarkedText);
  REQUIRE_FALSE(Result.Items.empty());
  return Result.Items.front();
}

TEST_CASE("an opcode completes with its operands and implicit operands") {
  CHECK(
      getFirstItem(createMIRText(AArch64, "%7:gpr64 = COPY $x0\nsubsxrr<|>"))
          .Snippet ==
      R"(%${1:8}:gpr64 = SUBSXrr ${2:gpr64}, ${3:gpr64}, implicit-def \$nzcv)");
  CHECK(
      getFirstItem(createMIRText(Thumb, "$r0 = t2ADDri<|>")).Snippet ==
      R"(t2ADDri ${1:gprnopc}, ${2:imm}, ${3:14}, ${4:\$noreg}, ${5:\$noreg})");
  CHECK(getFirstItem(createMIRText(RiscV, "$x1 = COPY $x2\nADDI<|>")).Snippet ==
        "${1:gpr} = ADDI ${2:gpr}, ${3:imm}");
  CHECK(getFirstItem(createMIRText(RiscV, "G_ZEXT<|>")).Snippet ==
        "%${1:0}:_(${2:type0}) = G_ZEXT ${3:type1}");
}

TEST_CASE("an opcode completes without a snippet if operands follow it") {
  const CompletionItem Item =
      getFirstItem(createMIRText(RiscV, "$x1 = ADDI<|> $x2, 1"));
  CHECK(Item.Snippet.empty());
  CHECK(Item.Detail == "def0:gpr = ADDI use1:gpr, imm2");
}

TEST_CASE(
    "opcodes used in the function rank first, and long lists are truncated") {
  const std::string Text = createMIRText(RiscV, "PseudoRET\nPseudo<|>");
  checkLabels(Text, "PseudoRET ...");
  CHECK(getCompletions(Text).IsIncomplete);
  CHECK(getCompletions(Text).Items.size() == 100);
  CHECK_FALSE(getCompletions(createMIRText(RiscV, "SH3ADD<|>")).IsIncomplete);
}

TEST_CASE("completion lists only compatible registers, sorted by distance") {
  checkLabels(createMIRText(AArch64, R"(%0:gpr64 = COPY $x0
                             %1:gpr32 = COPY $w1
                             %2:gpr64common = COPY $x2
                             %3:_(s64) = COPY $x3
                             %4:gpr64 = ADDXrr %<|>)"),
              "%2 %0");
  checkLabels(createMIRText(RiscV, R"(%a:_(s64) = COPY $x10
                           %b:_(s32) = G_TRUNC %a
                           %c:_(s64) = G_ADD %a, %<|>)"),
              "%a");
  checkLabels(createMIRText(Thumb, "liveins: $r9, $r5\n$r0 = tMOVSr $<|>"),
              "$r5 $r0 $r1 $r2 $r3 $r4 $r6 $r7");
  checkLabels(createMIRText(RiscV, "$f1_d = FADD_D $f31<|>"), "$f31_d");
  checkLabels(createMIRText(AArch64, "%3:gpr64 = COPY $x0\n%<|>"), "%4 %3");
}

TEST_CASE("classes, banks, types and sub-register indices complete") {
  checkLabels(createMIRText(AArch64, "%0:<|> = ADDWrr"), "gpr32 ...");
  checkLabels(createMIRText(RiscV, "%0:<|> = G_ADD"), "_ vrb fprb gprb ...");
  checkLabels(createMIRText(Thumb, "%0:_(s7) = G_IMPLICIT_DEF\n%1:_(<|>"),
              "s7 s32 ...");
  checkLabels(
      createMIRText(AArch64, "%0:gpr64 = COPY $x0\n%1:gpr32 = COPY %0.<|>"),
      "sub_32");
  checkLabels(
      createMIRText(Thumb, "%0:dpr = REG_SEQUENCE %1, %subreg.ssub_0<|>"),
      "%subreg.ssub_0 ...");
}

TEST_CASE("completion lists blocks, stack slots and IR names") {
  checkLabels(createMIRText(AArch64, "B %<|>\nbb.4:"), "%bb.0 %bb.4");
  checkLabels(createMIRText(Thumb, "successors: %bb.0, <|>\nbb.1:"),
              "%bb.0 %bb.1");
  checkLabels(
      createMIRText(RiscV, "$x1 = LD %<|>", "stack:\n  - {id: 3, size: 8}\n"),
      "%stack.3");
  const std::string PrefixWithIR = R"(# RUN: llc -mtriple=riscv64 %s
--- |
  @g = global i32 0
  define void @f(ptr %p) { ret void }
  define void @other(ptr %q) { ret void }
...
---
name: f
body: |
  bb.0:
    )";
  checkLabels(PrefixWithIR + "$x1 = LD $x2, 0 :: (load (s64) from %<|>",
              "%ir.p");
  checkLabels(PrefixWithIR + "PseudoCALL @<|>", "@g @f @other");
  checkLabels(PrefixWithIR + "\n...\n---\nname: <|>", "other");
}

TEST_CASE("predicates, intrinsics, flags and masks complete") {
  checkLabels(createMIRText(RiscV, "%0:_(s1) = G_ICMP <|>"),
              "intpred floatpred ...");
  checkLabels(createMIRText(RiscV, "%0:_(s1) = G_ICMP intpred(sl<|>"),
              "slt sle");
  checkLabels(createMIRText(Thumb, "%0:_(s1) = G_FCMP floatpred(oe<|>"),
              "oeq ...");
  checkLabels(
      createMIRText(AArch64, "G_INTRINSIC intrinsic(@llvm.aarch64.crc32b<|>"),
      "@llvm.aarch64.crc32b ...");
  checkLabels(createMIRText(RiscV, "$x1 = LUI target-flags(riscv-hi<|>"),
              "riscv-hi ...");
  checkLabels(createMIRText(Thumb, "$sp = frame-s<|>"), "frame-setup ...");
  checkLabels(createMIRText(Thumb, "$r0 = COPY kil<|>"), "killed");
  checkLabels(createMIRText(AArch64, "BL @f, csr_aarch64_aap<|>"),
              "csr_aarch64_aapcs ...");
  checkLabels(createMIRText(AArch64, "$x0 = SUBSXrr $x0, $x1, <|>"),
              "implicit-def $nzcv ...");
  checkLabels(createMIRText(RiscV, "$x1 = LD $x2, 0 :: (vol<|>"),
              "volatile ...");
}

TEST_CASE(
    "completion lists only tokens that the grammar accepts at the cursor") {
  checkLabels(createMIRText(RiscV, "$x1 = ADDI $x2, <|>"), "");
  checkLabels(createMIRText(
                  RiscV, "$x1 = LD $x2, 0 :: (load (s64) from call-entry @<|>"),
              "@f");
  checkLabels(createMIRText(AArch64, "CFI_INSTRUCTION <|>"),
              "def_cfa_offset offset ...");
  checkLabels(createMIRText(AArch64, "CFI_INSTRUCTION offset $w30<|>"),
              "$w30 ...");
  checkLabels(createMIRText(Thumb, "%0:_(s32) = G_CONSTANT <|>"),
              "i32 i64 ...");
  checkLabels(createMIRText(Thumb, "%0:_(s32) = G_FCONSTANT d<|>"), "double");
  checkLabels(
      createMIRText(RiscV, "$x1 = LD $x2, 0 :: (load (s64) from <|>",
                    "stack: [{id: 3, size: 8}]\n"),
      "@f stack constant-pool jump-table got call-entry unknown-address "
      "%stack.3");
  checkLabels(createMIRText(RiscV, "G_BR %bb.0\n%0:_(s64) = G_<|>"),
              "G_OR ...");
}

TEST_CASE("a register completes from its assembly name") {
  const CompletionItem Item =
      getFirstItem(createMIRText(RiscV, "$x1 = ADDI $a0<|>"));
  CHECK(Item.Label == "$a0");
  CHECK(Item.InsertText == "$x10");
}

TEST_CASE("YAML keys and values complete") {
  auto CreateFileWithKeys = [](StringRef KeysText) {
    return createMIRText(AArch64, "", KeysText);
  };
  checkLabels(CreateFileWithKeys("regB<|>\n"), "regBankSelected");
  checkLabels(CreateFileWithKeys("tracksR<|>\n"), "tracksDebugUserValues");
  checkLabels(CreateFileWithKeys("frameInfo:\n  stackS<|>\n"), "stackSize ...");
  checkLabels(CreateFileWithKeys("stack:\n- { id: 0,\n    <|>\n"),
              "size name type ...");
  checkLabels(CreateFileWithKeys("stack:\n  - { id: 0, type: <|> }\n"),
              "default spill-slot variable-sized");
  checkLabels(CreateFileWithKeys("legalized: <|>\n"), "true false");
  checkLabels(
      CreateFileWithKeys("registers:\n  - { id: 0, class: gpr64s<|> }\n"),
      "gpr64sp ...");
  checkLabels(CreateFileWithKeys("liveins:\n  - { reg: '$x19<|>' }\n"),
              "$x19 ...");
  checkLabels(CreateFileWithKeys("machineFunctionInfo:\n  hasRed<|>\n"),
              "hasRedZone ...");
  checkLabels(createMIRText(RiscV, "", "machineFunctionInfo:\n  varArgsS<|>\n"),
              "varArgsSaveSize");
  checkLabels(createMIRText(Thumb, "", "machineFunctionInfo:\n  isLR<|>\n"),
              "isLRSpilled");
  CHECK(getFirstItem(CreateFileWithKeys("legali<|>\n")).Snippet ==
        "legalized: ${1|true,false|}");
}

TEST_CASE("a RUN line completes flags, passes, triples, CPUs and features") {
  checkLabels("# RUN: llc -run-p<|>", "-run-pass ...");
  checkLabels("# RUN: llc -run-pass=legalizer,machine-cs<|>",
              "machine-cse ...");
  checkLabels("# RUN: llc -stop-after \\\n# RUN: -x -run-pass finalize-i<|>",
              "finalize-isel ...");
  checkLabels("# RUN: llc -passes=machine-cs<|>", "machine-cse ...");
  checkLabels("# RUN: llc -mtriple=thumbv7e<|>", "thumbv7em ...");
  checkLabels("# RUN: llc -mtriple=aarch64-lin<|>", "linux ...");
  checkLabels("# RUN: llc -mtriple=aarch64 %s\n# RUN: llc -mtriple=arm "
              "-mcpu=cortex-m8<|> %s",
              "cortex-m85");
  checkLabels("# RUN: llc -mtriple=riscv64 -mattr=+m,-zbb<|> %s", "-zbb ...");
  checkLabels("# RUN: llc %s | FileCheck -<|>", "");
  checkLabels("# RUN: llc %s | FileCheck --check-prefix=<|>\n# OWN: x\n",
              "OWN");
}

TEST_CASE("completion applies to CHECK lines but not to ordinary comments") {
  const std::string RunLineText = "# RUN: llc %s | FileCheck %s\n";
  checkLabels(RunLineText + "# CHECK: [[A:%0]]\n# CHECK: [[B:%1]] = [[<|>",
              "B A");
  checkLabels(RunLineText + "# CHECK-N<|>", "CHECK-NEXT: CHECK-NOT: ...");
  checkLabels(createMIRText(AArch64, "; ADD<|>"), "");
}

TEST_CASE(
    "completion replaces only the current word in a file with a BOM and CRLF") {
  const Fixture Input(
      "\xEF\xBB\xBF# RUN: llc -mtriple=riscv64 %s\r\n---\r\n"
      "name: f\r\nbody: |\r\n  bb.0:\r\n    $x1 = nonsense (\r\n"
      "    $x1 = ADD <[$x3<|>]>, $x4\r\n");
  const CompletionResult Result =
      computeCompletions(*Input.File, Input.Cursor, getTestContext());
  CHECK(Result.ReplacementRange == Input.Ranges[0]);
  CHECK(Result.Items.at(0).Label == "$x3");
}

TEST_CASE("every test skeleton passes llc and FileCheck") {
  const CompletionResult Result = getCompletions("<|>\n");
  REQUIRE(Result.Items.size() == 25);
  const TempDirectory Directory;
  for (const CompletionItem &Item : Result.Items) {
    INFO(Item.InsertText);
    const SourceFile::Ptr File = SourceFile::parse("new.mir", Item.InsertText);
    std::vector<std::string> Arguments =
        File->getTestScript().LlcCommands.at(0).Flags.getArguments();
    const std::string Path = Directory.writeText("new.mir", Item.InsertText);
    llvm::append_values(Arguments, Path, "-o", "-");
    const ProcessResult LlcResult = runLlc(Arguments);
    CHECK(LlcResult.Stderr == "");
    CHECK(runProcess({MIRLS_FILECHECK, Path}, LlcResult.Stdout).ExitCode == 0);
  }
}

TEST_CASE("a sole exact match is not offered") {
  checkLabels(createMIRText(AArch64, "%2:gpr64 = COPY $x0\n$x0 = COPY %2<|>"),
              "");
  checkLabels(createMIRText(AArch64, "%25:gpr64 = COPY $x0\n$x0 = COPY %2<|>"),
              "%25");
}
