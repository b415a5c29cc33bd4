#include "tests/support/Catch.h"
#include "tests/support/LspClient.h"
#include "tests/tablegen/TestCheckout.h"

using namespace mirls;
using namespace mirls::test;

constexpr const char *AddImmediateIR = R"(; RUN: llc -mtriple=riscv64 < %s
define i64 @f(i64 %a) {
  %b = add i64 %a, 3
  ret i64 %b
}
)";

/// Returns the `patterns` of the first step of \p Entries that has any.
static Json findFirstPatternList(const Json &Entries) {
  for (const Json &Entry : Entries)
    for (const Json &Step : Entry.at("history"))
      if (Step.contains("patterns"))
        return Step["patterns"];
  return nullptr;
}

TEST_CASE("why gives the pattern of a selected instruction in a checkout") {
  const TestCheckout Checkout;
  const std::string Selector = GENERATE("selectiondag", "globalisel");
  const std::string Path =
      Checkout.writeText("llvm/test/add.ll", AddImmediateIR);
  const std::string PatternsPath =
      Checkout.getPath("llvm/lib/Target/RISCV/Patterns.td");
  const Json Expected = Json::array(
      {Json{{"file", PatternsPath},
            {"line", 5},
            {"text", "(i64 (add GPR:$a, imm:$b)) -> (ADDI GPR:$a, imm:$b)"}}});
  auto RunWhy = [&](const std::string &Format) {
    return runMirls(
        {"why", Path + ":3", "--selector", Selector, "--format", Format});
  };
  CHECK(findFirstPatternList(Json::parse(RunWhy("json").Stdout)) == Expected);
  CHECK_CONTAINS(RunWhy("text").Stdout,
                 "  pattern at " + PatternsPath + ":5\n");

  LspClient Client;
  Client.initialize({{"rootUri", "file://" + Checkout.getPath("llvm")}});
  for (const std::string &Uri :
       {"file://" + Path, std::string("file:///outside/add.ll")}) {
    Client.openDocument(AddImmediateIR, Uri);
    CHECK(findFirstPatternList(Client.sendRequestAt(
              "mirls/why", {2, 8}, {{"selector", Selector}}, Uri)["entries"]) ==
          Expected);
  }

  Checkout.editInstructions("def HALF :\n");
  const ProcessResult Result = RunWhy("text");
  CHECK_NOT_CONTAINS(Result.Stdout, "pattern at");
  CHECK_CONTAINS(Result.Stderr, "Instructions.td:2:1: ");
}
