// Tests the hovers, highlights and inlay hints that show liveness.

#include "mirlib/ide/Hover.h"
#include "mirlib/ide/InlayHints.h"
#include "mirlib/support/Diff.h"
#include "tests/ide/Targets.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

/// The flags and the live-ins of bb.1 are wrong, and must not affect the
/// result.
static const std::string LoopText = createMIRText(RiscV, R"(liveins: $x10, $x11
    %7:gpr = COPY $x10
    %limit:gpr = COPY $x11
    bb.1:
    liveins: $x12
    %3:gpr = LD killed %7, 0
    BNE %3, %limit, %bb.1
    bb.2:
    $x10 = COPY %3
    PseudoRET implicit $x10)");

static Fixture placeCursorAt(StringRef Word) {
  return Fixture(std::string(LoopText).insert(LoopText.find(Word) + 1, "<|>"));
}

static std::string getHoverAt(StringRef Word) {
  const Fixture Input = placeCursorAt(Word);
  return computeHover(*Input.File, Input.Cursor, getTestContext())
      .value()
      .Content.renderPlainText();
}

TEST_CASE("a block's hover has its live registers and peak pressure") {
  CHECK_CONTAINS(getHoverAt("bb.0"), "live at the start: $x10, $x11\n");
  const std::string Text = getHoverAt("bb.1");
  CHECK_CONTAINS(Text, "live at the start: %7, %limit\n");
  CHECK_CONTAINS(Text, "live at the end: %7, %limit, %3\n");
  CHECK_CONTAINS(Text, "peak pressure: GPR");
  CHECK_CONTAINS(Text, " 3/");
}

TEST_CASE("an instruction's hover has the registers that are live around it") {
  const std::string Text = getHoverAt("COPY %3");
  CHECK_CONTAINS(Text, "live before: %3\n");
  CHECK_CONTAINS(Text, "live after: $x10\n");
  CHECK_CONTAINS(getHoverAt("PseudoRET"), "live after: none");
}

TEST_CASE("inlay hints mark last uses and the peak pressure") {
  const Fixture Input(LoopText);
  std::vector<TextEdit> Edits;
  for (const InlayHint &Hint :
       computeInlayHints(*Input.File, {{}, Input.File->getEndPosition()},
                         {false, false, true}, getTestContext()))
    Edits.push_back({{Hint.Loc, Hint.Loc}, Hint.Label});
  const std::string Text = applyEdits(LoopText, Edits);
  CHECK_CONTAINS(Text, "COPY $x10/* last use */\n");
  CHECK_CONTAINS(Text, "BNE %3, %limit, %bb.1\n");
  CHECK_CONTAINS(Text, "COPY %3/* last use */\n");
  CHECK_CONTAINS(Text, "%7, 0/* peak pressure: GPR");
}

TEST_CASE("the live range is highlighted only with its setting") {
  const bool IsEnabled = GENERATE(false, true);
  const Fixture Input = placeCursorAt("%limit");
  LspClient Client;
  Client.initialize(
      {{"initializationOptions", {{"highlight", {{"liveRange", IsEnabled}}}}}});
  Client.openDocument(Input.Text);
  std::string Words;
  for (const Json &Highlight :
       Client.sendRequestAt("textDocument/documentHighlight", Input.Cursor))
    Words += getTextAt(*Input.File, parseRange(Highlight["range"])) + " ";
  CHECK(Words == (IsEnabled ? "%limit %limit bb.1 LD BNE " : "%limit %limit "));
}

TEST_CASE("xref lists the CHECK lines that spell an opcode, and marks them") {
  const std::string Path =
      MIRLS_SOURCE_DIR "/tests/faults/xref-check-lines.mir";
  CHECK_CONTAINS(runMirls({"xref", "--refs", "SMADDLrrr", Path}).Stdout,
                 "17 ; CHECK-NEXT: %r:gpr64 = SMADDLrrr %a, %b, %c  in "
                 "madd_ext()  [check]\n");
  CHECK(runMirls({"xref", "--refs", "SMADDL", Path}).ExitCode == 1);
  CHECK(runMirls({"xref", "--defs", "SMADDLrrr", Path}).ExitCode == 1);
}
