// Tests the origins that `expand` reports for the inputs in tests/faults.

#include "tests/support/Catch.h"
#include "tests/support/Clang.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

static std::string runExpand(const std::string &FileLocation,
                             std::vector<std::string> Arguments = {}) {
  Arguments.insert(Arguments.begin(), {"expand", FileLocation});
  const ProcessResult Result = runMirls(std::move(Arguments));
  INFO(Result.Stderr);
  REQUIRE(Result.ExitCode == 0);
  return Result.Stdout;
}

static Json expandToAssembly(const std::string &Path,
                             const std::string &Selector = "selectiondag") {
  return Json::parse(
      runExpand(Path, {"--selector=" + Selector, "--to=asm", "--format=json"}));
}

static Json expandIRToAssembly(StringRef IR,
                               const std::string &Selector = "selectiondag") {
  const TempDirectory Directory;
  return expandToAssembly(Directory.writeText("input.ll", IR), Selector);
}

static Json findLineEntry(const Json &Entries, int Line) {
  const auto It = llvm::find_if(
      Entries, [&](const Json &Entry) { return Entry["line"] == Line; });
  REQUIRE(It != Entries.end());
  return *It;
}

static std::string getEntrySource(const Json &Entry) {
  return Entry["source"].is_null() ? "" : Entry["source"].get<std::string>();
}

TEST_CASE("code is not attributed to lines that need none") {
  const TempDirectory Directory;
  const char *Triple = GENERATE("aarch64", "riscv64", "thumbv6m");
  const std::string Path = Directory.writeText(
      "work.ll", compileToIR(getFaultPath("work.c"), Triple));
  for (const Json &Entry : expandToAssembly(Path)) {
    INFO(Triple << ": " << Entry.dump());
    const std::string Source = getEntrySource(Entry);
    if (Source.contains(" alloca ") || Source.contains("@llvm.lifetime."))
      CHECK(Entry["result"].empty());
    if (Source.contains(" phi "))
      CHECK(Entry["fate"] != "erased");
    if (Source.starts_with("define"))
      CHECK_NOT_CONTAINS(Entry.dump(), "Reload");
    if (Source.empty())
      CHECK(Entry.contains("part"));
    // The low half of acc's initial value, 0x123456789abcdef1.
    if (Entry["result"].dump().contains("#57073"))
      CHECK_CONTAINS(Source, "phi i64 [ 1311768467463790321");
  }
}

TEST_CASE("a spill belongs to its value, and a reload to its user") {
  const TempDirectory Directory;
  const char *DebugFlag = GENERATE("-g0", "-g");
  const std::string Path = Directory.writeText(
      "spill.ll",
      compileToIR(getFaultPath("spill-origin.c"), "riscv64", {DebugFlag}));
  size_t SpillCount = 0, ReloadCount = 0;
  for (const Json &Entry : expandToAssembly(Path)) {
    INFO(Entry.dump());
    const std::string Source = getEntrySource(Entry);
    if (Source.empty() || !Entry.contains("assembly"))
      continue;
    for (auto [I, Line] : llvm::enumerate(Entry["assembly"])) {
      const std::string Comment = Line.value("comment", "");
      SpillCount += Comment.ends_with("Spill");
      ReloadCount += Comment.ends_with("Reload");
      // The exit block has the `ret` and the sum, which is never spilled.
      if (!Comment.empty())
        CHECK_FALSE((Source.starts_with("ret") || Source.starts_with("br")));
      if (Comment.ends_with("Reload"))
        CHECK_FALSE(Source.starts_with("define"));
    }
  }
  CHECK(SpillCount > 0);
  CHECK(ReloadCount > 0);
  CHECK_CONTAINS(runExpand(Path, {"--selector=selectiondag", "--to=asm"}),
                 "# 8-byte Folded Reload; [0x");
}

TEST_CASE("a PHI's constant belongs to the PHI") {
  const std::string Path = getFaultPath("icmp-shown-as-mov.ll");
  CHECK_NOT_CONTAINS(runExpand(Path + ":5", {"--stages"}), "wzr");
  const Json Entries =
      expandToAssembly(Path, GENERATE("globalisel", "selectiondag"));
  CHECK(findLineEntry(Entries, 11)["result"] == Json{"mov w0, wzr"});
  CHECK(findLineEntry(Entries, 5)["foldedInto"] == Json{6});
}

TEST_CASE("a switch that an IR pass turns into a select is folded") {
  const std::string Hover =
      runExpand(getFaultPath("switch-needs-no-code.ll") + ":3", {"--stages"});
  CHECK_NOT_CONTAINS(Hover, "needs no code");
  const Json Entries = expandToAssembly(getFaultPath("switch-needs-no-code.ll"),
                                        GENERATE("globalisel", "selectiondag"));
  CHECK(findLineEntry(Entries, 3)["foldedInto"] == Json{7});
  CHECK(findLineEntry(Entries, 9)["foldedInto"] == Json{7});
  CHECK_CONTAINS(findLineEntry(Entries, 7)["result"].dump(), "csel w0");
}

TEST_CASE("a rematerialized address belongs to its user") {
  const Json Entries = expandToAssembly(getFaultPath("remat-origin.ll"),
                                        GENERATE("globalisel", "selectiondag"));
  CHECK(findLineEntry(Entries, 6)["result"] ==
        Json{"addi a0, sp, 8", "call first"});
  CHECK(findLineEntry(Entries, 7)["result"] ==
        Json{"addi a0, sp, 8", "call second"});
  CHECK(findLineEntry(Entries, 7)["inferred"] == true);
  CHECK_FALSE(findLineEntry(Entries, 8).contains("inferred"));
}

TEST_CASE("a shared constant names its other users") {
  const TempDirectory Directory;
  const std::string Path = Directory.writeText("shared.ll", R"(
target triple = "riscv64"
define void @f(ptr %p, ptr %q) {
  store volatile i32 77, ptr %p
  store volatile i32 77, ptr %q
  ret void
}
)");
  CHECK(findLineEntry(expandToAssembly(Path), 4)["sharedWith"] == Json{5});
  CHECK_CONTAINS(runExpand(Path, {"--selector=selectiondag", "--to=asm"}),
                 "(inferred; also for line 5)");
}

TEST_CASE("an increment is folded into the store that writes it back") {
  CHECK(findLineEntry(expandToAssembly(getFaultPath("post-increment.ll")),
                      5)["foldedInto"] == Json{4});
}

TEST_CASE("a comparison of an extended load is not attributed to the load") {
  const Json Entries = expandIRToAssembly(R"(
target triple = "aarch64"
define i32 @f(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  %c = icmp eq i8 %v, 94
  store i1 %c, ptr %q
  %w = zext i8 %v to i32
  ret i32 %w
}
)");
  CHECK(findLineEntry(Entries, 4)["result"].size() == 1);
  CHECK_CONTAINS(findLineEntry(Entries, 4)["result"].dump(), "ldrb");
}

/// Returns the text of the lines whose result has \p Assembly.
static std::vector<std::string> findSources(const Json &Entries,
                                            StringRef Assembly) {
  std::vector<std::string> Sources;
  for (const Json &Entry : Entries)
    if (StringRef(Entry["result"].dump()).contains(Assembly))
      Sources.push_back(getEntrySource(Entry));
  return Sources;
}

TEST_CASE("a tail that is merged and duplicated again keeps its own line") {
  const Json Entries = expandIRToAssembly(R"(
target triple = "thumbv6m"
define void @f(ptr %t, i32 %n, i32 %first) {
entry:
  %is_empty = icmp sgt i32 %first, %n
  br i1 %is_empty, label %exit, label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %t, i32 %i
  %step = load i32, ptr %address
  %next = add i32 %step, %i
  %is_done = icmp sgt i32 %next, %n
  br i1 %is_done, label %exit, label %loop
exit:
  ret void
}
)");
  CHECK(findSources(Entries, "cmp r2, r1") ==
        std::vector<std::string>{"br i1 %is_empty, label %exit, label %loop",
                                 "br i1 %is_done, label %exit, label %loop"});
  CHECK_NOT_CONTAINS(Entries.dump(), "sharedWith");
}

TEST_CASE("the branch of a merged tail keeps its own line") {
  const TempDirectory Directory;
  const Json Entries =
      Json::parse(runExpand(Directory.writeText("branch.mir", R"(
# RUN: llc -mtriple=riscv64 -run-pass=branch-folder -tail-merge-size=1 -o - %s
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $x10, $x13, $x14
    BEQ $x10, $x0, %bb.2
  bb.1:
    liveins: $x13, $x14
    $x12 = SLT $x13, $x14
    $x11 = ADDI $x0, 1
    BNE $x12, $x0, %bb.3
    PseudoBR %bb.4
  bb.2:
    liveins: $x13, $x14
    $x12 = SLT $x14, $x13
    $x11 = ADDI $x0, 1
    BEQ $x12, $x0, %bb.4
  bb.3:
    liveins: $x11, $x13
    SW $x11, $x13, 0
  bb.4:
    PseudoRET
)"),
                            {"--format=json"}));
  CHECK(findSources(Entries, "BEQ $x12") ==
        std::vector<std::string>{"BEQ $x12, $x0, %bb.4"});
  CHECK(findLineEntry(Entries, 14)["foldedInto"] == Json::array({20}));
}

TEST_CASE("if-conversion's select belongs to the PHI that it feeds") {
  const Json Entries = expandIRToAssembly(R"(
target triple = "aarch64"
define i32 @f(ptr %s, i64 %n) {
entry:
  %is_null = icmp eq ptr %s, null
  br i1 %is_null, label %exit, label %read
read:
  %c = load i8, ptr %s
  %is_end = icmp eq i8 %c, 0
  br i1 %is_end, label %exit, label %other
other:
  %is_zero = icmp eq i64 %n, 0
  %sign = select i1 %is_zero, i32 -1, i32 1
  br label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %sign, %other ], [ 0, %read ]
  ret i32 %result
}
)");
  const std::vector<std::string> Sources = findSources(Entries, "csel");
  REQUIRE(Sources.size() == 1);
  CHECK_CONTAINS(Sources[0], "%result = phi");
}

TEST_CASE("the selects of nested if-conversions belong to the PHI") {
  // Either simplifycfg or early-ifcvt creates them.
  const std::string RunsSimplifyCFG = GENERATE("true", "false");
  const Json Entries = expandIRToAssembly(
      "; RUN: llc -mtriple=aarch64 %s -aarch64-enable-atomic-cfg-tidy=" +
      RunsSimplifyCFG + R"(
define i32 @f(i32 %a, i32 %b, i32 %x, i32 %y) {
entry:
  %is_a = icmp eq i32 %a, 0
  br i1 %is_a, label %exit, label %outer
outer:
  %is_b = icmp eq i32 %b, 0
  br i1 %is_b, label %exit, label %inner
inner:
  %sum = xor i32 %x, %y
  br label %exit
exit:
  %result = phi i32 [ %x, %entry ], [ %y, %outer ], [ %sum, %inner ]
  ret i32 %result
}
)");
  const std::vector<std::string> Sources = findSources(Entries, "csel");
  REQUIRE(!Sources.empty());
  for (const std::string &Source : Sources)
    CHECK_CONTAINS(Source, "%result = phi");
}

TEST_CASE("the test of an inlined sqrt's result belongs to the call") {
  const Json Entries = expandIRToAssembly(R"(
target triple = "aarch64"
declare double @sqrt(double)
define double @f(double %x, double %y) {
  %root = call double @sqrt(double %x)
  %quotient = fdiv double %y, %root
  ret double %quotient
}
)");
  for (StringRef Mnemonic : {"fsqrt", "fcmp", "b.v"})
    CHECK(findSources(Entries, Mnemonic) ==
          std::vector<std::string>{"%root = call double @sqrt(double %x)"});
}

TEST_CASE("a DAG node that is reused belongs to the line that still reads it") {
  const Json Entries = expandIRToAssembly(R"(
target triple = "riscv64"
define i64 @f(i64 %a, i64 %b, ptr %p) {
  %minimum = call i64 @llvm.umin.i64(i64 %a, i64 %b)
  store i64 %minimum, ptr %p
  %order = call i64 @llvm.ucmp.i64.i64(i64 %a, i64 %b)
  ret i64 %order
}
)");
  CHECK(findSources(Entries, "sltu") ==
        std::vector<std::string>{
            "%order = call i64 @llvm.ucmp.i64.i64(i64 %a, i64 %b)"});
}

TEST_CASE("a post-indexed store without a memory operand is the store's") {
  const Json Entries = expandIRToAssembly(R"(
target triple = "thumbv7-apple-ios"
define void @f(ptr %first, ptr %end, i8 %value) {
entry:
  br label %loop
loop:
  %cursor = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i8 %value, ptr %cursor
  %next = getelementptr i8, ptr %cursor, i32 1
  %is_done = icmp eq ptr %next, %end
  br i1 %is_done, label %exit, label %loop
exit:
  ret void
}
)",
                                          "fastisel");
  CHECK(findSources(Entries, "], #1") ==
        std::vector<std::string>{"store i8 %value, ptr %cursor"});
}

TEST_CASE("an address that loop-reduce computes is not the counter's") {
  const Json Entries = expandIRToAssembly(R"(
target triple = "aarch64"
declare i1 @matches(ptr)
define i32 @f(ptr %tokens, ptr %first) {
entry:
  br label %loop
loop:
  %token = phi ptr [ %first, %entry ], [ %loaded, %latch ]
  %count = phi i32 [ 0, %entry ], [ %increment, %latch ]
  %cursor = phi ptr [ %tokens, %entry ], [ %next, %latch ]
  %is_match = call i1 @matches(ptr %token)
  br i1 %is_match, label %exit, label %latch
latch:
  %next = getelementptr inbounds i8, ptr %cursor, i64 8
  %increment = add nuw nsw i32 %count, 1
  %loaded = load ptr, ptr %next
  %is_end = icmp eq ptr %loaded, null
  br i1 %is_end, label %exit, label %loop
exit:
  %result = phi i32 [ %count, %loop ], [ -1, %latch ]
  ret i32 %result
}
)",
                                          "fastisel");
  const std::vector<std::string> Sources = findSources(Entries, "lsl");
  REQUIRE(Sources.size() == 1);
  CHECK_NOT_CONTAINS(Sources[0], "%increment");
}

TEST_CASE("--trace credits a change to the IR pass that made it") {
  const Json Steps = Json::parse(runExpand(getFaultPath("ir-pass.ll") + ":10",
                                           {"--trace", "--format=json"}));
  CHECK(Steps[1]["pass"] == "atomic-expand");
  CHECK_CONTAINS(Steps[1]["diff"].get<std::string>(), "+atomicrmw.start:");
  for (const Json &Line : Steps[1]["lines"])
    if (Line["text"].get<std::string>().contains("@llvm.aarch64."))
      CHECK(Line["sourceLines"][0] == 10);
}

TEST_CASE("a shrink-wrapped prologue is listed after the branch") {
  const std::string Path = getFaultPath("shrink-wrap.ll");
  const std::string Text =
      runExpand(Path, {"--selector=selectiondag", "--to=asm"});
  INFO(Text);
  CHECK(Text.find("=> blt") < Text.find("(prologue)"));
  CHECK(Text.find("(prologue)") < Text.find("=> call report"));
  CHECK_CONTAINS(Text, "\n.LBB0_2:\n");
  CHECK(expandToAssembly(Path)[4].value("part", "") == "prologue");

  const std::string Trace = runExpand(Path, {"--trace"});
  CHECK_CONTAINS(StringRef(Trace)
                     .split("after shrink-wrap")
                     .second.split("***")
                     .first.str(),
                 "+savePoint: %bb.1");
}

TEST_CASE("an expansion that adds blocks is shown with their labels") {
  const std::string Path = getFaultPath("cmpxchg-blocks.mir");
  for (const std::string &Text : {runExpand(Path), runExpand(Path + ":8"),
                                  runExpand(Path + ":8", {"--stages"})}) {
    INFO(Text);
    CHECK(Text.find("bb.1:") < Text.find("LR_D"));
    CHECK(Text.find("LR_D") < Text.find("bb.2:"));
    CHECK(Text.find("bb.2:") < Text.find("SC_D"));
  }
}
