// End-to-end tests of lint fixes as code actions of the language server.

#include "tests/lint/LintAssertions.h"
#include "tests/support/LspClient.h"

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

/// Returns the code actions of \p Kind at the start of \p Line in \p Text.
static Json requestCodeActions(StringRef Text, uint32_t Line,
                               const char *Kind) {
  LspClient Client;
  Client.initialize();
  Client.openDocument(Text);
  return Client.sendRequest(
      "textDocument/codeAction",
      {{"textDocument", {{"uri", TestUri}}},
       {"range", toJson(Range{{Line, 0}, {Line, 0}})},
       {"context", {{"diagnostics", Json::array()}, {"only", {Kind}}}}});
}

static std::string applyCodeAction(StringRef Text, const Json &Action) {
  std::vector<TextEdit> Edits;
  for (const Json &Edit : Action["edit"]["documentChanges"][0]["edits"])
    Edits.push_back({parseRange(Edit["range"]), Edit["newText"]});
  return applyEdits(Text, Edits);
}

TEST_CASE("a safe fix is the preferred quick fix of its line") {
  const std::string Text = createMIRText(RiscV, "$x10 = COPY $zero\nPseudoRET");
  const Json Actions = requestCodeActions(Text, 6, "quickfix");
  REQUIRE(Actions.size() == 1);
  CHECK(Actions[0]["isPreferred"] == true);
  CHECK(Actions[0]["diagnostics"][0]["code"] == "unknown-register");
  CHECK(applyCodeAction(Text, Actions[0]) ==
        createMIRText(RiscV, "$x10 = COPY $x0\nPseudoRET"));
  CHECK(requestCodeActions(Text, 7, "quickfix").empty());
}

TEST_CASE("a warning can be suppressed, in a body and on a RUN line") {
  auto [Text, Line] = GENERATE(table<std::string, uint32_t>(
      {{createMIRText(RiscV, "$x10 = CLZ $x0"), 6},
       {createMIRText("-mtriple=riscv64 -mattr=+qqqqqq", ""), 0}}));
  const Json Actions = requestCodeActions(Text, Line, "quickfix");
  REQUIRE(Actions.size() == 1);
  checkDiagnostics(applyCodeAction(Text, Actions[0]));
}

TEST_CASE("fixAll applies safe fixes until it reaches a fixed point") {
  const std::string Text = createMIRText(RiscV, "$x10 = COPY $a1");
  CHECK(applyCodeAction(Text,
                        requestCodeActions(Text, 0, "source.fixAll").at(0)) ==
        createMIRText(RiscV, "liveins: $x11\n$x10 = COPY $x11"));
}
