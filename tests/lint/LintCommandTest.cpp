// End-to-end tests of `mirls lint`: report formats, fixes and git integration.

#include "tests/lint/LintAssertions.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;
namespace fs = llvm::sys::fs;

static const std::string InvalidText =
    createMIRText(RiscV, "$x10 = /* \xC3\xA9 */ COPY $zero");
static const std::string FixedText =
    createMIRText(RiscV, "$x10 = /* \xC3\xA9 */ COPY $x0");

TEST_CASE("lint prints text with the source line and a caret") {
  const ProcessResult Run = runMirls({"lint", "-"}, InvalidText);
  CHECK(Run.ExitCode == 1);
  CHECK(Run.Stdout ==
        "-:7:25: error: MIR uses a different name for the register '$zero'; "
        "did you mean '$x0'? [unknown-register]\n    $x10 = /* \xC3\xA9 */ "
        "COPY $zero\n                        ^~~~~\n");
  CHECK_NOT_CONTAINS(
      runMirls({"lint", "-"}, createMIRText(RiscV, "FOO ; \x1B[2J")).Stdout,
      "\x1B");
}

TEST_CASE(
    "lint's exit status distinguishes success, diagnostics and usage errors") {
  CHECK(runMirls({"lint", "-"}, FixedText).ExitCode == 0);
  const ProcessResult InfoOnlyRun =
      runMirls({"lint", "-"}, createMIRText(RiscV, "%40:gpr = COPY $x0"));
  CHECK(InfoOnlyRun.ExitCode == 0);
  CHECK_CONTAINS(InfoOnlyRun.Stdout, "info: ");
  for (const char *InvalidArg :
       {"missing.mir", "--select=feature-of", "--mtriple=nope", "--run=9"}) {
    const ProcessResult Run = runMirls({"lint", "-", InvalidArg}, FixedText);
    INFO(Run.Stderr);
    CHECK(Run.ExitCode == 2);
    CHECK(StringRef(Run.Stderr).count('\n') == 1);
  }
}

TEST_CASE("lint's JSON is sorted, and counts characters without a BOM") {
  const TempDirectory Dir;
  Dir.writeText("b.mir", InvalidText);
  Dir.writeText("a.mir",
                ByteOrderMark.str() + createMIRText("-mtriple=nope", ""));
  const Json Diags =
      Json::parse(runMirls({"lint", "--format=json", Dir.getPath()}).Stdout);
  REQUIRE(Diags.size() == 2);
  CHECK(Diags[0]["column"] == 21);
  CHECK(Diags[1]["file"] == Dir.getPath("b.mir"));
  CHECK(Diags[1]["line"] == 7);
  CHECK(Diags[1]["column"] == 25);
  CHECK(Diags[1]["endColumn"] == 30);
  CHECK(Diags[1]["severity"] == "error");
  CHECK(Diags[1]["fixes"][0]["edits"][0]["newText"] == "$x0");
  CHECK(
      Json::parse(runMirls({"lint", "--format=json", "-"}, FixedText).Stdout) ==
      Json::array());
}

TEST_CASE(
    "file names and messages are escaped in SARIF and GitHub annotations") {
  const TempDirectory Dir;
  const std::string Path = Dir.writeText(
      "a b,\n::c.mir",
      createMIRText(RiscV, "", "frameInfo:\n  savePoint: '%bb.0'\n"));
  const Json Run =
      Json::parse(runMirls({"lint", "--format=sarif", Path}).Stdout)["runs"][0];
  const Json &Result = Run["results"][0],
             &Loc = Result["locations"][0]["physicalLocation"];
  CHECK(
      Run["tool"]["driver"]["rules"][Result["ruleIndex"].get<size_t>()]["id"] ==
      "old-syntax");
  CHECK(Loc["artifactLocation"]["uri"] ==
        "file://" + Dir.getPath("a%20b%2C%0A%3A%3Ac.mir"));
  CHECK(Loc["region"]["startLine"] == 6);
  CHECK_CONTAINS(Result["message"]["text"], "'[ {{ point");

  CHECK(runMirls({"lint", "--format=github", Path}).Stdout ==
        "::error file=" + Dir.getPath("a b%2C%0A%3A%3Ac.mir") +
            ",line=6,endLine=6,col=14,endColumn=21,title=old-syntax::savePoint "
            "takes a list since LLVM 22: write '[ { point: '%25bb.0' } ]'\n");
}

TEST_CASE("lint --diff previews what --fix writes") {
  const TempDirectory Dir;
  const std::string Path = Dir.writeText("a.mir", InvalidText);
  REQUIRE_FALSE(fs::setPermissions(Path, fs::owner_all));
  const ProcessResult DiffRun = runMirls({"lint", "--diff", Path});
  CHECK(DiffRun.ExitCode == 1);
  CHECK(DiffRun.Stdout ==
        formatUnifiedDiff(InvalidText, FixedText, Path, Path));
  CHECK(Dir.readText("a.mir") == InvalidText);

  CHECK(runMirls({"lint", "--fix", Path}).ExitCode == 0);
  CHECK(Dir.readText("a.mir") == FixedText);
  CHECK(*fs::getPermissions(Path) == fs::owner_all);
  CHECK(runMirls({"lint", "--fix", "--format=json", "-"}, InvalidText).Stdout ==
        FixedText);
}

static void runGit(StringRef Directory, std::vector<std::string> Arguments) {
  const auto GitPath = llvm::sys::findProgramByName("git");
  REQUIRE(GitPath);
  Arguments.insert(Arguments.begin(),
                   {*GitPath, "-C", Directory.str(), "-c", "user.name=t", "-c",
                    "user.email=t@example.invalid", "-c",
                    "commit.gpgsign=false"});
  REQUIRE(runProcess(Arguments).ExitCode == 0);
}

/// The files in which `lint --since=HEAD Path` reports a finding.
static std::vector<std::string> getFilesReportedSinceHead(std::string Path) {
  const ProcessResult Run =
      runMirls({"lint", "--since=HEAD", "--format=json", std::move(Path)});
  REQUIRE(Run.Stderr == "");
  std::vector<std::string> Files;
  for (const Json &Finding : Json::parse(Run.Stdout))
    Files.push_back(Finding["file"]);
  return Files;
}

TEST_CASE("lint --since=HEAD reports every finding before the first commit") {
  const TempDirectory Dir;
  const std::string Path = Dir.writeText("a.mir", InvalidText);
  runGit(Dir.getPath(), {"init"});
  runGit(Dir.getPath(), {"add", "."});
  CHECK(getFilesReportedSinceHead(Dir.getPath()) == std::vector{Path});
  CHECK(runMirls({"lint", "--since=main", Dir.getPath()}).ExitCode == 2);
}

TEST_CASE("lint --since skips git-ignored files unless they are named") {
  const TempDirectory Dir, Outside;
  Dir.writeText(".gitignore", "build/\n*.tmp.mir\n");
  runGit(Dir.getPath(), {"init"});
  const std::string Tracked = Dir.writeText("test/tracked.tmp.mir", FixedText);
  runGit(Dir.getPath(), {"add", "--force", "."});
  runGit(Dir.getPath(), {"commit", "-m", "first"});

  Dir.writeText("test/tracked.tmp.mir", InvalidText);
  const std::string Untracked =
      Dir.writeText("test/untracked.mir", InvalidText);
  const std::string Ignored = Dir.writeText("test/output.tmp.mir", InvalidText);
  Dir.writeText("build/Output/a.mir", InvalidText);
  Dir.writeText("build/dependency/b.mir", InvalidText);
  runGit(Dir.getPath("build/dependency"), {"init"});
  REQUIRE_FALSE(fs::create_link(Outside.writeText("c.mir", InvalidText),
                                Dir.getPath("build/link.mir")));
  for (const std::string &Directory : {Dir.getPath(), Dir.getPath("test")})
    CHECK(getFilesReportedSinceHead(Directory) ==
          std::vector{Tracked, Untracked});
  CHECK(getFilesReportedSinceHead(Ignored) == std::vector{Ignored});
}

TEST_CASE("lint --since includes the changed .ll tests of a directory") {
  const TempDirectory Dir;
  const std::string Valid = "; RUN: llc -mtriple=riscv64 < %s | FileCheck %s\n"
                            "; CHECK-LABEL: f:\n"
                            "define void @f() {\n  ret void\n}\n";
  const std::string Misspelt = Valid + "; CHECK-NXET: ret\n";
  Dir.writeText("unchanged.ll", Misspelt);
  Dir.writeText("changed.ll", Valid);
  runGit(Dir.getPath(), {"init"});
  runGit(Dir.getPath(), {"add", "."});
  runGit(Dir.getPath(), {"commit", "-m", "first"});
  CHECK(getFilesReportedSinceHead(Dir.getPath()).empty());
  const std::string Changed = Dir.writeText("changed.ll", Misspelt);
  CHECK(getFilesReportedSinceHead(Dir.getPath()) == std::vector{Changed});
}

TEST_CASE("annotations and SARIF have paths relative to the repository root") {
  const TempDirectory Dir;
  runGit(Dir.getPath(), {"init"});
  const std::string AbsolutePath =
      Dir.writeText("llvm/test/a.mir", InvalidText);
  for (const std::string &Path :
       {std::string("."), std::string("../test/a.mir"), AbsolutePath}) {
    auto LintInSubdirectory = [&](const std::string &Format) {
      return runProcess({"/usr/bin/env", "-C", Dir.getPath("llvm/test"),
                         MIRLS_PROGRAM, "lint", "--format=" + Format, Path})
          .Stdout;
    };
    CHECK_CONTAINS(LintInSubdirectory("github"),
                   "::error file=llvm/test/a.mir,line=7,");
    const Json Result =
        Json::parse(LintInSubdirectory("sarif"))["runs"][0]["results"][0];
    const Json Expected = {{"uri", "llvm/test/a.mir"},
                           {"uriBaseId", "%SRCROOT%"}};
    CHECK(Result["locations"][0]["physicalLocation"]["artifactLocation"] ==
          Expected);
    CHECK(Result["fixes"][0]["artifactChanges"][0]["artifactLocation"] ==
          Expected);
  }
}

TEST_CASE("lint --since reports the findings that a change introduces") {
  const TempDirectory Dir;
  const std::string Copies = "$x10 = COPY $x11\n$x10 = COPY $x12";
  Dir.writeText("same.mir", InvalidText);
  Dir.writeText("old name.mir",
                createMIRText(RiscV, "liveins: $x12\n" + Copies));
  runGit(Dir.getPath(), {"init"});
  runGit(Dir.getPath(), {"add", "."});
  runGit(Dir.getPath(), {"commit", "-m", "first"});
  CHECK(runMirls({"lint", "--since=HEAD", Dir.getPath()}).ExitCode == 0);

  runGit(Dir.getPath(), {"mv", "old name.mir", "$(moved).mir"});
  Dir.writeText("$(moved).mir", createMIRText(RiscV, Copies));
  Dir.writeText("sub/new.mir", InvalidText);
  const Json Diags = Json::parse(
      runMirls({"lint", "--since=HEAD", "--format=json", Dir.getPath()})
          .Stdout);
  REQUIRE(Diags.size() == 2);
  CHECK_CONTAINS(Diags[0]["message"], "$x12");
  CHECK(Diags[1]["file"] == Dir.getPath("sub/new.mir"));

  const ProcessResult InvalidRevisionRun =
      runMirls({"lint", "--since=--all", Dir.getPath()});
  CHECK(InvalidRevisionRun.ExitCode == 2);
  CHECK_CONTAINS(InvalidRevisionRun.Stderr, "no revision '--all'");
}
