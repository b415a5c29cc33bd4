#include "mirlib/refactor/reduce/Reduce.h"
#include "mirlib/refactor/reduce/LlcFailure.h"
#include "tests/refactor/GeneratedTests.h"
#include "tests/refactor/Refactoring.h"
#include "tests/support/Corpus.h"
#include "tests/support/LLVMVersion.h"
#include "llvm/Config/llvm-config.h"
#include <filesystem>

using namespace mirls;
using namespace mirls::test;

static ProcessResult reduceText(StringRef Name, StringRef Text,
                                std::vector<std::string> Arguments = {}) {
  const TempDirectory Directory;
  Arguments.insert(Arguments.begin(),
                   {"reduce", Directory.writeText(Name, Text)});
  return runMirls(Arguments);
}

static std::string reduceFault(StringRef Name,
                               std::vector<std::string> Arguments = {}) {
  Arguments.insert(Arguments.begin(), {"reduce", getFaultPath(Name)});
  const ProcessResult Result = runMirls(Arguments);
  INFO(Result.Stderr);
  REQUIRE(Result.ExitCode == 0);
  return Result.Stdout;
}

static void checkAllPassInLit(ArrayRef<std::string> Tests) {
  for (const auto &[Test, Outcome] : llvm::zip(Tests, runTestsInLit(Tests))) {
    INFO(Test);
    CHECK(Outcome == "pass");
  }
}

TEST_CASE("reduce turns failures in clang's output into minimal tests") {
  std::vector<std::string> Names, Tests;
  for (const ReduceCase &Case : getReduceCases())
    Names.push_back(Case.Name);
  Names = samplePaths(Names, 5);
  for (const ReduceCase &Case : getReduceCases()) {
    if (!llvm::is_contained(Names, Case.Name))
      continue;
    INFO(Case.Name);
    const TempDirectory Directory;
    const std::string Path = Case.writeInput(Directory);
    // Later versions may have fixed the failure.
    if (!IsLLVM22 && !Case.isReproducedBy(Path))
      continue;
    CHECK(getValueOrThrow(SourceFile::read(Path))->getEndPosition().Line >=
          1000);
    const std::string Test = runMirls({"reduce", Path}).Stdout;
    INFO(Test);
    CHECK_CONTAINS(Test, "RUN: not ");
    CHECK_NOT_CONTAINS(Test, " !");
    Tests.push_back(Test);

    // A generic instruction also needs an instruction for its operand.
    constexpr size_t MaxGenericCount = 3;
    size_t Count = countInstructions(Test, isMIRTest(Test));
    if (StringRef(Test).contains(" = G_")) {
      CHECK(Count <= MaxGenericCount);
      Count = countInstructions(runMirls({"reduce", "--emit=ll", Path}).Stdout,
                                /*IsMIR=*/false);
    }
    CHECK(Count <= std::max<size_t>(Case.ReferenceInstructionCount, 2));
  }
  checkAllPassInLit(Tests);
}

TEST_CASE("reduce keeps the pass and the message of each kind of failure") {
  std::vector<std::string> Tests;
  for (const auto &[Name, Expected] :
       std::initializer_list<std::pair<StringRef, StringRef>>{
           {"bad-copy.mir", HasAssertions
                                ? "unimplemented reg-to-reg copy"
                                : "Using an undefined physical register"},
           {"cannot-select.ll", "Cannot select: {{.*}}: i64 = RISCVISD::ORC_B"},
           {"needs-feature.ll", "intrinsic %llvm.riscv.aes64ks2"},
           {"thumb1-invalid-mov.ll", "mov is v6-only"},
           {"out-of-registers.ll", "requires more registers"},
           {"undefined-lane.mir", "No live subrange at use"},
           {"wrong-bank.mir", "cannot select: "}}) {
    Tests.push_back(reduceFault(Name));
    CHECK_CONTAINS(Tests.back(), Expected);
  }
  checkAllPassInLit(Tests);
}

TEST_CASE("reduce emits MIR before the failing pass, or IR on request") {
  const std::string MIR = reduceFault("thumb1-invalid-mov.ll");
  CHECK_CONTAINS(MIR, "# RUN: not --crash llc -mtriple=thumbv4t-none-eabi ");
  CHECK_CONTAINS(MIR, " -run-pass=prolog");
  CHECK_NOT_CONTAINS(MIR, "registers:");
  CHECK(reduceFault("thumb1-invalid-mov.ll", {"-j1"}) == MIR);
  const std::string IR = reduceFault("thumb1-invalid-mov.ll", {"--emit=ll"});
  CHECK_CONTAINS(IR, "alloca i32, align 16");
  CHECK_NOT_CONTAINS(IR, "nounwind");
  checkAllPassInLit({MIR, IR});

  const ProcessResult Result =
      runMirls({"reduce", getFaultPath("cannot-select.ll"), "--emit=mir"});
  CHECK(Result.ExitCode == 2);
  CHECK_CONTAINS(Result.Stderr, "the failing pass, 'riscv-isel', reads IR");
}

constexpr const char *TwoFailuresIR = R"(; RUN: llc -mtriple=riscv64 -o - %s
define i64 @first(i64 %x) {
  %y = add i64 %x, 1
  %r = call i64 @llvm.riscv.orc.b.i64(i64 %y)
  ret i64 %r
}
define i64 @valid(i64 %x, i64 %y) {
  %sum = add i64 %x, %y
  %r = ashr i64 %sum, 7
  %s = xor i64 %r, %y
  ret i64 %s
}
define i64 @second(i64 %x) {
  %r = call i64 @llvm.riscv.aes64im(i64 %x)
  ret i64 %r
}
)";

TEST_CASE("reduce lists the distinct failures, and lets the user select one") {
  const ProcessResult Result = reduceText("a.ll", TwoFailuresIR);
  CHECK_CONTAINS(Result.Stdout, "RISCVISD::ORC_B");
  CHECK_CONTAINS(Result.Stderr, "llc has 2 distinct failures");
  CHECK_CONTAINS(Result.Stderr, "also: second(): ");
  for (const char *Flag : {"--function=second", "--match=aes64[a-z]{2}"}) {
    const std::string Test = reduceText("a.ll", TwoFailuresIR, {Flag}).Stdout;
    CHECK_CONTAINS(Test, "define i64 @second(");
    CHECK_NOT_CONTAINS(Test, "@first");
    checkAllPassInLit(Test);
  }
  CHECK(reduceText("a.ll", TwoFailuresIR, {"--function=valid"}).ExitCode == 1);
  CHECK(reduceText("a.ll", TwoFailuresIR, {"--match=no such text"}).ExitCode ==
        1);
}

TEST_CASE("reduce --match keeps a pattern in the code of a successful run") {
  const std::string Test =
      reduceText("a.ll", TwoFailuresIR, {"--function=valid", "--match=srai a0"})
          .Stdout;
  CHECK_CONTAINS(Test, "; RUN: llc -mtriple=riscv64 %s -o - ");
  CHECK(countInstructions(Test, /*IsMIR=*/false) == 2);
  checkAllPassInLit(Test);
}

TEST_CASE("reduce gives a clean file's result for CRLF and a byte order mark") {
  CHECK(reduceText("a.ll",
                   "\xEF\xBB\xBF" + replaceAll(TwoFailuresIR, "\n", "\r\n"))
            .Stdout == reduceText("a.ll", TwoFailuresIR).Stdout);
}

TEST_CASE("reduce reads bitcode") {
  const std::filesystem::path Assembler =
      std::filesystem::canonical(MIRLS_FILECHECK).parent_path() / "llvm-as";
  const std::string Bitcode =
      runProcess({Assembler, "-o", "-"}, TwoFailuresIR).Stdout;
  CHECK(reduceText("a.bc", Bitcode, {"--mtriple=riscv64"}).Stdout ==
        reduceText("a.ll", TwoFailuresIR).Stdout);
}

TEST_CASE("reduce keeps the enabled features of a selection failure") {
  const std::string Test =
      reduceText("a.ll",
                 replaceAll(TwoFailuresIR, "@first(i64 %x)",
                            R"(@first(i64 %x) "target-features"="+m,-zba")"))
          .Stdout;
  CHECK_CONTAINS(Test, " -mattr=+m ");
  CHECK_NOT_CONTAINS(Test, "target-features");
}

TEST_CASE("reduce adds no error to input that fails verification") {
  const std::string Test =
      reduceText("a.mir", createMIRText("-mtriple=riscv64 -run-pass=none",
                                        "liveins: $x10\n$x12 = ADDI $x10, 1\n"
                                        "$x10 = ADD $x12, $x11\n"
                                        "PseudoRET implicit $x10"))
          .Stdout;
  CHECK_CONTAINS(Test, "Using an undefined physical register");
  CHECK(countInstructions(Test, /*IsMIR=*/true) == 2);
  checkAllPassInLit(Test);
}

TEST_CASE("reduce refuses invalid input and flags, and names the cause") {
  for (const auto &[OldText, NewText, Expected] :
       {std::tuple{"add i64 %x, 1", "add i64 %z, 1",
                   "line 3: use of undefined value '%z'"},
        std::tuple{"-o -", "-no-such-flag -o -", "no-such-flag"},
        std::tuple{"-o -", "-stop-after=nothing -o -", "nothing"},
        std::tuple{"=riscv64", "=nothing", "nothing"}}) {
    const ProcessResult Result =
        reduceText("a.ll", replaceAll(TwoFailuresIR, OldText, NewText));
    CHECK(Result.ExitCode == 2);
    CHECK_CONTAINS(Result.Stderr, Expected);
  }
  CHECK_CONTAINS(reduceText("a.ll", TwoFailuresIR, {"--match=("}).Stderr,
                 "invalid output pattern");
}

TEST_CASE("reduce runs the candidates with --llc") {
  const std::vector<std::string> Arguments = {"--llc", MIRLS_LLC};
  CHECK(reduceFault("wrong-bank.mir", Arguments) ==
        reduceFault("wrong-bank.mir"));
  CHECK(reduceFault("needs-feature.ll", Arguments) ==
        reduceFault("needs-feature.ll"));
}

TEST_CASE("a cancelled reduction returns the best test so far") {
  AnalysisContext Ctx = getTestContext();
  Ctx.CancelFlag = std::make_shared<std::atomic<bool>>();
  ReduceOptions Options;
  Options.OnProgress = [&](const ReduceProgress &Progress) {
    *Ctx.CancelFlag = Progress.InstructionCount <= 3;
  };
  const std::optional<GeneratedTest> Test = getValueOrThrow(
      reduceFailure(*SourceFile::parse("a.ll", TwoFailuresIR), Options, Ctx));
  REQUIRE(Test);
  CHECK(countInstructions(Test->Text, /*IsMIR=*/false) == 3);
  CHECK_CONTAINS(Test->Notes.back(), "interrupted");
  checkAllPassInLit(Test->Text);
}

TEST_CASE("a failed assertion is identified by its condition") {
  const std::vector<LlcFailure> Failures = parseLlcFailures(
      {.Stderr =
           "llc: A.cpp:7: void f(): Assertion `X[[0]] && \"no\"' failed.\n",
       .Failure = JobFailure{JobFailure::Crash, "aborted",
                             "Running pass 'Sink' on function '@g'"}});
  REQUIRE(Failures.size() == 1);
  CHECK(Failures[0].RequiresAssertions);
  CHECK(Failures[0].Function == "g");
  CHECK(Failures[0].CheckPatterns ==
        std::vector<std::string>{R"(Assertion `X{{\[\[}}0]] && "no"' failed)"});
}
