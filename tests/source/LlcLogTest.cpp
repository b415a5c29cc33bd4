// llc's logs as documents. The logs come from the real llc.

#include "mirlib/ide/CrossReference.h"
#include "mirlib/ide/FlowGraph.h"
#include "mirlib/ide/LogPipeline.h"
#include "mirlib/ide/Navigation.h"
#include "mirlib/ide/Outline.h"
#include "mirlib/lint/Linter.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

constexpr const char *LoopModule = R"(
declare void @use(ptr)
define i32 @loop(i32 %n) {
entry:
  %slot = alloca i32
  br label %body
body:
  %i = phi i32 [0, %entry], [%next, %body]
  call void @use(ptr %slot)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret i32 %next
}
define i32 @identity(i32 %x) {
  ret i32 %x
}
)";

static std::string getLlcLog(const std::string &Flag) {
  const ProcessResult Result =
      runLlc({"-mtriple=aarch64", "-o=/dev/null", Flag}, LoopModule);
  REQUIRE(Result.ExitCode == 0);
  return Result.Stderr;
}

static std::string prefixLines(StringRef Text, StringRef Prefix,
                               StringRef LineBreak = "\n") {
  std::string Result;
  while (!Text.empty())
    Result += (Prefix + takeLine(Text) + LineBreak).str();
  return Result;
}

/// Returns the passes that change the machine function `loop`, without the
/// analyses, which each flag dumps differently.
static std::vector<std::string> getChangingMachinePasses(StringRef Text) {
  const SourceFile::Ptr Log = SourceFile::parse("llc.log", Text);
  std::vector<std::string> Passes;
  for (const auto &[Name, Steps] :
       buildLogPipelines(*Log, getFunctionHandles(*Log)))
    for (const PipelineStep &Step : Steps)
      if (Name == "loop" && !Step.Lines.front().Text.starts_with("define") &&
          !llvm::is_contained({"slotindexes", "liveintervals"}, Step.Pass.Name))
        Passes.push_back(Step.Pass.Name);
  return Passes;
}

static std::vector<Diagnostic> lintLog(const SourceFile &Log) {
  // The context has no backend, because a log needs none.
  return getValueOrThrow(runLinter(Log, AnalysisContext(), {}));
}

TEST_CASE("a log's pipeline has the passes that -print-changed reports") {
  const std::string ChangedLog = getLlcLog("-print-changed=quiet");
  std::vector<std::string> ExpectedPasses;
  for (StringRef Remaining = ChangedLog; !Remaining.empty();)
    if (StringRef Line = takeLine(Remaining);
        Line.consume_back(") on loop ***"))
      ExpectedPasses.push_back(Line.rsplit('(').second.str());
  REQUIRE(ExpectedPasses.size() > 8);

  // -print-changed also reports a pass that changes only the properties.
  const std::vector<std::string> Passes =
      getChangingMachinePasses(getLlcLog("-print-after-all"));
  CHECK(Passes.size() > 8);
  for (const std::string &Pass : Passes)
    CHECK(llvm::is_contained(ExpectedPasses, Pass));

  CHECK(getChangingMachinePasses(ChangedLog) == Passes);
  CHECK(getChangingMachinePasses(getLlcLog("-print-changed")) == Passes);
  CHECK(getChangingMachinePasses(getLlcLog("-print-changed=diff")) == Passes);
  CHECK(getChangingMachinePasses(getLlcLog("-print-before-all")) == Passes);
  CHECK(getChangingMachinePasses(prefixLines(ChangedLog, "# | ", "\r\n")) ==
        Passes);
}

TEST_CASE("navigation stays inside one dump, with or without slot indexes") {
  const SourceFile::Ptr Log =
      SourceFile::parse("llc.log", getLlcLog("-print-after-all"));
  size_t IndexedDumpCount = 0, UseCount = 0;
  for (const Section &S : Log->getFunctions()) {
    IndexedDumpCount += S->getDump().Code.contains("16B\t");
    for (const Instruction &I : S->getBody().Instructions)
      REQUIRE(llvm::isUpper(I.Opcode.front()));
    for (const Occurrence &O : S->getIndex().getOccurrences()) {
      const SymbolKind Kind = S->getIndex().getSymbol(O).Kind;
      if (O.Role != SymbolRole::Use ||
          (Kind != SymbolKind::VirtualRegister && Kind != SymbolKind::Block &&
           Kind != SymbolKind::StackSlot))
        continue;
      ++UseCount;
      const auto Definitions =
          findDefinitions(*Log, S.getPosition(O.Text.begin()), {});
      REQUIRE_FALSE(Definitions.empty());
      REQUIRE(&Log->getSectionAt(Definitions.front().Loc.Begin.Line) == &S);
    }
  }
  CHECK(IndexedDumpCount > 0);
  CHECK(UseCount > 100);
}

TEST_CASE("a dump is named by its function and pass, and has its own graph") {
  const SourceFile::Ptr Log =
      SourceFile::parse("llc.log", getLlcLog("-print-after=finalize-isel"));
  const std::vector<OutlineEntry> Outline = computeOutline(*Log);
  REQUIRE(Outline.size() == 2);
  CHECK(Outline[0].Name == "loop after finalize-isel");
  CHECK(Outline[0].Children.size() == 3);
  CHECK(Outline[1].Name == "identity after finalize-isel");

  const FlowGraph Graph =
      buildFlowGraph(*Log, *Log->findFunction("loop"), getTestContext());
  std::vector<size_t> SuccessorCounts;
  SuccessorCounts.reserve(Graph.Blocks.size());
  for (const FlowGraph::Node &Node : Graph.Blocks)
    SuccessorCounts.push_back(Node.Successors.size());
  CHECK(SuccessorCounts == std::vector<size_t>{1, 2, 0});
}

TEST_CASE("a verifier's report is located on its operand in the dump") {
  const std::string Path = MIRLS_SOURCE_DIR "/tests/faults/verifier.log";
  const std::string Text = getValueOrThrow(SourceFile::read(Path))->getText();
  for (const std::string &Variant :
       {Text, prefixLines(Text, "", "\r\n"), prefixLines(Text, "# | "),
        ByteOrderMark.str() + Text, StringRef(Text).rtrim().str()}) {
    const SourceFile::Ptr Log = SourceFile::parse("llc.log", Variant);
    CHECK(findCrossReferences(*Log, {"$r2"}).size() == 4);
    const std::vector<Diagnostic> Diags = lintLog(*Log);
    REQUIRE(Diags.size() == 1);
    CHECK(Diags[0].Loc.Begin.Line == 11);
    CHECK(getTextAt(*Log, Diags[0].Loc) == "$r2");
    CHECK(Diags[0].Message == "Using an undefined physical register: $r2");
  }
}

TEST_CASE("reports on identical instructions are located separately") {
  const ProcessResult Result =
      runLlc({"-mtriple=aarch64", "-run-pass=none", "-x=mir", "-o=/dev/null"},
             createMIRText("", "$x0 = COPY $x1\n$x0 = COPY $x1"));
  const SourceFile::Ptr Log = SourceFile::parse("llc.log", Result.Stderr);
  const std::vector<Diagnostic> Diags = lintLog(*Log);
  REQUIRE(Diags.size() == 2);
  CHECK(getTextAt(*Log, Diags[0].Loc) == "$x1");
  CHECK(Diags[1].Loc.Begin.Line == Diags[0].Loc.Begin.Line + 1);
}

TEST_CASE("a report without its dump is located on its own line") {
  const std::vector<Diagnostic> Diags = lintLog(*SourceFile::parse(
      "report.txt", "llc fails:\n*** Bad machine code: Too few operands ***\n"
                    "- function:    f\n- instruction: ADD\n"));
  REQUIRE(Diags.size() == 1);
  CHECK(Diags[0].Loc.Begin.Line == 1);
  CHECK(Diags[0].Message == "Too few operands");
}

TEST_CASE("the content decides between MIR and a log, after each edit") {
  const std::string Dump =
      "# Machine code for function f: IsSSA\nbb.0:\n  RET\n";
  const std::string MIR = createMIRText("-mtriple=aarch64", "RET_ReallyLR");
  const SourceFile::Ptr Quoting =
      SourceFile::parse("a.mir", prefixLines(Dump, "# CHECK: ") + MIR);
  CHECK(Quoting->getLanguage() == Language::MIR);

  const SourceFile::Ptr Pasted =
      SourceFile::parse("a.mir", "")->applyEdit({{}, Dump});
  CHECK(Pasted->getLanguage() == Language::Log);
  CHECK(
      Pasted->applyEdit({{{}, Pasted->getEndPosition()}, MIR})->getLanguage() ==
      Language::MIR);
}

TEST_CASE("the command line traces a log and refuses to compile it") {
  const TempDirectory Directory;
  const std::string Path =
      Directory.writeText("llc.log", getLlcLog("-print-after-all"));
  const ProcessResult Trace =
      runMirls({"expand", "--trace", "--function=loop", Path});
  CHECK(Trace.ExitCode == 0);
  CHECK_CONTAINS(Trace.Stdout,
                 respellPasses("*** loop(): after virtregrewriter (Virtual"));
  CHECK_NOT_CONTAINS(Trace.Stdout, "identity");
  CHECK(runMirls({"lint", Path}).ExitCode == 0);
  for (const char *Command : {"test", "simplify", "update-checks"})
    CHECK_CONTAINS(runMirls({Command, Path}).Stderr, "is a log of llc's");
  CHECK_CONTAINS(runMirls({"expand", "--to=asm", Path}).Stderr,
                 "is a log of llc's");
  CHECK(runMirls({"exercise", "--every=211", Path}).ExitCode == 0);
}

TEST_CASE("the server shows a log's pipeline") {
  LspClient Client;
  Client.initialize();
  const int Version = Client.openDocument(getLlcLog("-print-changed=quiet"));
  CHECK(Client.waitForDiagnostics(Version).empty());
  const Json Pipeline = Client.sendRequestAt("mirls/pipeline", {3, 0});
  CHECK(Pipeline["function"] == "loop");
  CHECK(Pipeline["steps"].size() > 8);
  CHECK(Pipeline["steps"][0]["pass"] == "aarch64-isel");
}

TEST_CASE("a step that may include a loop pass's change says so") {
  const TempDirectory Directory;
  const std::string Path = Directory.writeText(
      "a.log",
      R"(*** IR Dump After Canonicalize natural loops (loop-simplify) ***
define i64 @f() {
  ret i64 1
}
*** IR Dump After Loop Strength Reduction (loop-reduce) ***
; Preheader:
; Loop:
*** IR Dump After CodeGen Prepare (codegenprepare) ***
define i64 @f() {
  ret i64 2
}
)");
  CHECK_CONTAINS(runMirls({"expand", "--trace", Path}).Stdout,
                 "after codegenprepare or an earlier loop pass");
}
