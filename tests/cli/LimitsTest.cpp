// Input that exceeds a limit is rejected within a small memory and time limit.

#include "mirlib/support/Limits.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include <filesystem>

using namespace mirls;
using namespace mirls::test;

static void checkInputRejected(std::vector<std::string> Command,
                               StringRef Input, StringRef ExpectedMessage) {
  Command.insert(Command.begin(), {MIRLS_PROGRAM});
  Command.emplace_back("-j1");
#if !LLVM_ADDRESS_SANITIZER_BUILD && !LLVM_THREAD_SANITIZER_BUILD
  Command.insert(Command.begin(), {"prlimit", "--data=536870912", "--cpu=10"});
#endif
  const ProcessResult Result = runProcess(Command, Input);
  CHECK(Result.ExitCode >= 0);
  CHECK_CONTAINS(Result.Stdout + Result.Stderr, ExpectedMessage);
}

static std::string frameMessage(const std::string &Message) {
  return formatv("Content-Length: {0}\r\n\r\n{1}", Message.size(), Message);
}

TEST_CASE("every command rejects an oversized or infinite file") {
  const TempDirectory Files;
  std::filesystem::resize_file(Files.writeText("big.mir", ""), size_t(64)
                                                                   << 30);
  const std::string Command = GENERATE("lint", "test", "expand", "simplify",
                                       "update-checks", "exercise");
  checkInputRejected({Command, Files.getPath("big.mir")}, "",
                     "limit of 128 MiB");
  checkInputRejected({Command, "/dev/zero"}, "", "limit of 128 MiB");
}

TEST_CASE("deeply nested YAML is rejected") {
  checkInputRejected(
      {"lint", "-"},
      createMIRText("-mtriple=riscv64", "PseudoRET",
                    "stack: " + std::string(1000000, '[') + "\n"),
      "[past-limit]");
}

TEST_CASE("a RUN line whose substitutions exceed the size limit is not run") {
  std::string Text = "# DEFINE: %{x0} = grow\n";
  for (int I = 1; I < 60; ++I)
    Text += formatv("# DEFINE: %{{x{0}} = %{{x{1}} %{{x{1}}\n", I, I - 1);
  checkInputRejected({"test", "-"}, Text + createMIRText("%{x59}", "PseudoRET"),
                     "1 MiB");
}

TEST_CASE("the server rejects a deeply nested or oversized message") {
  checkInputRejected({"server"}, frameMessage(std::string(1000000, '[')),
                     "128");
  checkInputRejected({"server"},
                     "Content-Length: 999999999999\r\n\r\n" +
                         std::string(limits::MiB, ' '),
                     "256 MiB");
}
