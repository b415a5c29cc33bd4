#include "mirlib/ide/Why.h"
#include "mirlib/ide/ExpansionHover.h"
#include "selectors/sandbox/Symbolizer.h"
#include "tests/support/Fixture.h"
#include "tests/support/LLVMVersion.h"
#include "tests/why/WhySamples.h"

namespace mirls::test {

TEST_CASE("why names the builder in each of five source files") {
  for (const WhySample &Sample : getWhySamples()) {
    const std::string Stack = getBuilderStack(Sample).dump();
    CHECK_NOT_CONTAINS(Stack, "BuildMI");
    CHECK_NOT_CONTAINS(Stack, "MachineIRBuilder");
    CHECK_NOT_CONTAINS(Stack, "PassManager");
    CHECK_NOT_CONTAINS(Stack, "mirls::");
  }
}

TEST_CASE("why has an entry for each output instruction") {
  const Json Entries = runWhyAsJson(WideConstantMIR, "a.mir");
  REQUIRE(Entries.size() == 4);
  CHECK(Entries[0]["function"] == "f");
  CHECK(Entries[0]["line"] == 7);
  CHECK(Entries[0]["result"] == "mov x0, #39612");
  CHECK(Entries[3]["line"] == 8);
  REQUIRE(Entries[1]["history"].size() == 1);
  const Json &Step = Entries[1]["history"][0];
  CHECK(Step["pass"] == "aarch64-expand-pseudo");
  CHECK(Step["text"] == "$x0 = MOVKXi $x0, 22136, 16");
  CHECK(Step["action"] == "created");
  CHECK_CONTAINS(Step["stack"][0]["function"], "::expandMOVImm");
  CHECK(Step["stack"][0].contains("file"));
  CHECK(Step["stack"][0].contains("line"));
  // A file symbol of another object file must not be reported.
  CHECK(Step["stack"][0].value("translationUnit",
                               "AArch64ExpandPseudoInsts.cpp") ==
        "AArch64ExpandPseudoInsts.cpp");
  CHECK_NOT_CONTAINS(Entries[3].dump(), "expandMOVImm");
}

TEST_CASE("the history includes what an instruction was made from") {
  const Json Entries =
      runWhyAsJson("target triple = \"aarch64\"\ndefine i64 @f() {\n"
                   "  ret i64 20015998343868\n}\n",
                   "a.ll", {"--selector=globalisel", "--match=lsl #32"});
  REQUIRE(Entries.size() == 1);
  const Json &History = Entries[0]["history"];
  CHECK_CONTAINS(History.front()["text"], "G_CONSTANT");
  CHECK_CONTAINS(History.front()["stack"].dump(), "IRTranslator");
  CHECK_CONTAINS(History.dump(), "MOVi64imm");
  CHECK_CONTAINS(History.back()["stack"].dump(), "expandMOVImm");
}

TEST_CASE("why reports an opcode that a pass rewrites in place") {
  const Json Entries = runWhyAsJson(
      createMIRText(respellPasses("-mtriple=aarch64 -run-pass=postrapseudos"),
                    "liveins: $x0\n$x0 = COPY $x0, implicit-def $x1\n"
                    "RET_ReallyLR implicit $x1"),
      "a.mir", {"--match=KILL", "--to=expanded"});
  const Json &Step = Entries.at(0)["history"].back();
  CHECK(Step["action"] == "rewritten");
  CHECK_CONTAINS(Step["stack"].dump(), "ExpandPostRA");
}

TEST_CASE("a prologue has no line and starts at frame lowering") {
  const Json Entry = runWhyAsJson(respellPasses(LargeThumbFrameMIR), "a.mir",
                                  {"--match=push"})[0];
  CHECK(Entry["line"].is_null());
  CHECK(Entry["part"] == "prologue");
  CHECK_CONTAINS(Entry["history"][0]["stack"].dump(), "Thumb1FrameLowering");
}

TEST_CASE("--source selects by a location or by a call that it is inlined at") {
  constexpr const char *InlinedAddIR = R"(target triple = "riscv64"
define i64 @f(i64 %a, i64 %b) !dbg !3 {
  %sum = add i64 %a, %b, !dbg !5
  %difference = sub i64 %b, %sum, !dbg !6
  %result = xor i64 %sum, %difference, !dbg !7
  ret i64 %result, !dbg !7
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "src/main.c", directory: "/project")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 10, type: !8, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "g", scope: !1, file: !1, line: 1, type: !8, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 2, column: 3, scope: !4, inlinedAt: !9)
!6 = !DILocation(line: 12, column: 3, scope: !3)
!7 = !DILocation(line: 13, column: 3, scope: !3)
!8 = !DISubroutineType(types: !{})
!9 = !DILocation(line: 11, column: 3, scope: !3)
)";
  for (const char *Location : {"main.c:2", "/project/src/main.c:11"}) {
    const Json Entries =
        runWhyAsJson(InlinedAddIR, "a.ll", {"--source", Location});
    REQUIRE(Entries.size() == 1);
    CHECK(Entries[0]["line"] == 3);
  }
  CHECK(runWhy(InlinedAddIR, "a.ll", {"--source=ain.c:2"}).ExitCode == 1);
  CHECK(runWhy(InlinedAddIR, "a.ll", {"--source=main.c"}).ExitCode == 2);
  CHECK(runWhy(WideConstantMIR, "a.mir", {"--source=main.c:2"}).ExitCode == 2);
}

TEST_CASE("why exits with 1 if nothing matches, and with 2 on bad usage") {
  const ProcessResult NoMatch =
      runWhy(WideConstantMIR, "a.mir:8", {"--match=movk", "--format=json"});
  CHECK(NoMatch.ExitCode == 1);
  CHECK(NoMatch.Stdout == "[]\n");
  CHECK_CONTAINS(NoMatch.Stderr, "of line 8 contains 'movk'");
  CHECK(runWhy(WideConstantMIR, "a.mir", {"--to=nowhere"}).ExitCode == 2);
  CHECK(runWhy(WideConstantMIR, "a.mir:99").ExitCode == 2);
}

TEST_CASE("recording stacks does not change the code") {
  const AnalysisContext &Ctx = getTestContext();
  for (const WhySample &Sample : getWhySamples()) {
    const SourceFile::Ptr File = SourceFile::parse(
        StringRef(Sample.FileName).split(':').first.str(), Sample.Text);
    auto GetListings = [&](const TraceRequest &Request) {
      const Expansion Exp = expandFunction(
          *File, getFunctionHandles(*File).front(),
          getValueOrThrow(getFirstConfiguration(*File, {})), Request, Ctx);
      std::vector<std::string> Texts;
      for (const FunctionTrace::Step &Step : Exp.Trace->Steps) {
        Texts.push_back(Step.Code->Snapshot.Text);
        CHECK((Request.StackDepth ||
               Step.Code->Snapshot.EventLog.Events.empty()));
      }
      return Texts;
    };
    TraceRequest Request = createWhyRequest({}, {}, Ctx);
    const std::vector<std::string> RecordedListings = GetListings(Request);
    Request.StackDepth = 0;
    CHECK(RecordedListings.size() > 1);
    CHECK(RecordedListings == GetListings(Request));
  }
}

TEST_CASE("a function's name has no parameters or template arguments") {
  CHECK(getQualifiedFunctionName("_ZN12_GLOBAL__N_11A3runEi.cold") == "A::run");
  CHECK(getQualifiedFunctionName("_ZN4llvm1BIiE4emitIcEEvT_") ==
        "llvm::B::emit");
  CHECK(getQualifiedFunctionName("_ZZNK1A3runEiENK3$_0clEv") ==
        "A::run::$_0::operator()");
  CHECK(getQualifiedFunctionName("_ZN1AlsEi") == "A::operator<<");
  CHECK(getQualifiedFunctionName("main") == "main");
}

TEST_CASE("the hover links the builder to its definition in a checkout") {
  const std::string Builder =
      getBuilderStack(getWhySamples().back())[0]["function"];
  const TempDirectory Directory;
  Directory.writeText(
      "llvm (1)/lib/Target/AArch64/AArch64ExpandPseudoInsts.cpp",
      "bool " + Builder + "(int);\n\nbool " + Builder + "(int) {\n}\n");
  const SourceFile::Ptr File = SourceFile::parse(
      Directory.getPath("llvm (1)/test/a.mir"), WideConstantMIR);
  const std::string Markdown =
      getExpansionHover(*File, {6, 12}, getTestContext())
          .value()
          .Content.renderMarkdown();
  CHECK_CONTAINS(Markdown,
                 "built by `expandMOVImm` ([AArch64ExpandPseudoInsts.cpp");
  // An LLVM with line tables links to its own source.
  if (!Markdown.contains("Insts.cpp:"))
    CHECK_CONTAINS(Markdown, "/llvm%20%281%29/lib/Target/AArch64/"
                             "AArch64ExpandPseudoInsts.cpp#L3))");
}

TEST_CASE("mirls/why returns the command's entries for the cursor's line") {
  LspClient Client;
  Client.initialize();
  Client.openDocument(WideConstantMIR);
  const Json Response =
      Client.sendRequestAt("mirls/why", {6, 12}, {{"match", "movk"}});
  Json Expected = runWhyAsJson(WideConstantMIR, "a.mir:7", {"--match=movk"});
  for (Json &Entry : Expected) {
    Entry.erase("function");
    Entry["line"] = 6;
  }
  CHECK(Response["function"] == "f");
  CHECK(Response["entries"] == Expected);
}

TEST_CASE("expand FILE:LINE --trace shows only the passes that change LINE") {
  const TempDirectory Directory;
  const std::string Path = Directory.writeText("a.mir", RiscVConstantMIR);
  auto Trace = [&](StringRef Line) {
    return runMirls({"expand", Path + Line.str(), "--trace"}).Stdout;
  };
  CHECK_CONTAINS(Trace(":9"), "after instruction-select");
  CHECK_NOT_CONTAINS(Trace(":11"), "after instruction-select");
  CHECK_CONTAINS(Trace(":3"), "after instruction-select");
}

} // namespace mirls::test
