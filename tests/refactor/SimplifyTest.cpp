#include "mirlib/refactor/Simplify.h"
#include "tests/refactor/Refactoring.h"
#include "tests/support/LLVMVersion.h"
#include "llvm/ADT/StringExtras.h"

using namespace mirls;
using namespace mirls::test;

/// Returns the changed lines, followed by the notes. Checks that the test's
/// verdict is unchanged.
static std::string runSimplify(StringRef Text,
                               const SimplifyOptions &Options = {}) {
  const Fixture F(respellPasses(Text));
  const SimplifyResult Result =
      getValueOrThrow(simplifyTest(F.File, getTestContext(), Options));
  CHECK(runAndGetVerdict(Result.File->getText()) == runAndGetVerdict(F.Text));
  CHECK(getValueOrThrow(simplifyTest(Result.File, getTestContext(), Options))
            .File == Result.File);
  return formatChangedLines(F.Text, Result.File->getText()) +
         llvm::join(Result.Notes, "\n");
}

static std::string runSimplify(CleanUp Kind, StringRef Text) {
  return runSimplify(Text, {{Kind}});
}

constexpr const char *VerboseTest = R"(
# RUN: llc -run-pass=instruction-select %s -o - | FileCheck %s
--- |
  ; ModuleID = 'load.c'
  target triple = "riscv64"
  ; Loads twice.
  define i64 @load(ptr %p) {
  entry:
    %slot = alloca i64
    ret i64 0
  }
...
---
name:            load
alignment:       1
legalized:       true
regBankSelected: true
selected:        false # on purpose
failedISel:      false
tracksRegLiveness: true
isSSA:           true
registers:
  - { id: 3, class: gprb, preferred-register: '' }
  # The pointer.
  - { id: 5, class: gprb }
  - { id: 6, class: gprb }
  - { id: 9, class: gprb }
liveins:         []
frameInfo:
  hasCalls:        false
  maxCallFrameSize: 4294967295
stack:
  - { id: 0, name: slot, type: default, offset: 0, size: 8,
      stack-id: default, callee-saved-register: '' }
machineFunctionInfo:
  varArgsSaveSize: 0
body:             |
  bb.1.entry:
    liveins: $x10, $x11
    ; CHECK-LABEL: name: load
    ; CHECK: bb.0.entry:
    ; CHECK: liveins: $x10, $x11
    ; CHECK: %0:gpr = LD %1, 0 :: (load (s64) from %ir.p)
    ; CHECK: SD %0, %stack.0.slot, 0 :: (store (s64) into %ir.slot + 8)
    %5(p0) = COPY $x10
    %3(s64) = G_LOAD %5 :: (load (s64) from %ir.p)
    %6(p0) = G_FRAME_INDEX %stack.0.slot
    G_STORE %3, %6 :: (store (s64) into %ir.slot + 8)
...
)";

TEST_CASE("all clean-ups together keep the comments and update the checks") {
  REQUIRE(runAndGetVerdict(VerboseTest) == Verdict::Pass);
  CHECK(
      getValueOrThrow(simplifyTest(Fixture(VerboseTest).File, getTestContext()))
          .File->getText() == Fixture(R"(
# RUN: llc -mtriple=riscv64 -run-pass=instruction-select %s -o - | FileCheck %s
# Loads twice.
---
name:            load
legalized:       true
regBankSelected: true
selected:        false # on purpose
tracksRegLiveness: true
  # The pointer.
stack:
  - { id: 0, size: 8 }
body:             |
  bb.0:
    liveins: $x10
    ; CHECK-LABEL: name: load
    ; CHECK: bb.0:
    ; CHECK: liveins: $x10
    ; CHECK: %1:gpr = LD %0, 0 :: (load (s64))
    ; CHECK: SD %1, %stack.0, 0 :: (store (s64) into unknown-address + 8)
    %0:gprb(p0) = COPY $x10
    %1:gprb(s64) = G_LOAD %0 :: (load (s64))
    %2:gprb(p0) = G_FRAME_INDEX %stack.0
    G_STORE %1, %2 :: (store (s64) into unknown-address + 8)
...
)")
                                  .Text);
}

TEST_CASE(
    "simplify keeps CRLF, a byte order mark and a missing final newline") {
  auto ConvertToCRLFWithBOM = [](StringRef Text) {
    // llc rejects a CRLF file that ends in `...` without a line break.
    return "\xEF\xBB\xBF" + replaceAll(Text.rtrim(".\n").str(), "\n", "\r\n");
  };
  const Fixture LFFixture(VerboseTest);
  CHECK(getValueOrThrow(simplifyTest(LFFixture.File->replaceText(
                                         ConvertToCRLFWithBOM(LFFixture.Text)),
                                     getTestContext()))
            .File->getText() ==
        ConvertToCRLFWithBOM(
            getValueOrThrow(simplifyTest(LFFixture.File, getTestContext()))
                .File->getText()));
}

TEST_CASE("only keys with default values are dropped") {
  const std::string Keys = "calleeSavedRegisters: []\nnoPhis: false\n"
                           "noVRegs: true\nconstants: []\n"
                           "frameInfo: { hasCalls: false, stackSize: 16 }\n";
  for (StringRef Triple : {"aarch64", "thumbv7", "riscv32"})
    CHECK(runSimplify(
              CleanUp::DefaultKeys,
              createMIRText("-mtriple=" + Triple.str(), "KILL", Keys)) == R"(
-noVRegs: true
-constants: []
-frameInfo: { hasCalls: false, stackSize: 16 }
+frameInfo: { stackSize: 16 }
)");
}

TEST_CASE(
    "an entry with fields other than id and class remains in 'registers:'") {
  CHECK(
      runSimplify(CleanUp::RegisterTable,
                  createMIRText(
                      "-mtriple=aarch64",
                      "undef %0.sub_32 = COPY $wzr\n%0.sub_32 = COPY undef %2\n"
                      "%1 = COPY %0",
                      R"(registers:
  - { id: 0, class: gpr64 }
  - { id: 1, class: gpr64, preferred-register: '$x3' }
  - { id: 2, class: gpr32 }
)")) == R"(
-- { id: 0, class: gpr64 }
-- { id: 2, class: gpr32 }
-undef %0.sub_32 = COPY $wzr
-%0.sub_32 = COPY undef %2
+undef %0.sub_32:gpr64 = COPY $wzr
+%0.sub_32:gpr64 = COPY undef %2:gpr32
)");
}

TEST_CASE("registers that a comment refers to are not renumbered") {
  const std::string Text = createMIRText(
      "-mtriple=thumbv7", "%x:gpr = IMPLICIT_DEF\n%4:gpr = COPY %x ; a copy");
  CHECK_CONTAINS(runSimplify(CleanUp::Numbers, Text),
                 "+%0:gpr = COPY %x ; a copy");
  CHECK(
      runSimplify(CleanUp::Numbers, replaceAll(Text, "a copy", "%4 is dead")) ==
      "\nkept the numbers of f(): the comment on line 8 refers to %4");
}

TEST_CASE("live-ins are recomputed, even if llc rejects the old ones") {
  const Fixture F(createMIRText(
      "-mtriple=aarch64", "liveins: $x0, $x5 ; arguments\nB %bb.1\n"
                          "bb.1:\nRET_ReallyLR implicit $x0, implicit $x1"));
  CHECK(formatChangedLines(
            F.Text, getValueOrThrow(simplifyTest(F.File, getTestContext(),
                                                 {{CleanUp::LiveIns}}))
                        .File->getText()) ==
        R"(
-liveins: $x0, $x5 ; arguments
+liveins: $x0, $x1 ; arguments
+liveins: $x0, $x1
)");
  CHECK_CONTAINS(runSimplify(F.Text), "not simplified: llc fails on the test");
}

TEST_CASE("simplify reports why it keeps the IR section") {
  auto SimplifyVariant = [](StringRef OldText, StringRef NewText) {
    return runSimplify(CleanUp::IRSection,
                       replaceAll(VerboseTest, OldText, NewText));
  };
  CHECK(SimplifyVariant("%p) {", R"(%p) "target-features"="+m" {)") ==
        "\nkept the IR section: line 6 sets \"target-features\", but the RUN "
        "lines have no matching -mattr");
  CHECK(SimplifyVariant("; CHECK: SD", "; CHECK-NOT: %ir.p\n    ; CHECK: SD") ==
        "\nkept the IR section: 'CHECK-NOT: %ir.p' could no longer fail");
  CHECK(SimplifyVariant("; Loads twice.", "; CHECK: alloca") ==
        "\nkept the IR section for load(): 'CHECK: alloca' would fail");
  CHECK(SimplifyVariant("(p0) = COPY $x10", "(p0) = G_GLOBAL_VALUE @g") ==
        "\nkept the IR section: line 44 refers to @g");
}

constexpr const char *PrologueTest = R"(
# RUN: llc -mtriple=aarch64 -run-pass=prologepilog %s -o - | FileCheck %s
--- |
  define void @f() "frame-pointer"="all" nounwind { ret void }
...
---
# CHECK: name: f
name: f
legalized: false
body: |
  bb.0:
    RET_ReallyLR
)";

TEST_CASE(
    "a clean-up that changes the code is skipped, and the others are applied") {
  const std::string Result = runSimplify(PrologueTest);
  CHECK_CONTAINS(Result, "\n-legalized: false\nkept the IR section for f(): ");
  CHECK_CONTAINS(Result, "'stackSize: 0' instead of 'stackSize: 16'");
}

TEST_CASE("a test that expects no change keeps its IR's attributes") {
  CHECK_CONTAINS(
      runSimplify(replaceAll(PrologueTest, "prologepilog", "machine-cp")),
      "kept the IR section: the test expects no change");
}

TEST_CASE(
    "a function that fails validation does not block the other functions") {
  CHECK(runSimplify(R"(
# RUN: llc -mtriple=thumbv7 -run-pass=machine-cp %s -o - | FileCheck %s
---
# CHECK-LABEL: name: f
# CHECK: liveins: $r1
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $r1
---
# CHECK-LABEL: name: g
name: g
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $r2
)") == R"(
-liveins: $r2
kept the live-ins of f(): 'CHECK: liveins: $r1' would fail)");
}

TEST_CASE("syntax tests and tests that cannot be rerun are not modified") {
  auto SimplifyVariant = [](StringRef OldText, StringRef NewText) {
    return runSimplify(replaceAll(PrologueTest, OldText, NewText));
  };
  CHECK(SimplifyVariant("RUN: llc", "RUN: not llc") ==
        "\nnot simplified: RUN line 1 expects llc to fail");
  CHECK_CONTAINS(SimplifyVariant("prologepilog", "none"),
                 "\nnot simplified: the test runs no pass");
  CHECK_CONTAINS(SimplifyVariant("| File", "| sort | File"),
                 "\nnot simplified: the test cannot be run");
  CHECK_CONTAINS(
      SimplifyVariant("-run-pass=prologepilog %s -o - | FileCheck %s",
                      "-start-before=prologepilog -filetype=null %s -o -"),
      "\nnot simplified: the RUN lines print no code");
}
