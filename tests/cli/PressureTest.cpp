// Low limits on resources, interruption, hangs, and many errors in a function.

#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include <csignal>
#include <filesystem>
#include <unistd.h>

using namespace mirls;
using namespace mirls::test;

static std::string createHexImmediateTest(int InstrCount) {
  std::string Body;
  for (int I = 0; I < InstrCount; ++I)
    Body += formatv("$x0 = MOVi64imm 0x{0}\n", I);
  return createMIRText("-mtriple=aarch64", Body);
}

TEST_CASE("with few descriptors or processes, mirls uses fewer workers") {
  const TempDirectory Files;
  for (int I = 0; I < 40; ++I)
    Files.writeText(std::to_string(I) + ".mir",
                    createMIRText("-mtriple=aarch64", "RET_ReallyLR"));
  auto RunTests = [&](std::vector<std::string> Command) {
    llvm::append_values(Command, MIRLS_PROGRAM, "test", "-j16",
                        Files.getPath());
    const ProcessResult Result = runProcess(Command);
    return Result.Stdout + Result.Stderr;
  };
  CHECK_CONTAINS(RunTests({"prlimit", "--nofile=32"}), "40 tests: 40 passed");
  CHECK_CONTAINS(RunTests({"prlimit", "--nofile=10"}),
                 "open files, 'ulimit -n', is 10");
  // The limit on processes counts all of a user's, so it needs an unused user.
  if (getuid() != 0)
    return;
  std::filesystem::permissions(Files.getPath(), std::filesystem::perms::all);
  CHECK_CONTAINS(
      RunTests({"setpriv", "--reuid=54321", "--inh-caps=+dac_override",
                "--ambient-caps=+dac_override", "prlimit", "--nproc=16"}),
      "40 tests: 40 passed");
}

TEST_CASE("an interrupted rewrite lists the files that it changed") {
  const TempDirectory Files;
  const std::string Path = Files.writeText("a.mir", createHexImmediateTest(1));
  // The shell terminates mirls while it waits to open the second file.
  const ProcessResult Result =
      runProcess({"/bin/sh", "-c",
                  R"(mkfifo "$2"; "$0" lint --fix -j1 "$1" "$2" &
          while grep -q 0x0 "$1" && kill -0 $!; do sleep 0.05; done
          kill $!; wait $!)",
                  MIRLS_PROGRAM, Path, Files.getPath("b.mir")});
  CHECK(Result.ExitCode == 128 + SIGTERM);
  CHECK_CONTAINS(Result.Stderr, "after changing these files:\n" + Path + "\n");
}

TEST_CASE(
    "a negative test that would hang llc is an error, without running it") {
  const ProcessResult Result =
      runProcess({"prlimit", "--cpu=10", MIRLS_PROGRAM, "lint", "-"},
                 "# RUN: not llc -mtriple=aarch64 -run-pass=none -o - %s 2>&1 "
                 "| FileCheck %s\n"
                 "# CHECK: error\n---\nname: f\nbody: |\n  bb.0:\n    $x0 = "
                 "COPY $xzr /* a\n...\n");
  CHECK(Result.ExitCode == 1);
  CHECK_CONTAINS(Result.Stdout, "unclosed-comment");
}

TEST_CASE("all hexadecimal immediates of a function are found at once") {
  const ProcessResult Result =
      runMirls({"lint", "-"}, createHexImmediateTest(200));
  CHECK(StringRef(Result.Stdout).count("[hex-immediate]") == 200);
  CHECK(!Result.Stdout.contains("too many errors"));
}
