// Tests the server's worker processes and memory use over its lifetime.

#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"
#include <csignal>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace mirls;
using namespace mirls::test;

static std::string createFileWithConstant(StringRef Value) {
  return createMIRText("-mtriple=riscv64",
                       "$x10 = ADDI $x0, " + Value.str() + "\nPseudoRET");
}

static TextEdit createConstantEdit(const std::string &Value) {
  return {{{6, 21}, {6, 99}}, Value};
}

static size_t countErrors(const Json &Diagnostics) {
  return llvm::count_if(Diagnostics,
                        [](const Json &D) { return D["severity"] == 1; });
}

TEST_CASE("all workers exit when the server exits or is killed") {
  LspClient Editor;
  Editor.initialize();
  Editor.waitForDiagnostics(Editor.openDocument(createFileWithConstant("1")));
  // An unterminated comment in a YAML string reaches LLVM and makes a worker
  // hang.
  Editor.openDocument(createMIRText("-mtriple=riscv64", "PseudoRET",
                                    "liveins: [{reg: '/*'}]\n"),
                      "untitled:2");
  std::vector<pollfd> ExitPollFDs;
  for (int Pid : getDescendantPids(Editor.getServerPid()))
    ExitPollFDs.push_back(
        {static_cast<int>(syscall(SYS_pidfd_open, Pid, 0)), POLLIN, 0});
  REQUIRE(ExitPollFDs.size() >= 2);

  SECTION("exit") { Editor.sendNotification("exit", nullptr); }
  SECTION("end of input") { Editor.closeInput(); }
  SECTION("killed") { kill(Editor.getServerPid(), SIGKILL); }
  for (pollfd &ExitPollFD : ExitPollFDs) {
    CHECK((ExitPollFD.fd < 0 || poll(&ExitPollFD, 1, 20000) == 1));
    close(ExitPollFD.fd);
  }
}

TEST_CASE("the server recovers when all of its child processes are killed or "
          "stopped") {
  const int Signal = GENERATE(SIGKILL, SIGSTOP);
  LspClient Editor;
  Editor.initialize();
  CHECK(countErrors(Editor.waitForDiagnostics(
            Editor.openDocument(createFileWithConstant("1")))) == 0);
  for (int Pid : getDescendantPids(Editor.getServerPid()))
    kill(Pid, Signal);
  const Json Diags = Editor.waitForDiagnostics(
      Editor.editDocument(createConstantEdit("$nope")));
  REQUIRE(countErrors(Diags) == 1);
  CHECK_CONTAINS(Diags[0]["message"], "nope");
}

// MIRLS_SOAK_EDITS sets the number of edits. The test opens one file per 100
// edits.
TEST_CASE("memory use stays constant over many edits and files") {
  const char *EditCountText = getenv("MIRLS_SOAK_EDITS");
  const int EditCount = EditCountText ? std::stoi(EditCountText) : 3000;
  LspClient Editor;
  Editor.initialize();
  Editor.openDocument(createFileWithConstant("0"));
  double BaselineMiB = 0;
  for (int I = 0; I < EditCount; ++I) {
    Editor.waitForDiagnostics(Editor.editDocument(
        createConstantEdit(std::to_string(I) + (I % 7 ? "" : "x"))));
    if (I % 100 != 0)
      continue;
    const std::string Uri = "untitled:" + std::to_string(I);
    Editor.waitForDiagnostics(
        Editor.openDocument(createFileWithConstant(std::to_string(I)), Uri),
        Uri);
    Editor.sendRequestAt("textDocument/hover", {6, 12}, Json::object(), Uri);
    Editor.sendNotification("textDocument/didClose",
                            {{"textDocument", {{"uri", Uri}}}});
    Editor.waitForDiagnostics(-1, Uri);
    Editor.clearPendingMessages();
    if (I == 1000)
      BaselineMiB = getProcessTreeMemoryMiB(Editor.getServerPid());
  }
  const double FinalMiB = getProcessTreeMemoryMiB(Editor.getServerPid());
  WARN(BaselineMiB << " MiB after 1,000 edits, " << FinalMiB << " MiB after "
                   << EditCount);
  // PSS varies with the other processes that share the program's pages.
  CHECK(FinalMiB < BaselineMiB + 25);
}
