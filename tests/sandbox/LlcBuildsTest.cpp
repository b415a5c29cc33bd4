// Tests `--llc` with instrumented programs, wrappers, rebuilds and old kernels.

#include "tests/external/FakeLlc.h"
#include <sys/syscall.h>

using namespace mirls;
using namespace mirls::test;

/// Passes only if llc prints nothing to stderr, writes to a `-o` file, and its
/// error exit and its crash are both distinguished from success.
constexpr const char *StrictLlcTest = R"(
# RUN: llc -mtriple=riscv64 -run-pass=none -o /dev/null %s 2>&1 \
# RUN:   | FileCheck %s --allow-empty --check-prefix=SILENT
# RUN: llc -mtriple=riscv64 -run-pass=none -o %t %s
# RUN: FileCheck %s < %t
# RUN: not llc -mtriple=riscv64 -run-pass=nope -o - %s
# RUN: not --crash llc -mtriple=riscv64 -run-pass=none -mattr=+32bit -o - %s
# SILENT-NOT: {{.}}
# CHECK: {{^}}    PseudoRET
---
name: f
body: |
  bb.0:
    PseudoRET
...
)";

static void checkStrictLlcTest(const std::string &LlcPath) {
  const ProcessResult Result =
      runMirls({"test", "--llc", LlcPath, "-"}, StrictLlcTest);
  CHECK_CONTAINS(Result.Stdout + Result.Stderr, "1 test: 1 passed");
}

static std::string defineLlcMacro(StringRef Path) {
  return formatv("-DLLC=\"{0}\"", Path);
}

TEST_CASE("an llc with AddressSanitizer works, and its report is located") {
  const TempDirectory TempDir;
  std::string LlcPath = compileTestProgram(
      TempDir, "run-llc.c", "asan-llc",
      {defineLlcMacro("llc-19"), "-fsanitize=address", "-static-libasan"});
  if (GENERATE(false, true))
    LlcPath = writeScript(TempDir,
                          "ASAN_OPTIONS=detect_leaks=1 " + LlcPath + " \"$@\"");
  checkStrictLlcTest(LlcPath);
  const ProcessResult Result = runMirls(
      {"lint", "-", "--llc", LlcPath},
      createMIRText("-mtriple=riscv64",
                    "$x10 = ADDI $x0, 1\n$x10 = ADDI $x0, 13\nPseudoRET"));
  CHECK_CONTAINS(Result.Stdout, ":8:5: error: ");
  CHECK_CONTAINS(Result.Stdout, "AddressSanitizer: heap-use-after-free");
}

TEST_CASE("the programs next to a sanitized llc may be sanitized too") {
  const TempDirectory TempDir;
  for (StringRef Name : {"llc", "opt"})
    compileTestProgram(TempDir, "run-llc.c", Name,
                       {defineLlcMacro("/usr/bin/" + Name.str() + "-19"),
                        "-fsanitize=address", "-static-libasan"});
  const ProcessResult Result = runMirls(
      {"test", "--llc", TempDir.getPath("llc"),
       TempDir.writeText("a.ll", "; RUN: opt -S %s | llc -mtriple=riscv64\n")});
  CHECK_CONTAINS(Result.Stdout + Result.Stderr, "1 test: 1 passed");
}

TEST_CASE("an llc with coverage instrumentation prints no profile errors") {
  const TempDirectory TempDir;
  checkStrictLlcTest(compileTestProgram(
      TempDir, "run-llc.c", "llc", {defineLlcMacro("llc-19"), "--coverage"}));
}

TEST_CASE("an llc works behind a shell or Python wrapper") {
  const TempDirectory TempDir;
  SECTION("shell") {
    checkStrictLlcTest(writeScript(TempDir, R"sh(
set -euo pipefail
ulimit -s 4096
cd "$(dirname "$(readlink -f "$0")")"
timeout 100 nice -n 0 llc-19 "$@" | cat)sh",
                                   "llc", "/usr/bin/env bash"));
  }
  SECTION("Python") {
    checkStrictLlcTest(writeScript(TempDir, R"(
import subprocess, sys
sys.exit(subprocess.run(["llc-19", *sys.argv[1:]]).returncode))",
                                   "llc", "/usr/bin/env -S python3 -S"));
  }
}

namespace {

/// A server with one open file that only llc-19 accepts.
struct OldSyntaxSession {
  explicit OldSyntaxSession(const std::string &LlcPath) {
    Client.initialize(
        {{"initializationOptions", {{"llc", LlcPath}, {"runTests", false}}}});
    Version = Client.openDocument(createOldSavePointMIR("PseudoRET"));
  }

  /// Skips the publications for a file that is still being written. Throws
  /// after LspClient's timeout.
  void waitUntilErrorsContain(StringRef Expected) {
    for (;;) {
      const std::string Errors = waitForErrorMessages(Client, Version);
      if (Expected.empty() ? Errors.empty() : Errors.contains(Expected))
        break;
    }
    SUCCEED();
  }

  LspClient Client;
  int Version = 0;
};

} // namespace

TEST_CASE("the server recovers from a missing or truncated library") {
  const TempDirectory TempDir;
  auto LinkLibrary = [&](StringRef LlcPath) {
    return compileTestProgram(TempDir, "llc-path.c", "libpath.so",
                              {defineLlcMacro(LlcPath), "-shared", "-fPIC"});
  };
  const std::string LibraryPath = LinkLibrary("llc-19");
  const std::string Library = TempDir.readText("libpath.so");
  std::string LlcPath = compileTestProgram(
      TempDir, "run-llc.c", "shared-llc",
      {"-L" + TempDir.getPath(), "-lpath", "-Wl,-rpath," + TempDir.getPath()});
  if (GENERATE(false, true))
    LlcPath = writeScript(TempDir, "exec " + LlcPath + " \"$@\"");

  std::filesystem::remove(LibraryPath);
  OldSyntaxSession Session(LlcPath);
  Session.waitUntilErrorsContain("libpath.so: cannot open");
  TempDir.writeText("libpath.so", Library.substr(0, Library.size() / 4));
  Session.waitUntilErrorsContain("cannot use");
  TempDir.writeText("libpath.so", Library);
  Session.waitUntilErrorsContain("");
  LinkLibrary(MIRLS_LLC);
  Session.waitUntilErrorsContain("savePoint");
}

TEST_CASE("a rebuild behind a wrapper is noticed") {
  const TempDirectory TempDir;
  writeScript(TempDir, "exec llc-19 \"$@\"", "inner");
  OldSyntaxSession Session(
      writeScript(TempDir, "cd " + TempDir.getPath() + " && ./inner \"$@\""));
  CHECK(waitForErrorMessages(Session.Client, Session.Version).empty());
  writeScript(TempDir, "exec " MIRLS_LLC " \"$@\"", "inner");
  Session.waitUntilErrorsContain("savePoint");
}

static ProcessResult runWithoutSyscall(const TempDirectory &TempDir, int Number,
                                       std::vector<std::string> Command) {
  if (!std::filesystem::exists(TempDir.getPath("deny")))
    compileTestProgram(TempDir, "deny-syscall.c", "deny");
  Command.insert(Command.begin(), {TempDir.getPath("deny"),
                                   std::to_string(Number), MIRLS_PROGRAM});
  return runProcess(Command, createMIRText("-mtriple=riscv64", "PseudoRET"));
}

TEST_CASE("an llc can signal itself, but not the mirls that started it") {
  const TempDirectory TempDir;
  const std::string LlcPath = writeScript(TempDir, R"(
kill -0 $$ || { echo "cannot signal itself" >&2; exit 127; }
kill -0 $PPID 2>/dev/null && { echo "can signal mirls" >&2; exit 127; }
exec llc-19 "$@")");
  // Without Landlock, the seccomp filter checks the process ID.
  for (int DeniedCall : {-1, SYS_landlock_create_ruleset})
    CHECK(
        runWithoutSyscall(TempDir, DeniedCall, {"lint", "-", "--llc", LlcPath})
            .Stderr == "");
}

TEST_CASE("a missing system call is named in one message") {
  const TempDirectory TempDir;
  const std::pair<int, const char *> Calls[] = {
      {SYS_close_range, "close_range"},
      {SYS_prctl, "PR_SET_SECCOMP"},
      {SYS_seccomp, "seccomp"},
      {SYS_pidfd_open, "pidfd_open"},
      {SYS_memfd_create, "memfd_create"}};
  for (const auto &[Number, Name] : Calls) {
    const ProcessResult Result =
        runWithoutSyscall(TempDir, Number, {"lint", "-", "--llc=llc-19"});
    CHECK(Result.ExitCode == 2);
    CHECK_CONTAINS(Result.Stderr, Name);
    CHECK(llvm::count(Result.Stderr, '\n') == 1);
  }

  LspClient Client({TempDir.getPath("deny"), std::to_string(SYS_close_range),
                    MIRLS_PROGRAM, "server"});
  Client.initialize();
  const std::string Errors = waitForErrorMessages(
      Client,
      Client.openDocument(createMIRText("-mtriple=riscv64", "PseudoRET")));
  CHECK_CONTAINS(Errors, "close_range");
  CHECK(llvm::count(Errors, '\n') == 1);
}
