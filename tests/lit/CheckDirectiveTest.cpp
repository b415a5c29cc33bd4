#include "mirlib/lit/CheckDirective.h"
#include "mirlib/source/DocumentComments.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include "llvm/ADT/StringExtras.h"

using namespace mirls;
using namespace mirls::test;

static std::string formatDirectives(ArrayRef<CheckDirective> Directives) {
  std::string Text;
  for (const CheckDirective &Directive : Directives)
    Text += formatv("<{0}|{1}|{2}|{3}|{4}>", Directive.Prefix, Directive.Suffix,
                    Directive.Modifiers, Directive.Colon, Directive.Pattern);
  return Text;
}

TEST_CASE("a directive is parsed into prefix, suffix, modifiers and pattern") {
  CHECK(formatDirectives(findCheckDirectives(
            "; A: x \r\n# A-B-NEXT{LITERAL}:[[y]] A: z\nA-COUNT-2: w",
            {{"A", "A-B"}})) ==
        "<A|||:|x><A-B|-NEXT|{LITERAL}|:|[[y]] A: z><A|-COUNT-2||:|w>");
}

TEST_CASE("directives are found exactly where FileCheck finds them") {
  const std::string Line = GENERATE(
      "A: no", "text, then A: no", "xA: no", "x-A: no", "_A: no", "(A: no)",
      "A : no", "A no", "a: no", "AB: no", "A-NXET: no", "A-DAG: no",
      "A-NEXT no", "A_NEXT: no", "A-DAG-NOT: no", "A-LABEL-NOT: no",
      "A-COUNT-2: no", "A-COUNT-0: no", "A-COUNT-x no", "A{LITERAL}: no",
      "A{ LITERAL , LITERAL }: no", "A{OTHER}: no", "COM: A: no", "RUN: A: no",
      "COM-NEXT: A: no", "xCOM: A: no", "A-N: no", "A-NOT: yes", "A A: no");
  const std::string Text = "A: y\n" + Line + "\n";
  const TempDirectory TempDir;
  const ProcessResult FileCheckRun =
      runProcess({MIRLS_FILECHECK, TempDir.writeText("checks", Text),
                  "--check-prefixes=A,A-N", "--allow-unused-prefixes"},
                 "y yes\n");
  const auto NumDirectives =
      llvm::count_if(findCheckDirectives(Text, {{"A", "A-N"}}),
                     [](const CheckDirective &Directive) {
                       return Directive.Kind != CheckDirective::Comment;
                     });
  INFO(Line);
  CHECK((NumDirectives == 2) == (FileCheckRun.ExitCode != 0));
}

TEST_CASE("misspelled directives are parsed as directive-like comments") {
  CHECK(formatDirectives(findDirectiveLikeComments(
            "# CHECK-NEXT x\n  ;; A-B : y\nname: f\nRET ; A_DAG: z\n"
            "# CHECK-NXET: w\n# A-DAG-NOT: v\n# (prose)\n")) ==
        "<CHECK|-NEXT|||x><A-B|||:|y><A|_DAG||:|z><CHECK-NXET|||:|w>"
        "<A|-DAG-NOT||:|v>");
}

static std::string formatPatternParts(StringRef Line) {
  std::string Text;
  for (const PatternPart &Part :
       parsePatternParts(findCheckDirectives(Line, {{"A"}}).at(0)))
    Text += formatv("<{0}{1}|{2}|{3}|{4}>", "RCU"[Part.Kind],
                    Part.IsClosed ? "" : "?", Part.DefinedVariable, Part.Body,
                    llvm::join(Part.UsedVariables, ","));
  return Text;
}

TEST_CASE("a pattern is parsed into regexes, captures and uses") {
  CHECK(formatPatternParts("A: [[X:%[0-9]+]]:_ = {{a|b}} [[[Y]]]") ==
        "<C|X|%[0-9]+|><R||a|b|><U||Y|Y>");
  CHECK(formatPatternParts("A: [[#%x,N:add(M,0x1)]] [[@LINE+1]] [[#]]") ==
        "<C|N|add(M,0x1)|M><U||@LINE+1|@LINE><U|||>");
  CHECK(formatPatternParts("A: [[X:[a") == "<C?|X|[a|>");
  CHECK(formatPatternParts("A{LITERAL}: [[X]]").empty());
}

TEST_CASE("an edit keeps the cached directives of unchanged functions") {
  const Fixture Test("---\nname: f\n# A: x\n---\nname: g\n# A: <|>y\n");
  const SourceFile::Ptr EditedFile =
      Test.File->applyEdit({{Test.Cursor, Test.Cursor}, "z"});
  auto GetDirectives = [](const SourceFile::Ptr &File, StringRef Function) {
    return getCheckDirectives(*File->findFunction(Function)->Doc, {{"A"}});
  };
  CHECK(GetDirectives(Test.File, "f") == GetDirectives(EditedFile, "f"));
  CHECK(GetDirectives(EditedFile, "g")->at(0).Pattern == "zy");
}
