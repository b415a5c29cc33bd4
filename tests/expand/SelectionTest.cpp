// Tests each instruction selector on each target that has it.

#include "tests/expand/ExpansionFixture.h"
#include "tests/support/LLVMVersion.h"

using namespace mirls;
using namespace mirls::test;

TEST_CASE("GlobalISel selects, folds and erases on RISC-V") {
  auto CreateShiftAddMIR = [](StringRef ShiftMarker, StringRef AddMarker) {
    return createRV64MIR(
        "-mattr=+zba",
        formatv("%3:_(s64) = G_CONSTANT i64 3\n{0}%4:_(s64) = G_SHL %7, %3\n"
                "{1}%r:_(s64) = G_ADD %4, %7",
                ShiftMarker, AddMarker)
            .str());
  };
  CHECK(expandAtCursor(CreateShiftAddMIR("", "<|>"), SelectedRequest) ==
        "%r:gpr = SH3ADD %7, %7");
  CHECK(expandAtCursor(CreateShiftAddMIR("<|>", ""), SelectedRequest) ==
        "folded into line 11");
  CHECK(expandAtCursor(createRV64MIR("", "<|>%r:_(s64) = G_CONSTANT i64 74565"),
                       SelectedRequest) ==
        "%new0:gpr = LUI 18\n%r:gpr = ADDI %new0, 837");
  CHECK(expandAtCursor(
            createRV64MIR(
                "", "<|>%1:_(s64) = G_XOR %7, %7\n%r:_(s64) = G_ADD %7, %7"),
            SelectedRequest) == "erased as dead");
  CHECK(
      getOpcodes(expandAtCursor(
          createGenericMIR("-mtriple=riscv32 -mattr=+f", "$f10_f", "s32",
                           "<|>%r:_(s32) = G_FCONSTANT float 1.0", "PseudoRET"),
          SelectedRequest)) == "LUI FMV_W_X");
}

TEST_CASE("GlobalISel selects compares and selects on RISC-V") {
  auto CreateSelectMIR = [](StringRef CompareMarker, StringRef SelectMarker) {
    return createRV64MIR("",
                         formatv("%1:_(s64) = G_BSWAP %7\n{0}%2:_(s1) = G_ICMP "
                                 "intpred(slt), %7, %1\n"
                                 "{1}%r:_(s64) = G_SELECT %2, %1, %7",
                                 CompareMarker, SelectMarker)
                             .str());
  };
  CHECK(expandAtCursor(CreateSelectMIR("<|>", ""), SelectedRequest) ==
        "folded into line 11");
  CHECK(
      getOpcodes(expandAtCursor(CreateSelectMIR("", "<|>"), SelectedRequest)) ==
      "Select_GPR_Using_CC_GPR");
}

TEST_CASE("GlobalISel stops at each of its stages on AArch64") {
  const std::string RemainderMIR = respellTypes(createAArch64MIR(
      "%1:_(s64) = G_FREEZE %7\n<|>%r:_(s64) = G_SREM %7, %1"));
  CHECK(getOpcodes(expandAtCursor(RemainderMIR, {Stage::Legalized})) ==
        "G_SDIV G_MUL G_SUB");
  CHECK_CONTAINS(expandAtCursor(RemainderMIR, {Stage::RegBank}),
                 respellTypes("%r:gpr(s64) = G_SUB %7, %new1"));
  CHECK(getOpcodes(expandAtCursor(RemainderMIR, SelectedRequest)) ==
        "SDIVXr MADDXrrr SUBSXrr");
}

TEST_CASE("GlobalISel runs the target's lowering between its passes") {
  CHECK(getOpcodes(expandAtCursor(
            createGenericMIR("-mtriple=aarch64", "$q0", "<4 x s32>",
                             "<|>%r:_(<4 x s32>) = G_SHUFFLE_VECTOR %7, %7, "
                             "shufflemask(0, 4, 1, 5)",
                             "RET_ReallyLR"),
            SelectedRequest)) == "ZIP1v4i32");
}

TEST_CASE("GlobalISel selects on ARM and Thumb2") {
  auto SelectAdd = [](StringRef Triple, StringRef ReturnText) {
    return getOpcodes(expandAtCursor(
        createGenericMIR(Triple, "$r0", "s32", "<|>%r:_(s32) = G_ADD %7, %7",
                         ReturnText),
        SelectedRequest));
  };
  CHECK(SelectAdd("-mtriple=armv7", "BX_RET 14, $noreg,") == "ADDrr");
  CHECK(SelectAdd("-mtriple=thumbv7", "tBX_RET 14, $noreg,") == "t2ADDrr");
}

TEST_CASE("a selection failure reports the legalizer action and the missing "
          "feature") {
  CHECK(expandAtCursor(
            createMIRText("-mtriple=riscv64 -run-pass=instruction-select",
                          "liveins: $x10\n%7:gprb(s64) = COPY $x10\n"
                          "<|>%3:gprb(s64) = G_MUL %7, %7\n$x10 = COPY %3",
                          "legalized: true\nregBankSelected: true\n")) ==
        IllegalInstrMessage +
            ": %3:gprb(s64) = G_MUL %7, %7. The legalizer's action is "
            "Libcall, so the instruction is not legal. It works with "
            "-mattr=+zmmul "
            "or +m.");
}

TEST_CASE("FastISel selects on AArch64, ARM and Thumb2") {
  auto SelectWithFastISel = [](StringRef Triple, StringRef Signature,
                               StringRef Body) {
    return getOpcodes(expandAtCursor(
        createIRText("-O0 -mtriple=" + Triple.str(), Signature, Body),
        {.RequestedSelector = Selector::FastISel}));
  };
  const char *AddIR = "<|>%s = add i32 %a, %a\nret i32 %s";
  CHECK(SelectWithFastISel("aarch64", "i32 @f(i32 %a)", AddIR) == "ADDWrr");
  CHECK(SelectWithFastISel("armv7-linux-gnueabi", "i32 @f(i32 %a)", AddIR) ==
        "ADDrr");
  CHECK_CONTAINS(
      SelectWithFastISel("thumbv7-apple-ios", "i32 @f(i32 %a)", AddIR),
      "t2ADDrr");
  CHECK(SelectWithFastISel("aarch64", "i64 @f(i32 %a)",
                           "<|>%s = sext i32 %a to i64\nret i64 %s") ==
        "SUBREG_TO_REG SBFMXri");
  CHECK(SelectWithFastISel("armv7-linux-gnueabi", "i32 @f(ptr %p)",
                           "<|>%v = load i32, ptr %p\nret i32 %v") == "LDRi12");
  CHECK(SelectWithFastISel("aarch64", "i32 @f(i32 %a)",
                           "<|>%c = call i32 @g(i32 %a)\nret i32 %c") ==
        "ADJCALLSTACKDOWN COPY BL ADJCALLSTACKUP COPY");
}

TEST_CASE("target-independent FastISel selects extractvalue") {
  CHECK(
      expandAtCursor(
          createIRText("-O0 -mtriple=aarch64", "i32 @f(ptr %p)",
                       "%c = call {i32, i32} %p()\n<|>%e = extractvalue {i32, "
                       "i32} %c, 1\nret i32 %e"),
          {.RequestedSelector = Selector::FastISel}) == "folded into line 5");
}

TEST_CASE("FastISel fallbacks and targets without FastISel are reported") {
  const TraceRequest FastISelRequest{.RequestedSelector = Selector::FastISel};
  CHECK_CONTAINS(
      expandAtCursor(createIRText("-O0 -mtriple=aarch64", "i32 @f(ptr %p)",
                                  "<|>%v = load i32, ptr %p\n"
                                  "%w = sext i32 %v to i128\n%m = mul i128 %w, "
                                  "%w\n%t = trunc i128 %m to i32\nret i32 %t"),
                     FastISelRequest),
      "fell back to SelectionDAG because of line 6");
  for (StringRef Triple : {"riscv64", "thumbv6m", "thumbv7-linux-gnueabi"})
    CHECK(expandAtCursor(createIRText("-O0 -mtriple=" + Triple.str(),
                                      "void @f()", "<|>ret void"),
                         FastISelRequest) ==
          "LLVM has no FastISel for " + Triple.str());
}

TEST_CASE("SelectionDAG selects on every target") {
  auto SelectSub = [](StringRef Triple) {
    return getOpcodes(expandAtCursor(
        createIRText("-mtriple=" + Triple.str(), "i32 @f(i32 %a, i32 %b)",
                     "<|>%s = sub i32 %a, %b\nret i32 %s"),
        {.RequestedSelector = Selector::SelectionDAG}));
  };
  CHECK(SelectSub("aarch64") == "SUBSWrr");
  CHECK(SelectSub("armv7") == "SUBrr");
  CHECK(SelectSub("thumbv6m") == "tSUBrr");
  CHECK(SelectSub("thumbv7") == "t2SUBrr");
  CHECK(SelectSub("riscv32") == "SUB");
  CHECK(SelectSub("riscv64") == "SUBW");
}

TEST_CASE("a GlobalISel fallback is attributed to SelectionDAG") {
  const Fixture Input(
      createIRText(
          "-O0 -mtriple=aarch64",
          "<vscale x 4 x i32> @f(<vscale x 4 x i32> %a) "
          "\"target-features\"=\"+sve\"",
          "%s = add <vscale x 4 x i32> %a, %a\nret <vscale x 4 x i32> %s"),
      "test.ll");
  const Expansion Exp =
      expandFunction(*Input.File, getFunctionHandles(*Input.File)[0],
                     getValueOrThrow(getFirstConfiguration(*Input.File, {})),
                     SelectedRequest, getTestContext());
  CHECK(Exp.Trace->UsedSelector == Selector::SelectionDAG);
  CHECK(compareWithLlcOutput(Exp, runReferenceLlc(Input, Exp.Plan)) == "");
  CHECK_CONTAINS(llvm::join(formatDerivedInstrs(
                                *Exp.Trace, *Exp.Trace->Steps.back().Code, 1),
                            "\n"),
                 "ADD_ZZZ_S");
}

TEST_CASE("new register names do not collide with source names") {
  CHECK(expandAtCursor(
            createRV64MIR("", "%new0:_(s64) = G_FREEZE %7\n<|>%r:_(s64) = "
                              "G_CONSTANT i64 74565"),
            SelectedRequest) ==
        "%new_0:gpr = LUI 18\n%r:gpr = ADDI %new_0, 837");
}
