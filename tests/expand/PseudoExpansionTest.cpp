// Tests the passes after selection: pseudo expansion, frame lowering and the
// assembly printer.

#include "tests/expand/ExpansionFixture.h"
#include "tests/support/LLVMVersion.h"

using namespace mirls;
using namespace mirls::test;

TEST_CASE("AArch64's pseudos expand") {
  auto ExpandBody = [](StringRef Body) {
    return expandAtCursor(createMIRText(
        respellPasses("-mtriple=aarch64 -mattr=+sve "
                      "-run-pass=postrapseudos,aarch64-expand-pseudo"),
        "liveins: $x0, $x1, $x2, $z0, $z1, $z2, $p0\n<|>" + Body.str()));
  };
  CHECK(ExpandBody("$x0 = MOVi64imm 305419896") ==
        "$x0 = MOVZXi 22136, 0\n$x0 = MOVKXi $x0, 4660, 16");
  CHECK(ExpandBody("$x0 = COPY $x1") == "$x0 = ORRXrs $xzr, $x1, 0");
  CHECK(getOpcodes(ExpandBody("$z0 = FADD_ZPZZ_S_UNDEF $p0, $z1, $z2")) ==
        "BUNDLE MOVPRFX_ZZ FADD_ZPmZ_S");
  CHECK(getOpcodes(ExpandBody("$q3 = BSPv16i8 $q0, $q1, $q2")) ==
        "ORRv16i8 BSLv16i8");
  CHECK(getOpcodes(ExpandBody("$x0 = LOADgot target-flags(aarch64-got) @f")) ==
        "ADRP LDRXui");
  const std::string LoopText = ExpandBody(
      "early-clobber $x8, early-clobber $w9 = CMP_SWAP_64 $x0, $x1, $x2");
  CHECK(getOpcodes(LoopText) == "MOVZWi LDAXRX SUBSXrs Bcc STLXRX CBNZW");
  CHECK_CONTAINS(LoopText, "CBNZW $w9, %bb.1");
}

TEST_CASE("finalize-isel adds blocks and PHIs") {
  CHECK(getOpcodes(expandAtCursor(createMIRText(
            "-mtriple=aarch64 -run-pass=finalize-isel",
            "liveins: $q0, $nzcv\n%0:fpr128 = COPY $q0\n<|>%1:fpr128 "
            "= F128CSEL %0, %0, 0, implicit $nzcv\n"
            "$q0 = COPY %1\nRET_ReallyLR implicit $q0",
            "noPhis: false\n"))) == "Bcc B PHI");
}

TEST_CASE("ARM's pseudos expand") {
  auto ExpandBody = [](StringRef Triple, StringRef Body) {
    return getOpcodes(expandAtCursor(
        createMIRText("-run-pass=arm-pseudo -mtriple=" + Triple.str(), Body)));
  };
  CHECK(ExpandBody("armv7", "<|>$r0 = MOVi32imm 305419896") ==
        "MOVi16 MOVTi16");
  CHECK(ExpandBody("thumbv7", "<|>$r0 = t2MOVi32imm 305419896") ==
        "t2MOVi16 t2MOVTi16");
  CHECK(ExpandBody("thumbv6m", "<|>$r0 = tLDRLIT_ga_abs @f") == "tLDRpci");
}

TEST_CASE("RISC-V's four pseudo expansion passes run") {
  auto ExpandBody = [](StringRef Pass, StringRef Body) {
    return getOpcodes(expandAtCursor(createMIRText(
        "-mtriple=riscv32 -mattr=+a -run-pass=" + respellPasses(Pass),
        "liveins: $x10, $x11\n<|>" + Body.str())));
  };
  CHECK(ExpandBody("riscv-prera-expand-pseudo", "%0:gpr = PseudoLLA @f") ==
        "AUIPC ADDI");
  CHECK(ExpandBody("riscv-post-ra-expand-pseudo",
                   "$x10 = PseudoMovImm 74565") == "LUI ADDI");
  // In later versions, an opcode's number replaces the condition.
  if (IsLLVM22)
    CHECK(ExpandBody("riscv-expand-pseudo",
                     "$x10 = PseudoCCMOVGPR $x10, $x11, 1, $x10, $x11") ==
          "BEQ ADDI");
  CHECK(ExpandBody(
            "riscv-expand-atomic-pseudo",
            "early-clobber $x12, early-clobber $x13 = PseudoAtomicLoadNand32 "
            "$x10, $x11, 2") == "LR_W AND XORI SC_W BNE");
}

/// Creates a function whose slot %stack.5 has a large offset from the stack
/// pointer.
static std::string createFrameMIR(StringRef Triple, StringRef Body) {
  return createMIRText(
      respellPasses("-run-pass=prologepilog -mtriple=") + Triple.str(), Body,
      "stack:\n  - { id: 5, size: 8, alignment: 8 }\n"
      "  - { id: 2, size: 8000, alignment: 8 }\n");
}

TEST_CASE("frame indices get their final offsets") {
  CHECK(expandAtCursor(createFrameMIR(
            "aarch64", "<|>$x0 = LDRXui %stack.5, 0\nRET_ReallyLR")) ==
        "$x0 = LDRXui $sp, 1001");
  CHECK_THAT(getOpcodes(expandAtCursor(createFrameMIR(
                 "riscv64", "<|>$x10 = LD %stack.5, 0\nPseudoRET"))),
             Catch::Matchers::Matches("(LUI ADD|PseudoAddUpperImm) LD"));
  CHECK(getOpcodes(expandAtCursor(createFrameMIR(
            "armv7",
            "<|>$r0 = LDRi12 %stack.5, 0, 14, $noreg\nBX_RET 14, $noreg"))) ==
        "ADDri LDRi12");
  CHECK(
      getOpcodes(expandAtCursor(createFrameMIR(
          "thumbv7",
          "<|>$r0 = t2LDRi12 %stack.5, 0, 14, $noreg\ntBX_RET 14, $noreg"))) ==
      "t2ADDri t2LDRi12");
  CHECK(getOpcodes(expandAtCursor(createFrameMIR(
            "thumbv6m", "<|>$r0 = tADDframe %stack.5, 0, implicit-def "
                        "$cpsr\ntBX_RET 14, $noreg"))) == "tLDRpci tADDhirr");
}

TEST_CASE("the prologue and epilogue are attributed to the function") {
  const std::string ReturnText =
      createFrameMIR("aarch64", "$x0 = LDRXui %stack.5, 0\n<|>RET_ReallyLR");
  CHECK(expandAtCursor(ReturnText) == "RET_ReallyLR");
  CHECK_CONTAINS(expandAtCursor(ReturnText, {}, origin::Prologue),
                 "frame-setup SUBXri $sp");
  CHECK_CONTAINS(expandAtCursor(ReturnText, {}, origin::Epilogue),
                 "frame-destroy ADDXri $sp");
  CHECK(getOpcodes(expandAtCursor(createFrameMIR(
            "thumbv6m", "$r0 = tADDframe %stack.5, 0, implicit-def "
                        "$cpsr\n<|>tBX_RET 14, $noreg"))) == "tPOP_RET");
}

TEST_CASE("the pipeline resumes from the function's lowering state") {
  const std::string CopyMIR = createMIRText(
      "-mtriple=riscv64", "liveins: $x10\n%0:gpr = COPY $x10\n<|>%1:gpr = ADDI "
                          "%0, 1\n$x10 = COPY %1\nPseudoRET implicit $x10");
  CHECK(expandAtCursor(CopyMIR, {Stage::Legalized}) == "%1:gpr = ADDI %0, 1");
  CHECK(expandAtCursor(CopyMIR, FrameRequest) ==
        "renamable $x10 = ADDI killed renamable $x10, 1");
  // The RUN line's pass comes after pseudo expansion, but the input still has a
  // pseudo.
  CHECK(getOpcodes(expandAtCursor(
            createMIRText("-mtriple=aarch64 -run-pass=branch-relaxation",
                          "<|>RET_ReallyLR"),
            ExpandedRequest)) == "RET");
}

TEST_CASE("assembly has its encoding, size and latency") {
  auto ExpandBody = [](StringRef Flags, StringRef Body) {
    return expandAtCursor(
        createMIRText(Flags.str() + respellPasses(" -run-pass=postrapseudos"),
                      Body),
        AsmRequest);
  };
  CHECK(
      ExpandBody("-mtriple=aarch64 -mcpu=cortex-a55",
                 "liveins: $x1\n<|>$x0 = MADDXrrr $x1, $x1, $xzr\nRET_ReallyLR "
                 "implicit $x0") ==
      "mul x0, x1, x1  // [0x20,0x7c,0x01,0x9b] 4 bytes, latency 4");
  CHECK_CONTAINS(
      ExpandBody(
          "-mtriple=riscv32 -mattr=+c",
          "liveins: $x10\n<|>$x10 = ADDI $x10, 1\nPseudoRET implicit $x10"),
      "addi a0, a0, 1  # [0x05,0x05] 2 bytes");
  CHECK_CONTAINS(ExpandBody("-mtriple=armv7", "<|>BX_RET 14, $noreg"),
                 "bx lr  @ [0x1e,0xff,0x2f,0xe1] 4 bytes");
  CHECK_CONTAINS(ExpandBody("-mtriple=thumbv6m", "<|>tBX_RET 14, $noreg"),
                 "bx lr  @ [0x70,0x47] 2 bytes");
  CHECK_CONTAINS(ExpandBody("-mtriple=thumbv7",
                            "<|>$r0 = t2MOVi16 4660, 14, $noreg\ntBX_RET 14, "
                            "$noreg, implicit $r0"),
                 "movw r0, #4660  @ [0x41,0xf2,0x34,0x20] 4 bytes");
}
