#include "mirlib/lit/Condition.h"
#include "mirlib/lit/TestPaths.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "llvm/ADT/StringExtras.h"

using namespace mirls;
using namespace mirls::test;

static std::string formatShellCommand(const ShellCommand &Command) {
  std::string Text = std::string(Command.NumNegations, '!') +
                     (Command.ExpectsCrash ? "crash:" : "");
  for (const ShellWord &Word : Command.Words)
    Text += "[" + Word.Text + "]";
  for (const Redirection &Redirect : Command.Redirections)
    Text += "(" + Redirect.Operator + Redirect.Target.Text + ")";
  return Text;
}

/// Checks the parsed RUN lines of \p Text against \p Expected, which has one
/// line per RUN line, with each word in brackets.
static void checkParsedRunLines(StringRef Text, StringRef Expected) {
  const Fixture Test(Text);
  std::vector<std::string> Lines;
  for (const RunLine &Run : Test.File->getTestScript().RunLines) {
    std::string &Line = Lines.emplace_back();
    for (const ShellPipeline &Pipeline : Run.Pipelines)
      Line += Pipeline.Connector +
              llvm::join(llvm::map_range(Pipeline.Commands, formatShellCommand),
                         "|");
    Line = Run.SyntaxError.value_or(Line);
  }
  CHECK(llvm::join(Lines, "\n") == Expected);
}

TEST_CASE("a RUN line is tokenized as in lit's shell") {
  checkParsedRunLines("# RUN: a 'b c'\"d\" e\\ f", "[a][b cd][e f]");
  checkParsedRunLines(R"(# RUN: a "\$x \" \\ \n" '\n')",
                      R"([a][$x " \ \n][\n])");
  checkParsedRunLines("# RUN: a<%s 2>&1|b>>%t 2> %t.e",
                      "[a](<%s)(2>&1)|[b](>>%t)(2>%t.e)");
  checkParsedRunLines("# RUN: a -O2>%t", "[a][-O2](>%t)");
  checkParsedRunLines("# RUN: a; b && c || d", "[a];[b]&&[c]||[d]");
  checkParsedRunLines("# RUN: not env A=1 not --crash a not",
                      "!crash:[a][not]");
}

TEST_CASE("RUN lines, continuations and END. are parsed as in lit") {
  checkParsedRunLines("# RUN: a \\\r\n# prose\r\n; RUN: b\r\nx RUN:c",
                      "[a][b]\n[c]");
  checkParsedRunLines("# RUN: a\n# END. not yet\n# RUN: b\n# END.\n# RUN: c",
                      "[a]\n[b]");
  checkParsedRunLines(
      "# DEFINE: %{x} = 1\n# DEFINE: %{y} = a %{x}\n# RUN: %{y}\n"
      "# REDEFINE: %{x} = 2\n# RUN: %{y}",
      "[a][1]\n[a][2]");
}

TEST_CASE("a malformed RUN line has an error message") {
  checkParsedRunLines("# RUN: a 'b", "unterminated quoted string");
  checkParsedRunLines("# RUN: a | | b",
                      "expected a command on each side of the shell operator");
  checkParsedRunLines("# RUN: a &&",
                      "expected a command on each side of the shell operator");
  checkParsedRunLines("# RUN: a >",
                      "expected a file name after the redirection operator");
  checkParsedRunLines("# RUN: a \\",
                      "expected another RUN line after the trailing backslash");
}

TEST_CASE("llc's flags are parsed in every spelling") {
  const Fixture Test("# RUN: llc --mtriple arm -O1 -p x -verify-machineinstrs "
                     "%s -mattr -neon <[-o -]>");
  const LlcCommand &Llc = Test.File->getTestScript().LlcCommands.at(0);
  CHECK(llvm::join(Llc.Flags.getArguments(), " ") ==
        "-mtriple=arm -O=1 -passes=x -verify-machineinstrs -mattr=-neon");
  CHECK(Llc.ReadsTestFile);
  CHECK(Llc.Output == "-");
  CHECK(Llc.findFlag("o")->Loc == Test.Ranges[0]);
}

TEST_CASE("FileCheck's prefixes have source ranges") {
  const Fixture Test(R"(
# RUN: FileCheck --check-prefixes=<[A]>,<[BB]> -DX=1 %s \
# RUN:   -check-prefix <[C]> --comment-prefixes=N
# RUN: FileCheck %t)");
  const TestScript &Script = Test.File->getTestScript();
  const FileCheckCommand &FirstCommand = Script.FileCheckCommands.at(0);
  for (auto [Prefix, Loc] :
       llvm::zip_equal(FirstCommand.PrefixArguments, Test.Ranges))
    CHECK(Prefix.Loc == Loc);
  CHECK(FirstCommand.Flags.getValue("D") == "X=1");
  CHECK(FirstCommand.Prefixes.Comments == std::vector<std::string>{"N"});
  CHECK(Script.FileCheckCommands.at(1).Prefixes.Checks.at(0) == "CHECK");
  CHECK(llvm::join(Script.getCheckPrefixes().Checks, ",") == "A,BB,C");
}

TEST_CASE(
    "each FileCheck command records the llc command that produces its input") {
  const Fixture Test(R"(
# RUN: llc %s -o - 2>%t.err | FileCheck %s
# RUN: llc %s -o %t
# RUN: FileCheck %s < %t.err
# RUN: FileCheck %s --input-file %t
# RUN: cat %t | FileCheck %s
# RUN: llc %s -o - | sed s/a/b/ | FileCheck %s
# RUN: opt %s | FileCheck %s)");
  std::string Sources;
  for (const FileCheckCommand &Check :
       Test.File->getTestScript().FileCheckCommands)
    Sources +=
        formatv("{0}{1} ", Check.SourceLlc ? Check.SourceLlc->RunLineNumber : 0,
                Check.IsFiltered ? "*" : "");
  CHECK(Sources == "1 1 2 2 6* 0 ");
}

TEST_CASE("conditions are evaluated as lit evaluates them") {
  auto CheckExpressions = [](ConditionValue Expected,
                             ArrayRef<StringRef> Expressions) {
    const FeatureSet Features{{"a", "target=x86_64-linux"}, {"zlib"}};
    for (StringRef Expression : Expressions) {
      INFO(Expression.str());
      CHECK(evaluateCondition(Expression, Features) == Expected);
    }
  };
  CheckExpressions(ConditionValue::True,
                   {"a", "true", "!b", "b && b || a", "!(a && b)", "zlib || a",
                    "target={{.*}}-linux", "{{a|b}}",
                    "target={{x\\d{2}_[^a-z]+?-\\w*}}",
                    "target={{(?!arm)(?:x|y).*}}", "{{(a*){999}(b*)*}}"});
  CheckExpressions(ConditionValue::False,
                   {"b", "!a", "b && (b || a)", "target=x86", ".", "b && zlib",
                    "target={{(?!x86).*}}", "{{(a{99}){99} }}",
                    "{{[[:alpha:]]}}"});
  CheckExpressions(ConditionValue::Unknown, {"zlib", "!zlib && a", "{{z.*}}",
                                             "{{(a)\\1}}", "{{(?i:A)}}"});
  CheckExpressions(ConditionValue::Malformed,
                   {"a b", "a &", "(a", "!", "{{(}}", "{{*}}", "{{a**}}",
                    "{{[b-a]}}", "{{[a}}", std::string(100000, '(')});
}

TEST_CASE("%if selects a branch, and %(line) is the line's number") {
  checkParsedRunLines(
      "# RUN: a %if true %{b %if x %{c%} %else %{d%}%} %else %{e%} %%if",
      "[a][b][d][%%if]");
  checkParsedRunLines("#\n# RUN: a %(line) \\\n# RUN: %(line+2) %(line - 1)",
                      "[a][2][5][2]");
  checkParsedRunLines("# RUN: a %if x %{ b",
                      "expected '%}' at the end of a '%if' branch");
  const Fixture Test("# RUN: llc -mtriple=%if asserts %{arm%} %else %{ve%}");
  const FeatureSet Features{{"asserts"}};
  const TestScript &Script = Test.File->getTestScript();
  CHECK(Script.LlcCommands.at(0).Flags.getValue("mtriple") == "ve");
  CHECK(parseTestScript(Script.Lines, &Features)
            .LlcCommands.at(0)
            .Flags.getValue("mtriple") == "arm");
}

TEST_CASE("paths are substituted as lit substitutes them") {
  const TestPaths Paths("/d/a b.mir");
  CHECK(Paths.expandSubstitutions("%s %S %{/p:real} %t.x %basename_t") ==
        "/d/a b.mir /d /d /d/Output/a b.mir.tmp.x a b.mir");
  CHECK(Paths.expandSubstitutions("%%s %0 %bb %") == "%s %0 %bb %");
  CHECK(Paths.isTestPath("%/s"));
  CHECK(Paths.isTemporaryPath("%t.err"));
  CHECK_FALSE(Paths.isTemporaryPath("%t/../../a.mir"));
}
