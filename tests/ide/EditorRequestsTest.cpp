#include "tests/ide/Targets.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

static Json createInitializeParams(const char *Text) {
  return {{"capabilities", Json::parse(Text)}};
}

/// Returns the initialize parameters of a client without capabilities. The null
/// values remove the defaults when they are merged.
static Json createMinimalClientParams() {
  return createInitializeParams(R"({"general": null, "textDocument": null})");
}

TEST_CASE("completion and signature help respect the client capabilities") {
  const bool IsMinimalClient = GENERATE(false, true);
  const Fixture Input(createMIRText(RiscV, "$x1 = SH3ADD<|>"));
  LspClient Client;
  Client.initialize(IsMinimalClient ? createMinimalClientParams()
                                    : Json::object());
  Client.openDocument(Input.Text);

  const Json Item =
      Client.sendRequestAt("textDocument/completion", Input.Cursor)["items"][0];
  CHECK(Item["insertTextFormat"] == (IsMinimalClient ? 1 : 2));
  CHECK(Item["textEdit"]["newText"] ==
        (IsMinimalClient ? "SH3ADD" : "SH3ADD ${1:gpr}, ${2:gpr}"));
  const Json SignatureHelp =
      Client.sendRequestAt("textDocument/signatureHelp", {6, 5});
  CHECK(SignatureHelp["activeParameter"] == 0);
  CHECK(SignatureHelp["signatures"][0]["parameters"][0]["label"] ==
        (IsMinimalClient ? Json("def0:gpr") : Json{0, 8}));
  const Json EqualsCompletions = Client.sendRequestAt(
      "textDocument/completion", {6, 9},
      {{"context", {{"triggerKind", 2}, {"triggerCharacter", "="}}}});
  CHECK(EqualsCompletions["items"].empty());
}

TEST_CASE(
    "semantic tokens use the client's token types and position encoding") {
  LspClient Client;
  const Json ServerCapabilities =
      Client.initialize(createInitializeParams(R"({"general": null,
    "textDocument": {"semanticTokens": {
      "tokenTypes": ["method", "number", "other"], "tokenModifiers": []}}})"));
  CHECK(ServerCapabilities["semanticTokensProvider"]["legend"]["tokenTypes"] ==
        Json{"method", "number"});
  Client.openDocument("body: |\n  bb.0:\n    BL @\"\xC3\xA9\", 12\n");
  CHECK(Client.sendRequestAt("textDocument/semanticTokens/full", {})["data"] ==
        Json{2, 7, 4, 0, 0, 0, 6, 2, 1, 0});
}

TEST_CASE("code lenses require the mirlsCommands client capability") {
  CHECK_FALSE(LspClient().initialize().contains("codeLensProvider"));
  LspClient Client;
  Client.initialize(
      createInitializeParams(R"({"experimental": {"mirlsCommands": true}})"));
  Client.openDocument(createMIRText(AArch64, ""));
  const Json Lenses = Client.sendRequestAt("textDocument/codeLens", {});
  CHECK(Lenses[0]["command"]["command"] == "mirls.runTest");
  CHECK(Lenses[1]["command"]["arguments"] ==
        Json{TestUri, toJson(Position{2, 6})});
}

TEST_CASE("the server returns inlay hints, folding ranges, selection ranges "
          "and highlights") {
  const Fixture Input(createMIRText(
      AArch64,
      "%0:gpr64 = COPY $x0\n$x0 = CSELXr %0<|>, %0, 0, implicit $nzcv"));
  LspClient Client;
  Client.initialize(
      {{"initializationOptions", {{"inlayHints", {{"operands", false}}}}}});
  Client.openDocument(Input.Text);
  const Json Hints = Client.sendRequestAt(
      "textDocument/inlayHint", {},
      {{"range", toJson(Range{{}, Input.File->getEndPosition()})}});
  REQUIRE(Hints.size() == 1);
  CHECK(Hints[0]["label"] == ":gpr64");
  CHECK(Client.sendRequestAt("textDocument/foldingRange", {}).back() ==
        Json{{"startLine", 5}, {"endLine", 7}});
  const Json SelectionRanges =
      Client.sendRequestAt("textDocument/selectionRange", {},
                           {{"positions", {toJson(Input.Cursor)}}});
  CHECK(getTextAt(*Input.File,
                  parseRange(SelectionRanges[0]["parent"]["range"])) ==
        "%0, %0, 0, implicit $nzcv");
  const Json Highlights =
      Client.sendRequestAt("textDocument/documentHighlight", Input.Cursor);
  CHECK(Highlights[0]["kind"] == 3);
  CHECK(Highlights[2]["kind"] == 2);
}

static std::string formatFunction(StringRef Name, StringRef Line) {
  return formatv("---\nname: {0}\nbody: |\n  bb.0:\n    {1}\n", Name, Line);
}

/// Formats each of \p Locations as `file:line:column`.
static std::string formatLocations(const Json &Locations) {
  std::string Text;
  for (const Json &Entry : Locations) {
    const Json &Location =
        Entry.contains("location") ? Entry["location"] : Entry;
    const Position Start = parseRange(Location["range"]).Begin;
    Text += formatv(
        "{0}:{1}:{2} ",
        StringRef(Location["uri"].get<std::string>()).rsplit('/').second,
        Start.Line, Start.Column);
  }
  return Text;
}

TEST_CASE("workspace searches use the unsaved contents of open files") {
  const TempDirectory Root;
  Root.writeText("a/one.mir", formatFunction("sum_all", "ADDI") +
                                  formatFunction("sum", "ADD"));
  Root.writeText("b/two.mir",
                 "# CHECK: name: sum\n" + formatFunction("other", "; ADD"));
  Root.writeText(".git/hidden.mir", formatFunction("sum", "ADD"));
  const std::string OpenFileUri =
      "file://" +
      Root.writeText("open.mir", formatFunction("sum_saved", "SUB"));
  LspClient Client;
  Client.initialize({{"rootUri", "file://" + Root.getPath()}});
  Client.openDocument(formatFunction("checksum", "ADD"), OpenFileUri);

  CHECK(formatLocations(
            Client.sendRequest("workspace/symbol", {{"query", "sum"}})) ==
        "one.mir:6:6 one.mir:1:6 open.mir:1:6 ");
  CHECK(formatLocations(Client.sendRequestAt("textDocument/references", {4, 5},
                                             Json::object(), OpenFileUri)) ==
        "open.mir:4:4 one.mir:9:4 ");
}

TEST_CASE("go to definition on an opcode finds its TableGen def in the "
          "enclosing source tree") {
  const TempDirectory Root;
  Root.writeText("llvm/lib/Target/RISCV/Info.td",
                 "// def ADD : old\ndef ADDI : I;\ndef : Pat<(add), (ADD)>;\n"
                 "let isAdd = 1 in def ADD : R;\n");
  Root.writeText("llvm/lib/Target/Mips/Info.td", "def ADD : R;\n");
  Root.writeText("llvm/include/llvm/Target/Generic.td", "def G_ADD\n  : G;\n");
  const std::string Uri = "file://" + Root.getPath("llvm/test/new.mir");
  LspClient Client;
  Client.initialize({{"rootUri", nullptr}});
  Client.openDocument(createMIRText(RiscV, "ADD\nG_ADD\nSUB"), Uri);
  auto GetDefinitionAtLine = [&](uint32_t Line) {
    return formatLocations(Client.sendRequestAt(
        "textDocument/definition", {Line, 5}, Json::object(), Uri));
  };
  CHECK(GetDefinitionAtLine(6) == "Info.td:3:21 ");
  CHECK(GetDefinitionAtLine(7) == "Generic.td:0:4 ");
  CHECK(GetDefinitionAtLine(8) == "");
}

TEST_CASE("a cross reference lists the lines of the name at the cursor") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(formatFunction("f", "%1 = COPY %0\n    KILL %1, %1") +
                      formatFunction("g", "KILL %1"));
  CHECK(Client.sendRequestAt("mirls/xref", {4, 5})["listing"] ==
        "Cross Reference: /project/test.mir\n\nLines Matching refs:%1\n"
        "5 %1 = COPY %0  in f()\n6 KILL %1, %1  in f()\n");
}

TEST_CASE("mirls xref lists the tests of a directory that use an opcode") {
  const TempDirectory Root;
  const std::string Path =
      Root.writeText("a/one.mir", formatFunction("f", "$x1 = ADD"));
  Root.writeText("two.mir", formatFunction("g", "ADDI"));
  CHECK(runMirls({"xref", "--refs", "ADD", Root.getPath()}).Stdout ==
        "Cross Reference: " + Path +
            "\n\nLines Matching refs:ADD\n5 $x1 = ADD  in f()\n");
  CHECK(runMirls({"xref", "--refs", "SUB", Root.getPath()}).ExitCode == 1);
}

TEST_CASE("mirls exercise accepts truncated files and reports slow requests") {
  const std::string FullText = createMIRText(
      AArch64,
      "liveins: $x0\n%0:gpr64 = COPY $x0\nBL @f, csr_aarch64_aapcs\n"
      "STRXui %0, %stack.0, 0 :: (store (s64))\nBcc 1, %bb.0, implicit $nzcv",
      "stack:\n  - { id: 0, size: 8 }\n");
  const TempDirectory Root;
  for (size_t Size = 0; Size < FullText.size(); Size += 7)
    Root.writeText(formatv("{0}.mir", Size).str(), FullText.substr(0, Size));
  const ProcessResult CleanRun =
      runMirls({"exercise", "--slow=100000", Root.getPath()});
  CHECK_CONTAINS(CleanRun.Stdout, "files, 0 problems");
  CHECK(CleanRun.ExitCode == 0);

  const ProcessResult SlowRun = runMirls(
      {"exercise", "--slow=0", "--feature=outline", Root.getPath("140.mir")});
  CHECK_CONTAINS(SlowRun.Stdout, "140.mir:1:1: outline: took ");
  CHECK(SlowRun.ExitCode == 1);
  CHECK(runMirls({"exercise", "--feature=nope", Root.getPath()}).ExitCode == 2);
}
