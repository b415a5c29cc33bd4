#include "mirlib/ide/Signature.h"
#include "tests/ide/Targets.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"

using namespace mirls;
using namespace mirls::test;

/// Checks the signature label at the cursor in \p Line. \p Expected encloses
/// the active parameter in brackets.
static void checkSignature(StringRef Flags, StringRef Line,
                           StringRef Expected) {
  INFO(Line.str());
  const Fixture Input(createMIRText(Flags, Line));
  const std::optional<Signature> Sig =
      computeSignatureHelp(*Input.File, Input.Cursor, getTestContext());
  std::string Label = Sig ? Sig->Label : "";
  if (Sig && Sig->ActiveParameter) {
    const Signature::Parameter &ActiveParam =
        Sig->Parameters.at(*Sig->ActiveParameter);
    Label.insert(ActiveParam.End, "]").insert(ActiveParam.Begin, "[");
  }
  CHECK(Label == Expected);
}

TEST_CASE("the active parameter is the operand at the cursor") {
  checkSignature(RiscV, "$x1<|> = ADDI", "[def0:gpr] = ADDI use1:gpr, imm2");
  checkSignature(RiscV, "$x1 = AD<|>DI", "def0:gpr = ADDI use1:gpr, imm2");
  checkSignature(RiscV, "$x1 = ADDI <|>", "def0:gpr = ADDI [use1:gpr], imm2");
  checkSignature(RiscV, "ADDI <|>", "def0:gpr = ADDI [use1:gpr], imm2");
  checkSignature(RiscV, "$x1 = ADDI $x2, <|>",
                 "def0:gpr = ADDI use1:gpr, [imm2]");
  checkSignature(RiscV, "$x1 = ADDI $x2, target-flags(a, <|>b) @g",
                 "def0:gpr = ADDI use1:gpr, [imm2]");
  checkSignature(RiscV, "$x1 = ADDI $x2, 1, <|>",
                 "def0:gpr = ADDI use1:gpr, imm2");
  checkSignature(RiscV, "$x1 = ADDI $x2, 1 ; <|>", "");
  checkSignature(RiscV, "$x1 = NOPE <|>", "");
}

TEST_CASE("a signature shows tied, predicate and implicit operands") {
  checkSignature(
      Thumb, "$r0, $cpsr = tADDi8 $r0, 1, <|>",
      "def0:tgpr, optdef1:ccr = tADDi8 use2:tgpr(tied-def 0), imm3, [pred4], "
      "pred5:ccr");
  checkSignature(
      AArch64, "$x0 = ADCSXr $x0, $x1, implicit-def $nzcv, <|>",
      "def0:gpr64 = ADCSXr use1:gpr64, use2:gpr64, implicit-def $nzcv, "
      "[implicit $nzcv]");
  checkSignature(
      AArch64, "$x0 = ADCSXr $x0, $x1, implicit-def $nz<|>cv",
      "def0:gpr64 = ADCSXr use1:gpr64, use2:gpr64, [implicit-def $nzcv], "
      "implicit $nzcv");
}

TEST_CASE("a variadic signature repeats an operand") {
  checkSignature(AArch64, "%0:_(<4 x s8>) = G_BUILD_VECTOR %1, %2, <|>",
                 "def0:type0 = G_BUILD_VECTOR use1:type1, [...]");
  checkSignature(AArch64, "%0:_(s8), %1:_(s8) = G_UNMERGE_VALUES <|>",
                 "def0:type0 = G_UNMERGE_VALUES [use1:type1], ...");
}
