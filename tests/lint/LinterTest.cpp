// Tests behavior common to all rules: RUN lines, expected errors, suppressions
// and rule selection.

#include "tests/lint/LintAssertions.h"
#include "tests/support/CountingBackend.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

/// Returns \p Header followed by a RISC-V function with \p Body and \p Keys.
static std::string createFileWithHeader(StringRef Header, StringRef Body,
                                        StringRef Keys = "") {
  return (Header + "\n" +
          StringRef(createMIRText(RiscV, Body, Keys)).split('\n').second)
      .str();
}

static const std::string LlcCommandLine =
    "llc -mtriple=riscv64 -run-pass=none -o - %s";
static const std::string NotLlcRunLine =
    "# RUN: not " + LlcCommandLine + " 2>&1 | FileCheck %s\n";

TEST_CASE(
    "a diagnostic is reported once and lists the RUN lines that produce it") {
  const std::string RunLines =
      "# RUN: " + LlcCommandLine + "\n# RUN: " + LlcCommandLine +
      " -mattr=+zba\n# RUN: " + LlcCommandLine + " -mattr=+m";
  checkDiagnostics(createFileWithHeader(RunLines, "$x10 = <[SH1ADD]> $x0, $x0"),
                   "feature-off", "(under RUN lines 1, 3)");
  CHECK_NOT_CONTAINS(
      checkDiagnostics(createFileWithHeader(RunLines, "$x10 = <[CLZ]> $x0"),
                       "feature-off")[0]
          .Message,
      "RUN");
}

TEST_CASE("expected errors have info severity and are not fixed") {
  const std::string Text = createFileWithHeader(
      GENERATE(values<std::string>(
          {NotLlcRunLine +
               "# CHECK: [[@LINE+6]]:17: error: unknown register name",
           NotLlcRunLine + "# CHECK: {{unk.*a0}}",
           "# RUN: not " + LlcCommandLine,
           "# XFAIL: *\n# RUN: " + LlcCommandLine})),
      "$x10 = COPY $a0");
  CHECK_CONTAINS(formatDiagnosticList(lintText(Text)),
                 "info: expected by the test: ");
  checkDiagnostics(Text);
  CHECK(getFixedText(Text) == Text);
}

TEST_CASE("an error keeps its severity if any RUN line requires valid input") {
  checkDiagnostics(createFileWithHeader("# RUN: not " + LlcCommandLine +
                                            "\n# RUN: " + LlcCommandLine,
                                        "$x10 = COPY <[$a0]>"),
                   "unknown-register");
}

TEST_CASE("under not, a parse error that masks the expected error is fixed") {
  const std::string Header = NotLlcRunLine + "# CHECK: unknown register name";
  checkDiagnostics(createFileWithHeader(Header, "$x10 = COPY $a0",
                                        "frameInfo:\n  savePoint: <['']>\n"),
                   "old-syntax");
  checkFix(createFileWithHeader(Header, "$x10 = COPY $a0",
                                "frameInfo:\n  savePoint: ''\n"),
           createFileWithHeader(Header, "$x10 = COPY $a0",
                                "frameInfo:\n  savePoint: []\n"));
}

TEST_CASE("a check is an error only if it matches llc's echo of its own line") {
  const std::string EchoedCheckText =
      createFileWithHeader(NotLlcRunLine, "$x10 = FOO ; CHECK: cannot select");
  CHECK_CONTAINS(formatDiagnosticList(lintText(EchoedCheckText)),
                 "error: llc stops at a parse error");
  checkDiagnostics(createFileWithHeader(
      NotLlcRunLine, "$x10 = FOO ; CHECK: unknown machine instruction"));
}

TEST_CASE("fixes that would make a passing test fail are not applied") {
  const std::string Text =
      createFileWithHeader(NotLlcRunLine, "# CHECK: cannot select");
  REQUIRE(findSafeFix(lintText(Text).at(0)));
  CHECK(getFixedText(Text) == Text);
}

TEST_CASE("errors in a preprocessed template are not reported") {
  CHECK(lintText(createFileWithHeader(
                     "# RUN: sed s/N/1/ %s | llc -mtriple=riscv64 -x mir",
                     "$x10 = ADDI $x0, N"))
            .empty());
}

TEST_CASE("comments suppress diagnostics for one line or for the whole file") {
  const std::string InvalidInstr = "$x10 = CLZ $x0";
  checkDiagnostics(createMIRText(
      RiscV, InvalidInstr + " ; mirls-ignore: feature-off -- on purpose"));
  checkDiagnostics(createMIRText(RiscV,
                                 "; mirls-ignore: feature-off\n; mirls-ignore: "
                                 "use-before-def\n%0:gpr = CLZ %0"));
  checkDiagnostics("# mirls-ignore-file: suspect\n" +
                   createMIRText(RiscV, InvalidInstr));
  checkDiagnostics(createMIRText(RiscV, "; mirls-ignore: feature-off\n" +
                                            InvalidInstr +
                                            "\n$x10 = <[DIV]> $x0, $x0"),
                   "feature-off");
}

TEST_CASE("an unused suppression is reported and removed") {
  checkDiagnostics(createMIRText(RiscV, "; mirls-ignore: <[feature-of]>"),
                   "unused-suppression", "'feature-off'?");
  checkFix("# mirls-ignore-file: parse-error\n" +
               createMIRText(
                   RiscV, "PseudoRET ; mirls-ignore: llvm\nbb.1:\n$x10 = CLZ "
                          "$x0 ; mirls-ignore: use-before-def, feature-off"),
           createMIRText(
               RiscV,
               "PseudoRET\nbb.1:\n$x10 = CLZ $x0 ; mirls-ignore: feature-off"));
  CHECK(lintText(createMIRText(RiscV, "; mirls-ignore: feature-off"),
                 {.IgnoredRules = {"feature-off"}})
            .empty());
}

TEST_CASE("rules are selected by name and by group") {
  auto GetReportedRules = [](const LintOptions &Options) {
    std::vector<std::string> Names;
    for (const Diagnostic &Result : lintText(
             createMIRText(RiscV, "%0:gpr = CLZ %0\n; CHECK: CLZ"), Options))
      Names.push_back(Result.Rule);
    return llvm::join(Names, " ");
  };
  CHECK(GetReportedRules({}) == "feature-off use-before-def missing-filecheck");
  CHECK(GetReportedRules({.SelectedRules = {"test"}}) == "missing-filecheck");
  CHECK(GetReportedRules(
            {.SelectedRules = {"suspect"}, .IgnoredRules = {"feature-off"}}) ==
        "use-before-def");
  CHECK(GetReportedRules({.SelectedRules = {"feature-off"},
                          .IgnoredRules = {"suspect"}}) == "feature-off");
}

TEST_CASE(
    "an edit updates diagnostic positions and reloads only one function") {
  const auto CountingLLVM = std::make_shared<CountingBackend>();
  const AnalysisContext Ctx{CountingLLVM};
  const SourceFile::Ptr OldFile = SourceFile::parse(
      "test.mir", createMIRText(RiscV, "PseudoRET") +
                      "---\nname: g\nbody: |\n  bb.0:\n    $x10 = COPY $a0\n");
  getValueOrThrow(runLinter(*OldFile, Ctx, {}));
  CountingLLVM->NumFunctionsLoaded = 0;
  const SourceFile::Ptr NewFile =
      OldFile->applyEdit({{{6, 0}, {6, 0}}, "    ; new\n"});
  const std::vector<Diagnostic> Result =
      getValueOrThrow(runLinter(*NewFile, Ctx, {.SelectedRules = {"llvm"}}));
  CHECK(CountingLLVM->NumFunctionsLoaded == 1);
  CHECK(getTextAt(*NewFile, Result.at(0).Fixes.at(0).Edits.at(0).Loc) == "$a0");
}
