#include "mirlib/refactor/MakeTest.h"
#include "mirlib/backend/PassRoles.h"
#include "mirlib/refactor/NormalizeOutput.h"
#include "mirlib/refactor/TestablePasses.h"
#include "tests/refactor/GeneratedTests.h"
#include "tests/refactor/Refactoring.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

/// Returns the generated test, after checking that it passes, or the error
/// message.
static std::string runMakeTest(StringRef AnnotatedText, StringRef Pass,
                               std::string Path = "input.ll") {
  const Fixture F(AnnotatedText, std::move(Path));
  auto Test =
      makeTest(*F.File, *findFunctionAtLine(*F.File, F.Cursor.Line, true), Pass,
               getTestContext());
  if (!Test)
    return toString(Test.takeError());
  CHECK(getValueOrThrow(runTest(*Test->parse(), getTestContext())).Outcome ==
        Verdict::Pass);
  return Test->Text;
}

constexpr const char *ModuleIR = R"(
target triple = "riscv64"
@unused = global i32 0
define internal i32 @callee() { ret i32 1 }
define i32 @caller() {
  %r = call i32 @callee()
  ret i32 %r
}
define i32 @<|>twice(i32 %x) {
entry:
  %y = add i32 %x, %x
  ret i32 %y
}
)";

TEST_CASE("a test generated from IR contains only the function, a RUN line and "
          "checks") {
  for (StringRef Triple : {"aarch64", "thumbv7", "riscv64"})
    for (StringRef Name :
         {"legalizer", "instruction-select", "machine-cse", "prologepilog"}) {
      const std::string Pass = respellPasses(Name);
      const std::string Test =
          runMakeTest(replaceAll(ModuleIR, "riscv64", Triple), Pass);
      CHECK_CONTAINS(
          Test, formatv("# RUN: llc -mtriple={0} -run-pass={1} ", Triple, Pass)
                    .str());
      CHECK_CONTAINS(Test, "; CHECK-LABEL: name: twice");
      for (StringRef UnexpectedText :
           {"--- |", "registers:", "hasCalls", "caller", " \n"})
        CHECK_NOT_CONTAINS(Test, UnexpectedText);
      const bool IsGeneric =
          Pass == "legalizer" || Pass == "instruction-select";
      CHECK(StringRef(Test).contains("= G_ADD %") == IsGeneric);
    }
}

TEST_CASE("a generated test keeps only the IR that its function needs") {
  const std::string Test = runMakeTest(
      replaceAll(replaceAll(ModuleIR, "<|>", ""), "@caller", "@<|>caller"),
      "greedy");
  CHECK_CONTAINS(Test, "declare dso_local void @callee()");
  CHECK_NOT_CONTAINS(Test, "unused");
  CHECK_NOT_CONTAINS(Test, "twice");
}

TEST_CASE("a generated test passes the IR's target features as -mattr") {
  const std::string Test =
      runMakeTest(replaceAll(replaceAll(ModuleIR, "add i32", "mul i32"),
                             "%x) {", R"(%x) "target-features"="+m" {)"),
                  "instruction-select");
  CHECK_CONTAINS(Test, "-mtriple=riscv64 -mattr=+m -run-pass");
  CHECK_CONTAINS(Test, "= MUL [[COPY]], [[COPY]]");
  CHECK_NOT_CONTAINS(Test, "--- |");
}

TEST_CASE(
    "make-test runs the passes that precede the requested pass on MIR input") {
  const std::string GenericMIR = respellTypes(createMIRText(
      "-mtriple=aarch64 -run-pass=legalizer",
      "liveins: $x0\n%a:_(s64) = COPY $x0\n%b:_(s64) = G_ADD %a, %a\n"
      "$x0 = COPY %b\nRET_ReallyLR implicit $x0"));
  CHECK_CONTAINS(runMakeTest(GenericMIR, "legalizer", "a.mir"),
                 respellTypes("\n    %b:_(s64) = G_ADD"));
  CHECK_CONTAINS(runMakeTest(GenericMIR, "instruction-select", "a.mir"),
                 respellTypes("\n    %b:gpr(s64) = G_ADD"));
  CHECK_CONTAINS(runMakeTest(GenericMIR, "mir-namer", "a.mir"),
                 respellTypes("\n    %b:_(s64) = G_ADD"));
  const std::string PostRATest =
      runMakeTest(GenericMIR, respellPasses("prologepilog"), "a.mir");
  CHECK_CONTAINS(PostRATest, "\n    $x0 = ADDXrr killed renamable $x0");
  CHECK(runMakeTest(PostRATest, "legalizer", "a.mir") ==
        "'legalizer' is not a machine pass that can still run on f() in this "
        "pipeline; see --list-passes");
}

TEST_CASE("make-test reports invalid passes and invalid input") {
  CHECK(runMakeTest(ModuleIR, "legaliser") ==
        "unknown pass 'legaliser'; did you mean 'legalizer'?");
  CHECK_CONTAINS(runMakeTest(ModuleIR, respellPasses("irtranslator")),
                 "is not a machine pass");
  CHECK_CONTAINS(
      runMakeTest(replaceAll(ModuleIR, "%x, %x", "%x, %z"), "greedy"),
      "use of undefined value '%z'");
  CHECK_CONTAINS(
      runMakeTest(replaceAll(ModuleIR, "target triple", "; "), "greedy"),
      "no target");
}

TEST_CASE("the CLI and the language server generate the same test") {
  const Fixture F(ModuleIR, "input.ll");
  const TempDirectory TempDir;
  const std::string Path = TempDir.writeText("input.ll", F.Text);
  const ProcessResult CliResult =
      runMirls({"make-test", Path, "--function", "twice", "--pass", "greedy"});
  CHECK(CliResult.Stdout == runMakeTest(ModuleIR, "greedy"));
  CHECK_CONTAINS(runMirls({"make-test", Path, "--pass=greedy"}).Stderr,
                 "the file has 3 functions");
  CHECK_CONTAINS(
      runMirls({"make-test", Path, "--function=twice", "--list-passes"}).Stdout,
      respellPasses("\nregbankselect "));

  const char *Uri = "file:///project/input.ll";
  LspClient Client;
  Client.initialize();
  Client.openDocument(F.Text, Uri);
  CHECK(llvm::count(
            Client.sendRequestAt("mirls/passes", F.Cursor, Json::object(), Uri),
            "greedy") == 1);
  CHECK(llvm::count(
            Client.sendRequestAt("mirls/passes", F.Cursor, {{"outcomes", true}},
                                 Uri),
            Json{{"name", "instruction-select"}, {"outcome", "changed"}}) == 1);
  const Json Response = Client.sendRequestAt("mirls/makeTest", F.Cursor,
                                             {{"pass", "greedy"}}, Uri);
  CHECK(Response["text"] == CliResult.Stdout);
  CHECK(Response["language"] == "mir");
}

TEST_CASE("the passes are not run on a function that llc rejects") {
  const Fixture F(createMIRText("-mtriple=riscv64", "NOSUCH"));
  auto Passes = getTestablePasses(*F.File, getFunctionHandles(*F.File).front(),
                                  /*RunsPasses=*/true, getTestContext());
  CHECK_CONTAINS(toString(Passes.takeError()), "llc rejects f(): ");
}

static ProcessResult makeFaultTest(StringRef Name, StringRef Pass) {
  const ProcessResult Result =
      runMirls({"make-test", MIRLS_SOURCE_DIR "/tests/faults/" + Name.str(),
                "--pass=" + Pass.str()});
  INFO(Result.Stderr);
  REQUIRE(Result.ExitCode == 0);
  return Result;
}

static std::string getPrologEpilogName() {
  const Fixture F(ModuleIR, "input.ll");
  for (const TestablePass &Pass : getValueOrThrow(
           getTestablePasses(*F.File, getFunctionHandles(*F.File).front(),
                             /*RunsPasses=*/false, getTestContext())))
    if (hasPassRole(Pass.Name, PassRole::PrologEpilogInserter))
      return Pass.Name;
  return "";
}

TEST_CASE("make-test checks the pipeline's code if MIR loses state") {
  const ProcessResult Result =
      makeFaultTest("make-test-loses-state.ll", getPrologEpilogName());
  // The variadic registers are saved in 12 bytes that MIR does not record.
  CHECK_CONTAINS(Result.Stdout, "$sp = frame-setup tSUBspi $sp, 3");
  if (!isMIRTest(Result.Stdout))
    CHECK_CONTAINS(Result.Stderr, "MIR loses state before");
  CHECK(runTestsInLit({Result.Stdout, removePassFromTest(Result.Stdout)}) ==
        std::vector<std::string>{"pass", "fail"});
}

TEST_CASE("make-test writes IR if llc cannot read its own MIR") {
  const ProcessResult Result =
      makeFaultTest("printed-constant-pool.ll", "arm-cp-islands");
  if (!isMIRTest(Result.Stdout)) {
    CHECK_CONTAINS(Result.Stderr, "llc cannot read the MIR that it prints");
    CHECK_CONTAINS(Result.Stdout, " -stop-after=arm-cp-islands ");
  }
  CHECK(runTestsInLit({Result.Stdout, removePassFromTest(Result.Stdout)}) ==
        std::vector<std::string>{"pass", "fail"});
}

TEST_CASE("make-test checks frameInfo if the pass changes only that") {
  const ProcessResult Result = makeFaultTest("shrink-wrap.ll", "shrink-wrap");
  CHECK_CONTAINS(Result.Stdout, "; CHECK: savePoint:");
  CHECK(Result.Stderr.empty());
  CHECK(runTestsInLit({Result.Stdout, removePassFromTest(Result.Stdout)}) ==
        std::vector<std::string>{"pass", "fail"});
  CHECK(runMirls({"update-checks", "-"}, Result.Stdout).Stdout ==
        Result.Stdout);
}

TEST_CASE("make-test says which passes change the function") {
  CHECK_CONTAINS(makeFaultTest("shrink-wrap.ll", "machine-cse").Stderr,
                 "'machine-cse' does not change check_limit()");
  const std::string List = collapseBlanks(
      runMirls({"make-test", MIRLS_SOURCE_DIR "/tests/faults/shrink-wrap.ll",
                "--list-passes"})
          .Stdout);
  CHECK_CONTAINS(List, "\nshrink-wrap changed\n");
  CHECK_CONTAINS(List, "\nmachine-cse\n");
}

TEST_CASE("make-test writes a reproducer if llc fails") {
  std::vector<std::string> Tests;
  for (StringRef Name : {"no-scratch-register.mir", "thumb1-invalid-mov.ll"}) {
    Tests.push_back(makeFaultTest(Name, getPrologEpilogName()).Stdout);
    CHECK_CONTAINS(Tests.back(), "# RUN: not --crash llc ");
  }
  CHECK(makeFaultTest("thumb1-invalid-mov.ll", "").Stdout == Tests.back());
  CHECK(runTestsInLit(Tests) == std::vector<std::string>{"pass", "pass"});
}
