// Tests the LSP base protocol against the mirls executable.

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

static int getErrorCode(LspClient &Editor, const Json &Id) {
  return Editor.waitForResponse(Id).at("error").at("code");
}

static std::string frameMessage(const std::string &Body) {
  return "Content-Length: " + std::to_string(Body.size()) + "\r\n\r\n" + Body;
}

TEST_CASE("requests are rejected before initialize and after shutdown") {
  LspClient Editor({MIRLS_PROGRAM, "server", "--stdio"});
  CHECK(getErrorCode(Editor, Editor.startRequest("textDocument/hover",
                                                 Json::object())) == -32002);
  CHECK(Editor.initialize()["textDocumentSync"]["change"] == 2);
  CHECK(getErrorCode(Editor, Editor.startRequest("initialize",
                                                 Json::object())) == -32600);
  CHECK(Editor.sendRequest("shutdown", nullptr).is_null());
  CHECK(getErrorCode(Editor, Editor.startRequest("textDocument/hover",
                                                 Json::object())) == -32600);
  Editor.sendNotification("exit", nullptr);
  CHECK(Editor.waitForExit() == 0);
}

TEST_CASE("the exit code is 1 without a shutdown request") {
  LspClient Editor;
  Editor.initialize();
  if (GENERATE(true, false))
    Editor.sendNotification("exit", nullptr);
  else
    Editor.closeInput();
  CHECK(Editor.waitForExit() == 1);
}

TEST_CASE(
    "the server exits with the editor process, even if its input stays open") {
  LspClient Editor(
      {"/bin/sh", "-c", "exec 3<&0; \"$0\" server <&3 & wait", MIRLS_PROGRAM});
  Editor.initialize({{"processId", Editor.getServerPid()}});
  pollfd ExitPollFD = {
      static_cast<int>(syscall(
          SYS_pidfd_open, getDescendantPids(Editor.getServerPid()).at(0), 0)),
      POLLIN, 0};
  CHECK(poll(&ExitPollFD, 1, 100) == 0);
  kill(Editor.getServerPid(), SIGKILL);
  CHECK(poll(&ExitPollFD, 1, 20000) == 1);
  close(ExitPollFD.fd);
}

TEST_CASE(
    "an invalid message gets an error response, and the server continues") {
  LspClient Editor;
  Editor.initialize();
  const std::pair<std::string, int> Cases[] = {
      {frameMessage("{oops"), -32700},
      {frameMessage(std::string(100000, '[')), -32700},
      {frameMessage("\"\xff\""), -32700},
      {"Content-Length: many\r\n\r\n{}", -32700},
      {frameMessage("[]"), -32600},
      {frameMessage(R"({"method": "shutdown"})"), -32600},
      {frameMessage(R"({"jsonrpc": "2.0", "id": {}, "method": "shutdown"})"),
       -32600}};
  for (const auto &[Bytes, Code] : Cases) {
    Editor.sendBytes(Bytes);
    CHECK(getErrorCode(Editor, nullptr) == Code);
  }
  CHECK(getErrorCode(Editor, Editor.startRequest("no/such", nullptr)) ==
        -32601);
  CHECK(getErrorCode(Editor, Editor.startRequest("$/unknown", nullptr)) ==
        -32601);
  CHECK(getErrorCode(Editor, Editor.startRequest("textDocument/hover", 7)) ==
        -32602);
  CHECK(getErrorCode(Editor, Editor.startRequest("textDocument/hover",
                                                 Json::object())) == -32602);

  const std::string Body =
      R"({"jsonrpc": "2.0", "id": "a", "method": "shutdown"})";
  Editor.sendBytes("content-type: x\r\ncontent-length: " +
                   std::to_string(Body.size()) + "\r\n\r\n" + Body);
  CHECK(Editor.waitForResponse("a").contains("result"));
  CHECK(Editor.getPendingMessages().empty());
}

TEST_CASE("a cancelled request gets exactly one reply") {
  const Fixture F(createMIRText("-mtriple=riscv64",
                                "$x10 = <|>PseudoMovImm 123456789\nPseudoRET"));
  LspClient Editor;
  Editor.initialize();
  Editor.waitForDiagnostics(Editor.openDocument(F.Text));
  for (int Iteration = 0; Iteration < 20; ++Iteration) {
    const int Id = Editor.startRequest(
        "textDocument/hover",
        {{"textDocument", {{"uri", TestUri}}}, {"position", toJson(F.Cursor)}});
    Editor.sendNotification("$/cancelRequest", {{"id", Id}});
    const Json Reply = Editor.waitForResponse(Id);
    CHECK((Reply.contains("result") || Reply["error"]["code"] == -32800));
  }
  Editor.sendRequest("shutdown", nullptr);
  CHECK(llvm::none_of(Editor.getPendingMessages(),
                      [](const Json &M) { return M.contains("id"); }));
}
