// The server's log, and exceptions in its handlers.

#include "lsp/Server.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"
#include "llvm/Support/Regex.h"

using namespace mirls;
using namespace mirls::test;

/// The log of a session with one hover and one request that fails.
static std::string recordLog(const std::string &Flag) {
  const TempDirectory Files;
  LspClient Editor({"sh", "-c", R"(exec "$0" server $1 2>"$2")", MIRLS_PROGRAM,
                    Flag, Files.getPath("log")});
  Editor.initialize();
  Editor.waitForDiagnostics(
      Editor.openDocument(createMIRText("-mtriple=riscv64", "PseudoRET")));
  Editor.sendRequestAt("textDocument/hover", {6, 6});
  Editor.waitForResponse(Editor.startRequest("mirls/status", Json::object()));
  return Files.readText("log");
}

TEST_CASE("the verbose log has each request and job with its duration") {
  const std::string Log = recordLog("--log=verbose");
  INFO(Log);
  for (const char *Pattern :
       {R"(^V\[[0-9:.]+\] notification textDocument/didOpen: [0-9.]+ ms$)",
        R"(^V.* request textDocument/hover\(2\): [0-9.]+ ms$)",
        R"(^V.* job load\(-mtriple=riscv64\): [0-9.]+ ms$)",
        R"(^V.* job trace\(.*\): [0-9.]+ ms$)"})
    CHECK(llvm::Regex(Pattern, llvm::Regex::Newline).match(Log));
}

TEST_CASE("the lower log levels omit what succeeds") {
  const std::string Log = recordLog("--log=info");
  CHECK_CONTAINS(Log, "request mirls/status(3) failed");
  CHECK_NOT_CONTAINS(Log, "hover");
  CHECK(recordLog("") == "");
}

TEST_CASE("an exception in a request is that request's error") {
  std::string Output;
  llvm::raw_string_ostream Stream(Output);
  lsp::Server Server(
      {[](const std::string &) { return getTestContext().LLVM; }}, Stream);
  auto Call = [&](int Id, StringRef Method) {
    Server.dispatchMessage(
        llvm::json::Object{{"jsonrpc", "2.0"}, {"id", Id}, {"method", Method}});
  };
  Server.addSyncHandler("throw", [](const lsp::Request &) -> lsp::Result {
    // From a pool thread too, which must hand it to the caller.
    getTestContext().parallelFor(
        8, [](size_t) { throw std::out_of_range("index 7"); });
    return nullptr;
  });

  Call(1, "initialize");
  Call(2, "throw");
  CHECK_CONTAINS(Output, R"("code":-32603,"message":)"
                         R"("internal error in throw(2): index 7"},"id":2)");
  Call(3, "shutdown");
  CHECK_CONTAINS(Output, R"("id":3,"jsonrpc":"2.0","result":null)");
}
