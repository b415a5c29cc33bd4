// Tests that no rewrite breaks or weakens a test.

#include "mirlib/refactor/Rename.h"
#include "mirlib/refactor/Simplify.h"
#include "mirlib/test/RewriteValidator.h"
#include "mirlib/test/UpdateChecks.h"
#include "tests/lint/LintAssertions.h"
#include "tests/refactor/Refactoring.h"
#include "tests/support/CountingBackend.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/Process.h"
#include "llvm/Support/Program.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

static SourceFile::Ptr parseTest(StringRef Text) {
  return SourceFile::parse("test.mir", Text);
}

static void checkNeedsPass(const std::string &Text,
                           StringRef Pass = "dead-mi-elimination") {
  INFO(Text);
  CHECK(runAndGetVerdict(Text) == Verdict::Pass);
  CHECK(runAndGetVerdict(replaceAll(Text, Pass, "none")) == Verdict::Fail);
}

/// Returns the updated text, or the error message. Checks that the update is
/// idempotent.
static std::string runUpdate(StringRef Text) {
  const CheckUpdate Update =
      getValueOrThrow(updateChecks(*parseTest(Text), getTestContext()));
  if (Update.Error) {
    CHECK(Update.Text == Text);
    return "refused: " + Update.Error->Message;
  }
  CHECK(getValueOrThrow(updateChecks(*parseTest(Update.Text), getTestContext()))
            .Text == Update.Text);
  return Update.Text;
}

/// Returns the text after renaming the last occurrence of \p Word, or the error
/// message.
static std::string renameLastWord(std::string Text, StringRef Word,
                                  StringRef NewName) {
  const Fixture F(Text.insert(Text.rfind(Word) + 1, "<|>"));
  auto Edits = computeRenameEdits(*F.File, F.Cursor, NewName, getTestContext());
  return Edits ? applyEdits(F.Text, *Edits)
               : "refused: " + toString(Edits.takeError());
}

static std::string simplifyText(StringRef Text) {
  return getValueOrThrow(simplifyTest(parseTest(Text), getTestContext()))
      .File->getText();
}

static std::string getValidationError(StringRef OldText, StringRef NewText) {
  RewriteValidator Validator(getTestContext());
  const std::vector<ValidationError> Errors =
      Validator.validate(parseTest(OldText), {parseTest(NewText)});
  return Errors.empty() ? "" : Errors.front().Reason;
}

TEST_CASE("the validator rejects a rewrite that breaks or weakens a test") {
  const std::string Text = readFaultFile("check-not.mir");
  auto ValidateReplacement = [&](StringRef OldText, StringRef NewText) {
    return getValidationError(Text, replaceAll(Text, OldText, NewText));
  };
  CHECK(ValidateReplacement("%1, 1", "%1, 2") == "");
  CHECK(ValidateReplacement("= COPY $x10", "= COPY $x0") ==
        "'CHECK: COPY $x10' would fail");
  CHECK_CONTAINS(ValidateReplacement("PseudoRET", "Unknown"), "llc would fail");
  CHECK_CONTAINS(ValidateReplacement("CHECK-NOT", "Comment"),
                 "would be deleted");
  CHECK_CONTAINS(ValidateReplacement("%0 = ADDI", "%0 = ORI"),
                 "would no longer fail under -run-pass=none");
  CHECK_CONTAINS(ValidateReplacement("name: f", "name: f # XFAIL: *"),
                 "as a XFAIL line");

  const std::string XFailTest =
      "# XFAIL: *\n" + replaceAll(Text, "; CHECK: COPY", "; CHECK: ADD");
  CHECK_CONTAINS(getValidationError(XFailTest, "# XFAIL: *\n" + Text),
                 "marked XFAIL");
}

TEST_CASE("one function's failing checks do not hide another's weakening") {
  const std::string FirstFunction = replaceAll(
      readFaultFile("check-not.mir"),
      "; CHECK: COPY $x10\n    ; CHECK-NOT: %0:gpr = ADDI",
      "; CHECK-LABEL: name: f\n    ; CHECK: COPY $x10\n    ; CHECK-NEXT: RET");
  const std::string SecondFunction = replaceAll(
      FirstFunction.substr(FirstFunction.find("---")), "name: f", "name: g");
  CHECK_CONTAINS(getValidationError(
                     FirstFunction + SecondFunction,
                     FirstFunction + replaceAll(SecondFunction,
                                                "    %0 = ADDI %1, 1\n", "")),
                 "the checks of g() would also pass under -run-pass=none");
}

TEST_CASE(
    "simplify updates a CHECK-NOT when it renumbers, or keeps the numbers") {
  const std::string Text = readFaultFile("check-not.mir");
  CHECK_CONTAINS(simplifyText(Text), "CHECK-NOT: %1:gpr = ADDI");
  for (StringRef Pattern :
       {"%0:gpr = ADDI", "{{%0|%7}}:gpr = ADDI", "%{{[05]}}:gpr = ADDI",
        "0:gpr = ADDI", "%0{{.*}}ADDI", "%{{[0-9]+}}:gpr = ADDI %1"})
    checkNeedsPass(simplifyText(replaceAll(Text, "%0:gpr = ADDI", Pattern)));
  checkNeedsPass(simplifyText(replaceAll(
      replaceAll(Text, "    ; CHECK-NOT: %0:gpr = ADDI\n", ""), "FileCheck %s",
      "FileCheck %s -implicit-check-not='0:gpr = A'")));

  // These match no input, so only their text shows that they are outdated.
  CHECK_CONTAINS(
      simplifyText(replaceAll(Text, "%0:gpr = ADDI", "%0:gpr = MUL")),
      "CHECK-NOT: %1:gpr = MUL");
  CHECK_CONTAINS(
      simplifyText(replaceAll(Text, "%0:gpr = ADDI", "{{%0|%7}} = MUL")),
      "{ id: 0, class: gpr }");
  // The first register that a pass creates is %2 without the unused entry.
  CHECK_CONTAINS(
      simplifyText(replaceAll(replaceAll(Text, "%0:gpr = ADDI", "%3:gpr = MUL"),
                              "body:", "  - { id: 2, class: gpr }\nbody:")),
      "CHECK-NOT: %2:gpr = MUL");
}

TEST_CASE("rename updates a CHECK-NOT, or is rejected") {
  const std::string Text = readFaultFile("check-not.mir");
  checkNeedsPass(renameLastWord(Text, "%0", "unused"));
  CHECK_CONTAINS(
      renameLastWord(replaceAll(Text, "%0:gpr", "%{{[0-9]+}}:gpr"), "%0",
                     "unused"),
      "refused: 'CHECK-NOT: %{{[0-9]+}}:gpr = ADDI' would no longer fail");
  const std::string ComdatTest =
      "# RUN: llc -run-pass=none -o - %s | FileCheck %s\n" +
      readFaultFile("comdat.mir") + "# CHECK: body\n# CHECK-NOT: ";
  CHECK_CONTAINS(renameLastWord(ComdatTest + "BL @inl\n", "inl\nbody", "g"),
                 "NOT: BL @g");
  for (const char *Pattern : {"BL @in\n", "BL {{@inl|@h}}\n"})
    CHECK_CONTAINS(renameLastWord(ComdatTest + Pattern, "inl\nbody", "g"),
                   "would not be updated for the rename of inl to g");
}

TEST_CASE("a comdat is renamed with its key") {
  const std::string Text = readFaultFile("comdat.mir");
  CHECK(renameLastWord(Text, "inl", "other") ==
        replaceAll(Text, "inl", "other"));
  const std::string SharedComdatTest = replaceAll(
      Text, "  define", "  @v = global i8 0, comdat($inl)\n  define");
  CHECK(renameLastWord(SharedComdatTest, "inl", "other") ==
        replaceAll(SharedComdatTest, "inl", "other"));
  CHECK(renameLastWord(SharedComdatTest, "@v", "w") ==
        replaceAll(SharedComdatTest, "@v", "@w"));
  CHECK(renameLastWord(replaceAll(Text, "$inl", "$\"inl\""), "inl", "other") ==
        replaceAll(Text, "inl", "other"));
  CHECK_CONTAINS(renameLastWord(replaceAll(Text, "  define",
                                           "  $g = comdat any\n  define"),
                                "inl", "g"),
                 "the comdat $g is already in use");
}

TEST_CASE("update-checks keeps the checks of YAML keys") {
  const std::string Text = readFaultFile("key-checks.mir");
  const std::string Line = "# CHECK: stackSize: 48\n";
  const std::string TextWithoutCheck = replaceAll(Text, Line, "");
  CHECK_CONTAINS(runUpdate(Text), "# CHECK-LABEL: name: f\n" + Line);
  const std::string TextWithCheckAbove = replaceAll(
      TextWithoutCheck, "---\n", "# CHECK-LABEL: name: f\n" + Line + "---\n");
  const std::string SecondFunction =
      replaceAll(Text.substr(Text.find("---")), "name: f", "name: g");
  for (const std::string &Variant :
       {Text, TextWithCheckAbove, Text + SecondFunction,
        replaceAll(Text, "\n", "\r\n"),
        replaceAll(TextWithoutCheck, "; CHECK: SUB",
                   "; CHECK: stackSize: 48\n    ; CHECK: SUB"),
        replaceAll(Text, "stackSize: 48", "{{stackSize: +48}}"),
        replaceAll(TextWithCheckAbove, "; CHECK: SUBXri", "; x") +
            "# CHECK: SUBXri\n"}) {
    const std::string UpdatedText = runUpdate(Variant);
    CHECK(StringRef(UpdatedText).count("stackSize") ==
          StringRef(Variant).count("stackSize"));
    CHECK_CONTAINS(UpdatedText, "CHECK-NEXT: RET_ReallyLR");
    checkNeedsPass(UpdatedText, respellPasses("prologepilog"));
  }

  const CheckUpdate StaleUpdate = getValueOrThrow(updateChecks(
      *parseTest(replaceAll(Text, ": 48", ": 32")), getTestContext()));
  CHECK_CONTAINS(StaleUpdate.Text, "stackSize: 32");
  CHECK(StaleUpdate.RemainingFailures.size() == 1);
}

TEST_CASE("update-checks keeps the checks of the IR and of other functions") {
  const std::string Text = replaceAll(readFaultFile("key-checks.mir"),
                                      "# CHECK: stackSize: 48\n", "");
  const std::string CheckLine = "CHECK: define void @f()\n";
  const std::string TextWithoutChecks =
      replaceAll(Text, "    ; CHECK: SUBXri\n", "");
  for (const std::string &Variant :
       {replaceAll(Text, "; CHECK: SUB", "; " + CheckLine + "    ; CHECK: SUB"),
        TextWithoutChecks + "# " + CheckLine + "# CHECK: SUBXri\n"}) {
    const std::string UpdatedText = runUpdate(Variant);
    CHECK_CONTAINS(UpdatedText, CheckLine);
    checkNeedsPass(UpdatedText, respellPasses("prologepilog"));
  }
  const std::string OutlinedChecks =
      "# CHECK: name: OUTLINED_0\n# CHECK: RET\n";
  CHECK_CONTAINS(runUpdate(Text + OutlinedChecks), OutlinedChecks);
}

TEST_CASE("update-checks writes checks that still fail without the pass") {
  const std::string Text = readFaultFile("check-not.mir");
  CHECK_CONTAINS(runUpdate(Text), "CHECK-NOT: %0:gpr = ADDI");
  // The checks that update_mir_test_checks.py generates allow any instruction
  // before the first checked one.
  const std::string Header = Text.substr(0, Text.find("tracksReg")) +
                             "body: |\n  bb.0:\n    ; CHECK: bb.0:\n";
  const std::string Body = "    %0:gpr = ADDI $x0, 1\n    PseudoRET\n";
  for (const std::string &Variant :
       {Text, Header + "    ; CHECK-NEXT: PseudoRET\n" + Body,
        Header + "    ; CHECK-NOT: ADDI\n    ; CHECK: PseudoRET\n" + Body,
        Header + "    ; CHECK-NEXT: Stale\n" + Body})
    checkNeedsPass(runUpdate(Variant));
}

TEST_CASE("update-checks rejects checks that lit would parse as directives") {
  const std::string Text = readFaultFile("run-in-prefix.mir");
  CHECK_CONTAINS(runUpdate(Text),
                 "lit would read '; ONE-RUN: $w0 = MOVZWi 7, 0' as a RUN line");
  CHECK_CONTAINS(runUpdate(replaceAll(Text, "ONE-RUN", "A-REQUIRES")),
                 "as a REQUIRES line");
}

TEST_CASE("update-checks fails if llc ignores a feature or a CPU") {
  const std::string Text = readFaultFile("update-unknown-feature.mir");
  CHECK_CONTAINS(runUpdate(Text), "refused: llc reported a warning: "
                                  "'+experimental-zba' is not a recognized");
  CHECK_CONTAINS(runUpdate(replaceAll(Text, "-mattr=+experimental-zba",
                                      "-mcpu=x -mattr=+64bit")),
                 "'x' is not a recognized processor");
  CHECK_CONTAINS(runUpdate(replaceAll(Text, "experimental-", "")), "= SH3ADD");
}

TEST_CASE("update-checks fails if it cannot run a RUN line that uses the same "
          "prefix") {
  const std::string RunLineText =
      "# RUN: llc -mtriple=aarch64 -o - %s | tac | FileCheck %s";
  const std::string Text = readFaultFile("key-checks.mir");
  CHECK_CONTAINS(runUpdate(Text + RunLineText + "\n"),
                 "cannot be validated: RUN line 2");
  CHECK_CONTAINS(runUpdate(Text + RunLineText + " -check-prefix=ASM\n"),
                 "CHECK-LABEL");
}

TEST_CASE("update-checks applies UTC_ARGS") {
  const std::string Text = readFaultFile("update-filter.mir");
  auto UpdateWithArguments = [&](StringRef Arguments) {
    const std::string OldText =
        replaceAll(Text, "--filter \"MOVK\"", Arguments);
    const std::string NewText = runUpdate(OldText);
    return StringRef(NewText).starts_with("refused")
               ? NewText
               : formatChangedLines(OldText, NewText);
  };
  CHECK(runUpdate(Text) == Text);
  CHECK(runUpdate(replaceAll(Text, "$w1, 2, 16", "$w1, 9, 16")) == Text);
  CHECK(UpdateWithArguments(R"(--filter-out "MOVZ|RET|bb\.\d+")") == "\n");
  CHECK(UpdateWithArguments(
            R"(--filter-out=MOVZ --filter '(?:[\w\-]+?)\b = MOV')") == "\n");
  CHECK(UpdateWithArguments(R"(--filter MOVK --filter-out-after "w0, 1")") ==
        "\n-; CHECK: $w1 = MOVKWi $w1, 2, 16\n");
  CHECK_CONTAINS(UpdateWithArguments("--fitler MOVK"),
                 "unknown option '--fitler'");
  CHECK_CONTAINS(UpdateWithArguments("--filter '(?!MOVZ)'"),
                 "'(?!' is not supported");
  CHECK_CONTAINS(UpdateWithArguments("--filter '((a{99}){99}){99}'"),
                 "too large");
  CHECK_CONTAINS(UpdateWithArguments("--filter 'MOVK"),
                 "unterminated quoted string");

  const std::string DisabledFunction =
      "# UTC_ARGS: --disable\n---\nname: g\nbody: |\n  bb.0:\n"
      "    ; CHECK: RET_\n    RET_ReallyLR\n";
  CHECK(runUpdate(Text + DisabledFunction) == Text + DisabledFunction);
}

TEST_CASE("a fix for a cascading error is not applied") {
  const std::string Text =
      readFaultFile("missing-implicit-def-adds-live-in.mir");
  CHECK(formatDiagnosticList(lintText(Text, {.SelectedRules = {"llvm"}})) ==
        "9: error: SUBSXri is missing the operand 'implicit-def $nzcv' "
        "[missing-implicit-operand]\n");
  checkFix(Text, replaceAll(Text, "16, 0", "16, 0, implicit-def $nzcv"));
  for (StringRef Opcode : {"SUBSXrii", "SUBXri $x0,"}) {
    const std::string MisspelledText = replaceAll(Text, "SUBSXri", Opcode);
    CHECK(getFixedText(MisspelledText) == MisspelledText);
  }
}

TEST_CASE("a kill flag on a register that was never live is not reported") {
  const std::string Diagnostics = formatDiagnosticList(lintText(
      readFaultFile("bundle-live-in.mir"), {.SelectedRules = {"llvm"}}));
  CHECK(StringRef(Diagnostics).count("neither a live-in of bb.1") == 2);
  CHECK_NOT_CONTAINS(Diagnostics, "killed");
}

TEST_CASE("the IR is needed by a function that is compiled from it") {
  const std::string Text = readFaultFile("no-body.mir");
  for (const std::string &Variant :
       {Text, replaceAll(Text, "-start-before=aarch64-isel ", ""),
        replaceAll(Text, "name: larger", "name: larger\nbody: |\n  bb.0:")})
    CHECK_NOT_CONTAINS(formatDiagnosticList(lintText(Variant)), "needless-ir");
}

TEST_CASE("lint --since --fix edits only what --since reports") {
  const TempDirectory TempDir;
  const auto GitPath = llvm::sys::findProgramByName("git");
  REQUIRE(GitPath);
  const std::string OldText = createMIRText(AArch64, "$x0 = MOVi64imm 0x10");
  const std::string Path = TempDir.writeText("a.mir", OldText);
  for (std::vector<std::string> Command : {std::vector<std::string>{"init"},
                                           {"add", "."},
                                           {"commit", "-m", "a"}}) {
    Command.insert(Command.begin(),
                   {*GitPath, "-C", TempDir.getPath(), "-c", "user.name=t",
                    "-c", "user.email=t@example.invalid", "-c",
                    "commit.gpgsign=false"});
    REQUIRE(runProcess(Command).ExitCode == 0);
  }
  TempDir.writeText(
      "a.mir", replaceAll(OldText, "...", "    $x1 = MOVi64imm 0x10\n..."));
  CHECK(runMirls({"lint", "--since=HEAD", "--fix", Path}).ExitCode == 0);
  CHECK(TempDir.readText("a.mir") ==
        replaceAll(OldText, "...", "    $x1 = MOVi64imm 16\n..."));
}

TEST_CASE("make-test lists only passes that llc registers") {
  const std::string Passes = runMirls({"make-test", "--list-passes", "-"},
                                      readFaultFile("order-5-pipeline.mir"))
                                 .Stdout;
  CHECK_CONTAINS(Passes, respellPasses("prologepilog"));
  CHECK(Passes.contains("regallocscoringpass") == !IsLLVM22);
}

namespace {

/// Counts llc jobs, and fails those after the first \p MaxJobs as if no worker
/// were available.
struct LimitedBackend : CountingBackend {
  explicit LimitedBackend(size_t MaxJobs) : MaxJobs(MaxJobs) {}

  LlcResult runLlcJob(const LlcJob &Job) override {
    if (++JobCount <= MaxJobs)
      return Delegate.runLlcJob(Job);
    return {.Failure = JobFailure{JobFailure::Unavailable, "no worker"}};
  }

  const size_t MaxJobs;
  std::atomic<size_t> JobCount = 0;
};

} // namespace

TEST_CASE("simplify fails if no worker is available") {
  for (size_t MaxJobs : {0, 1, 2}) {
    const AnalysisContext Ctx{std::make_shared<LimitedBackend>(MaxJobs)};
    auto Result = simplifyTest(parseTest(readFaultFile("check-not.mir")), Ctx);
    REQUIRE_FALSE(bool(Result));
    CHECK_CONTAINS(toString(Result.takeError()), "no worker");
  }
}

TEST_CASE("validation runs the minimum number of llc jobs") {
  auto CountJobs = [](const std::string &Text) {
    const auto JobCounter = std::make_shared<LimitedBackend>(100);
    getValueOrThrow(updateChecks(*parseTest(Text), {JobCounter}));
    return JobCounter->JobCount.load();
  };
  CHECK(CountJobs(readFaultFile("update-filter.mir")) == 1);
  // The old test, the new test, and the new test without its pass.
  CHECK(CountJobs(readFaultFile("key-checks.mir")) == 3);
}
