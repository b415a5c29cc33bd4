// Tests the refactorings through the language server and the CLI.

#include "tests/refactor/Refactoring.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

constexpr const char *AnnotatedMIR = R"(
# RUN: llc -mtriple=aarch64 -run-pass=legalizer %s -o - | FileCheck %s
--- |
  define void @f() "target-features"="+sve" { ret void }
...
---
name: f
legalized: false
body: |
  bb.0:
    ; CHECK: [[COPY:%[0-9]+]]:_(s64) = COPY $x0
    <[<|>%3]>:_(s64) = COPY <[$x0]>
    $x1 = COPY %3
...
)";

static std::string formatEditDiff(StringRef Text, const Json &EditsJson) {
  std::vector<TextEdit> Edits;
  for (const Json &Edit :
       EditsJson.is_array() ? EditsJson
                            : EditsJson.at("documentChanges").at(0).at("edits"))
    Edits.push_back({parseRange(Edit.at("range")), Edit.at("newText")});
  return formatChangedLines(Text, applyEdits(Text, Edits));
}

static Json requestCodeActions(LspClient &Client, uint32_t Line) {
  return Client.sendRequestAt(
      "textDocument/codeAction", {Line, 0},
      {{"range", toJson(Range{{Line, 0}, {Line, 0}})},
       {"context", {{"diagnostics", Json::array()}, {"triggerKind", 2}}}});
}

static Json findActionByTitle(const Json &Actions, StringRef Title) {
  for (const Json &Action : Actions)
    if (Action.at("title") == Title.str())
      return Action;
  return nullptr;
}

TEST_CASE(
    "the server renames a symbol and reports why a name cannot be renamed") {
  const Fixture F(AnnotatedMIR);
  LspClient Client;
  CHECK(Client.initialize()["renameProvider"]["prepareProvider"] == true);
  Client.openDocument(F.Text);
  CHECK(parseRange(Client.sendRequestAt("textDocument/prepareRename",
                                        F.Cursor)) == F.Ranges[0]);
  CHECK(Client.sendRequestAt("textDocument/prepareRename", {0, 0}).is_null());
  CHECK_THROWS_WITH(
      Client.sendRequestAt("textDocument/prepareRename", F.Ranges[1].Begin),
      Catch::Matchers::Predicate<std::string>([](StringRef Error) {
        return Error.contains("defined by the target");
      }));
  CHECK_CONTAINS(formatEditDiff(F.Text, Client.sendRequestAt(
                                            "textDocument/rename", F.Cursor,
                                            {{"newName", "arg"}})),
                 "+; CHECK: %arg:_(s64) = COPY $x0\n+%arg:_(s64) = COPY $x0\n");
}

TEST_CASE("a client with resolve support receives edits only from "
          "codeAction/resolve") {
  const Fixture F(AnnotatedMIR);
  Json Capabilities = LspClient::getFullCapabilities();
  Capabilities["textDocument"]["codeAction"].update(
      {{"dataSupport", true},
       {"disabledSupport", true},
       {"resolveSupport", {{"properties", {"edit"}}}}});
  LspClient Client;
  Client.initialize({{"capabilities", Capabilities}});
  Client.openDocument(F.Text);

  const Json Action =
      findActionByTitle(requestCodeActions(Client, 11), "Drop default keys");
  CHECK_FALSE(Action.contains("edit"));
  CHECK(formatEditDiff(F.Text, Client.sendRequest("codeAction/resolve", Action)
                                   .at("edit")) == "\n-legalized: false\n");
  CHECK_CONTAINS(findActionByTitle(requestCodeActions(Client, 2),
                                   "Drop the IR section")["disabled"]["reason"],
                 "target-features");

  Client.editDocument({{{6, 0}, {7, 0}}, ""});
  CHECK(Client.waitForResponse(Client.startRequest(
            "codeAction/resolve", Action))["error"]["code"] == -32801);
}

TEST_CASE("a client without resolve support receives validated edits for the "
          "cursor's line") {
  const Fixture F(AnnotatedMIR);
  LspClient Client;
  Client.initialize();
  Client.openDocument(F.Text);
  const Json Actions = requestCodeActions(Client, 11);
  CHECK(findActionByTitle(Actions, "Drop default keys").is_null());
  CHECK_CONTAINS(
      formatEditDiff(F.Text,
                     findActionByTitle(Actions, "Renumber registers and blocks")
                         .at("edit")),
      "+$x1 = COPY %0");
  CHECK(findActionByTitle(requestCodeActions(Client, 2), "Drop the IR section")
            .is_null());

  const Json Response = Client.sendRequestAt("mirls/simplify", {});
  CHECK_CONTAINS(formatEditDiff(F.Text, Response.at("edits")),
                 "-legalized: false");
  CHECK_CONTAINS(Response.at("notes").at(0), "target-features");
}

TEST_CASE("simplify rewrites a file, or only prints the diff with --diff") {
  const Fixture F(AnnotatedMIR);
  const TempDirectory TempDir;
  const std::string Path = TempDir.writeText("a.mir", F.Text);
  const ProcessResult DiffResult = runMirls({"simplify", "--diff", Path});
  CHECK(DiffResult.ExitCode == 0);
  CHECK_CONTAINS(DiffResult.Stdout, "\n-legalized: false\n");
  CHECK_CONTAINS(DiffResult.Stderr, "a.mir: kept the IR section");
  CHECK(TempDir.readText("a.mir") == F.Text);

  CHECK_CONTAINS(runMirls({"simplify", "--skip=numbers", Path}).Stderr,
                 "a.mir: simplified from 13 to 12 lines");
  CHECK(formatChangedLines(F.Text, TempDir.readText("a.mir")) ==
        "\n-legalized: false\n");
  CHECK(runMirls({"simplify", "--only=default-keys", "-"}, F.Text).Stdout ==
        TempDir.readText("a.mir"));
  CHECK(runMirls({"simplify", "--only=all", Path}).ExitCode == 2);
}
