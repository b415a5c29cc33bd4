#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

TEST_CASE("--help and --version describe mirls instead of LLVM") {
  const ProcessResult Help = runMirls({"--help"});
  CHECK(Help.ExitCode == 0);
  CHECK_CONTAINS(Help.Stdout, "update-checks");
  CHECK(llvm::count(Help.Stdout, '\n') < 50);
  CHECK_CONTAINS(runMirls({"lint", "--help"}).Stdout, "--mtriple");
  CHECK_CONTAINS(runMirls({"--version"}).Stdout, "mirls 0.2.0 (LLVM ");
}

TEST_CASE("a usage error prints one line and exits with status 2") {
  const std::pair<std::vector<std::string>, StringRef> Cases[] = {
      {{}, "missing command"},
      {{"lnit", "-"}, "did you mean 'lint'?"},
      {{"lint", "none.mir"}, "none.mir: No such file"},
      {{"lint", "-", "--mtriple", "vax"}, "unknown target 'vax'"},
      {{"lint", "-", "--run=4"}, "no RUN line 4"},
      {{"expand", "-", "--run-pass", "no-such-pass"}, "no-such-pass"},
      {{"simplify", "-", "--mattr=+m"}, "without RUN lines"},
      {{"xref", "-"}, "--defs"},
      {{"xref", "--refs", "1 2", "-"}, "not a name"}};
  for (const auto &[Arguments, ExpectedMessage] : Cases) {
    const ProcessResult Result =
        runMirls(Arguments, createMIRText("-mtriple=riscv64", "PseudoRET"));
    CHECK(Result.ExitCode == 2);
    CHECK_CONTAINS(Result.Stderr, ExpectedMessage);
    CHECK(llvm::count(Result.Stderr, '\n') == 1);
  }
}

TEST_CASE("a RUN line that llc rejects is not expanded") {
  const std::string Text =
      createMIRText("-mtriple=riscv64 -code-model=bogus", "PseudoRET");
  CHECK_CONTAINS(runMirls({"expand", "-"}, Text).Stderr,
                 "'-code-model' has an invalid value");
  CHECK_CONTAINS(runMirls({"expand", "-", "--llc=" MIRLS_LLC}, Text).Stderr,
                 "'-code-model' has an invalid value");
}

TEST_CASE("an @name argument is not expanded as a response file") {
  const TempDirectory Files;
  Files.writeText("f", "--help");
  const ProcessResult Listing =
      runProcess({"env", "-C", Files.getPath(), MIRLS_PROGRAM, "xref", "--defs",
                  "@f", "-"},
                 createMIRText("-mtriple=riscv64", "PseudoRET"));
  CHECK(Listing.Stdout ==
        "Cross Reference: -\n\nLines Matching defs:@f\n3 name: f  in f()\n");
}

TEST_CASE("-:LINE selects a line of standard input") {
  CHECK_CONTAINS(runMirls({"expand", "-:7", "--to", "asm"},
                          createMIRText("-mtriple=riscv64", "PseudoRET"))
                     .Stdout,
                 "=> ret");
}

TEST_CASE("LLVM's command-line options are rejected") {
  CHECK(runMirls({"lint", "-", "--print-after-all"}).ExitCode == 2);
}

TEST_CASE("lint reports a large batch of mixed targets in file name order") {
  const TempDirectory Directory;
  std::vector<std::string> ExpectedPaths, ReportedPaths;
  for (int I = 100; I < 200; ++I)
    ExpectedPaths.push_back(Directory.writeText(
        std::to_string(I) + ".mir",
        I % 2 ? createMIRText("-mtriple=riscv64", "RET_ReallyLR")
              : createMIRText("-mtriple=aarch64", "PseudoRET")));
  const ProcessResult Result =
      runMirls({"lint", "-j1", "--format=json", Directory.getPath()});
  for (const Json &Finding : Json::parse(Result.Stdout))
    if (Finding["severity"] == "error")
      ReportedPaths.push_back(Finding["file"]);
  CHECK(ReportedPaths == ExpectedPaths);
}
