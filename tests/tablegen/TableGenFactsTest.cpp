// Tests the editor features and suggestions that use a checkout's .td files.

#include "mirlib/ide/Completion.h"
#include "mirlib/ide/Hover.h"
#include "mirlib/ide/Signature.h"
#include "mirlib/ide/navigation/TableGen.h"
#include "tests/support/Catch.h"
#include "tests/support/LspClient.h"
#include "tests/tablegen/TestCheckout.h"

using namespace mirls;
using namespace mirls::test;

/// Returns `File.td:line:token ` for each definition, or the error message.
static std::string
formatTableGenDefs(const Fixture &Input,
                   const AnalysisContext &Ctx = getTestContext()) {
  const auto Name = findTableGenNameAt(*Input.File, Input.Cursor);
  REQUIRE(Name);
  auto Defs = findTableGenDefs({}, *Input.File, *Name, Ctx);
  if (!Defs)
    return toString(Defs.takeError());
  std::string Text;
  for (const WorkspaceSearchResult &Def : *Defs)
    Text += formatv("{0}:{1}:{2} ", StringRef(Def.Path).rsplit('/').second,
                    Def.Loc.Begin.Line + 1,
                    Def.LinePrefix.substr(Def.Loc.Begin.Column));
  return Text;
}

static std::vector<std::string>
getCompletionLabels(const Fixture &Input, const AnalysisContext &Ctx) {
  std::vector<std::string> Labels;
  for (const CompletionItem &Item :
       computeCompletions(*Input.File, Input.Cursor, Ctx).Items)
    Labels.push_back(Item.Label);
  return Labels;
}

static std::string getSignatureText(const Fixture &Input,
                                    const AnalysisContext &Ctx) {
  const auto Sig = computeSignatureHelp(*Input.File, Input.Cursor, Ctx);
  return Sig ? Sig->Label + "\n" + Sig->Summary : "";
}

TEST_CASE("go to definition finds each kind of TableGen record") {
  const TestCheckout Checkout;
  auto Find = [&](StringRef Body, const std::string &Flags = "",
                  StringRef YamlKeys = "") {
    return formatTableGenDefs(Checkout.createTest(Body, Flags, YamlKeys));
  };
  CHECK(Find("AD<|>D") == "Instructions.td:6:ADD ");
  CHECK(Find("PseudoFORKADD_<|>VX_E16") ==
        "Instructions.td:26:PseudoFORKADD Instructions.td:24:_ "
        "Instructions.td:20:_E ");
  CHECK(Find("PseudoFORKADDU_<|>VV_E8") ==
        "Instructions.td:27:PseudoFORKADDU Instructions.td:24:_ "
        "Instructions.td:20:_E ");
  CHECK(Find("SU<|>B").empty());
  CHECK(Find("%0:gpr<|>fork = COPY $x0") == "RISCV.td:19:GPRFork ");
  CHECK(Find("%0:gp<|>rb(s64) = COPY $x0") == "RISCV.td:22:GPRBank ");
  CHECK(Find("$x1 = COPY %0.sub_<|>odd") == "RISCV.td:11:sub_odd ");
  CHECK(Find("", " -mattr=+zba,-xf<|>ork") == "RISCV.td:7:FeatureFork ");
  CHECK(Find("", " -mcpu=fork-<|>cpu") == "RISCV.td:8:ForkCPU ");
  CHECK(Find("", "", "registers:\n  - { id: 0, class: a<|>cc }\n") ==
        "RISCV.td:20:Acc ");
  CHECK(formatTableGenDefs(
            Fixture("target triple = \"riscv64\"\n"
                    "attributes #0 = { \"target-features\"=\"+m,+z<|>ba\" }\n",
                    Checkout.getPath("llvm/test/test.ll"))) ==
        "RISCV.td:6:FeatureZba ");
}

TEST_CASE("with --llc, a fork's opcode, class and feature get help") {
  const TestCheckout Checkout;
  const AnalysisContext Ctx = Checkout.createExternalContext();
  // The file is outside the checkout, which llc's build directory identifies.
  auto CreateInput = [](StringRef Body, const std::string &Flags = "") {
    return Fixture(createMIRText("-mtriple=riscv64" + Flags, Body));
  };
  using Labels = std::vector<std::string>;
  CHECK(getCompletionLabels(CreateInput("FORKM<|>"), Ctx) == Labels{"FORKMAC"});
  CHECK(getSignatureText(CreateInput("FORKMAC <|>"), Ctx) ==
        "early-clobber def0:acc:$sum = FORKMAC use1:acc:$old(tied-def 0), "
        "use2:gpr:$addr.base, mem3:$addr.offset, implicit-def $x5\n"
        "prints as fork.mac.w; mayLoad");
  CHECK(getSignatureText(CreateInput("SUB <|>"), Ctx).empty());
  CHECK(getCompletionLabels(CreateInput("$acc0 = FORKMAC $<|>"), Ctx) ==
        Labels{"$acc0", "$acc1", "$acc2", "$acc3"});
  // A new class is a subclass of the existing class that has its members.
  CHECK(getCompletionLabels(CreateInput("%0:gprfo<|> = ADDI $x0, 1"), Ctx)
            .at(0) == "gprfork");
  CHECK(getCompletionLabels(CreateInput("", " -mattr=+xfo<|>"), Ctx) ==
        Labels{"+xfork"});

  const Fixture Input = CreateInput("%0:acc<|>pair = COPY $x0");
  CHECK_CONTAINS(computeHover(*Input.File, Input.Cursor, Ctx)
                     .value()
                     .Content.renderPlainText(),
                 "members: $acc0_acc1, $acc2_acc3");
}

TEST_CASE("without --llc, only the operand names come from the checkout") {
  const TestCheckout Checkout;
  const Fixture Input = Checkout.createTest("$x1 = ADD<|>I $x0, 1");
  formatTableGenDefs(Input);
  CHECK_CONTAINS(getSignatureText(Input, getTestContext()),
                 "def0:gpr:$rd = ADDI use1:gpr:$rs1, imm2:$imm12");
  CHECK(getSignatureText(Checkout.createTest("FORKMAC <|>"), getTestContext())
            .empty());
  CHECK_CONTAINS(
      getSignatureText(Checkout.createTest("SUB <|>"), getTestContext()),
      "def0:gpr = SUB");
}

TEST_CASE("a target that only the checkout has gets its opcodes") {
  const TestCheckout Checkout;
  Checkout.writeText("llvm/lib/Target/Toy/Toy.td",
                     "include \"llvm/Target/Target.td\"\n"
                     "def NOP : Instruction<(outs), (ins), \"nop\">;\n");
  CHECK(getSignatureText(Fixture(createMIRText("-mtriple=toy32", "NOP <|>")),
                         Checkout.createExternalContext()) ==
        "NOP\nprints as nop");
}

TEST_CASE("with --llc, suggestions come from the checkout") {
  const TestCheckout Checkout;
  const std::string Output =
      runMirls({"lint", "-", "--llc", Checkout.getPath("build/bin/llc")},
               Checkout
                   .createTest("PseudoFORKADD_VX_E61\nFORKMAC\n"
                               "%0:gprfrok = COPY $x0",
                               " -mattr=+xfrok,+m")
                   .Text)
          .Stdout;
  CHECK_CONTAINS(Output, "did you mean 'PseudoFORKADD_VX_E16'");
  CHECK_CONTAINS(Output, "'FORKMAC': the .td files define it");
  CHECK_CONTAINS(Output, "did you mean 'gprfork'");
  CHECK_CONTAINS(Output, "did you mean '+xfork'");
  CHECK_NOT_CONTAINS(Output, "feature '+m'");
}

TEST_CASE("a running server follows edits of the .td files") {
  const TestCheckout Checkout;
  const Fixture Input = Checkout.createTest("NEW<|>OP");
  LspClient Client(
      {MIRLS_PROGRAM, "server", "--llc", Checkout.getPath("build/bin/llc")});
  Client.initialize();
  Client.openDocument(Input.Text);
  auto SendRequest = [&](const std::string &Method) {
    return Client.sendRequestAt("textDocument/" + Method, Input.Cursor).dump();
  };
  CHECK_NOT_CONTAINS(SendRequest("completion"), "NEWOP");

  Checkout.editInstructions("", "include \"New.td\"\n");
  CHECK_CONTAINS(SendRequest("hover"), "could not find include file");
  Checkout.writeText("llvm/lib/Target/RISCV/New.td",
                     "def NEWOP : Instruction<(outs), (ins GPR:$a)>;\r\n");
  CHECK_CONTAINS(SendRequest("completion"), "NEWOP use0:gpr:$a");
  CHECK_CONTAINS(SendRequest("definition"), "New.td");
  CHECK_NOT_CONTAINS(SendRequest("hover"), "could not find include file");
}

TEST_CASE("after a syntax error, the last complete records are kept") {
  const TestCheckout Checkout;
  const AnalysisContext Ctx = Checkout.createExternalContext();
  const Fixture Input = Checkout.createTest("PseudoFORKADD_VV_E8<|>");
  CHECK_NOT_CONTAINS(getSignatureText(Input, Ctx), "cannot parse");

  Checkout.editInstructions("def HALF : Instruction<(outs),\n\n");
  const std::string Text = getSignatureText(Input, Ctx);
  CHECK_CONTAINS(Text, "PseudoFORKADD_VV_E8\n");
  CHECK_CONTAINS(Text, "Instructions.td:3:1: ");
  CHECK_CONTAINS(Text, "using the last version");
  CHECK(formatTableGenDefs(Input) ==
        "Instructions.td:28:PseudoFORKADD Instructions.td:26:_ "
        "Instructions.td:22:_E ");
}

TEST_CASE("without complete records, the best available facts are used") {
  const TestCheckout Checkout;
  const AnalysisContext Ctx = Checkout.createExternalContext();
  Checkout.editInstructions("defvar x = !future(1);\n");
  const std::string Text =
      getSignatureText(Checkout.createTest("SUB <|>"), Ctx);
  CHECK_CONTAINS(Text, "def0:gpr = SUB");
  CHECK_CONTAINS(Text, "Instructions.td:1:12: unknown operator");
  CHECK(formatTableGenDefs(Checkout.createTest("%0:a<|>cc = COPY $x0")) ==
        "RISCV.td:20:Acc ");
  CHECK(formatTableGenDefs(Checkout.createTest("FORK<|>MAC")) ==
        "Instructions.td:16:FORKMAC ");
  CHECK_CONTAINS(formatTableGenDefs(Checkout.createTest("PseudoFORKADD_<|>VV")),
                 "unknown operator");
}

TEST_CASE("an error that makes TableGen exit has its location") {
  const TestCheckout Checkout;
  Checkout.editInstructions(
      "def Bad : RegisterClass<[i64], (sequence \"Y%u\", 0, 1)>;\n");
  CHECK_CONTAINS(getSignatureText(Checkout.createTest("SUB <|>"),
                                  Checkout.createExternalContext()),
                 "Instructions.td:1:5: ");
}

TEST_CASE("the TableGen syntax of LLVM 23 is parsed") {
  const TestCheckout Checkout;
  Checkout.editInstructions("", R"(
defvar names = !sort(name, ["a", "b"], name);
let append Predicates = []<Predicate> in
foreach name = names in def NEW_#name : Instruction<(outs), (ins),
  !switch(name, "a": "first", "b": !switch(!size(names), 2: "second", "x"),
          "other")>; def LAST : Instruction<(outs), (ins)>;
)");
  const AnalysisContext Ctx = Checkout.createExternalContext();
  CHECK(getSignatureText(Checkout.createTest("NEW_b <|>"), Ctx) ==
        "NEW_b\nprints as second");
  CHECK(formatTableGenDefs(Checkout.createTest("LA<|>ST")) ==
        "Instructions.td:33:LAST ");
}

TEST_CASE(
    "opcodes do not depend on the patterns, and anonymous CPUs are kept") {
  const TestCheckout Checkout;
  Checkout.editInstructions("", R"(
let Predicates = []<Predicate> in def : Pat<(undefined_node), (ADD)>;
multiclass Family { def : Processor<"anonymous-cpu">; }
defm : Family, Family;
)");
  CHECK(
      formatTableGenDefs(Checkout.createTest("", " -mcpu=anonymous<|>-cpu")) ==
      "Instructions.td:31:defm Instructions.td:30:def ");
}

TEST_CASE("opcodes can be generated from a defset of anonymous records") {
  const TestCheckout Checkout;
  Checkout.editInstructions("", R"(
class MaskInfo<string suffix> { string Suffix = suffix; }
defset list<MaskInfo> AllMasks = { def : MaskInfo<"B1">; }
foreach mask = AllMasks in def POP_#mask.Suffix : Instruction<(outs), (ins)>;
)");
  CHECK(formatTableGenDefs(Checkout.createTest("POP_<|>B1")) ==
        "Instructions.td:31:POP_ ");
}

TEST_CASE("opcodes do not depend on TSFlags or scheduling information") {
  const TestCheckout Checkout;
  Checkout.editInstructions("", R"(
class Sched<list<string> resources>;
class SchedFork<string name> : Sched<[!cast<string>(!cast<Register>(name))]>;
class OpcodeList<list<Instruction> opcodes>;
def MUL : Instruction<(outs), (ins)>, SchedFork<"UndefinedRecord"> {
  let TSFlags{3-0} = undefined_field; // let TSFlags{0} =
}
def Multiplies : OpcodeList<!instances<Instruction>("(invalid regex")>;
def DIV : Instruction<(outs), (ins)>;
)");
  CHECK(formatTableGenDefs(Checkout.createTest("D<|>IV")) ==
        "Instructions.td:36:DIV ");
  CHECK(getSignatureText(Checkout.createTest("DIV <|>"),
                         Checkout.createExternalContext()) == "DIV\nisPseudo");
}

TEST_CASE("a .td file cannot include a file outside the checkout") {
  const TestCheckout Checkout;
  const std::string OutsidePath =
      Checkout.writeText("Outside.td", "def OUT : Instruction<(outs), (ins)>;");
  const std::string Name =
      GENERATE(0, 1) ? OutsidePath : "../../../../Outside.td";
  Checkout.editInstructions("", "include \"" + Name + "\"\n");
  CHECK_CONTAINS(formatTableGenDefs(Checkout.createTest("O<|>UT")),
                 "could not find include file");
}
