// Tests the expansion hover, the expand command and the LSP requests.

#include "mirlib/ide/ExpansionHover.h"
#include "tests/support/Catch.h"
#include "tests/support/CountingBackend.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

/// G_SHL is on line 12, and G_MUL, which fails, on line 23.
constexpr const char *TwoFunctionsMIR =
    R"(# RUN: llc -mtriple=riscv64 -mattr=+zba -run-pass=instruction-select -o - %s
# RUN: llc -mtriple=riscv64 -run-pass=instruction-select -o - %s
name: add_shift
legalized: true
regBankSelected: true
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $x10
    %9:gprb(s64) = COPY $x10
    %3:gprb(s64) = G_CONSTANT i64 3
    %4:gprb(s64) = G_SHL %9, %3
    %5:gprb(s64) = G_ADD %4, %9
    $x10 = COPY %5
    PseudoRET implicit $x10
---
name: mul
legalized: true
regBankSelected: true
body: |
  bb.0:
    %0:gprb(s64) = COPY $x10
    %1:gprb(s64) = G_MUL %0, %0
    $x10 = COPY %1
)";

constexpr const char *LoadFunctionIR = R"(; RUN: llc -mtriple=riscv64 < %s
define i64 @f(ptr %p) {
  %q = getelementptr i64, ptr %p, i64 2
  %v = load i64, ptr %q
  ret i64 %v
}
)";

static std::string getHoverText(StringRef Text, uint32_t Line,
                                std::string Path = "test.mir") {
  return getExpansionHover(*SourceFile::parse(std::move(Path), Text),
                           {Line - 1, 4}, getTestContext())
      .value()
      .Content.renderPlainText();
}

static ProcessResult expandText(StringRef Text, StringRef FileLocation,
                                std::vector<std::string> Arguments = {}) {
  const TempDirectory Directory;
  Directory.writeText(FileLocation.split(':').first, Text);
  Arguments.insert(Arguments.begin(),
                   {"expand", Directory.getPath(FileLocation)});
  return runMirls(std::move(Arguments));
}

TEST_CASE("the hover shows the assembly, each RUN line's result, and the later "
          "stages that change it") {
  const std::string ShiftHover = getHoverText(TwoFunctionsMIR, 12);
  CHECK(StringRef(ShiftHover).starts_with("Assembly"));
  CHECK_CONTAINS(
      ShiftHover,
      "RUN 1 (+zba) -run-pass=instruction-select — folded into line 13");
  CHECK_CONTAINS(ShiftHover, "RUN 2 -run-pass=instruction-select — folded in: "
                             "G_CONSTANT (line 11)\n\n%4:gpr = SLLI %9, 3");
  CHECK_CONTAINS(ShiftHover, "slli a1, a0, 3  # [0x93,0x15,0x35,0x00] 4 bytes");
  CHECK_NOT_CONTAINS(ShiftHover, "Allocated");
  CHECK_NOT_CONTAINS(ShiftHover, "Frame lowered");
  // Neither RUN line changes the return, so the hover shows it once.
  CHECK(getHoverText(TwoFunctionsMIR, 15) ==
        "Assembly\n\nret  # [0x67,0x80,0x00,0x00] 4 bytes\n\n"
        "RUN line -run-pass=instruction-select — unchanged");
}

TEST_CASE("the hover is the same for a file with CRLF and a BOM") {
  std::string CRLFText = ByteOrderMark.str();
  for (char C : StringRef(TwoFunctionsMIR).rtrim())
    CRLFText += C == '\n' ? "\r\n" : std::string(1, C);
  CHECK(getHoverText(CRLFText, 13) == getHoverText(TwoFunctionsMIR, 13));
}

TEST_CASE("the hover reports why there is no expansion") {
  CHECK_CONTAINS(getHoverText(TwoFunctionsMIR, 22),
                 "stops at line 23: " + IllegalInstrMessage);
  CHECK_CONTAINS(
      getHoverText(createMIRText("-mtriple=aarch64", "RET_ReallyLR\nNOSUCH"),
                   7),
      "line 8 has an error");
  CHECK_CONTAINS(
      getHoverText(createMIRText("-mtriple=aarch64", "RET_ReallyLR\nB /* x"),
                   7),
      "line 8 has an error");
  CHECK_FALSE(getExpansionHover(*Fixture(TwoFunctionsMIR).File, {3, 0},
                                getTestContext()));
}

TEST_CASE("the hover truncates a long expansion") {
  const std::string Hover = getHoverText(
      createMIRText("-mtriple=riscv32 -run-pass=legalizer",
                    "liveins: $x10\n%0:_(p0) = COPY $x10\n%1:_(s512) = "
                    "G_LOAD %0 :: (load (s512))\n"
                    "G_STORE %1, %0 :: (volatile store (s512))\nPseudoRET"),
      9);
  CHECK_CONTAINS(Hover, " more\n");
  CHECK(StringRef(Hover).count('\n') < 50);
}

TEST_CASE("the hover on IR compares the selectors") {
  const std::string LoadHover = getHoverText(LoadFunctionIR, 4, "test.ll");
  CHECK_CONTAINS(LoadHover, "GlobalISel — folded in: getelementptr (line 3)");
  CHECK_CONTAINS(LoadHover, "FastISel — LLVM has no FastISel for riscv64");
  CHECK_CONTAINS(LoadHover, "SelectionDAG — folded in: getelementptr (line 3)");
  CHECK_CONTAINS(LoadHover, "ld a0, 16(a0)");
}

TEST_CASE("a repeated hover runs no pass, even after an edit elsewhere") {
  const auto Counter = std::make_shared<CountingBackend>();
  const SourceFile::Ptr File = Fixture(TwoFunctionsMIR).File;
  getExpansionHover(*File, {11, 4}, {Counter});
  CHECK(Counter->NumTraceJobs.exchange(0) > 0);
  CHECK(getExpansionHover(*File->applyEdit({{{22, 0}, {22, 0}}, "\n"}), {12, 4},
                          {Counter}));
  CHECK(Counter->NumTraceJobs == 0);
}

TEST_CASE("expand prints JSON for every function, even if one fails") {
  const ProcessResult Result =
      expandText(TwoFunctionsMIR, "a.mir", {"--format=json"});
  CHECK(Result.ExitCode == 1);
  CHECK_CONTAINS(Result.Stderr,
                 "a.mir:23: error: in mul(): " + IllegalInstrMessage);
  const Json Entries = Json::parse(Result.Stdout);
  CHECK(Entries[2] == Json{{"function", "add_shift"},
                           {"line", 12},
                           {"source", "%4:gprb(s64) = G_SHL %9, %3"},
                           {"fate", "folded"},
                           {"foldedInto", {13}},
                           {"result", Json::array()}});
  CHECK(Entries[3]["result"] == Json{"%5:gpr = SH3ADD %9, %9"});
  CHECK(Entries[5]["fate"] == "kept");
  CHECK(Entries[7].contains("error"));
}

TEST_CASE("expand accepts a line number and --trace") {
  CHECK(expandText(TwoFunctionsMIR, "a.mir:13").Stdout ==
        "add_shift(), after instruction-select:\n"
        "   13  %5:gprb(s64) = G_ADD %4, %9\n         => %5:gpr = SH3ADD %9, "
        "%9\n");
  CHECK_CONTAINS(expandText(TwoFunctionsMIR, "a.mir:13", {"--trace"}).Stdout,
                 "+  %5:gpr = SH3ADD %9, %9  ; line 13\n");
  const ProcessResult ComparisonResult = expandText(LoadFunctionIR, "a.ll:4");
  CHECK(ComparisonResult.ExitCode == 0);
  CHECK_CONTAINS(ComparisonResult.Stdout,
                 "SelectionDAG  => %new1:gpr = LD %new0, 16");
}

TEST_CASE("expand preserves the original debug locations") {
  const char *DebugInfoMIR =
      R"(# RUN: llc -mtriple=aarch64 -run-pass=aarch64-expand-pseudo -o - %s
--- |
  define void @f() !dbg !7 { ret void }
  !llvm.module.flags = !{!1}
  !llvm.dbg.cu = !{!2}
  !1 = !{i32 2, !"Debug Info Version", i32 3}
  !2 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
  !3 = !DIFile(filename: "a.c", directory: "")
  !7 = distinct !DISubprogram(name: "f", type: !DISubroutineType(types: null), unit: !2, spFlags: DISPFlagDefinition)
  !9 = !DILocation(line: 4, scope: !7)
...
---
name: f
body: |
  bb.0:
    $w0 = MOVi32imm 1, debug-location !9
    RET_ReallyLR
)";
  const Json Entries =
      Json::parse(expandText(DebugInfoMIR, "a.mir", {"--format=json"}).Stdout);
  CHECK(Entries[0]["result"] == Json{"$w0 = MOVZWi 1, 0, debug-location !9"});
  CHECK(Entries[1]["result"] == Json{"RET undef $lr"});
}

TEST_CASE("expand reports a usage error in one line") {
  auto GetUsageError = [](StringRef Text, StringRef FileLocation,
                          std::vector<std::string> Arguments) {
    const ProcessResult Result =
        expandText(Text, FileLocation, std::move(Arguments));
    CHECK(Result.ExitCode == 2);
    CHECK(StringRef(Result.Stderr).count('\n') == 1);
    return Result.Stderr;
  };
  for (const char *Format : {"--format=text", "--format=mir"}) {
    CHECK_CONTAINS(GetUsageError(TwoFunctionsMIR, "a.mir",
                                 {"--run-pass=legaliser", Format}),
                   "unknown pass 'legaliser'; did you mean 'legalizer'?");
    CHECK_CONTAINS(
        GetUsageError(LoadFunctionIR, "a.ll", {"--selector=fastisel", Format}),
        "no FastISel for riscv64");
  }
  CHECK_CONTAINS(GetUsageError(TwoFunctionsMIR, "a.mir", {"--to=done"}),
                 "unknown stage 'done'");
  CHECK_CONTAINS(GetUsageError(TwoFunctionsMIR, "a.mir:99", {}),
                 "has no line 99");
  CHECK_CONTAINS(
      GetUsageError(TwoFunctionsMIR, "a.mir", {"--selector=fastisel"}),
      "requires LLVM IR");
}

TEST_CASE("the server returns a function at a stage and after each pass") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(TwoFunctionsMIR);
  const Json Response = Client.sendRequestAt("mirls/expansion", {12, 0});
  CHECK(Response["stages"] ==
        Json{"run", "selected", "allocated", "frame", "expanded", "asm"});
  CHECK(Response["lines"][3] == Json{{"text", "  %5:gpr = SH3ADD %9, %9"},
                                     {"instruction", 1},
                                     {"sourceLines", {12, 10, 11}}});
  CHECK(Client.sendRequestAt("mirls/expansion", {12, 0},
                             {{"stage", "asm"}})["language"] == "asm");
  CHECK_CONTAINS(Client.sendRequestAt("mirls/expansion", {22, 0})["error"]
                     .get<std::string>(),
                 "line 23: " + IllegalInstrMessage);

  const Json Steps = Client.sendRequestAt("mirls/pipeline", {12, 0})["steps"];
  CHECK(Steps[1]["pass"] == "instruction-select");
  CHECK_CONTAINS(Steps[1]["diff"].get<std::string>(),
                 "-  %4:gprb(s64) = G_SHL");
  CHECK(Steps.back()["pass"] == "riscv-asm-printer");
}

TEST_CASE("the server returns the control-flow graph") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(
      createMIRText("-mtriple=aarch64",
                    "successors: %bb.7(3), %bb.2(1)\nBL &\"a\\22\"\nCBZX "
                    "undef $x0, %bb.7\nbb.2:\nHINT 0\nbb.7:\nRET_ReallyLR"));
  const Json Graph = Client.sendRequestAt("mirls/controlFlow", {6, 0});
  CHECK(Graph["blocks"][0]["successors"][0] ==
        Json{{"id", "bb.7"}, {"probability", 0.75}});
  CHECK(Graph["blocks"][1]["successors"] ==
        Json::array({Json{{"id", "bb.7"}}}));
  CHECK_CONTAINS(Graph["dot"].get<std::string>(),
                 R"("bb.0" -> "bb.7" [label="75.0%"];)");
  CHECK_CONTAINS(Graph["dot"].get<std::string>(), R"(BL &amp;\"a\\22\"\l)");
}

TEST_CASE("expand rejects an unknown CPU or feature") {
  auto GetErrorForFlag = [](const char *Flag) {
    const ProcessResult Result =
        expandText(TwoFunctionsMIR, "a.mir:12", {Flag});
    CHECK(Result.ExitCode == (Result.Stderr.empty() ? 0 : 2));
    return Result.Stderr;
  };
  CHECK_CONTAINS(GetErrorForFlag("--mattr=+m,+zbaa"),
                 "unknown feature '+zbaa'; did you mean '+zba'");
  CHECK_CONTAINS(GetErrorForFlag("--mcpu=sifive-u47"),
                 "unknown CPU 'sifive-u47'");
  CHECK(GetErrorForFlag("--mattr=+m,-zba") == "");
  CHECK(GetErrorForFlag("--mcpu=sifive-u74") == "");
}

TEST_CASE("commands report the format of a file that is not MIR") {
  const TempDirectory Directory;
  Directory.writeText("rust.mir", "// MIR for `main`\n");
  for (const char *Command : {"expand", "test", "update-checks"}) {
    const ProcessResult Result =
        runMirls({Command, Directory.getPath("rust.mir")});
    CHECK(Result.ExitCode == 2);
    CHECK_CONTAINS(Result.Stderr, "rust.mir: this is Rust's MIR");
  }
}

TEST_CASE("inline assembly is shown, in MIR and in IR") {
  CHECK_CONTAINS(
      getHoverText(createMIRText("-mtriple=aarch64 -run-pass=none",
                                 "INLINEASM &\"nop\", 1\nRET_ReallyLR"),
                   7),
      "nop  // [0x1f,0x20,0x03,0xd5]");
  CHECK_NOT_CONTAINS(
      getHoverText("; RUN: llc -mtriple=aarch64 < %s\ndefine void @f() {\n"
                   "  call void asm sideeffect \"nop\", \"\"()\n"
                   "  ret void\n}\n",
                   3, "test.ll"),
      "needs no code");
}

TEST_CASE("an error in inline assembly is shown on its own line") {
  auto CreateInlineAsmMIR = [](const std::string &FirstAsm) {
    return createMIRText("-mtriple=aarch64 -run-pass=none",
                         "INLINEASM &\"" + FirstAsm +
                             "\", 1\nINLINEASM &\"bogus\", 1\nRET_ReallyLR");
  };
  CHECK_NOT_CONTAINS(getHoverText(CreateInlineAsmMIR("nop"), 7),
                     "LLVM reports");
  CHECK_NOT_CONTAINS(getHoverText(CreateInlineAsmMIR(""), 7), "LLVM reports");
  CHECK_CONTAINS(getHoverText(CreateInlineAsmMIR("nop"), 8),
                 "unrecognized instruction mnemonic");
  CHECK_NOT_CONTAINS(getHoverText(CreateInlineAsmMIR("nop"), 9),
                     "LLVM reports");
  CHECK_NOT_CONTAINS(getHoverText(CreateInlineAsmMIR("nop; nop"), 7),
                     "LLVM reports");
  for (uint32_t Line : {7, 8})
    CHECK_CONTAINS(getHoverText(CreateInlineAsmMIR("bogus"), Line),
                   "LLVM reports — unrecognized");
}

TEST_CASE("the new pass manager skips the other functions in the IR") {
  CHECK_CONTAINS(runMirls({"expand", "-", "--function=g"}, R"(
# RUN: llc -mtriple=aarch64 -passes=greedy -o - %s
--- |
  define void @f() { ret void }
  define void @g() { ret void }
...
---
name: f
body: |
  bb.0:
    RET_ReallyLR
---
name: g
body: |
  bb.0:
    RET_ReallyLR
)")
                     .Stdout,
                 "unchanged");
}
