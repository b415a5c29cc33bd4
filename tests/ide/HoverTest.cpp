#include "mirlib/ide/Hover.h"
#include "tests/ide/Targets.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "llvm/Support/ThreadPool.h"

using namespace mirls;
using namespace mirls::test;

static std::string getHoverText(const Fixture &Input) {
  const std::optional<Hover> Result =
      computeHover(*Input.File, Input.Cursor, getTestContext());
  return Result ? Result->Content.renderPlainText() : "";
}

static void
checkHoverContains(StringRef MarkedText,
                   std::initializer_list<StringRef> ExpectedSubstrings) {
  const std::string Text = getHoverText(Fixture(MarkedText));
  for (StringRef Substring : ExpectedSubstrings)
    CHECK_CONTAINS(Text, Substring);
}

TEST_CASE("an opcode's hover has its operands and properties") {
  checkHoverContains(createMIRText(AArch64, "$x0 = MOVK<|>Xi undef $x0, 1, 16"),
                     {"def0:gpr64 = MOVKXi use1:gpr64(tied-def 0), imm2, imm3",
                      "prints as movk; 4 bytes"});
  checkHoverContains(createMIRText(Thumb, "tBL<|> half-typed ("),
                     {"implicit-def $lr, implicit $sp", "isCall"});
  checkHoverContains(createMIRText(RiscV, "$x1 = L<|>D $x2, 0"), {"mayLoad"});
}

TEST_CASE("a physical register's hover has its names, aliases and reserved or "
          "callee-saved status") {
  checkHoverContains(createMIRText(AArch64, "liveins: $w19<|>"),
                     {"- callee-saved\n", "super-registers: $x19,", "gpr32"});
  checkHoverContains(createMIRText(AArch64, "liveins: $q8<|>"),
                     {"callee-saved sub-registers: $d8", "$d8 (dsub)"});
  checkHoverContains(
      createMIRText(Thumb, "liveins: $d1<|>"),
      {"sub-registers: $s2 (ssub_0), $s3 (ssub_1)", "super-registers: $q0"});
  checkHoverContains(createMIRText(RiscV, "liveins: $x2<|>"),
                     {"assembly name sp", "- reserved"});
  checkHoverContains(
      createMIRText("-mtriple=aarch64 -mattr=+reserve-x9", "liveins: $x9<|>"),
      {"- reserved"});
  CHECK_NOT_CONTAINS(
      getHoverText(Fixture(createMIRText(AArch64, "liveins: $x9<|>"))),
      "reserved");
  checkHoverContains(
      createMIRText(RiscV, "liveins: $x10<|>\n/* unclosed"),
      {"assembly name a0",
       "status is unknown because LLVM cannot parse the function"});
}

static std::string createKnownBitsInput(StringRef Flags, StringRef Use) {
  return createMIRText(Flags, (R"(%9:_(s32) = G_IMPLICIT_DEF
                             %mask:_(s32) = G_CONSTANT i32 -256
                             %copy:_(s32) = COPY %mask
                             %3:_(s32) = G_AND %9, %copy
                             %1:_(s32) = G_SEXT_INREG %9, 8
                             %2:_(s32) = G_ADD %mask, %mask
                             %0:_(s32) = COPY )" +
                               Use + "<|>")
                                  .str());
}

TEST_CASE("a generic register's hover has its value or known bits") {
  const char *Flags = GENERATE(AArch64, Thumb, RiscV);
  checkHoverContains(createKnownBitsInput(Flags, "%copy"),
                     {"value: -256 (0xffffff00)"});
  checkHoverContains(createKnownBitsInput(Flags, "%3"),
                     {"known bits: ?{24} 00000000", "1 definition:",
                      "%3:_(s32) = G_AND %9, %copy  ; line 10"});
  checkHoverContains(createKnownBitsInput(Flags, "%1"), {"sign bits: 25"});
  checkHoverContains(createKnownBitsInput(Flags, "%2"), {"value: -512"});
}

TEST_CASE("in a large file, known bits are computed asynchronously after the "
          "first hover") {
  const Fixture Input(createKnownBitsInput(RiscV, "%3") +
                      std::string(3000, '\n'));
  CHECK_FALSE(hoverNeedsBackend(*Input.File, Input.Cursor, getTestContext()));
  CHECK_NOT_CONTAINS(getHoverText(Input), "known bits");
  prefetchHoverData(Input.File, Input.Cursor, getTestContext());
  getTestContext().Threads->wait();
  CHECK_CONTAINS(getHoverText(Input), "known bits");
}

TEST_CASE("a block's hover has its edges and live-ins") {
  checkHoverContains(
      createMIRText(AArch64, R"(successors: %bb.1(0x60000000), %bb.2(0x20000000)
                             liveins: $x0, $w1
                             bb.1:
                             B %bb.0<|>
                             bb.2:)"),
      {"predecessors: %bb.1", "successors: %bb.1 (75.0%), %bb.2 (25.0%)",
       "live-ins: $x0, $w1"});
  checkHoverContains(
      createMIRText(Thumb, "t2B %bb.2, 14, $noreg\nbb.1:\nbb.2<|>:"),
      {"predecessors: %bb.0, %bb.1", "no successors"});
  checkHoverContains(createMIRText(RiscV, "PseudoRET\nbb.1<|>:"),
                     {"no predecessors"});
}

TEST_CASE("slots, immediates, classes and masks have hovers") {
  checkHoverContains(
      createMIRText(RiscV, "$x1 = LD %stack.4<|>, 0",
                    "stack:\n  - { id: 4, size: 8, type: spill-slot }\n"),
      {"stack slot %stack.4, line 6, 1 use", "size: 8", "type: spill-slot"});
  checkHoverContains(createMIRText(RiscV, "$x1 = ADDI $x2, -16<|>"),
                     {"-16 (0xfffffffffffffff0)"});
  checkHoverContains(createMIRText(Thumb, "t2Bcc %bb.0, 1<|>1, $cpsr"),
                     {"11 (0xb)", "CC::lt"});
  checkHoverContains(createMIRText(AArch64, "%0:_(s8) = G_CONSTANT i8 2<|>00"),
                     {"-56 (0xc8)"});
  checkHoverContains(createMIRText(Thumb, "%0:tg<|>pr = COPY $r0"),
                     {"8 registers of 32 bits"});
  checkHoverContains(createMIRText(AArch64, "$w0 = COPY %0.sub<|>_32"),
                     {"32 bits from bit 0"});
  checkHoverContains(createMIRText(RiscV, "PseudoCALL &f, csr_ilp32d<|>_lp64d"),
                     {"$x27", "$f8_d"});
}

TEST_CASE(
    "a function's hover has its stage and the reason for each false property") {
  auto CreateInputWithCursorOnName = [](StringRef Flags, StringRef Body,
                                        StringRef Keys = "") {
    std::string Text = createMIRText(Flags, Body, Keys);
    return Text.insert(Text.find("name: f") + strlen("name: "), "<|>");
  };
  checkHoverContains(
      CreateInputWithCursorOnName(AArch64,
                                  "%0:gpr64 = COPY $x0\n%0:gpr64 = COPY $x1"),
      {"out of SSA", "isSSA: false, inferred: line 8 defines %0 again",
       "noPhis: true, inferred",
       "noVRegs: false, inferred: line 7 references %0"});
  checkHoverContains(
      CreateInputWithCursorOnName(RiscV, "%0:_(s64) = G_PHI %0, %bb.0",
                                  "legalized: true\n"),
      {"generic and legalized", "noPhis: false, inferred: line 8 has a G_PHI"});
  checkHoverContains(
      CreateInputWithCursorOnName(Thumb, "$r0 = COPY $r1", "isSSA: false\n"),
      {"after register allocation", "isSSA: false, set on line 5"});
  checkHoverContains(
      CreateInputWithCursorOnName(Thumb, "nonsense"),
      {"properties are unknown because LLVM cannot parse the function"});
}

TEST_CASE("keys, passes and features have hovers") {
  checkHoverContains(
      createMIRText(AArch64, "", "frameInfo:\n  has<|>Calls: true\n"),
      {"key frameInfo.hasCalls: boolean", "The function contains a call."});
  checkHoverContains(
      createMIRText(RiscV, "", "stack:\n  - { id: 0, si<|>ze: 8 }\n"),
      {"number, required"});
  CHECK(getHoverText(Fixture(createMIRText(Thumb, "", "no<|>Such: 1\n"))) ==
        "");
  checkHoverContains("# RUN: llc -run-pass=none,machine-<|>cp %s",
                     {"Copy Propagation"});
  checkHoverContains("# RUN: llc -mtriple=riscv64 -mattr=+m,+z<|>ba %s",
                     {"Address Generation"});
}

TEST_CASE("an IR name's hover shows its definition with Markdown escaping") {
  const Fixture Input(R"(
--- |
  declare void @"a`*b"(i32)
...
---
name: f
body: |
  bb.0:
    BL @"a`*b"<|>
)");
  CHECK_FALSE(hoverNeedsBackend(*Input.File, Input.Cursor, getTestContext()));
  CHECK(computeHover(*Input.File, Input.Cursor, getTestContext())
            ->Content.renderMarkdown() ==
        "**global** `` @\"a`*b\" ``, line 2\n\n"
        "```llvm\ndeclare void @\"a`*b\"(i32)\n```");
}
