#include "mirlib/trace/PatternFinder.h"
#include "mirlib/query/SubtargetPredicates.h"
#include "tests/support/Catch.h"
#include "tests/tablegen/TestCheckout.h"

using namespace mirls;
using namespace mirls::test;

/// Returns the line of each candidate, followed by those of its instantiations.
static std::string
formatPatternLines(const Fixture &Input, StringRef Instr, StringRef Source,
                   Selector UsedSelector = Selector::SelectionDAG) {
  const Body Selected = parseBody(Instr);
  std::string Text;
  for (const PatternCandidate &Candidate :
       PatternFinder(*Input.File, "f", getTestContext())
           .findPatterns(UsedSelector, Selected, Selected.Instructions.at(0),
                         Source)) {
    Text +=
        (Text.empty() ? "" : " ") + std::to_string(Candidate.Definition.Line);
    for (const PatternCandidate::Location &Defm : Candidate.Instantiations)
      Text += "<" + std::to_string(Defm.Line);
  }
  return Text;
}

TEST_CASE("patterns are narrowed by the source operation and its type") {
  const TestCheckout Checkout;
  const Fixture Input = Checkout.createTest("");
  const StringRef Addi = "%1:gpr = ADDI %0, 3";
  CHECK(formatPatternLines(Input, Addi, "") == "5 6 7");
  CHECK(formatPatternLines(Input, Addi, "%b = sub i64 %a, -3") == "5 6 7");
  CHECK(formatPatternLines(Input, Addi, "%b = or disjoint i64 %a, 3") == "7");
  CHECK(formatPatternLines(Input, Addi, "%b = add nsw i64 %a, 3") == "5");
  CHECK(formatPatternLines(Input, Addi, "%b = add i8 %a, 3") == "5 6");
  CHECK(formatPatternLines(Input, Addi, "%2:gprb(s32) = G_ADD %0, %1",
                           Selector::GlobalISel) == "6");
  CHECK(formatPatternLines(Input, Addi, "%2:gprb(s64) = G_CONSTANT i64 3",
                           Selector::GlobalISel)
            .empty());
}

TEST_CASE("patterns are narrowed by the instructions that they create") {
  const TestCheckout Checkout;
  const Fixture Input = Checkout.createTest("");
  CHECK(formatPatternLines(Input, "%1 = XORI %0, 3", "") == "10");
  CHECK(formatPatternLines(Input, "%1 = XORI %0, -1", "") == "10 11");
  CHECK(formatPatternLines(Input, "%1 = XORI %0, 3\n%2 = FORKMAC", "") ==
        "10 12");
}

TEST_CASE("patterns are narrowed by the function's subtarget") {
  const TestCheckout Checkout;
  auto Find = [&](const Fixture &Input) {
    return formatPatternLines(Input, "%2 = ADD %0, %1", "%c = or i64 %a, %b");
  };
  // Only the pattern in the instruction's own record is left.
  CHECK(Find(Checkout.createTest("")) == "6");
  CHECK(Find(Checkout.createTest("", " -mattr=+zba")) == "16<18");
  CHECK(Find(Checkout.createTest("", " -mattr=+xfork")) == "16<18");
  CHECK(Find(Fixture("target triple = \"riscv32\"\n"
                     "define void @f() #1 {\n  ret void\n}\n"
                     "attributes #1 = { \"target-features\"=\"+b\" }\n",
                     Checkout.getPath("llvm/test/test.ll"))) == "16<18 16<19");
}

TEST_CASE("there are no patterns without complete records") {
  CHECK(formatPatternLines(Fixture(createMIRText("-mtriple=riscv64", "")),
                           "%1 = XORI %0, 3", "")
            .empty());
  const TestCheckout Checkout;
  Checkout.editInstructions("", "def HALF :");
  CHECK(formatPatternLines(Checkout.createTest(""), "%2 = ADD %0, %1", "")
            .empty());
}

TEST_CASE("a subtarget condition is unknown if an unknown operand decides it") {
  auto Evaluate = [](StringRef Condition) {
    return evaluateSubtargetCondition(Condition, [](StringRef Name) {
      return Name == "on" || Name == "off" ? std::optional(Name == "on")
                                           : std::nullopt;
    });
  };
  CHECK(Evaluate("!Subtarget->off() && (Subtarget->on() || f(a && b))") ==
        true);
  CHECK(Evaluate("Subtarget->other() && !(Subtarget->on())") == false);
  for (StringRef Condition :
       {"", "Subtarget->off() || Subtarget->other()",
        "(Subtarget->off()) == (Subtarget->on())",
        "Subtarget->off() && a ? b : c", "Subtarget->on()->isOff()"})
    CHECK_FALSE(Evaluate(Condition).has_value());
}
