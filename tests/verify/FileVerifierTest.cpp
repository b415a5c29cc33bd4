#include "mirlib/verify/FileVerifier.h"
#include "tests/support/Catch.h"
#include "tests/support/CountingBackend.h"
#include "tests/support/Fixture.h"
#include "tests/support/LLVMVersion.h"

using namespace mirls;
using namespace mirls::test;

static std::vector<LlvmError>
collectErrors(const SourceFile &File,
              const AnalysisContext &Ctx = getTestContext()) {
  std::vector<LlvmError> Errors;
  const Configuration Config = getValueOrThrow(getFirstConfiguration(File, {}));
  for (const auto &[Sec, DocResult] :
       verifyWithLLVM(File, Config, Ctx).Documents)
    for (LlvmError Error : DocResult->Errors) {
      Error.Loc = Sec->mapToFile(Error.Loc);
      Errors.push_back(std::move(Error));
    }
  return Errors;
}

/// Asserts that the errors are exactly at the ranges marked in \p MarkedText,
/// and that each message contains the corresponding element of \p
/// ExpectedSubstrings. Repeats the check with CRLF line endings, a BOM and no
/// final newline.
static void checkErrors(StringRef MarkedText,
                        const std::vector<StringRef> &ExpectedSubstrings) {
  const Fixture F(MarkedText);
  // llc needs a line break after a final `...`, so that is removed too.
  StringRef Unterminated = StringRef(F.Text).rtrim();
  Unterminated.consume_back("\n...");
  const std::string CRLFText =
      llvm::join(llvm::split(Unterminated, '\n'), "\r\n");
  for (const std::string &Text : {F.Text, ByteOrderMark.str() + CRLFText}) {
    const std::vector<LlvmError> Errors =
        collectErrors(*SourceFile::parse("a.mir", Text));
    std::vector<Range> ActualRanges;
    std::string Messages;
    for (const LlvmError &Error : Errors) {
      ActualRanges.push_back(Error.Loc);
      Messages += Error.formatMessage() + "\n";
    }
    INFO(Messages);
    REQUIRE(ActualRanges == F.Ranges);
    for (auto [Error, ExpectedSubstring] :
         llvm::zip_equal(Errors, ExpectedSubstrings))
      CHECK_CONTAINS(Error.formatMessage(), ExpectedSubstring);
  }
}

static std::string createRiscVFile(StringRef Body, StringRef Keys = "") {
  return createMIRText("-mtriple=riscv64", Body, Keys);
}

static std::string createAArch64File(StringRef Body, StringRef Keys = "") {
  return createMIRText("-mtriple=aarch64", Body, Keys);
}

TEST_CASE("a correct function has no errors") {
  checkErrors(
      createRiscVFile(
          "%0:gpr = ADDI $x0, 1\n$x10 = COPY %0\nPseudoRET implicit $x10"),
      {});
  checkErrors(createMIRText("-mtriple=x86_64", "$eax = MOV32ri 1\nRET64 $eax"),
              {});
}

TEST_CASE("all parser and verifier errors of a function are reported") {
  checkErrors(createRiscVFile(R"(%0:gpr = <[ADDDI]> $x0, 1
                 %1:<[gprr]> = ADDI %0, 1
                 %2:gpr = ADD %0, <[$a0]>
                 %3:gpr = ADD %2, <[$x11]>
                 $x10 = <[ADDI]> %3
                 PseudoRET implicit $x10)"),
              {"'ADDDI'", "register class", "'a0'",
               "undefined physical register: $x11", "Too few operands"});
}

TEST_CASE("messages use the source numbering of registers and blocks") {
  checkErrors(createAArch64File(R"(%40:gpr64 = IMPLICIT_DEF
                   <[%17]>:gpr32 = ADDXrr %40, %40
                   B %bb.9
                   bb.9:
                   %5:gpr64 = <[PHI]>
                   RET_ReallyLR)"),
              {"%17:gpr32", "%bb.0 is a predecessor"});
  checkErrors(createRiscVFile("$x10 = COPY <[%9]>\n$x11 = COPY <[%x]>"),
              {"register %9", "register %x"});
}

TEST_CASE("identical instructions are distinguished") {
  checkErrors(createRiscVFile(R"(liveins: $x10
                 $x11 = COPY killed $x10
                 $x11 = COPY killed <[$x10]>)"),
              {"undefined physical register"});
}

TEST_CASE("an error inside a bundle is reported at its instruction") {
  checkErrors(createAArch64File(R"(BUNDLE implicit-def $x0 {
                   $x0 = MOVZXi 1, 0
                   <[$w1]> = MOVZXi 2, 0
                   }
                   RET_ReallyLR)"),
              {"Illegal physical register"});
  checkErrors(createAArch64File("BUNDLE <[{]>\nHINT 0\nRET_ReallyLR"),
              {"expected '}'"});
}

TEST_CASE("cascading errors are not reported") {
  checkErrors(createRiscVFile(R"(%0:<[nope]> = ADDI $x0, 1
                 %1:gpr = ADDI %0, 1
                 <[BEQQ]> %1, $x0, %bb.1
                 PseudoBR %bb.2
                 bb.1:
                 liveins: <[$nope]>, $x10
                 PseudoRET implicit $x10
                 bb.2:
                 PseudoRET)"),
              {"register class", "'BEQQ'", "'nope'"});
}

TEST_CASE("errors in YAML keys do not mask errors in the body") {
  checkErrors(
      createRiscVFile("%0:gpr = ADDI %stack.0, 0\n<[RETT]>",
                      "<[alignmnt]>: 4\nframeInfo:\n  savePoint: <['']>\n"
                      "stack:\n  - { id: 0, size: <[big]> }\n<[jumpTable]>:\n"),
      {"unknown key", "not a sequence", "invalid number", "not a mapping",
       "'RETT'"});
}

TEST_CASE("errors without a position from LLVM get a source location") {
  checkErrors(createRiscVFile("%0:gpr = ADDI $x0, 1\n<[%0]>:gpr = ADDI $x0, 2",
                              "isSSA: true\n"),
              {"IsSSA"});
  // Later versions spell the block differently.
  if (IsLLVM22)
    checkErrors(createAArch64File(
                    "BL @f, csr_aarch64_aapcs, implicit-def $lr, implicit $sp",
                    "<[callSites]>:\n  - { bb: 0, offset: 0 }\n"),
                {"provided but not used"});
}

TEST_CASE("a crash or a hang in LLVM is an error on its line") {
  checkErrors(
      createAArch64File("HINT 0\n<[$x0 = ORRXrs $xzr, ...]>\n<[HINTT]> 1"),
      {"LLVM crashed", "'HINTT'"});
  checkErrors(createRiscVFile("$x10 = ADDI $x0, 1 <[/* open]>\n<[RETT]>"),
              {"unterminated comment", "'RETT'"});
}

TEST_CASE("all errors in the IR and in the machine functions are reported") {
  checkErrors(R"(
# RUN: llc -mtriple=aarch64 %s
--- |
  define void @f(ptr %p) {
    %x = <[lod]> i8, ptr %p
    ret void
  }
  define void @g() { ret <[voidd]> }
...
---
name: f
body: |
  bb.0:
    $w0 = LDRBBui $x0, 0 :: (load (s8) from %ir.x)
    <[RETT]>
---
name: <[h]>
body: |
  bb.0:
    <[RETT]>
---
name: <[f]>
)",
              {"expected instruction", "expected type", "'RETT'",
               "isn't defined", "'RETT'", "redefinition"});
  checkErrors(R"(
# RUN: llc -mtriple=aarch64 %s
--- |
  define i8 @f() {
    <[%x = add i8 %x, 1]>
    ret i8 %x
  }
)",
              {"reference their own value"});
}

TEST_CASE("a .ll file is checked as IR") {
  const Fixture F("; RUN: llc -mtriple=aarch64 %s\n"
                  "define void @f() {\n  <[rett]> void\n}\n"
                  "define void @g() {\nentry:\n  ret <[voidd]>\n}\n",
                  "a.ll");
  const std::vector<LlvmError> Errors = collectErrors(*F.File);
  REQUIRE(Errors.size() == 2);
  CHECK(std::vector{Errors[0].Loc, Errors[1].Loc} == F.Ranges);
}

TEST_CASE("without IR a function can refer to earlier ones only") {
  checkErrors(R"(
# RUN: llc -mtriple=riscv64 %s
---
name: a
body: |
  bb.0:
    $x10 = PseudoLLA <[@b]>
---
name: b
failedISel: false
body: |
  bb.0:
    $x10 = PseudoLLA @a
    $x10 = <[ADDI]> $x0
)",
              {"undefined global", "Too few operands"});
}

TEST_CASE("an error on every line is found without one reparse per error") {
  std::string Body;
  for (int I = 0; I < 300; ++I)
    Body += formatv("%{0}:gpr = <[NOPE]> $x0\n", I);
  checkErrors(createRiscVFile(Body), std::vector<StringRef>(300, "'NOPE'"));
}

TEST_CASE("an edit sends only its function to LLVM") {
  std::string Text = "# RUN: llc -mtriple=riscv64 %s\n";
  for (int I = 0; I < 50; ++I)
    Text += formatv(
        "---\nname: f{0}\nbody: |\n  bb.0:\n    $x10 = ADDI $x0, {0}\n", I);
  auto CountingLLVM = std::make_shared<CountingBackend>();
  const AnalysisContext Ctx{CountingLLVM};
  SourceFile::Ptr File = SourceFile::parse("a.mir", Text);
  CHECK(collectErrors(*File, Ctx).empty());
  CHECK(CountingLLVM->NumFunctionsLoaded.exchange(0) == 50);

  File = File->applyEdit({{{10, 19}, {10, 22}}, ", 5000"});
  REQUIRE(collectErrors(*File, Ctx).size() == 1);
  CHECK(CountingLLVM->NumFunctionsLoaded == 1);
}

TEST_CASE("a function that crashes LLVM is not reloaded until it changes") {
  auto CountingLLVM = std::make_shared<CountingBackend>();
  const Fixture F(createRiscVFile("$x10 = ADDI $x0, ..."));
  CHECK(collectErrors(*F.File, {CountingLLVM}).size() == 1);
  CountingLLVM->NumFunctionsLoaded = 0;
  CHECK(collectErrors(*F.File->applyEdit({{}, "# more\n"}), {CountingLLVM})
            .size() == 1);
  CHECK(CountingLLVM->NumFunctionsLoaded == 0);
}

TEST_CASE("an edit sends only the part of a large IR section that its function "
          "uses") {
  std::string IR, Functions;
  for (int I = 0; I < 600; ++I) {
    IR += formatv(
        "  @g{0} = global ptr @f{0}\n"
        "  define internal void @f{0}(ptr %p) !dbg !{1} {{\n"
        "    call void @f{2}(ptr @g{2}), !dbg !DILocation(scope: !{1})\n"
        "    ret void\n  }\n"
        "  !{1} = distinct !DISubprogram(unit: !0, "
        "type: !DISubroutineType(types: null), spFlags: "
        "DISPFlagDefinition)\n",
        I, I + 10, (I + 1) % 600);
    Functions += formatv("---\nname: f{0}\nbody: |\n  bb.0:\n"
                         "    $x10 = PseudoLLA @g{1}, debug-location "
                         "!DILocation(line: 1, scope: !{2})\n"
                         "    $x10 = LD $x10, 0 :: (load (s64) from %ir.p)\n",
                         I, (I + 7) % 600, I + 10);
  }
  SourceFile::Ptr File = SourceFile::parse(
      "a.mir", "# RUN: llc -mtriple=riscv64 %s\n--- |\n" + IR + R"(
  !llvm.dbg.cu = !{!0}
  !llvm.module.flags = !{!2}
  !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, enums: !3, emissionKind: FullDebug)
  !1 = !DIFile(filename: "a.c", directory: "")
  !2 = !{i32 2, !"Debug Info Version", i32 3}
  !3 = !{}
)" + Functions);
  auto CountingLLVM = std::make_shared<CountingBackend>();
  CHECK(collectErrors(*File, {CountingLLVM}).empty());

  CountingLLVM->NumBytesLoaded = 0;
  const Position EditPos = {File->getEndPosition().Line - 1, 47};
  const std::vector<LlvmError> Errors = collectErrors(
      *File->applyEdit({{EditPos, EditPos}, "p"}), {CountingLLVM});
  REQUIRE(Errors.size() == 1);
  CHECK_CONTAINS(Errors[0].formatMessage(), "%ir.pp");
  CHECK(CountingLLVM->NumBytesLoaded < 4000);
}
