// Files that llc rejects for their bytes, or for names that it printed itself.

#include "tests/lint/LintAssertions.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

static const std::string RunLineText =
    "# RUN: llc -mtriple=riscv64 -run-pass=none -o /dev/null %s\n";
static const std::string FunctionText =
    "---\nname: f\nbody: |\n  bb.0:\n    PseudoRET\n";

static bool isAcceptedByLlc(StringRef Text) {
  return runLlc({"-mtriple=riscv64", "-run-pass=none", "-x", "mir"}, Text)
             .ExitCode == 0;
}

static std::string convertToCRLF(StringRef Text) {
  return llvm::join(llvm::split(Text, '\n'), "\r\n");
}

/// llc and `test` reject \p Marked, with LF and with CRLF. lint reports \p Rule
/// at the marked ranges, and its fixes give \p Expected, which llc accepts.
static void checkRejectedAndFixed(const std::string &Marked, StringRef Rule,
                                  StringRef Message,
                                  const std::string &Expected) {
  const std::string Text = Fixture(Marked).Text;
  INFO(Text);
  // Later versions accept some of these.
  if (!IsLLVM22 && isAcceptedByLlc(Text)) {
    checkDiagnostics(Text);
    return;
  }
  for (const std::string &Variant : {Text, convertToCRLF(Text)}) {
    CHECK_FALSE(isAcceptedByLlc(Variant));
    CHECK(runMirls({"test", "-"}, Variant).ExitCode == 1);
  }
  checkDiagnostics(Marked, Rule, Message);
  checkFix(Text, Expected);
  CHECK(isAcceptedByLlc(Expected));
}

TEST_CASE("a document marker at the end of the file needs a line break") {
  const std::string IR = "--- |\n  define void @f() { ret void }\n";
  for (const std::string &Content : {FunctionText, IR, FunctionText + "...\n"})
    for (const char *Marker : {"...", "---"})
      checkRejectedAndFixed(RunLineText + Content + "<[" + Marker + "]>",
                            "missing-line-break", "unless a line break follows",
                            RunLineText + Content + Marker + "\n");
  for (const char *LastLine : {"... ", "...\n# comment", "alignment: 4"}) {
    CHECK(isAcceptedByLlc(RunLineText + FunctionText + LastLine));
    checkDiagnostics(RunLineText + FunctionText + LastLine);
  }
}

TEST_CASE("a Latin-1 byte is reported in every comment") {
  for (const auto &[Before, After] :
       {std::pair(RunLineText + "# Ren", ".\n" + FunctionText),
        std::pair(RunLineText + FunctionText + "    ; Ren", std::string("\n")),
        std::pair(RunLineText + FunctionText + "---\n# Ren",
                  std::string("\n"))})
    checkRejectedAndFixed(Before + "<[\xE9]>" + After, "stray-character",
                          "0xE9 is not UTF-8", Before + "\xC3\xA9" + After);
}

TEST_CASE("consecutive non-UTF-8 bytes have no safe fix") {
  const auto Findings =
      checkDiagnostics(RunLineText + "# <[\xEF]>\xF0\xE8\n" + FunctionText,
                       "stray-character", "0xEF is not UTF-8");
  REQUIRE(Findings[0].Fixes.size() == 1);
  CHECK_FALSE(Findings[0].Fixes[0].IsSafe);
}

TEST_CASE("a character that YAML does not allow is reported") {
  checkRejectedAndFixed(RunLineText + "# <[\x1B]>[0m\n" + FunctionText,
                        "stray-character", "control character (U+001B)",
                        RunLineText + "# [0m\n" + FunctionText);
  checkRejectedAndFixed(RunLineText + FunctionText + "    ; <[\x7F]>\n",
                        "stray-character", "control character (U+007F)",
                        RunLineText + FunctionText + "    ; \n");
  // Concatenating two files leaves a byte order mark in the middle.
  const std::string First = RunLineText + FunctionText + "...\n";
  const std::string Second = "---\nname: g\nbody: |\n  bb.0:\n";
  for (const std::string &Rest : {Second, "# comment\n" + Second})
    checkRejectedAndFixed(First + "<[" + ByteOrderMark.str() + "]>" + Rest,
                          "stray-character", "byte order mark", First + Rest);
  checkDiagnostics(ByteOrderMark.str() + First);
}

TEST_CASE("a block name that needs quotes moves to %ir-block") {
  auto MakeFile = [](const std::string &Label, const std::string &Header) {
    return RunLineText + "--- |\n  @address = global ptr blockaddress(@f, %" +
           Label + ")\n  define void @f() {\n    br label %" + Label + "\n  " +
           Label + ":\n    ret void\n  }\n...\n" +
           "---\nname: f\nbody: |\n  bb.0:\n    PseudoBR %bb.1\n  " + Header +
           "\n    PseudoRET\n";
  };
  struct Case {
    const char *Label, *Header, *ExpectedHeader;
  };
  for (const auto &[Label, Header, ExpectedHeader] : {
           Case{R"("work, step 1")", "bb.1.<[work, step 1]>:",
                R"(bb.1 (%ir-block."work, step 1"):)"},
           Case{R"("a b")", R"(bb.1.<["a b"]>:)", R"(bb.1 (%ir-block."a b"):)"},
           Case{R"("g(int).exit")", "bb.1.<[g(int).exit]> (align 4):",
                R"(bb.1 (%ir-block."g(int).exit", align 4):)"},
           Case{R"("caf\C3\A9")",
                "bb.1.<[caf\xC3\xA9]>:", R"(bb.1 (%ir-block."caf\C3\A9"):)"},
           Case{R"("a b")", "bb.1 (ir-block-address-taken %ir-block.<[a b]>):",
                R"(bb.1 (ir-block-address-taken %ir-block."a b"):)"},
       })
    checkRejectedAndFixed(MakeFile(Label, Header), "unquoted-name",
                          "MIR cannot spell the block name",
                          MakeFile(Label, ExpectedHeader));
}

TEST_CASE("a stack object name that needs quotes is removed") {
  auto MakeFile = [](const std::string &Operand) {
    return RunLineText +
           "--- |\n  define void @f() {\n    %\"a b\" = alloca i64\n"
           "    ret void\n  }\n...\n---\nname: f\nstack:\n"
           "  - { id: 0, name: a b, size: 8 }\nbody: |\n  bb.0:\n    SD $x0, " +
           Operand + ", 0\n    PseudoRET\n";
  };
  checkRejectedAndFixed(MakeFile("%stack.0.<[a b]>"), "unquoted-name",
                        "write '%stack.0'", MakeFile("%stack.0"));
}
