#include "mirlib/syntax/Body.h"
#include "tests/support/Catch.h"

using namespace mirls;

using StringList = std::vector<std::string>;

static StringList getTokenTexts(StringRef Text) {
  StringList Result;
  for (const Token &T : tokenize(Text))
    Result.push_back(T.Text.str());
  return Result;
}

/// Formats each instruction as `defs|flags|opcode|arguments|attributes|memory`.
static StringList formatInstructions(StringRef Text) {
  auto JoinOperands = [](ArrayRef<Operand> Operands) {
    return llvm::join(
        llvm::map_range(Operands, [](auto &Op) { return Op.Text; }), ";");
  };
  StringList Result;
  const Body ParsedBody = parseBody(Text);
  for (const Instruction &I : ParsedBody.Instructions)
    Result.push_back(formatv("{0}|{1}|{2}|{3}|{4}|{5}",
                             JoinOperands(I.getLeadingDefs()), I.Flags,
                             I.Opcode, JoinOperands(I.getArguments()),
                             I.Attributes, I.MemoryOperands));
  return Result;
}

TEST_CASE("token boundaries match LLVM's MILexer") {
  CHECK(getTokenTexts("%0.sub_32:gpr") ==
        StringList{"%0", ".", "sub_32", ":", "gpr"});
  CHECK(
      getTokenTexts("%sum.lo %stack.0.x.y %stack %bb.2.if.then") ==
      StringList{"%sum", ".", "lo", "%stack.0.x.y", "%stack", "%bb.2.if.then"});
  CHECK(getTokenTexts(R"(@"a b" %ir."x, y" &"f(;" @0x)") ==
        StringList{R"(@"a b")", R"(%ir."x, y")", R"(&"f(;")", "@0", "x"});
  CHECK(getTokenTexts("-1 1.5e+03 0xH3C00 <mcsymbol .L1> !7 !tbaa `ptr @g`") ==
        StringList{"-1", "1.5e+03", "0xH3C00", "<mcsymbol .L1>", "!7", "!tbaa",
                   "`ptr @g`"});
  CHECK(getTokenTexts("1 /* a, $b */ ; c\r\né") ==
        StringList{"1", "/* a, $b */", "; c", "\r\n", "é"});
}

TEST_CASE("an instruction is parsed into defs, flags, opcode and operands") {
  CHECK(formatInstructions(
            "%0:_(s64), dead $w1 = nsw G_FOO %1(s64), intpred(eq), 3") ==
        StringList{"%0:_(s64);dead $w1|nsw|G_FOO|%1(s64);intpred(eq);3||"});
  CHECK(formatInstructions(
            "STRXui $x0, %stack.0, 0, debug-location !3 :: (store (s64)), "
            "(load (s8))") ==
        StringList{
            "||STRXui|$x0;%stack.0;0|debug-location !3|(store (s64)), (load "
            "(s8))"});
  CHECK(formatInstructions("frame-setup CFI_INSTRUCTION offset $w30, -8") ==
        StringList{"|frame-setup|CFI_INSTRUCTION|offset $w30, -8||"});
  CHECK(formatInstructions("$r0 = tMOVr $r1, 14 /* CC::al */, $noreg ; why") ==
        StringList{"$r0||tMOVr|$r1;14;$noreg||"});
  CHECK(formatInstructions("%1:_(s8) = future G_ADD") ==
        StringList{"%1:_(s8)|future|G_ADD|||"});
}

TEST_CASE("register operand flags, sub-register, class and type are parsed") {
  const Body ParsedBody = parseBody(
      "FOO implicit-def dead %a.lo:gpr(<4 x s8>), killed %1(tied-def 0), 7");
  ArrayRef<Operand> Ops = ParsedBody.Instructions.front().Operands;
  CHECK(Ops[0].getReg() == "%a");
  CHECK(Ops[0].getSubReg() == "lo");
  CHECK(Ops[0].getRegClass() == "gpr");
  CHECK(Ops[0].getType() == "<4 x s8>");
  CHECK(Ops[0].Flags == (Operand::Def | Operand::Implicit | Operand::Dead));
  CHECK(Ops[1].getType().empty());
  CHECK_FALSE(Ops[2].isRegister());
  // LLVM orders the implicit operand last.
  CHECK(ParsedBody.Instructions.front().getLLVMOperand(0) == &Ops[1]);
  CHECK(ParsedBody.Instructions.front().getLLVMOperand(2) == Ops.data());
}

TEST_CASE("block successors, live-ins, instructions and bundles are parsed") {
  const Body ParsedBody =
      parseBody("bb.0.entry (align 4):\n successors: %bb.1\n"
                " liveins: $x0\n BUNDLE {\n A\n B\n }\n C\n"
                "bb.1: D\n");
  REQUIRE(ParsedBody.Blocks.size() == 2);
  const Block &Entry = ParsedBody.Blocks[0];
  CHECK(Entry.Header == "bb.0.entry (align 4):");
  CHECK(Entry.Successors.front() == "successors: %bb.1");
  CHECK(Entry.LiveIns.front() == "liveins: $x0");
  std::string BundleFlags;
  for (const Instruction &I : Entry.Instructions)
    BundleFlags += I.IsInsideBundle ? 'y' : 'n';
  CHECK(BundleFlags == "nyyn");
  CHECK(ParsedBody.Blocks[1].Instructions.front().Opcode == "D");
}

TEST_CASE("incomplete lines are parsed as partial instructions") {
  CHECK(formatInstructions("%0:gpr =\n%1:\nADD %0 %1, (\nRET /* open\nNOP") ==
        StringList{"%0:gpr|||||", "%1:|||||", "||ADD|%0;%1;(||", "||RET|||",
                   "||NOP|||"});
  CHECK(formatInstructions("# CHECK: %0 = ADD\nRET") == StringList{"||RET|||"});
}

TEST_CASE("the syntax of LLVM 23 and 24 is parsed") {
  const Body ParsedBody = parseBody(
      "%0:_(<4 x f32>) = nnan G_FADD %1(<4 x f32>), %1\n"
      "%2:_(bf16) = G_FCONSTANT bfloat -inf\n"
      "%3:gpr64 = nonnull future-flag nuw LDRXui %4, 0\n"
      "INLINEASM &\"\", sideeffect attdialect, regdef:GPR32common, def %5, "
      "reguse tiedto:$0, %6(tied-def 3), !9\n"
      "call csr_32, implicit $sp\n");
  const std::vector<Instruction> &Instrs = ParsedBody.Instructions;
  REQUIRE(Instrs.size() == 5);
  CHECK(Instrs[0].Operands[0].getType() == "<4 x f32>");
  CHECK(Instrs[1].Operands[1].Text == "bfloat -inf");
  CHECK(Instrs[2].Flags == "nonnull future-flag nuw");
  CHECK(Instrs[2].Opcode == "LDRXui");
  REQUIRE(Instrs[3].Operands.size() == 7);
  CHECK(Instrs[3].Operands[3].isDef());
  CHECK(Instrs[3].Operands[4].Text == "reguse tiedto:$0");
  CHECK(llvm::none_of(tokenize(Instrs[3].Text), [](const Token &Tok) {
    return Tok.is(TokenKind::PhysicalRegister);
  }));
  CHECK(Instrs[4].Opcode == "call");
}
