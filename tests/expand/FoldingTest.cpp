// Tests the origins of instructions that passes merge, copy or erase.

#include "tests/expand/ExpansionFixture.h"
#include "tests/support/LLVMVersion.h"

using namespace mirls;
using namespace mirls::test;

TEST_CASE("a rematerialized constant keeps its source line") {
  CHECK_THAT(
      expandAtCursor(createRV64MIR("", "<|>%r:_(s64) = G_CONSTANT i64 5"),
                     AsmRequest),
      Catch::Matchers::StartsWith("li a0, 5  # [0x13,0x05,0x50,0x00] 4 bytes"));
}

TEST_CASE("outlined code is attributed to the lines of its first caller") {
  std::string Text =
      "# RUN: llc -mtriple=aarch64 -run-pass=machine-outliner -o - %s\n";
  for (StringRef Name : {"f", "g"})
    Text +=
        ("---\nname: " + Name +
         "\ntracksRegLiveness: true\n"
         "machineFunctionInfo: {hasRedZone: false}\nbody: |\n  bb.0:\n"
         "    $w0 = MOVZWi 1, 0\n    $w1 = MOVZWi 2, 0\n    $w2 = MOVZWi 3, 0\n"
         "    $w3 = MOVZWi 4, 0\n    RET undef $lr\n")
            .str();
  const Fixture Input(Text);
  const std::vector<Expansion> Expansions =
      expandFunctions(*Input.File, getFunctionHandles(*Input.File),
                      getValueOrThrow(getFirstConfiguration(*Input.File, {})),
                      {}, getTestContext());
  REQUIRE(Expansions.size() == 3);
  CHECK(Expansions[2].Trace->Steps.back().Code->Origins ==
        std::vector<Origin>{0, 1, 2, 3, 4});
  CHECK(Expansions[2].getSourceLine(1) == 8);
}

TEST_CASE("a paired store is folded into the remaining store") {
  CHECK(expandAtCursor(createMIRText(
            "-mtriple=aarch64 -run-pass=aarch64-ldst-opt",
            "liveins: $x0, $x1, $x2\nSTRXui $x0, $x2, 0 :: (store (s64))\n"
            "<|>STRXui $x1, $x2, 1 :: (store (s64))\nRET_ReallyLR")) ==
        "folded into line 8");
}

TEST_CASE("a PHI's copy is not attributed to an adjacent erased instruction") {
  auto CreateDiamondMIR = [](StringRef ArgumentMarker, StringRef ZeroMarker) {
    return createMIRText("-mtriple=aarch64",
                         formatv("liveins: $w0, $x1\n%0:gpr32 = COPY $w0\n"
                                 "{0}%1:gpr64sp = COPY $x1\n"
                                 "{1}%2:gpr32 = COPY $wzr\n"
                                 "CBZW %0, %bb.2\nB %bb.1\nbb.1:\n"
                                 "%3:gpr32 = LDRWui %1, 0 :: (load (s32))\n"
                                 "B %bb.2\nbb.2:\n"
                                 "%4:gpr32 = PHI %2, %bb.0, %3, %bb.1\n"
                                 "$w0 = COPY %4\nRET_ReallyLR implicit $w0",
                                 ArgumentMarker, ZeroMarker)
                             .str());
  };
  CHECK_NOT_CONTAINS(expandAtCursor(CreateDiamondMIR("<|>", ""), AsmRequest),
                     "wzr");
  CHECK_CONTAINS(expandAtCursor(CreateDiamondMIR("", "<|>"), AsmRequest),
                 "wzr");
}

TEST_CASE("a store is folded into a pair that stores the same register twice") {
  CHECK(expandAtCursor(createMIRText(
            "-mtriple=thumbv7em-none-eabi -run-pass=arm-ldst-opt",
            "liveins: $r0, $r1\n"
            "<|>t2STRi12 $r1, $r0, 8, 14, $noreg :: (store (s32))\n"
            "t2STRi12 $r1, $r0, 4, 14, $noreg :: (store (s32))\n"
            "tBX_RET 14, $noreg")) == "folded into line 9");
}

TEST_CASE("a load that folds its user's extension keeps its source line") {
  CHECK(getOpcodes(expandAtCursor(
            createRV64MIR("",
                          "%p:_(p0) = G_INTTOPTR %7\n"
                          "<|>%1:_(s32) = G_LOAD %p :: (load (s32))\n"
                          "%2:_(s32) = G_ADD %1, %1\n%r:_(s64) = G_ANYEXT %2"),
            SelectedRequest)) == "LW");
}

TEST_CASE("call sequence instructions are not folded into an unrelated earlier "
          "line") {
  auto CreateRemainderMIR = [](StringRef TrailingInstr) {
    return createMIRText(
        "-mtriple=aarch64",
        respellTypes(
            "liveins: $d0\n%0:_(s64) = COPY $d0\n%1:_(s64) = G_FADD %0, %0\n"
            "%2:_(s64) = G_FREM %1, %1\n",
            "f64") +
            TrailingInstr.str() + "\nRET_ReallyLR implicit $d0");
  };
  CHECK(expandAtCursor(CreateRemainderMIR("<|>$d0 = COPY %2"), AsmRequest) ==
        "folded into line 10");
  CHECK(expandAtCursor(
            createMIRText(
                "-mtriple=aarch64",
                "$x0 = ADDXri %stack.0, 0, 0\n"
                "<|>ADJCALLSTACKDOWN 0, 0, implicit-def $sp, implicit $sp\n"
                "BL &g, csr_aarch64_aapcs, implicit-def $lr, implicit $sp, "
                "implicit $x0\n"
                "ADJCALLSTACKUP 0, 0, implicit-def $sp, implicit "
                "$sp\nRET_ReallyLR",
                "frameInfo: {adjustsStack: true}\nstack: [{id: 0, size: 8}]\n"),
            AsmRequest) == "emits no instruction");
}

TEST_CASE("tail merging folds a common tail into the remaining copy") {
  auto CreateCommonTailIR = [](StringRef StoreMarker, StringRef CallMarker) {
    return createIRText(
        "-mtriple=riscv64", "void @f(i1 %c, ptr %p)",
        formatv("br i1 %c, label %a, label %b\n"
                "a:\n call i32 @g(i32 1)\n {0}store volatile i32 0, ptr "
                "%p\n {1}call i32 @g(i32 7)\n br label %e\n"
                "b:\n call i32 @g(i32 2)\n store volatile i32 0, "
                "ptr %p\n call i32 @g(i32 7)\n br label %e\n"
                "e:\n call i32 @g(i32 9)\n ret void",
                StoreMarker, CallMarker)
            .str());
  };
  CHECK(expandAtCursor(CreateCommonTailIR("<|>", ""), AsmRequest) ==
        "folded into line 11");
  CHECK(expandAtCursor(CreateCommonTailIR("", "<|>"), AsmRequest) ==
        "folded into line 12");
}
