// The requests behind the editors' views and commands.

#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

constexpr const char *IRTestUri = "file:///project/test.ll";

static std::string readProjectFile(StringRef Path) {
  return llvm::cantFail(SourceFile::read(MIRLS_SOURCE_DIR "/" + Path.str()))
      ->getText();
}

static Json findJsonElement(const Json &Array, const char *Key,
                            const Json &Value) {
  for (const Json &Element : Array)
    if (Element.value(Key, Json()) == Value)
      return Element;
  throw std::runtime_error("no element has " + Value.dump() + ": " +
                           Array.dump());
}

TEST_CASE("a large pipeline has text only on request") {
  std::string Body;
  for (int I = 0; I < 5000; ++I)
    Body += "%" + std::to_string(I) + ":gpr = COPY $x10\nSD killed %" +
            std::to_string(I) + ", $x2, 0\n";
  LspClient Client;
  Client.initialize();
  Client.openDocument(
      createMIRText("-mtriple=riscv64 -start-before=machine-cse",
                    "liveins: $x10\n" + Body + "PseudoRET"));
  CHECK_FALSE(
      Client.sendRequestAt("mirls/pipeline", {7, 0})["steps"].at(0).contains(
          "lines"));
  CHECK(
      Client.sendRequestAt("mirls/pipeline", {7, 0}, {{"text", true}})["steps"]
          .at(0)
          .contains("lines"));
}

TEST_CASE(
    "the pipeline lists its steps without text, and gives one on request") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(readProjectFile("examples/riscv.mir"));
  const Json Steps = Client.sendRequestAt("mirls/pipeline", {14, 0},
                                          {{"text", false}})["steps"];
  const Json Step = findJsonElement(Steps, "id", "instruction-select");
  CHECK_FALSE(Step.contains("lines"));
  CHECK(llvm::is_contained(Step["changedLines"], 14));
  CHECK_FALSE(llvm::is_contained(Step["changedLines"], 16));

  const Json Params{{"function", "add_shift"}, {"step", "instruction-select"}};
  const Json Texts = Client.sendRequestAt("mirls/pipelineStep", {}, Params);
  CHECK(Texts["before"]["id"] == "input");
  CHECK_CONTAINS(Texts["diff"].get<std::string>(), "+  %5:gpr = SH3ADD");

  Json WhyParams = Params;
  WhyParams["links"] = true;
  WhyParams["instruction"] =
      findJsonElement(Texts["after"]["lines"], "text",
                      "  %5:gpr = SH3ADD %2, %0")["instruction"];
  const Json Entries =
      Client.sendRequestAt("mirls/why", {}, WhyParams)["entries"];
  REQUIRE(Entries.size() == 1);
  CHECK(Entries[0]["line"] == 14);
  CHECK(Entries[0]["history"].back()["step"] == "instruction-select");

  Client.editDocument({{{13, 19}, {13, 19}}, "X"});
  const Json Failure = Client.sendRequestAt("mirls/pipelineStep", {}, Params);
  CHECK_FALSE(Failure.contains("after"));
  CHECK_CONTAINS(Failure["error"].get<std::string>(), "line 14: ");
}

TEST_CASE("mirls/why gives the command's spill facts and source filter") {
  const TempDirectory Directory;
  const std::string Path = Directory.writeText("a.ll", R"(
target triple = "riscv64"
define i64 @f(i64 %a) !dbg !4 {
  %b = add i64 %a, 1, !dbg !5
  call void asm sideeffect "", "~{x1},~{x5},~{x6},~{x7},~{x8},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x16},~{x17},~{x18},~{x19},~{x20},~{x21},~{x22},~{x23},~{x24},~{x25},~{x26},~{x27},~{x28},~{x29},~{x30},~{x31}"()
  ret i64 %b
}
!llvm.module.flags = !{!1}
!llvm.dbg.cu = !{!2}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = distinct !DISubprogram(name: "f", file: !3, unit: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!5 = !DILocation(line: 4, column: 2, scope: !4)
)");
  Json Expected = Json::parse(
      runMirls({"why", Path, "--source=a.c:4", "--format=json"}).Stdout);
  size_t SpillCount = 0;
  for (Json &Entry : Expected) {
    Entry.erase("function");
    Entry["line"] = Entry["line"].get<int>() - 1;
    if (Entry.contains("spill")) {
      ++SpillCount;
      Entry["spill"]["valueLine"] = Entry["spill"]["valueLine"].get<int>() - 1;
    }
  }
  CHECK(SpillCount > 0);
  LspClient Client;
  Client.initialize();
  CHECK(Client.sendRequestAt("mirls/why", {2, 0},
                             {{"source", {{"file", "a.c"}, {"line", 4}}}},
                             "file://" + Path)["entries"] == Expected);
}

TEST_CASE("mirls/reduce reports its progress and returns a named test") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(readProjectFile("tests/faults/cannot-select.ll"),
                      IRTestUri);
  // The function at the position does not fail.
  const Json Test = Client.sendRequestAt("mirls/reduce", {2, 0},
                                         {{"workDoneToken", 7}}, IRTestUri);
  CHECK(Test["fileName"] == "test-reduced.ll");
  CHECK_CONTAINS(Test["text"].get<std::string>(), "llvm.riscv.orc.b");
  std::vector<std::string> Kinds;
  for (const Json &Message : Client.getPendingMessages())
    if (Message.value("method", "") == "$/progress" &&
        Message["params"]["token"] == 7)
      Kinds.push_back(Message["params"]["value"]["kind"]);
  Kinds.erase(llvm::unique(Kinds), Kinds.end());
  CHECK(Kinds == std::vector<std::string>{"begin", "report", "end"});
}

TEST_CASE("mirls/compare returns both texts of a changed function") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(readProjectFile("examples/scale.ll"), IRTestUri);
  const Json Change =
      Client
          .sendRequestAt("mirls/compare", {}, {{"afterFlags", "-mattr=-zba"}},
                         IRTestUri)["changes"]
          .at(0);
  CHECK(Change["summary"] == "instructions 2 → 3, bytes 8 → 12");
  CHECK_CONTAINS(Change["before"].get<std::string>(), "sh3add");
  CHECK_CONTAINS(Change["after"].get<std::string>(), "slli");
  CHECK_THROWS_WITH(Client.sendRequestAt("mirls/compare", {},
                                         {{"afterFlags", "-o x"}}, IRTestUri),
                    Catch::Contains("afterFlags takes llc flags"));
}

TEST_CASE("the selected RUN line is tracked through edits") {
  LspClient Client;
  Client.initialize();
  Client.openDocument("# RUN: llc -mtriple=aarch64 %s -o -\n" +
                      createMIRText("-mtriple=riscv64", "PseudoRET"));
  Client.sendRequestAt("mirls/selectRun", {}, {{"run", 2}});
  auto GetRunAfterEdit = [&](const TextEdit &Edit) {
    Client.editDocument(Edit);
    return Client.sendRequestAt("mirls/status", {})["run"];
  };
  CHECK(GetRunAfterEdit({{}, "# RUN: llc -mtriple=thumbv7 %s -o -\n"}) == 3);
  CHECK(GetRunAfterEdit({{{2, 10}, {2, 10}}, " -O0"}) == 3);
  CHECK(GetRunAfterEdit({{{0, 0}, {1, 0}}, ""}) == 2);
  CHECK(GetRunAfterEdit({{{1, 0}, {2, 0}}, ""}) == nullptr);
}

TEST_CASE("the status gives the reason why the llc cannot run") {
  LspClient Client;
  Client.initialize({{"initializationOptions", {{"llc", "/no/such/llc"}}}});
  Client.openDocument(readProjectFile("examples/riscv.mir"));
  CHECK_CONTAINS(
      Client.sendRequestAt("mirls/status", {})["llcError"].get<std::string>(),
      "No such file");
}

TEST_CASE("a failing check comes with its function's checks and output") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(R"(; RUN: llc -mtriple=riscv64 < %s | FileCheck %s
; CHECK-LABEL: f:
; CHECK: mulw
; CHECK-LABEL: ff:
define i64 @f() nounwind { ret i64 1 }
define i64 @ff() nounwind { ret i64 2 }
)",
                      IRTestUri);
  const Json Failure = Client
                           .sendRequestAt("mirls/runTest", {}, Json::object(),
                                          IRTestUri)["failures"]
                           .at(0);
  CHECK(Failure["checks"] == "f:\nmulw\n");
  CHECK(Failure["functionOutput"] == "f:\nli a0, 1\nret\n");
}

TEST_CASE("liveness is toggled for one function") {
  const std::string Text = createMIRText(
      "-mtriple=riscv64", "%0:gpr = ADDI $x0, 1\n$x10 = COPY %0\nPseudoRET");
  const size_t LineCount = llvm::count(Text, '\n');
  std::string Second = Text.substr(Text.find("---"));
  Second.replace(Second.find("name: f"), 7, "name: g");
  LspClient Client;
  Client.initialize(
      {{"initializationOptions", {{"inlayHints", {{"types", false}}}}}});
  Client.openDocument(Text + Second);
  auto GetHints = [&] {
    return Client.sendRequestAt("textDocument/inlayHint", {});
  };
  CHECK(Client.sendRequestAt("mirls/toggleLiveness", {6, 0})["enabled"] ==
        true);
  const Json Hints = GetHints();
  REQUIRE_FALSE(Hints.empty());
  CHECK(Hints.back()["position"]["line"] < LineCount);
  CHECK(Client.sendRequestAt("mirls/toggleLiveness", {6, 0})["enabled"] ==
        false);
  CHECK(GetHints().empty());
}

TEST_CASE("the status of a log has no target") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(readProjectFile("tests/faults/verifier.log"));
  CHECK(Client.sendRequestAt("mirls/status", {})["isLog"] == true);
}

TEST_CASE("a typed label is aligned with the first") {
  LspClient Client;
  Client.initialize();
  Client.openDocument("body: |\n  bb.0:\n    PseudoRET\n    bb.1:\n");
  auto FormatLine = [&](uint32_t Line) {
    return Client.sendRequestAt("textDocument/onTypeFormatting", {Line, 9},
                                {{"ch", ":"}});
  };
  CHECK(FormatLine(3) ==
        Json::array({Json{{"range", toJson(Range{{3, 0}, {3, 4}})},
                          {"newText", "  "}}}));
  CHECK(FormatLine(2).empty());
}
