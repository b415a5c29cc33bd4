// An edit of large IR gives the results of a new file, with less work.

#include "mirlib/ide/Hover.h"
#include "mirlib/source/IRSlice.h"
#include "mirlib/syntax/ReparseIR.h"
#include "mirlib/verify/FileVerifier.h"
#include "selectors/external/ExternalBackend.h"
#include "tests/support/Catch.h"
#include "tests/support/CountingBackend.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

using namespace mirls;
using namespace mirls::test;

constexpr int LargeModuleFunctionCount = 200;

/// Function I starts on line 1 + 8 * I, and its metadata follows it.
static std::string createDebugModule(int FunctionCount) {
  std::string Text = "target triple = \"riscv64\"\n";
  for (int I = 0; I < FunctionCount; ++I)
    Text +=
        formatv("define i64 @f{0}(i64 %a) !dbg !{1} {{\n"
                "  %b = add i64 %a, 1000\n"
                "  %c = call i64 @f{2}(i64 %b), !dbg !DILocation(scope: !{1})\n"
                "  %d = xor i64 %c, 5\n"
                "  ret i64 %d\n"
                "}\n"
                "!{1} = distinct !DISubprogram(unit: !0, line: 1, type: !2, "
                " spFlags: "
                "DISPFlagDefinition)\n\n",
                I, I + 10, (I + 1) % FunctionCount);
  return Text + "!llvm.dbg.cu = !{!0}\n"
                "!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)\n"
                "!2 = !DISubroutineType(types: null)\n"
                "!1 = !DIFile(filename: \"a.c\", directory: \"\")\n";
}

/// The IR is one line and two columns later than in createDebugModule().
static std::string createDebugMIRFile() {
  std::string Text = "--- |\n";
  for (const std::string Module = createDebugModule(LargeModuleFunctionCount);
       StringRef Line : llvm::split(Module, '\n'))
    Text += "  " + Line.str() + "\n";
  for (int I = 0; I < LargeModuleFunctionCount; ++I)
    Text += formatv("---\nname: f{0}\nbody: |\n  bb.0:\n    PseudoRET\n", I);
  return Text;
}

static std::string formatOutline(const IRModule &Module, StringRef Text) {
  std::string Result;
  auto AddSlices = [&](ArrayRef<StringRef> Slices) {
    for (StringRef Slice : Slices)
      Result +=
          formatv(" {0}+{1}", Slice.data() ? Slice.data() - Text.data() : -1,
                  Slice.size());
    Result += ';';
  };
  AddSlices(Module.Triple);
  for (const IREntity &Entity : Module.Entities) {
    Result += formatv("\n{0}", int(Entity.Kind));
    AddSlices({Entity.Text, Entity.Name, Entity.Body});
    AddSlices(Entity.Labels);
    AddSlices(Entity.Instructions);
    AddSlices(Entity.Names);
  }
  return Result;
}

TEST_CASE("reparsing IR gives the outline of parsing it") {
  std::mt19937 Rng(5); // NOLINT(bugprone-random-generator-seed)
  std::string OldText;
  for (int Iteration = 0; Iteration < 3000; ++Iteration) {
    if (Iteration % 10 == 0)
      OldText = createDebugModule(4);
    std::string Text = OldText;
    Text.replace(Rng() % Text.size(), Rng() % 3 ? Rng() % 4 : Rng() % 60,
                 OldText.substr(Rng() % Text.size(),
                                Rng() % 3 ? Rng() % 3 : Rng() % 60));
    INFO(OldText << "\nbecomes\n" << Text);
    REQUIRE(formatOutline(reparseIR(Text, OldText, parseIR(OldText)), Text) ==
            formatOutline(parseIR(Text), Text));
    OldText = Text;
  }
}

static std::string formatVerification(const SourceFile &File,
                                      const AnalysisContext &Ctx) {
  std::string Text;
  for (const auto &[Sec, Result] :
       verifyWithLLVM(File, getValueOrThrow(getFirstConfiguration(File, {})),
                      Ctx)
           .Documents)
    for (const LlvmError &Error : Result->Errors) {
      const Position Pos = Sec->mapToFile(Error.Loc).Begin;
      Text += formatv("{0}:{1}: {2}\n", Pos.Line, Pos.Column, Error.Message);
    }
  return Text;
}

TEST_CASE("an edit of large IR checks only the functions that it affects") {
  const bool IsMIR = GENERATE(false, true);
  const auto CountingLLVM = std::make_shared<CountingBackend>();
  SourceFile::Ptr File =
      IsMIR ? SourceFile::parse("a.mir", createDebugMIRFile())
            : SourceFile::parse("a.ll",
                                createDebugModule(LargeModuleFunctionCount));
  CHECK(formatVerification(*File, {CountingLLVM}) == "");

  // Replaces OldText on a line of function I, and returns the errors.
  auto ApplyEdit = [&](uint32_t I, uint32_t LineOffset, StringRef OldText,
                       const std::string &NewText) {
    const uint32_t Line = 1 + IsMIR + 8 * I + LineOffset;
    const uint32_t Column = File->getLine(Line).find(OldText);
    File = File->applyEdit(
        {{{Line, Column}, {Line, uint32_t(Column + OldText.size())}}, NewText});
    CountingLLVM->NumBytesLoaded = CountingLLVM->NumFunctionsLoaded = 0;
    const std::string Errors = formatVerification(*File, {CountingLLVM});
    CHECK(Errors == formatVerification(
                        *SourceFile::parse(File->getPath(), File->getText()),
                        getTestContext()));
    return Errors;
  };
  CHECK(ApplyEdit(100, 1, "1000", "1001") == "");
  CHECK(CountingLLVM->NumFunctionsLoaded == IsMIR);
  CHECK(CountingLLVM->NumBytesLoaded < 8000);

  CHECK_CONTAINS(ApplyEdit(100, 1, "1001", "%x"), "undefined value '%x'");
  CHECK(CountingLLVM->NumBytesLoaded < 16000);
  CHECK(llvm::count(ApplyEdit(150, 4, "ret", "rte"), '\n') == 2);
  ApplyEdit(150, 4, "rte", "ret");
  CHECK_CONTAINS(ApplyEdit(100, 1, "%x", "%c"), "does not dominate");
  CHECK(ApplyEdit(100, 1, "%c", "7") == "");

  // The function and its caller refer to this node.
  CHECK(ApplyEdit(20, 6, "line: 1", "line: 2") == "");
  CHECK(CountingLLVM->NumFunctionsLoaded == 2 * IsMIR);
}

TEST_CASE("a hover in large IR has the labels of the whole module") {
  const Fixture Input(
      createDebugModule(LargeModuleFunctionCount) +
          "define i64 @last() {\n  <|>ret i64 81985529216486895\n}\n",
      "a.ll");
  AnalysisContext Ctx = getTestContext();
  if (GENERATE(false, true))
    Ctx.LLVM = std::make_shared<ExternalBackend>(MIRLS_LLC, Ctx.LLVM);
  CHECK_CONTAINS(computeHover(*Input.File, Input.Cursor, Ctx)
                     .value()
                     .Content.renderPlainText(),
                 formatv("LCPI{0}_0", LargeModuleFunctionCount).str());
}

TEST_CASE("IR is not sliced for code that depends on other functions") {
  auto CanSlice = [](StringRef Prefix, StringRef Linkage = "") {
    const Document IR(
        (Prefix + "\ndefine " + Linkage + " ptr @f() { ret ptr @g }\n").str(),
        Language::IR);
    return sliceIRForCodeGen(IR, IR.getIR().Entities.back()).has_value();
  };
  CHECK(CanSlice("@g = external global i8"));
  CHECK(CanSlice("@g = private constant i8 0"));
  CHECK(!CanSlice("@g = internal global i8 0"));
  CHECK(CanSlice("define void @g() { call ptr @f() }", "internal"));
  CHECK(!CanSlice("define ptr @g() { ret ptr @f }", "internal"));
}
