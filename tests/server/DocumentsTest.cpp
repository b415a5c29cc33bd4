// Opening, editing and closing documents in the real server.

#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LspClient.h"

using namespace mirls;
using namespace mirls::test;

static std::vector<Range> getErrorRanges(const Json &Diagnostics) {
  std::vector<Range> Ranges;
  for (const Json &Diag : Diagnostics)
    if (Diag["severity"] == 1)
      Ranges.push_back(parseRange(Diag["range"]));
  return Ranges;
}

TEST_CASE("diagnostics are updated after edits and cleared on close") {
  const std::string Uri =
      GENERATE(as<std::string>(), TestUri, "untitled:Untitled-1",
               "file:///a%20b/%C3%A9.mir");
  const Fixture F(
      createMIRText("-mtriple=riscv64", "$x10 = <[ADDDI]> $x0, 1\nPseudoRET"));
  LspClient Editor;
  Editor.initialize();
  const Json Response =
      Editor.waitForDiagnostics(Editor.openDocument(F.Text, Uri), Uri);
  CHECK(getErrorRanges(Response) == F.Ranges);
  CHECK(Response[0]["code"].is_string());

  CHECK(
      getErrorRanges(Editor.waitForDiagnostics(
                         Editor.editDocument({F.Ranges[0], "ADDI"}, Uri), Uri))
          .empty());
  Editor.sendNotification("textDocument/didClose",
                          {{"textDocument", {{"uri", Uri}}}});
  CHECK(Editor.waitForDiagnostics(-1, Uri).empty());
}

TEST_CASE("columns use the negotiated position encoding") {
  const std::string Text = createMIRText(
      "-mtriple=riscv64", "%0:gpr = ADDI $x0, 1\n$x10 = COPY /*é😀*/%0");
  const bool IsUtf16 = GENERATE(true, false);
  LspClient Editor;
  const Json Capabilities = Editor.initialize(
      IsUtf16 ? Json{{"capabilities", Json::object()}} : Json::object());
  CHECK(Capabilities["positionEncoding"] == (IsUtf16 ? "utf-16" : "utf-8"));
  Editor.openDocument(Text);
  const uint32_t Column = IsUtf16 ? 23 : 26;
  const Json Response =
      Editor.sendRequestAt("textDocument/documentHighlight", {7, Column});
  REQUIRE(Response.size() == 2);
  CHECK(Response[0]["kind"] == 3);
  CHECK(Response[1]["kind"] == 2);
  CHECK(parseRange(Response[1]["range"]) ==
        Range{{7, Column}, {7, Column + 2}});

  const int Version =
      Editor.editDocument({parseRange(Response[1]["range"]), "%77"});
  CHECK(getErrorRanges(Editor.waitForDiagnostics(Version)) ==
        std::vector{Range{{7, Column}, {7, Column + 3}}});
}

TEST_CASE("without a target, navigation works and a setting supplies one") {
  const Fixture F("name: f\nbody: |\n  bb.0:\n    <[%0]>:gpr = ADDI $x0, 1\n   "
                  " <[RETT]> <|>%0\n");
  LspClient Editor;
  Editor.initialize();
  const int Version = Editor.openDocument(F.Text);
  const Json Response = Editor.waitForDiagnostics(Version);
  REQUIRE(Response.size() == 1);
  CHECK_CONTAINS(Response[0]["message"], "-mtriple");
  CHECK(parseRange(Editor.sendRequestAt("textDocument/definition",
                                        F.Cursor)[0]["range"]) == F.Ranges[0]);

  Editor.sendNotification(
      "workspace/didChangeConfiguration",
      {{"settings", {{"mirls", {{"mtriple", "riscv64"}}}}}});
  CHECK(getErrorRanges(Editor.waitForDiagnostics(Version)) ==
        std::vector{F.Ranges[1]});

  Editor.sendNotification("workspace/didChangeConfiguration",
                          {{"settings", {{"python", Json::object()}}}});
  CHECK(Editor.sendRequestAt("mirls/status", {})["triple"] == "riscv64");
}

TEST_CASE("the client can select a RUN line") {
  const std::string Text =
      "# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s\n" +
      createMIRText("-mtriple=riscv32 -mattr=+m", "PseudoRET");
  LspClient Editor;
  Editor.initialize();
  const int Version = Editor.openDocument(Text);
  CHECK(getErrorRanges(Editor.waitForDiagnostics(Version)).size() == 1);
  CHECK(Editor.sendRequestAt("mirls/status", {})["triple"] == "aarch64");

  Editor.sendRequestAt("mirls/selectRun", {}, {{"run", 2}});
  CHECK(getErrorRanges(Editor.waitForDiagnostics(Version)).empty());
  const Json Status = Editor.sendRequestAt("mirls/status", {});
  CHECK(Status["features"] == "+m");
  CHECK(Status["runs"].size() == 2);
  CHECK_THROWS(Editor.sendRequestAt("mirls/selectRun", {}, {{"run", 3}}));

  Editor.editDocument({{{1, 0}, {1, 0}}, "# RUN: rm -f %t\n"});
  CHECK(Editor.sendRequestAt("mirls/status", {})["triple"] == "riscv32");
}

TEST_CASE(
    "a settings change sends an inlay hint refresh if the client supports it") {
  LspClient Editor;
  Editor.initialize(
      {{"capabilities",
        {{"workspace", {{"inlayHint", {{"refreshSupport", true}}}}}}}});
  Editor.openDocument(createMIRText("-mtriple=riscv64", "PseudoRET"));
  Editor.sendNotification(
      "workspace/didChangeConfiguration",
      {{"settings", {{"mirls", {{"mcpu", "rocket-rv64"}}}}}});
  const Json Request = Editor.waitForMessage(
      [](const Json &M) { return M.contains("method") && M.contains("id"); });
  CHECK(Request["method"] == "workspace/inlayHint/refresh");
  Editor.sendMessage(
      {{"jsonrpc", "2.0"}, {"id", Request["id"]}, {"result", nullptr}});
  CHECK(Editor.sendRequestAt("mirls/status", {})["cpu"] == "rocket-rv64");
}
