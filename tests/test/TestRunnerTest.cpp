#include "mirlib/test/TestRunner.h"
#include "mirlib/backend/Llc.h"
#include "mirlib/test/LitFeatures.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LLVMVersion.h"
#include "tests/test/Samples.h"

using namespace mirls;
using namespace mirls::test;

/// Runs \p Text and checks that the verdict is \p Expected, that the result's
/// reason contains \p Reason, and that the failures are at the marked ranges,
/// if there are any.
static TestResult
checkTestResult(StringRef Text, StringRef Expected,
                const std::string &Reason = "",
                const AnalysisContext &Ctx = getTestContext()) {
  const Fixture Test(Text);
  TestResult Result = getValueOrThrow(runTest(*Test.File, Ctx));
  INFO(Test.Text << Result.Reason);
  CHECK(getVerdictName(Result.Outcome) == Expected);
  CHECK(StringRef(Result.Reason).contains(Reason));
  std::vector<Range> FailureLocs;
  FailureLocs.reserve(Result.Failures.size());
  for (const TestFailure &Failure : Result.Failures)
    FailureLocs.push_back(Failure.Loc);
  CHECK((Test.Ranges.empty() ? FailureLocs : Test.Ranges) == FailureLocs);
  return Result;
}

static void checkRunLineResult(const std::string &Line, StringRef Expected,
                               const std::string &Reason = "",
                               StringRef LastInstr = "RET_ReallyLR") {
  checkTestResult(
      createSampleTest("# RUN: " + Line, "    ; CHECK: COPY $x0\n", LastInstr),
      Expected, Reason);
}

static std::string getMismatchMessage(StringRef Checks) {
  const TestFailure FirstFailure =
      checkTestResult(createSampleTest(DefaultRunLine, Checks), "fail")
          .Failures.at(0);
  return FirstFailure.Message + "\n" + FirstFailure.formatComparison();
}

TEST_CASE("a failing CHECK line reports the expected and the actual text") {
  CHECK(getMismatchMessage("    ; CHECK: [[A:%[0-9]+]]:gpr64 = COPY\n"
                           "    ;   <[CHECK-NEXT: $x2 =   COPY [[A]]]>\n") ==
        "CHECK-NEXT: expected string not found in input\n"
        "expected: $x2 =   COPY %0\n"
        "actual:   $x1 = COPY %0");
  CHECK(getMismatchMessage(
            "    ; CHECK: COPY $x0\n    ; <[CHECK-NEXT: RET]>\n") ==
        "CHECK-NEXT: is not on the line after the previous match\n"
        "expected: RET\n"
        "actual:   $x1 = COPY %0");
  CHECK(getMismatchMessage(
            "    ; CHECK: bb.0\n    ; <[CHECK: %0:gpr32 = COPY $x0]>\n") ==
        "CHECK: expected string not found in input\n"
        "expected: %0:gpr32 = COPY $x0\n"
        "actual:   %0:gpr64 = COPY $x0");
  CHECK(getMismatchMessage("    ; <[CHECK-NOT: $x1]>\n") ==
        "CHECK-NOT: excluded string found in input\n"
        "expected: no $x1\n"
        "actual:   $x1 = COPY %0");
}

TEST_CASE("a malformed check fails on its line") {
  checkTestResult(createSampleTest(DefaultRunLine, "    ; <[CHECK: [[B]]]>\n"),
                  "fail", "undefined variable: B");
  checkTestResult(createSampleTest(DefaultRunLine, "    ; <[CHECK: {{(}}]>\n"),
                  "fail", "invalid regex");
  checkTestResult(
      createSampleTest(DefaultRunLine, "    ; <[CHECK: [[A:]x]]]>\n"), "fail",
      "missing closing");
  checkTestResult(createSampleTest(DefaultRunLine, "    ; <[CHECK_NEXT: x]>\n"),
                  "fail", "misspelled");
  checkTestResult(createSampleTest("# RUN: %{llc} %s | <[FileCheck]> %s"),
                  "fail", "no check strings");
}

TEST_CASE("each CHECK-LABEL block fails independently") {
  checkTestResult(
      createSampleTest(DefaultRunLine,
                       "    ; CHECK-LABEL: name: f\n    ; <[CHECK: ADD]>\n") +
          "---\nname: g\nbody: |\n  bb.0:\n"
          "    ; CHECK-LABEL: name: g\n    ; <[CHECK: SUB]>\n...\n",
      "fail");
}

TEST_CASE("FileCheck's flags apply") {
  const std::string Run = "%{llc} %s | FileCheck %s ";
  checkRunLineResult(Run + "--dump-input never -v", "pass");
  checkRunLineResult(Run + "--implicit-check-not RET", "fail",
                     "excluded string");
  checkRunLineResult(Run + "--match-full-lines", "fail");
  checkRunLineResult(Run + "--check-prefixes=CHECK,B", "fail", "prefix 'B:'");
  checkRunLineResult(Run + "--check-prefixes=CHECK,B --allow-unused-prefixes",
                     "pass");
  checkRunLineResult(Run + "--check-prefix=CHECK,B", "fail",
                     "must start with a letter");
  checkRunLineResult(Run + "--strict", "fail", "no flag '-strict'");
  checkTestResult(createSampleTest("# RUN: " + Run + "-DR=x0 --ignore-case",
                                   "    ; CHECK: copy $[[R]]\n"),
                  "pass");
}

TEST_CASE("pipes, redirections and temporary files work") {
  checkRunLineResult("%{llc} -x mir < %s | %{llc} -x=mir | FileCheck %s",
                     "pass");
  checkRunLineResult(
      "%{llc} %s -o %t.mir && %{llc} %t.mir > %t; FileCheck %s < %t", "pass");
  checkRunLineResult("%{llc} %s >> %t\n# RUN: FileCheck %s --input-file=%t",
                     "pass");
  checkRunLineResult("%{llc} %s 2>&1 >/dev/null | FileCheck %s", "fail",
                     "input is empty");
  checkRunLineResult("llc -mtriple=aarch64 -run-pass=none %s | FileCheck %s",
                     "fail", "input is empty");
  checkRunLineResult("FileCheck %s < %t", "fail",
                     "no earlier command wrote '%t'");
  checkRunLineResult("not %{llc} %s || %{llc} %s", "pass");
  checkRunLineResult("not %{llc} %s && %{llc} %s", "fail");
  checkRunLineResult("%{llc} %s 'unclosed", "fail",
                     "unterminated quoted string");
  checkRunLineResult("%{llc} %s |", "fail", "expected a command");
}

TEST_CASE("llc's timing reports and remarks can be checked") {
  checkTestResult(
      createSampleTest(
          "# RUN: llc -mtriple=aarch64 -run-pass=stack-frame-layout -o - %s"
          " -pass-remarks-analysis=stack-frame-layout -time-passes 2>&1"
          " | FileCheck %s",
          "    ; CHECK: Pass execution timing report\n"),
      "pass");
  checkTestResult(
      addLiveness(createSampleTest(
          "# RUN: llc -mtriple=aarch64 -start-before=finalize-isel -o - %s"
          " -pass-remarks-output=%t -pass-remarks-filter=prolog.?epilog\n"
          "# RUN: FileCheck %s < %t --implicit-check-not=asm-printer",
          "    ; CHECK: Name: StackSize\n")),
      "pass");
}

TEST_CASE("not and not --crash distinguish an error from a crash") {
  const char *InvalidInstr = "NO_SUCH_OPCODE",
             *CrashingInstr = "$x0 = ADDXrr $x0";
  checkRunLineResult("%{llc} %s | FileCheck %s", "fail",
                     "unknown machine instruction", "<[NO_SUCH_OPCODE]>");
  checkRunLineResult("not %{llc} %s", "pass", "", InvalidInstr);
  checkRunLineResult("not not %{llc} %s", "fail", "", InvalidInstr);
  checkRunLineResult("not --crash %{llc} %s", "fail", "expects a crash",
                     InvalidInstr);
  checkRunLineResult("not --crash %{llc} %s", "pass", "", CrashingInstr);
  checkRunLineResult("not %{llc} %s", "fail", "needs 'not --crash'",
                     CrashingInstr);
  checkRunLineResult("not <[llc]> -mtriple=aarch64 -run-pass=none %s", "fail",
                     "llc succeeds");
  checkRunLineResult("%{llc} %s | not FileCheck %s", "fail",
                     "FileCheck succeeds");
  checkRunLineResult("%{llc} %s", "fail", "LLVM crashed (", "RET ...");
}

TEST_CASE("a pass failure is reported at its function") {
  checkTestResult(
      "# RUN: llc -mtriple=aarch64 -run-pass=legalizer -o - %s\n---\n"
      "name: <[f]>\nbody: |\n  bb.0:\n    %0:_(s7) = G_IMPLICIT_DEF\n"
      "    %1:_(s7) = G_FSQRT %0\n    $w0 = G_ANYEXT %1\n",
      "fail", "llc failed");
}

TEST_CASE("other programs and files are unsupported") {
  checkRunLineResult("%{llc} %s\n# RUN: not awk x %s", "unsupported",
                     "line 2 runs 'awk'");
  checkRunLineResult("%{llc} %s -o out.s", "unsupported", "writes 'out.s'");
  checkRunLineResult("%{llc} %s > %s", "unsupported", "writes '%s'");
  checkRunLineResult("%{llc} %s > %t/../x", "unsupported", "writes");
  checkRunLineResult("%{llc} %S/other.mir", "unsupported",
                     "reads '%S/other.mir'");
  checkRunLineResult("%{llc} %s -mcpu=$(id)", "unsupported", "substitution");
  checkRunLineResult("%{llc} %s %if zlib %{ -O1 %}", "unsupported", "'zlib'");
  checkRunLineResult("%{llc} %s | FileCheck %s -DX=opt", "unsupported",
                     "a tool name");
  checkRunLineResult("%{llc} %s | FileCheck %s -DX=%errc_ENOENT", "unsupported",
                     "'%errc_'");
  checkRunLineResult("%{llc} %s | FileCheck %s --version", "unsupported",
                     "'-version'");
  checkRunLineResult("not %{llc} %s %s 2>&1 | FileCheck %s", "unsupported",
                     "llc's message");
  checkTestResult(createSampleTest("# XFAIL: zlib\n# RUN: %{llc} %s"),
                  "unsupported", "'zlib'");
  checkRunLineResult("%{llc} %s & %{llc} %s", "unsupported", "background");
  checkRunLineResult("env A=1 %{llc} %s", "unsupported", "'A=1'");
  checkRunLineResult("not %{llc} %s -load=x.so", "unsupported", "'-load'");
  checkRunLineResult("not %{llc} %s -run-pass=dot-machine-cfg", "unsupported",
                     "open a file");
}

TEST_CASE("a valid llc flag is never reported as unknown") {
  if (IsLLVM22)
    checkRunLineResult("%{llc} %s -regalloc-copy-weight=0.5 | FileCheck %s",
                       "pass");
  for (const std::string Flag : {"-polly", "-polly-vectorizer=none",
                                 "-lto-discard-value-names", "-threads=2"}) {
    checkRunLineResult("%{llc} %s " + Flag, "unsupported", "llc's flag");
    checkRunLineResult("not %{llc} %s " + Flag, "unsupported", "llc's flag");
  }
  checkRunLineResult("%{llc} %s -no-such-flag", "fail", "Unknown command line");
}

TEST_CASE("REQUIRES, UNSUPPORTED and XFAIL decide the verdict") {
  const std::string PassingRunLine = "\n# RUN: %{llc} %s",
                    FailingRunLine = "\n# RUN: not %{llc} %s";
  checkTestResult(
      createSampleTest("# REQUIRES: aarch64-registered-target, system-linux" +
                       PassingRunLine),
      "pass");
  checkTestResult(createSampleTest("# REQUIRES: true, cuda" + FailingRunLine),
                  "unsupported", "'cuda'");
  checkTestResult(
      createSampleTest("# UNSUPPORTED: target={{.*}}" + FailingRunLine),
      "unsupported");
  checkTestResult(createSampleTest("# XFAIL: *" + FailingRunLine), "xfail");
  checkTestResult(createSampleTest("# <[XFAIL: *]>" + PassingRunLine), "xpass");
  checkTestResult(createSampleTest("# XFAIL: system-windows" + FailingRunLine),
                  "fail");
  checkTestResult(createSampleTest("# <[REQUIRES: a b]>" + PassingRunLine),
                  "fail", "'a b'");
}

TEST_CASE("lit's features describe the linked LLVM") {
  const NameList Features =
      getValueOrThrow(getLitFeatures(*getTestContext().LLVM))->Available;
  for (StringRef Backend : {"aarch64", "arm", "riscv"})
    CHECK(llvm::is_contained(Features, Backend.str() + "-registered-target"));
  CHECK(llvm::is_contained(Features, "x86-registered-target") == HasX86);
  for (StringRef Variant : {"arm64", "thumb", "riscv64", "x86-64"})
    CHECK(!llvm::is_contained(Features, Variant.str() + "-registered-target"));
  CHECK(llvm::is_contained(Features, "asserts") ==
        llvm::is_contained(*getTestContext().LLVM->getNames(NameKind::Flag),
                           "debug-only"));
}

TEST_CASE("a missing backend is distinguished from a misspelled triple") {
  const LitFeatures Features =
      parseLitFeatures("Default target:\nRegistered Targets:\n aarch64 - A\n "
                       "arm64 - A\n toy - T\n");
  CHECK(Features.findMissingBackend("thumbv7m-none-eabi") ==
        "arm-registered-target");
  CHECK(Features.findMissingBackend("i686--") == "x86-registered-target");
  CHECK(Features.findMissingBackend("x86-64") == "x86-registered-target");
  for (StringRef Triple : {"arm64e-apple-ios", "toy", "arch64", "riscv65"})
    CHECK(Features.findMissingBackend(Triple).empty());
  CHECK(llvm::is_contained(Features.Available, "toy-registered-target"));
  CHECK(!llvm::is_contained(Features.Available, "default_triple"));
}

TEST_CASE("a file without a RUN line fails, unless it is below Inputs") {
  CHECK(checkTestResult(createSampleTest(""), "fail", "no RUN line")
            .IsUnresolved);
  const Fixture Input(createSampleTest(""), "/test/Inputs/a.mir");
  const TestResult Result =
      getValueOrThrow(runTest(*Input.File, getTestContext()));
  CHECK(Result.Outcome == Verdict::Unsupported);
  CHECK_FALSE(Result.IsUnrunnable);
}

TEST_CASE("a selected RUN line runs after the lines that write its files") {
  const std::string Text =
      createSampleTest("# RUN: %{llc} %s > %t\n# RUN: awk x\n"
                       "# RUN: FileCheck %s < %t",
                       "    ; CHECK: COPY\n");
  AnalysisContext Ctx = getTestContext();
  Ctx.UserOverrides.RunLineNumber = 3;
  checkTestResult(Text, "pass", "", Ctx);
  Ctx.UserOverrides.Triple = "riscv64";
  checkTestResult(Text, "fail", "llc failed", Ctx);
  Ctx.UserOverrides.RunLineNumber = 4;
  CHECK_THROWS_WITH(getValueOrThrow(runTest(*Fixture(Text).File, Ctx)),
                    "there is no RUN line 4: the file has 3 RUN lines");
}

TEST_CASE("a byte order mark and CRLF do not change the result") {
  const std::string PassingTest = addBomAndCrlf(
      createSampleTest(DefaultRunLine, "    ; CHECK: COPY $x0{{$}}\n"));
  checkTestResult(PassingTest, "pass");
  if (IsLLVM22)
    checkTestResult(StringRef(PassingTest).rtrim(), "fail", "add a line break");
  checkTestResult(addBomAndCrlf(createSampleTest(DefaultRunLine,
                                                 "    ; <[CHECK: café]>\n")),
                  "fail");
}

TEST_CASE("the execution log records every output and match") {
  const Fixture Test(
      createSampleTest(std::string("# RUN: not %{llc} %s\n") + DefaultRunLine,
                       "    ; <|>CHECK-LABEL: name: f\n"
                       "    ; CHECK: = COPY %0\n"));
  const ExecutionLog Log =
      getValueOrThrow(runTest(*Test.File, getTestContext(),
                              {.RecordMatches = true, .KeepGoing = true}))
          .Log;
  REQUIRE(Log.Outputs.size() == 2);
  const MatchedInput &CheckInput = Log.MatchedInputs.at(0);
  CHECK(CheckInput.Input == Log.Outputs[1].Output);
  REQUIRE(CheckInput.Matches.size() == 2);
  CHECK(CheckInput.Matches[0].Line == Test.Cursor.Line);
  const SourceFile::Ptr Input = SourceFile::parse("input", CheckInput.Input);
  CHECK(getTextAt(*Input, CheckInput.Matches[0].InputRange) ==
        "name:            f");
  CHECK(getTextAt(*Input, CheckInput.Matches[1].InputRange) == "= COPY %0");
}

TEST_CASE("a cancelled test has no verdict") {
  AnalysisContext Ctx = getTestContext();
  Ctx.CancelFlag = std::make_shared<std::atomic<bool>>(true);
  CHECK_THROWS(getValueOrThrow(
      runTest(*Fixture(createSampleTest(DefaultRunLine)).File, Ctx)));
}

TEST_CASE("an llc timeout is reported despite not and XFAIL") {
  struct TimeoutBackend : EmbeddedBackend {
    using EmbeddedBackend::EmbeddedBackend;
    LlcResult runLlcJob(const LlcJob &Job) override {
      if (Job.Input.empty())
        return EmbeddedBackend::runLlcJob(Job);
      return {.Failure =
                  JobFailure{JobFailure::Timeout, "", "Running pass 'P'"}};
    }
  };
  checkTestResult(createSampleTest("# XFAIL: *\n# RUN: not --crash %{llc} %s"),
                  "timeout", "timed out while running pass 'P'",
                  {std::make_shared<TimeoutBackend>(1)});
}
