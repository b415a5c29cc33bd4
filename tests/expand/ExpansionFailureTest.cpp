// Tests that each pass failure is reported on its source line, in every output
// format.

#include "mirlib/ide/ExpansionHover.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

namespace {

struct ExpectedFailure {
  const char *File;
  unsigned Line;
  std::vector<const char *> Fragments;
  /// False if the linked LLVM has fixed the bug, or asserts before it.
  bool IsReproducible = true;
};

} // namespace

constexpr const char *BadCopyMessage =
    HasAssertions ? "unimplemented reg-to-reg copy"
                  : "Using an undefined physical register";

static const ExpectedFailure ExpectedFailures[] = {
    {"bad-copy.mir",
     8,
     {BadCopyMessage,
      HasAssertions ? "'postrapseudos'" : "output of 'postrapseudos'",
      "The input passes the verifier"}},
    {"offset-overflows.ll",
     2,
     {"Unexpected immediate", "'prologepilog'", "1 of 12 errors"},
     IsLLVM22 && !HasAssertions},
    {"thumb1-invalid-mov.ll", 6, {"mov is v6-only", "'prologepilog'"}},
    {"out-of-registers.ll", 4, {"requires more registers", "'regallocfast'"}},
    {"undefined-lane.mir",
     9,
     {"No live subrange at use", "the input is already invalid"}},
    {"illegal-copy-crash.mir", 8, {"LLVM crashed", "'postrapseudos'"}},
    {"no-body.mir", 11, {"has NoVRegs property", "has no body"}},
    {"cannot-select.ll", 14, {"RISCVISD::ORC_B", "-mattr=+zbb"}},
    {"needs-feature.ll", 4, {"aes64ks2", "-mattr=+zknd or +zkne"}},
    {"wrong-bank.mir", 12, {"cannot select", "should be `fpr`"}},
    {"no-scratch-register.mir", 12, {"Cannot scavenge", "'prologepilog'"}}};

static auto getExpectedFailures() {
  return llvm::make_filter_range(ExpectedFailures,
                                 std::mem_fn(&ExpectedFailure::IsReproducible));
}

static const std::string ExternalLlcOption = std::string("--llc=") + MIRLS_LLC;

static ProcessResult expandPath(StringRef Path,
                                std::vector<std::string> Arguments = {}) {
  Arguments.insert(Arguments.begin(), {"expand", Path.str()});
  if (Path.ends_with(".ll"))
    llvm::append_values(Arguments, "--selector=selectiondag", "--to=asm");
  return runMirls(std::move(Arguments));
}

static ProcessResult expandNamedText(StringRef Name, StringRef Text,
                                     std::vector<std::string> Arguments = {}) {
  const TempDirectory Directory;
  return expandPath(Directory.writeText(Name, Text), std::move(Arguments));
}

static std::string removeText(std::string Text, StringRef Substring) {
  return Text.erase(Text.find(Substring), Substring.size());
}

static std::string getHover(StringRef Text, uint32_t Line,
                            std::string Path = "test.mir") {
  return getExpansionHover(*SourceFile::parse(std::move(Path), Text),
                           {Line - 1, 4}, getTestContext())
      .value()
      .Content.renderPlainText();
}

static void checkFailure(const ExpectedFailure &Expected,
                         const ProcessResult &Result, StringRef Output) {
  CHECK(Result.ExitCode == 1);
  CHECK_CONTAINS(Output.str(),
                 formatv("{0}:{1}:", Expected.File, Expected.Line).str());
  for (const char *Fragment : Expected.Fragments)
    CHECK_CONTAINS(Output.str(), respellPasses(Fragment));
  CHECK_NOT_CONTAINS(Output.str(), ":65535");
  CHECK_NOT_CONTAINS(Output.str(), "tags:");
}

TEST_CASE("expand reports a failure on its source line") {
  for (const ExpectedFailure &Expected : getExpectedFailures())
    for (const std::string &Option :
         {std::string("--format=text"), std::string("--format=mir"),
          std::string("--trace"), ExternalLlcOption}) {
      CAPTURE(Expected.File, Option);
      const ProcessResult Result =
          expandPath(getFaultPath(Expected.File), {Option});
      checkFailure(Expected, Result, Result.Stderr);
    }
}

TEST_CASE("test reports a failure on its source line") {
  for (const ExpectedFailure &Expected : getExpectedFailures()) {
    CAPTURE(Expected.File);
    const ProcessResult Result =
        runMirls({"test", getFaultPath(Expected.File)});
    checkFailure(Expected, Result, Result.Stdout);
  }
}

TEST_CASE("JSON has the error in the entry of its line or its pass") {
  const std::string Path = getFaultPath("bad-copy.mir");
  const Json Entries = Json::parse(expandPath(Path, {"--format=json"}).Stdout);
  CHECK(Entries[0]["line"] == 8);
  CHECK_CONTAINS(Entries[0].value("error", ""), BadCopyMessage);
  CHECK_FALSE(Entries[1].contains("error"));

  // A pass that aborts has no entry.
  if (HasAssertions)
    return;
  const Json Passes =
      Json::parse(expandPath(Path, {"--format=json", "--trace"}).Stdout);
  CHECK(Passes.back()["pass"] == respellPasses("postrapseudos"));
  CHECK_CONTAINS(Passes.back().value("error", ""), "undefined physical");
}

TEST_CASE("the verifier runs without -verify-machineinstrs") {
  if (HasAssertions)
    return;
  const std::string Text =
      removeText(readFaultFile("bad-copy.mir"), " -verify-machineinstrs");
  for (const std::string &Option :
       {std::string("--format=text"), std::string("--format=mir"),
        ExternalLlcOption}) {
    const ProcessResult Result = expandNamedText("a.mir", Text, {Option});
    CHECK(Result.ExitCode == 1);
    CHECK_CONTAINS(Result.Stderr,
                   "a.mir:8: error: in f(): the verifier rejects");
  }
  std::string NewPassManagerText = Text;
  NewPassManagerText.replace(Text.find("-run-pass"),
                             respellPasses("-run-pass=postrapseudos").size(),
                             "-passes=post-ra-pseudos");
  CHECK_CONTAINS(expandNamedText("a.mir", NewPassManagerText).Stderr,
                 "a.mir:8: error: in f(): the verifier rejects");
}

TEST_CASE("each of the verifier's reports is printed") {
  // Later versions have fixed this bug.
  if (!IsLLVM22 || HasAssertions)
    return;
  const ProcessResult Result = expandPath(getFaultPath("offset-overflows.ll"));
  CHECK(StringRef(Result.Stderr).count("Unexpected immediate") == 12);
  CHECK(Result.Stdout == "");
}

TEST_CASE("identical instructions get their own reports") {
  if (HasAssertions)
    return;
  const ProcessResult Result = expandNamedText(
      "a.mir",
      createMIRText(respellPasses("-mtriple=aarch64 -run-pass=postrapseudos"),
                    "liveins: $w1\n$x8 = COPY $w1\n"
                    "BL &f, csr_aarch64_noregs, implicit $x8\n"
                    "$w1 = MOVZWi 0, 0\n$x8 = COPY $w1\n"
                    "RET_ReallyLR implicit $x8"));
  CHECK_CONTAINS(Result.Stderr, "a.mir:8: error");
  CHECK_CONTAINS(Result.Stderr, "a.mir:11: error");
}

TEST_CASE("an invalid input is recognized after the pass too") {
  CHECK_CONTAINS(expandNamedText("a.mir",
                                 removeText(readFaultFile("undefined-lane.mir"),
                                            " -verify-coalescing"),
                                 {"--run-pass=machine-scheduler"})
                     .Stderr,
                 "a.mir:9: error: in read_unwritten_lane(): the input is "
                 "already invalid");
}

TEST_CASE("a failure of one function does not affect another") {
  for (const std::string &Option :
       {std::string("--format=text"), ExternalLlcOption}) {
    const ProcessResult Result = expandPath(getFaultPath("cannot-select.ll"),
                                            {"--function=fine", Option});
    CHECK(Result.ExitCode == 0);
    CHECK_CONTAINS(Result.Stdout, "slli a1, a0, 1");
  }
}

TEST_CASE("the selector comparison fails if the RUN line's selector fails") {
  const ProcessResult Result =
      runMirls({"expand", getFaultPath("needs-feature.ll")});
  CHECK(Result.ExitCode == 1);
  CHECK_CONTAINS(Result.Stderr, ":4: error: in sched(): SelectionDAG: ");
}

TEST_CASE("the hover shows a failure, and no invalid assembly") {
  const std::string CopyMIR = readFaultFile("bad-copy.mir");
  CHECK_CONTAINS(getHover(CopyMIR, 8), BadCopyMessage);
  CHECK_CONTAINS(getHover(CopyMIR, 8), respellPasses("'postrapseudos'"));
  CHECK_CONTAINS(getHover(CopyMIR, 9), "stops at line 8");
  const std::string CallHover =
      getHover(readFaultFile("thumb1-invalid-mov.ll"), 6, "test.ll");
  CHECK_CONTAINS(
      CallHover,
      respellPasses("output of 'prologepilog': Non-flag-setting Thumb1"));
  CHECK_NOT_CONTAINS(CallHover, "mov r0, r6");
  CHECK_CONTAINS(getHover(readFaultFile("cannot-select.ll"), 14, "test.ll"),
                 "+zbb");
}

TEST_CASE("a crash in a pass that mirls added is not attributed to LLVM or the "
          "input") {
  const std::string Text = createMIRText(
      "-mtriple=riscv64 -mattr=+d -run-pass=none",
      "liveins: $f11_f\n$f10_d = COPY $f11_f\nPseudoRET implicit $f10_d");
  for (const std::string &Message :
       {getHover(Text, 8),
        expandNamedText("a.mir", Text, {"--to=asm"}).Stderr}) {
    CHECK_CONTAINS(Message,
                   respellPasses("cannot continue past 'postrapseudos'"));
    CHECK_CONTAINS(Message, "may not meet its preconditions");
    CHECK_NOT_CONTAINS(Message, "LLVM crashed");
  }
}

TEST_CASE("the server reports a failure in its views and test results") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(readFaultFile("bad-copy.mir"));
  for (const char *Method : {"mirls/expansion", "mirls/pipeline"})
    CHECK_CONTAINS(Client.sendRequestAt(Method, {7, 0}).value("error", ""),
                   respellPasses(HasAssertions
                                     ? "line 8: LLVM crashed"
                                     : "line 8: the verifier rejects the "
                                       "output of 'postrapseudos'"));
  const Json Failures =
      Client.sendRequestAt("mirls/runTest", {0, 0})["failures"];
  CHECK(Failures[0]["range"]["start"]["line"] == 7);
}

TEST_CASE("a cursor in the IR expands the machine function") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(readFaultFile("cursor-in-ir.mir"));
  const Json Response = Client.sendRequestAt("mirls/expansion", {3, 0});
  CHECK_FALSE(Response.contains("error"));
  CHECK(Response["title"] == "inc(), after legalizer");
  CHECK_CONTAINS(Response["lines"].dump(), "G_ADD %0, %1");
  CHECK(expandPath(getFaultPath("cursor-in-ir.mir") + ":4", {"--format=json"})
            .ExitCode == 0);
}

TEST_CASE("--format mir prints llc's output for one function") {
  const std::string Path = getFaultPath("one-of-two-functions.mir");
  const std::string LlcOutput =
      runLlc({"-mtriple=aarch64", "-run-pass=legalizer", "-o=-", Path}).Stdout;
  const ProcessResult Result =
      expandPath(Path, {"--function=first", "--format=mir"});
  CHECK(Result.ExitCode == 0);
  CHECK(Result.Stdout ==
        LlcOutput.substr(0, LlcOutput.find("---\nname:            second")));

  const ProcessResult ResultWithInvalidFunction = expandNamedText(
      "a.mir", readFaultFile("one-of-two-functions.mir") + "---\nname: third\n",
      {"--function=first", "--format=mir"});
  CHECK(ResultWithInvalidFunction.ExitCode == 0);
  CHECK_CONTAINS(ResultWithInvalidFunction.Stdout, "name:            first");
  CHECK_NOT_CONTAINS(ResultWithInvalidFunction.Stdout,
                     "name:            second");
}

TEST_CASE("block names that need quotes do not affect origins") {
  for (const std::string &Option : {std::string("-j1"), ExternalLlcOption}) {
    std::map<unsigned, std::string> Results;
    for (const Json &Entry :
         Json::parse(expandPath(getFaultPath("quoted-blocks.ll"),
                                {"--format=json", Option})
                         .Stdout))
      for (const Json &Result : Entry["result"])
        Results[Entry["line"]] += Result.get<std::string>();
    CHECK(Results == decltype(Results){{5, "beqz a0, .LBB0_2"},
                                       {7, "sd a0, 0(a1)"},
                                       {10, "ret"}});
  }
}

TEST_CASE("an external llc's trace has the embedded LLVM's entries") {
  auto ListPasses = [](const std::string &Option) {
    std::vector<std::string> Passes;
    for (const Json &Entry :
         Json::parse(expandPath(getFaultPath("verify-each-pass.ll"),
                                {"--trace", "--format=json", Option})
                         .Stdout))
      Passes.push_back(Entry["pass"]);
    return Passes;
  };
  CHECK(ListPasses(ExternalLlcOption) == ListPasses("-j1"));
}

TEST_CASE("labels have the function's number in the whole file") {
  CHECK_CONTAINS(
      expandPath(getFaultPath("label-number.ll"), {"--function=second"}).Stdout,
      "adrp x8, .LCPI1_0");
  std::string Text = "# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s\n";
  for (const char *Name : {"f", "g", "h"})
    Text += formatv("---\nname: {0}\ntracksRegLiveness: true\nbody: |\n  "
                    "bb.0:\n  bb.1:\n    B %bb.1\n",
                    Name);
  for (const std::string &Option :
       {std::string("--format=text"), std::string("--format=mir"),
        ExternalLlcOption})
    CHECK_CONTAINS(
        expandNamedText("a.mir", Text, {"--function=h", "--to=asm", Option})
            .Stdout,
        ".LBB2_");
}
