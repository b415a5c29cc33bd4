// End-to-end tests of `mirls compare`.

#include "mirlib/test/compare/ChangeGroups.h"
#include "tests/support/Catch.h"
#include "tests/support/Process.h"
#include <nlohmann/json.hpp>

using namespace mirls;
using namespace mirls::test;

constexpr const char *ScaledAddFunctions = R"(
define i64 @scaled(i64 %a, i64 %b) {
  %s = shl i64 %a, 3
  %r = add i64 %s, %b
  ret i64 %r
}
define i64 @same(i64 %a, i64 %b) {
  %r = xor i64 %a, %b
  ret i64 %r
}
define i64 @swapped(i64 %a, i64 %b, i64 %c) {
  %s = shl i64 %c, 3
  %r = add i64 %s, %b
  ret i64 %r
}
)";

static ProcessResult runCompare(StringRef Text,
                                std::vector<std::string> Arguments,
                                StringRef Name = "t.ll") {
  const TempDirectory TempDir;
  TempDir.writeText(Name, Text);
  Arguments.insert(Arguments.begin(), {"compare", TempDir.getPath()});
  return runMirls(std::move(Arguments));
}

static nlohmann::json runCompareAsJson(StringRef Text,
                                       std::vector<std::string> Arguments,
                                       StringRef Name = "t.ll") {
  Arguments.emplace_back("--format=json");
  const ProcessResult Result = runCompare(Text, std::move(Arguments), Name);
  INFO(Result.Stderr);
  nlohmann::json Entries = nlohmann::json::parse(Result.Stdout);
  CHECK(Result.ExitCode == (Entries.empty() ? 0 : 1));
  return Entries;
}

static std::string createScaledAddTest(
    StringRef RunLine = "llc -mtriple=riscv64 < %s | FileCheck %s") {
  return ("; RUN: " + RunLine + ScaledAddFunctions).str();
}

TEST_CASE("compare lists the changed functions with their pass and sizes") {
  const std::string Text = createScaledAddTest(
      GENERATE("llc -mtriple=riscv64 < %s | FileCheck %s",
               "llc -mtriple=riscv64 -filetype=obj -asm-verbose=0 %s -o %t",
               "sed s/xor/and/ %s | llc -mtriple=riscv64 | FileCheck %s"));
  std::vector<std::string> Arguments = {"--after-flags", "-mattr=+zba"};
  if (GENERATE(false, true))
    Arguments.emplace_back("--before=" MIRLS_LLC);
  const nlohmann::json Entries = runCompareAsJson(Text, Arguments);
  REQUIRE(Entries.size() == 2);
  CHECK(Entries[0]["run"] == 1);
  CHECK(Entries[0]["function"] == "scaled");
  CHECK(Entries[0]["pass"] == "riscv-isel");
  CHECK(Entries[0]["before"].dump() ==
        R"({"bytes":12,"instructions":3,"reloads":0,"spills":0,"stack":0})");
  CHECK(Entries[0]["after"].dump() ==
        R"({"bytes":8,"instructions":2,"reloads":0,"spills":0,"stack":0})");
  CHECK_CONTAINS(Entries[0]["diff"], "\n+\tsh3add\ta0, a0, a1\n");
  CHECK(Entries[1]["function"] == "swapped");
  CHECK(Entries[1]["group"] == Entries[0]["group"]);
}

TEST_CASE("compare finds no change between equal compilers") {
  CHECK(
      runCompareAsJson(createScaledAddTest(), {"--before", MIRLS_LLC}).empty());
}

TEST_CASE("compare counts spills and finds a late pass") {
  const nlohmann::json Entries =
      runCompareAsJson("target triple = \"riscv64\"\ndefine void @f() nounwind "
                       "{\n  ret void\n}\n",
                       {"--after-flags=-frame-pointer=all"});
  REQUIRE(Entries.size() == 1);
  CHECK(Entries[0]["pass"].get<std::string>().starts_with("prolog"));
  CHECK(Entries[0]["before"]["stack"] == 0);
  CHECK(Entries[0]["after"]["stack"] == 16);
  CHECK(Entries[0]["after"]["spills"] == 2);
  CHECK(Entries[0]["after"]["reloads"] == 2);
}

TEST_CASE("compare finds an IR pass") {
  const nlohmann::json Entries =
      runCompareAsJson(R"(
; RUN: llc -mtriple=riscv64 < %s
define void @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr i64, ptr %p, i64 %i
  store i64 0, ptr %q
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
)",
                       {"--before-flags=-disable-lsr"});
  REQUIRE(Entries.size() == 1);
  CHECK(Entries[0]["pass"] == "loop-reduce");
}

TEST_CASE("compare compares the MIR of a test that stops early") {
  const nlohmann::json Entries = runCompareAsJson(
      createScaledAddTest(
          "llc -mtriple=riscv64 -stop-after=finalize-isel < %s"),
      {"--after-flags=-mattr=+zba"});
  REQUIRE(Entries.size() == 2);
  CHECK_CONTAINS(Entries[0]["diff"], "SH3ADD");
  CHECK(Entries[0]["after"]["bytes"].is_null());
  CHECK(Entries[0]["before"]["instructions"] ==
        Entries[0]["after"]["instructions"].get<int>() + 1);
}

TEST_CASE("compare reports a side that fails, and invalid usage") {
  const std::string Text = createScaledAddTest();
  const nlohmann::json Entries =
      runCompareAsJson(Text, {"--after-flags=-none-such"});
  REQUIRE(Entries.size() == 1);
  CHECK_CONTAINS(Entries[0]["after"]["error"], "none-such");
  CHECK(Entries[0]["before"]["bytes"] == 32);
  CHECK_CONTAINS(runCompare(Text, {"--after-flags=-mattr=+zbaa"}).Stderr,
                 "'+zbaa' is not a recognized feature");
  CHECK(runCompare(Text, {"--after-flags=-o x"}).ExitCode == 2);
  CHECK(runCompare(Text, {"--before=/none/llc"}).ExitCode == 2);
  CHECK(runCompare(Text + "invalid", {}).ExitCode == 2);
}

TEST_CASE("compare ends with groups, regressions and totals") {
  const std::string Text = createScaledAddTest();
  const std::string Report =
      runCompare(Text, {"--before-flags=-mattr=+zba"}).Stdout;
  CHECK_CONTAINS(Report, "1. 2 functions, after riscv-isel: -sh3add _, _, _; "
                         "+add _, _, _; +slli _, _, N\n");
  CHECK_CONTAINS(Report, "Worst regressions:\n");
  CHECK_CONTAINS(Report, "instructions 4 -> 6 (+2), bytes 16 -> 24 (+8)");
  CHECK(Report.ends_with("2 of 3 functions changed, in 1 group\n"));
  const std::string Markdown =
      runCompare(Text, {"--before-flags=-mattr=+zba", "--format=markdown"},
                 "a|b.ll")
          .Stdout;
  CHECK_CONTAINS(Markdown, "a\\|b.ll, RUN line 1, scaled()` | 2 -> 3 (+1) |");
  CHECK_CONTAINS(Markdown, "```diff\n@@");
}

TEST_CASE("a change's signature ignores register names") {
  auto GetSignature = [](StringRef NewText) {
    return computeChangeSignature("\tli a0, 1\n\tmv a1, a2\n", NewText, false);
  };
  CHECK(GetSignature("\tli a3, 1\n\tmv a4, a5\n") ==
        "other registers or labels");
  CHECK(GetSignature("\tmv a1, a2\n\tli a0, 1\n") == "instructions reordered");
  CHECK(GetSignature("\tli a0, -2\n\tmv a1, a2\n") ==
        "other operands in li _, N");
  CHECK(GetSignature("\tli t0, 1\n") == "-mv _, _");
}

TEST_CASE("comments and label numbers do not make a function differ") {
  auto GetCanonicalText = [](StringRef Constant, StringRef Body) {
    return splitAssemblyFunctions(("\t.section .rodata # -- Begin function "
                                   "f\n.LCPI0_0:\n\t.word " +
                                   Constant + "\n\t.text\nf: # @f\n" + Body +
                                   ".Lfunc_end0:\n  # -- End function\n")
                                      .str())
        .at(0)
        .CanonicalText;
  };
  const std::string Text = GetCanonicalText("1", ".Ltmp1:\n\tj .Ltmp1 # a\n");
  CHECK(GetCanonicalText("1", ".Ltmp7:\n\tj\t.Ltmp7\n") == Text);
  CHECK(GetCanonicalText("2", ".Ltmp1:\n\tj .Ltmp1 # a\n") != Text);
}
