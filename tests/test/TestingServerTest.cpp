// Tests the language server's failing-check diagnostics and CHECK line updates.

#include "mirlib/support/Diff.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"
#include "tests/test/Samples.h"

using namespace mirls;
using namespace mirls::test;

static const std::string StaleTest = createSampleTest(
    DefaultRunLine, "    ; CHECK: COPY\n    ; <[CHECK-NEXT: $x2 = COPY]>\n");

static Json filterFailingChecks(const Json &Diagnostics) {
  Json FailingChecks = Json::array();
  for (const Json &Diag : Diagnostics)
    if (Diag["code"] == "failing-check")
      FailingChecks.push_back(Diag);
  return FailingChecks;
}

static Json createDocumentParams(const std::string &Uri = TestUri) {
  return {{"textDocument", {{"uri", Uri}}}};
}

static std::string applyJsonEdits(StringRef Text, const Json &Edits) {
  std::vector<TextEdit> TextEdits;
  for (const Json &Edit : Edits)
    TextEdits.push_back({parseRange(Edit["range"]), Edit["newText"]});
  return applyEdits(Text, TextEdits);
}

static Json requestUpdateChecksActions(LspClient &Client, Range Loc,
                                       const Json &Context) {
  Json Params = createDocumentParams(), Actions = Json::array();
  Params.update({{"range", toJson(Loc)}, {"context", Context}});
  for (const Json &Action :
       Client.sendRequest("textDocument/codeAction", Params))
    if (StringRef(Action["title"].get<std::string>()).contains("CHECK lines"))
      Actions.push_back(Action);
  return Actions;
}

TEST_CASE(
    "a failing CHECK line is published in the second batch, with a quick fix") {
  const Fixture Test(StaleTest);
  LspClient Client;
  Client.initialize();
  const int Version = Client.openDocument(Test.Text);
  CHECK(filterFailingChecks(Client.waitForDiagnostics(Version)).empty());
  const Json FailingChecks =
      filterFailingChecks(Client.waitForDiagnostics(Version));
  REQUIRE(FailingChecks.size() == 1);
  CHECK(parseRange(FailingChecks[0]["range"]) == Test.Ranges[0]);
  CHECK(FailingChecks[0]["message"] ==
        "CHECK-NEXT: expected string not found in input\n"
        "expected: $x2 = COPY\nactual:   $x1 = COPY %0");

  const Json Fixes = requestUpdateChecksActions(
      Client, Test.Ranges[0],
      {{"diagnostics", FailingChecks}, {"triggerKind", 2}});
  REQUIRE(Fixes.size() == 1);
  CHECK(Fixes[0]["kind"] == "quickfix");
  Client.editDocument(
      {{{}, Test.File->getEndPosition()},
       applyJsonEdits(Test.Text,
                      Fixes[0]["edit"]["documentChanges"][0]["edits"])});
  CHECK(Client.sendRequest("mirls/runTest",
                           createDocumentParams())["verdict"] == "pass");
}

TEST_CASE("without a diagnostic, updating checks is offered only on explicit "
          "request") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(Fixture(StaleTest).Text);
  const Json NoDiagnostics = Json::array();
  CHECK(requestUpdateChecksActions(
            Client, {}, {{"diagnostics", NoDiagnostics}, {"triggerKind", 2}})
            .empty());
  CHECK(requestUpdateChecksActions(Client, {}, {{"diagnostics", NoDiagnostics}})
            .at(0)["kind"] == "source.updateChecks");
}

TEST_CASE("mirls/runTest runs a file that is not open") {
  const Fixture Test(StaleTest);
  const TempDirectory TempDir;
  LspClient Client;
  Client.initialize();
  Json Params =
      createDocumentParams("file://" + TempDir.writeText("a.mir", Test.Text));
  const Json Result = Client.sendRequest("mirls/runTest", Params);
  CHECK(Result["verdict"] == "fail");
  CHECK(parseRange(Result["failures"][0]["range"]) == Test.Ranges[0]);
  CHECK(Result["failures"][0]["expected"] == "$x2 = COPY");
  CHECK(Result["failures"][0]["actual"] == "$x1 = COPY %0");
  CHECK(
      StringRef(Result["output"].get<std::string>()).contains("RET_ReallyLR"));
  Params["run"] = 2;
  CHECK_THROWS(Client.sendRequest("mirls/runTest", Params));
}

TEST_CASE("mirls/updateChecks returns edits or an error") {
  const Fixture Test(StaleTest);
  LspClient Client;
  Client.initialize();
  Client.openDocument(Test.Text);
  CHECK(applyJsonEdits(Test.Text,
                       Client.sendRequest("mirls/updateChecks",
                                          createDocumentParams())["edits"]) ==
        runMirls({"update-checks", "-"}, Test.Text).Stdout);
  Client.editDocument({{{}, Test.File->getEndPosition()},
                       createSampleTest(DefaultRunLine, "", "BAD")});
  const Json ErrorResponse = Client.waitForResponse(
      Client.startRequest("mirls/updateChecks", createDocumentParams()));
  CHECK(ErrorResponse["error"]["message"] ==
        "the checks were not updated: llc failed: unknown machine instruction "
        "name 'BAD'");
}
