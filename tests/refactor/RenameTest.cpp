#include "mirlib/refactor/Rename.h"
#include "mirlib/refactor/FunctionTest.h"
#include "tests/refactor/Refactoring.h"

using namespace mirls;
using namespace mirls::test;

/// Returns the changed lines, or the error message. Checks that the test's
/// verdict is unchanged.
static std::string runRename(StringRef AnnotatedText, StringRef NewName) {
  const Fixture F(AnnotatedText);
  auto Edits = computeRenameEdits(*F.File, F.Cursor, NewName, getTestContext());
  if (!Edits)
    return toString(Edits.takeError());
  for (size_t I = 1; I < Edits->size(); ++I)
    CHECK((*Edits)[I - 1].Loc.End <= (*Edits)[I].Loc.Begin);
  const std::string RenamedText = applyEdits(F.Text, *Edits);
  CHECK(runAndGetVerdict(RenamedText) == runAndGetVerdict(F.Text));
  return formatChangedLines(F.Text, RenamedText);
}

/// Returns \p Text with a cursor marker inside the last occurrence of \p Word.
static std::string insertCursor(std::string Text, StringRef Word) {
  REQUIRE(StringRef(Text).contains(Word));
  return Text.insert(Text.rfind(Word) + 1, "<|>");
}

constexpr const char *ISelTest = R"(
# RUN: llc -mtriple=riscv64 -run-pass=instruction-select %s -o - | FileCheck %s
---
name: f
legalized: true
regBankSelected: true
body: |
  bb.0:
    ; CHECK-LABEL: name: f
    ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $x10
    ; CHECK-NEXT: [[ADD:%[0-9]+]]:gpr = ADD [[COPY]], [[COPY]]
    ; CHECK-NEXT: $x10 = COPY [[ADD]]
    %7:gprb(s64) = COPY $x10
    %5:gprb(s64) = G_ADD %7, %7
    $x10 = COPY %5(s64)
...
---
name: g
legalized: true
regBankSelected: true
body: |
  bb.0:
    ; CHECK-LABEL: name: g
    ; CHECK: [[ADD:%[0-9]+]]:gpr = COPY $x11
    ; CHECK-NEXT: $x11 = COPY [[ADD]]
    %1:gprb(s64) = COPY $x11
    $x11 = COPY %1(s64)
...
)";

constexpr const char *TestWithIR = R"(
# RUN: llc -mtriple=aarch64 -run-pass=dead-mi-elimination %s -o - | FileCheck %s
# RUN: llc -mtriple=aarch64 -start-before=shrink-wrap %s -o - | FileCheck %s --check-prefix=ASM
--- |
  define void @add() {
  entry:
    %buf = alloca i64
    br label %exit
  exit:                ; preds = %entry
    ret void
  }
  define void @caller() { call void @add() ret void }
...
# CHECK-LABEL: name:  add
# CHECK: bb.0.entry:
# CHECK: STRXui $x0, %stack.0.buf, 0 :: (store (s64) into %ir.buf)
# CHECK-NOT: bb.{{[0-9]+}}.entry
# CHECK-NOT: bb.2.entry
# ASM-LABEL: add:
# ASM: // %entry
# ASM: add sp, sp, #16
---
name: add
tracksRegLiveness: true
stack:
  - { id: 4, name: buf, size: 8 }
body: |
  bb.2.entry:
    liveins: $x0
    STRXui $x0, %stack.4.buf, 0 :: (store (s64) into %ir.buf)
    B %bb.3
  bb.3.exit:
    RET_ReallyLR
...
# CHECK-LABEL: name: caller
# CHECK: TCRETURNdi @add
# ASM-LABEL: caller:
# ASM: b add
---
name: caller
tracksRegLiveness: true
body: |
  bb.0:
    TCRETURNdi @add, 0, implicit $sp
...
)";

constexpr const char *TestWithRegisterTable = R"(
# RUN: llc -mtriple=thumbv7 -run-pass=dead-mi-elimination %s -o - | FileCheck %s
name: f
registers:
  - { id: 0, class: rgpr }
  - { id: 1, class: rgpr, preferred-register: '' }
  - { id: 2, class: rgpr }
body: |
  bb.0:
    ; CHECK: %0:rgpr = COPY $r0
    ; CHECK-NOT: %2:rgpr
    ; CHECK: %{{[0-9]+}}:rgpr = t2MVNr %0,
    ; CHECK: $r0 = COPY %1
    %0 = COPY $r0
    %2 = COPY $r1
    %1 = t2MVNr %0, 14, $noreg, $noreg
    $r0 = COPY %1
    BX_RET 14, $noreg, implicit $r0
)";

TEST_CASE("a register's new name replaces the capture that matched it") {
  REQUIRE(runAndGetVerdict(ISelTest) == Verdict::Pass);
  CHECK(runRename(insertCursor(ISelTest, "%5"), "%sum") == R"(
-; CHECK-NEXT: [[ADD:%[0-9]+]]:gpr = ADD [[COPY]], [[COPY]]
-; CHECK-NEXT: $x10 = COPY [[ADD]]
+; CHECK-NEXT: %sum:gpr = ADD [[COPY]], [[COPY]]
+; CHECK-NEXT: $x10 = COPY %sum
-%5:gprb(s64) = G_ADD %7, %7
-$x10 = COPY %5(s64)
+%sum:gprb(s64) = G_ADD %7, %7
+$x10 = COPY %sum(s64)
)");
}

TEST_CASE(
    "renumbering changes no CHECK line, because checks use LLVM's numbers") {
  CHECK(runRename(insertCursor(ISelTest, "%1"), "007") == R"(
-%1:gprb(s64) = COPY $x11
-$x11 = COPY %1(s64)
+%7:gprb(s64) = COPY $x11
+$x11 = COPY %7(s64)
)");
  CHECK(runRename(insertCursor(TestWithIR, "%bb.3"), "bb.1") == R"(
-B %bb.3
-bb.3.exit:
+B %bb.1
+bb.1.exit:
)");
  CHECK(runRename(insertCursor(ISelTest, "%1"), "%1") == "\n");
}

TEST_CASE("renaming a named register to a number writes LLVM's number in the "
          "checks") {
  const std::string NamedRegisterTest =
      replaceAll(replaceAll(replaceAll(ISelTest, "[[COPY:%[0-9]+]]", "%x"),
                            "[[COPY]]", "%x"),
                 "%7", "%x");
  const std::string Diff =
      runRename(insertCursor(NamedRegisterTest, "%x"), "9");
  CHECK_CONTAINS(Diff, "+; CHECK: %0:gpr = COPY $x10");
  CHECK_CONTAINS(Diff, "+%9:gprb(s64) = COPY $x10");
}

TEST_CASE(
    "naming a register removes its table entry and renumbers later registers") {
  REQUIRE(runAndGetVerdict(TestWithRegisterTable) == Verdict::Pass);
  CHECK(runRename(insertCursor(TestWithRegisterTable, "%1"), "not") == R"(
-- { id: 1, class: rgpr, preferred-register: '' }
-; CHECK-NOT: %2:rgpr
-; CHECK: %{{[0-9]+}}:rgpr = t2MVNr %0,
-; CHECK: $r0 = COPY %1
+; CHECK-NOT: %1:rgpr
+; CHECK: %not:rgpr = t2MVNr %0,
+; CHECK: $r0 = COPY %not
-%1 = t2MVNr %0, 14, $noreg, $noreg
-$r0 = COPY %1
+%not:rgpr = t2MVNr %0, 14, $noreg, $noreg
+$r0 = COPY %not
)");
}

TEST_CASE("a block is renamed with its IR block, in MIR and assembly checks") {
  REQUIRE(runAndGetVerdict(TestWithIR) == Verdict::Pass);
  const std::string Diff =
      runRename(insertCursor(TestWithIR, "bb.2.entry:"), "bb.2.start");
  for (StringRef Line :
       {"+start:", "; preds = %start",
        "+# CHECK: bb.0.start:", "+# CHECK-NOT: bb.{{[0-9]+}}.start",
        "+# CHECK-NOT: bb.2.start", "+# ASM: // %start", "+bb.2.start:"})
    CHECK_CONTAINS(Diff, Line);
  CHECK(runRename(insertCursor(TestWithIR, "bb.2.entry:"), "start") == Diff);
}

TEST_CASE("a block is renamed where a global takes its address") {
  const std::string BlockAddressTest =
      replaceAll(TestWithIR, "--- |",
                 "--- |\n  @p = global ptr blockaddress(@add, %exit)");
  CHECK_CONTAINS(runRename(insertCursor(BlockAddressTest, "%bb.3"), "done"),
                 "+@p = global ptr blockaddress(@add, %done)");
}

TEST_CASE("rename updates a directive that matches only a prefix of the name") {
  const std::string LongerNameTest =
      replaceAll(ISelTest, "\nname: g", "\nname: g_2");
  CHECK_CONTAINS(
      runRename(insertCursor(replaceAll(LongerNameTest, "LABEL: name: g",
                                        "LABEL: name: g_"),
                             "g_2"),
                "h"),
      "+; CHECK-LABEL: name: h\n");
}

TEST_CASE("a stack slot is renamed with its alloca") {
  CHECK(runRename(insertCursor(TestWithIR, "%stack.4"), "%stack.0.tmp") == R"(
-%buf = alloca i64
+%tmp = alloca i64
-# CHECK: STRXui $x0, %stack.0.buf, 0 :: (store (s64) into %ir.buf)
+# CHECK: STRXui $x0, %stack.0.tmp, 0 :: (store (s64) into %ir.tmp)
-- { id: 4, name: buf, size: 8 }
+- { id: 0, name: tmp, size: 8 }
-STRXui $x0, %stack.4.buf, 0 :: (store (s64) into %ir.buf)
+STRXui $x0, %stack.0.tmp, 0 :: (store (s64) into %ir.tmp)
)");
}

TEST_CASE(
    "rename updates the check of a stack entry that LLVM wraps differently") {
  const std::string StackEntryTest = replaceAll(
      TestWithIR,
      "# CHECK: bb.0.entry:", "# CHECK: id: 0, name: buf, type: default");
  CHECK_CONTAINS(
      runRename(insertCursor(StackEntryTest, "%stack.4"), "a_much_longer_name"),
      "+# CHECK: id: 0, name: a_much_longer_name, type: default");
}

TEST_CASE("renaming a function updates all references but not an identical "
          "mnemonic") {
  CHECK(runRename(insertCursor(TestWithIR, "@add"), "@sum") == R"(
-define void @add() {
+define void @sum() {
-define void @caller() { call void @add() ret void }
+define void @caller() { call void @sum() ret void }
-# CHECK-LABEL: name:  add
+# CHECK-LABEL: name:  sum
-# ASM-LABEL: add:
+# ASM-LABEL: sum:
-name: add
+name: sum
-# CHECK: TCRETURNdi @add
+# CHECK: TCRETURNdi @sum
-# ASM: b add
+# ASM: b sum
-TCRETURNdi @add, 0, implicit $sp
+TCRETURNdi @sum, 0, implicit $sp
)");
}

TEST_CASE(
    "rename rejects a conflicting or invalid name and reports the reason") {
  CHECK(runRename(insertCursor(ISelTest, "%5"), "7") ==
        "%7 is already in use: see line 12");
  CHECK(runRename(insertCursor(TestWithIR, "@add"), "caller") ==
        "@caller is already in use: see line 11");
  CHECK(runRename(insertCursor(TestWithIR, "%bb.3"), "buf") ==
        "%ir.buf is already in use: see line 6");
  CHECK(runRename(insertCursor(ISelTest, "%5"), "%") ==
        "the new name is empty");
  CHECK(runRename(insertCursor(ISelTest, "$x10"), "a") ==
        "$x10 is defined by the target and cannot be renamed");
  CHECK_CONTAINS(runRename(insertCursor(ISelTest, "%5"), "99999999999"),
                 "too large");
  for (StringRef Name : {"a.b", "a b", "1a", "caf\xC3\xA9", "a\nb"})
    CHECK_CONTAINS(runRename(insertCursor(ISelTest, "%5"), Name),
                   "not a valid name");
  CHECK_CONTAINS(runRename(insertCursor(ISelTest, "bb.0"), "entry"),
                 "%bb.0 can only be renumbered");
}

TEST_CASE("a register that a YAML table references by number can only be "
          "renumbered") {
  CHECK_CONTAINS(
      runRename(
          insertCursor(replaceAll(TestWithRegisterTable, "''", "'$r0'"), "%1"),
          "x"),
      "only 'registers:' can specify its 'preferred-register'");
  const std::string LiveInTest = replaceAll(
      TestWithRegisterTable,
      "body:", "liveins: [{ reg: '$r0', virtual-reg: '%0' }]\nbody:");
  CHECK_CONTAINS(runRename(insertCursor(LiveInTest, "%0"), "x"),
                 "does not accept named registers");
  CHECK_CONTAINS(runRename(insertCursor(LiveInTest, "%0"), "8"),
                 "virtual-reg: '%8'");
}

TEST_CASE("a rename that breaks the test or cannot be validated is rejected") {
  const std::string TableCheckTest = replaceAll(
      TestWithRegisterTable, "name: f", "# CHECK: id: 2, class: rgpr\nname: f");
  CHECK(runRename(insertCursor(TableCheckTest, "%1"), "x") ==
        "the test would fail at line 2, 'CHECK: id: 2, class: rgpr': LLVM "
        "lists only numbered registers in 'registers:'");
  const std::string PipedTest = replaceAll(ISelTest, "| File", "| sort | File");
  CHECK_CONTAINS(runRename(insertCursor(PipedTest, "%5"), "sum"),
                 "the test cannot be run");
  CHECK_CONTAINS(runRename(insertCursor(PipedTest, "%5"), "6"), "+%6:gprb");
  const std::string BareLabelTest =
      replaceAll(replaceAll(ISelTest, "name: g", "name: gee"),
                 "LABEL: name: gee", "LABEL: gee");
  REQUIRE(runAndGetVerdict(BareLabelTest) == Verdict::Pass);
  CHECK_CONTAINS(runRename(insertCursor(BareLabelTest, "%5"), "gee"),
                 "the test would fail");
}

TEST_CASE("rename updates a name in the check of an expected error message") {
  CHECK_CONTAINS(runRename(R"(
# RUN: not llc -mtriple=aarch64 -run-pass=none %s -o - 2>&1 | FileCheck %s
# CHECK: Cannot determine class/bank of virtual register 0 in function 'broken'
name: <|>broken
body: |
  bb.0:
    $x0 = COPY %0
)",
                           "other"),
                 "in function 'other'");
}

TEST_CASE("rename works in a function with an incomplete instruction") {
  const std::string Diff = runRename(
      insertCursor(replaceAll(TestWithRegisterTable, "BX_RET 14,", "BX_R ("),
                   "%0"),
      "in");
  CHECK_CONTAINS(Diff, "+; CHECK: %in:rgpr = COPY $r0");
  CHECK_CONTAINS(Diff, "+%in:rgpr = COPY $r0");
}

TEST_CASE("rename gives the same edits with CRLF and a byte order mark") {
  const std::string AnnotatedText = insertCursor(ISelTest + 1, "%5");
  CHECK(runRename("\xEF\xBB\xBF" + replaceAll(AnnotatedText, "\n", "\r\n"),
                  "sum") == runRename(AnnotatedText, "sum"));
}

TEST_CASE(
    "an extracted function test contains only that function's checks and IR") {
  const Fixture F(TestWithIR);
  const std::optional<FunctionTest> Test =
      extractFunctionTest(*F.File, *F.File->findFunction("add"));
  REQUIRE(Test);
  CHECK_CONTAINS(Test->File->getText(), "ASM: add sp");
  CHECK_NOT_CONTAINS(Test->File->getText(), "caller");
  CHECK(runAndGetVerdict(Test->File->getText()) == Verdict::Pass);

  const Fixture UnlabelledFixture(
      replaceAll(ISelTest, "CHECK-LABEL: name: g", ""));
  for (const Section &Function : UnlabelledFixture.File->getFunctions())
    CHECK_FALSE(extractFunctionTest(*UnlabelledFixture.File, Function));
}

TEST_CASE("a constant pool entry cannot be renumbered") {
  CHECK_CONTAINS(
      runRename(createMIRText("-mtriple=aarch64", "$d0 = LDRDl %<|>const.0",
                              "constants: [{id: 0, value: double 1.0}]\n"),
                "7"),
      "numbered by its index");
}

TEST_CASE("rename updates uses on lines with syntax errors") {
  const std::string Line =
      GENERATE("%1:_(s64 = COPY %0", "$x1 == COPY %0",
               "%1:_(s64) = G_ADD %2(s64, %0", "$x1 = ADDI 1 %0");
  CHECK_CONTAINS(runRename(createMIRText("-mtriple=riscv64",
                                         "%<|>0:_(s64) = COPY $x10\n" + Line),
                           "7"),
                 "+" + replaceAll(Line, "%0", "%7"));
}

TEST_CASE("a block is renamed where another function takes its address") {
  CHECK(runRename(R"(# RUN: llc -mtriple=riscv64 -run-pass=none -o - %s
--- |
  @table = global ptr blockaddress(@f, %exit)
  define void @f() {
    br label %exit
  exit:
    ret void
  }
  define void @g() {
    br label %exit
  exit:
    ret void
  }
...
---
name: f
body: |
  bb.0.e<|>xit:
---
name: g
body: |
  bb.0.exit:
    $x1 = LUI target-flags(riscv-hi) blockaddress(@f, %ir-block.exit)
)",
                  "done") == R"(
-@table = global ptr blockaddress(@f, %exit)
+@table = global ptr blockaddress(@f, %done)
-br label %exit
-exit:
+br label %done
+done:
-bb.0.exit:
+bb.0.done:
-$x1 = LUI target-flags(riscv-hi) blockaddress(@f, %ir-block.exit)
+$x1 = LUI target-flags(riscv-hi) blockaddress(@f, %ir-block.done)
)");
}
