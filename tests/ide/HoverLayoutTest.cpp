// The expansion hover leads with the assembly, in a space that needs no
// scrolling.

#include "mirlib/ide/ExpansionHover.h"
#include "mirlib/ide/TextColumns.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "llvm/ADT/StringExtras.h"

using namespace mirls;
using namespace mirls::test;

static std::string renderExpansionHover(std::string Path, StringRef Text,
                                        uint32_t LineNumber) {
  return getExpansionHover(*SourceFile::parse(std::move(Path), Text),
                           {LineNumber - 1, 4}, getTestContext())
      .value()
      .Content.renderPlainText();
}

/// Returns the code below the first heading of \p Hover, and checks its size.
static std::string checkLeadingAssembly(StringRef Hover) {
  CHECK(Hover.starts_with("Assembly"));
  const StringRef Code = Hover.split("\n\n").second.split("\n\n").first;
  CHECK(Code.count('\n') < MaxHoverRows);
  for (StringRef Line : llvm::split(Code, '\n'))
    CHECK(Line.size() <= MaxHoverWidth);
  CHECK_NOT_CONTAINS(Code.str(), " more");
  return Code.str();
}

constexpr const char *DivisionIR = R"(
define i32 @f(i32 %x) {
  %q = sdiv i32 %x, 7
  ret i32 %q
}
)";

TEST_CASE("a long expansion's assembly comes first, in columns") {
  const std::string Hover = renderExpansionHover(
      "a.mir",
      createMIRText(
          "-mtriple=riscv32 -run-pass=legalizer",
          "liveins: $x10, $x11, $x12\n%0:_(s32) = COPY $x10\n"
          "%1:_(s32) = COPY $x11\n%2:_(s32) = COPY $x12\n"
          "%3:_(s64) = G_MERGE_VALUES %0, %1\n%4:_(s64) = G_ZEXT %2\n"
          "%5:_(s64) = G_LSHR %3, %4\n"
          "%6:_(s32), %7:_(s32) = G_UNMERGE_VALUES %5\n$x10 = COPY %6\n"
          "$x11 = COPY %7\nPseudoRET implicit $x10, implicit $x11"),
      13);
  CHECK_CONTAINS(checkLeadingAssembly(Hover), " | ");
  CHECK_NOT_CONTAINS(Hover, "\nRegister banks");
}

TEST_CASE("a stage that only assigns banks is merged with the previous one") {
  CHECK_CONTAINS(
      renderExpansionHover(
          "a.mir",
          createMIRText(
              "-mtriple=riscv64 -run-pass=none",
              "liveins: $x10\n%0:_(s64) = COPY $x10\n%1:_(s64) = G_ABS "
              "%0\n$x10 = COPY %1\nPseudoRET implicit $x10"),
          9),
      "Legalized, register banks");
}

TEST_CASE("the selectors' assembly is side by side") {
  const std::string Code = checkLeadingAssembly(renderExpansionHover(
      "a.ll", std::string("; RUN: llc -mtriple=aarch64 < %s") + DivisionIR, 3));
  for (const char *Text :
       {"GlobalISel", "FastISel", "SelectionDAG", "| sdiv", "smull"})
    CHECK_CONTAINS(Code, Text);
}

TEST_CASE("a RUN line's label has any flag that distinguishes it") {
  CHECK_CONTAINS(
      renderExpansionHover(
          "a.ll",
          "; RUN: llc -mtriple=riscv64 < %s\n"
          "; RUN: llc -mtriple=riscv64 -code-model=medium "
          "-verify-machineinstrs < %s\n"
          "@g = dso_local global i64 0\ndefine ptr @f() {\n  ret ptr @g\n}\n",
          5),
      "Assembly, RUN 2 (-code-model=medium)");
}

TEST_CASE("an error elsewhere in an IR file is shown once, with its line") {
  const std::string Hover =
      renderExpansionHover("a.ll",
                           std::string("; RUN: llc -mtriple=aarch64 < %s") +
                               DivisionIR + "define void @g() {\n  bad\n}\n",
                           3);
  CHECK(Hover ==
        "No expansion — line 7 has an error: expected instruction opcode");
}

TEST_CASE("columns are truncated to the hover's size") {
  const std::string Text =
      formatColumns({TextColumn(30, std::string(100, 'a')), {"short"}});
  CHECK(StringRef(Text).count('\n') == MaxHoverRows);
  CHECK(Text.find('\n') == MaxHoverWidth);
  CHECK_CONTAINS(Text, "a.. | short\n");
  CHECK_CONTAINS(Text, "... 21 more");
}
