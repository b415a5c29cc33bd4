#include "bench/Inputs.h"
#include "mirlib/source/SourceFile.h"
#include "tests/support/Process.h"
#include <random>

namespace mirls::bench {

static unsigned getRandomBelow(unsigned Limit) {
  static std::mt19937 Rng(std::random_device{}());
  return Rng() % Limit;
}

namespace {

/// Builds the text of an input and tracks the current line number.
struct InputWriter {
  BenchmarkInput Result;
  uint32_t NumLines = 0;

  void appendLine(const std::string &Text) {
    (Result.Text += Text) += '\n';
    NumLines += 1 + llvm::count(Text, '\n');
  }
  /// Appends the line \p Text and returns the position of the last \p Substring
  /// in it.
  Position appendLineAndLocate(const std::string &Text, StringRef Substring) {
    Position Pos = {NumLines, uint32_t(StringRef(Text).rfind(Substring))};
    appendLine(Text);
    return Pos;
  }
  void markConstant(Position Pos) {
    Result.ConstantRange = {Pos, {Pos.Line, Pos.Column + 4}};
  }
};

} // namespace

static void writeIR(InputWriter &Writer, unsigned NumFunctions) {
  Writer.appendLine("--- |");
  for (unsigned FunctionIndex = 0; FunctionIndex < NumFunctions;
       ++FunctionIndex)
    Writer.appendLine(formatv(
        "  define i64 @f{0}(i64 %a) !dbg !{1} {{\n"
        "    %b = add i64 %a, {0}, !dbg !{2}\n    ret i64 %b\n  }",
        FunctionIndex, 10 + 50 * FunctionIndex, 11 + 50 * FunctionIndex));
  Writer.appendLine(
      "  !llvm.dbg.cu = !{!0}\n  !llvm.module.flags = !{!2}\n"
      "  !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)\n"
      "  !1 = !DIFile(filename: \"a.c\", directory: \"\")\n"
      "  !2 = !{i32 2, !\"Debug Info Version\", i32 3}");
  for (unsigned FunctionIndex = 0; FunctionIndex < NumFunctions;
       ++FunctionIndex) {
    const unsigned Scope = 10 + 50 * FunctionIndex;
    Writer.appendLine(
        formatv("  !{0} = distinct !DISubprogram(name: \"f{1}\", file: !1, "
                "unit: !0, spFlags: DISPFlagDefinition)",
                Scope, FunctionIndex));
    for (unsigned I = 1; I < 50; ++I)
      Writer.appendLine(formatv("  !{0} = !DILocation(line: {1}, scope: !{2})",
                                Scope + I, I, Scope));
  }
  Writer.appendLine("...");
}

static void writeFunction(InputWriter &Writer, const InputShape &Shape,
                          unsigned FunctionIndex) {
  constexpr const char *Opcodes[] = {"G_ADD", "G_SUB", "G_MUL",
                                     "G_AND", "G_OR",  "G_XOR"};
  const bool IsMiddleFunction = FunctionIndex == Shape.NumFunctions / 2;
  Writer.appendLine(
      formatv("---\nname: f{0}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n"
              "    liveins: $x0\n    %0:_(s64) = COPY $x0",
              FunctionIndex));
  Position ConstantPos =
      Writer.appendLineAndLocate(formatv("    %1:_(s64) = G_CONSTANT i64 {0}",
                                         1000 + getRandomBelow(9000)),
                                 " ");
  if (IsMiddleFunction)
    Writer.markConstant({ConstantPos.Line, ConstantPos.Column + 1});

  const unsigned InstrsPerBlock = Shape.NumInstructions / Shape.NumBlocks;
  for (unsigned I = 2; I < Shape.NumInstructions; ++I) {
    if (Shape.NumBlocks > 1 && I % InstrsPerBlock == 0)
      Writer.appendLine(formatv("  bb.{0}:", I / InstrsPerBlock));
    std::string Text = formatv("    %{0}:_(s64) = {1}{2} %{3}, %{4}", I,
                               Opcodes[getRandomBelow(6)],
                               Shape.HasMisspelledOpcodes ? "X" : "",
                               I - 1 - getRandomBelow(std::min(I, 8U)), I - 1);
    if (Shape.HasDebugInfo)
      Text +=
          formatv(", debug-location !{0}", 11 + 50 * FunctionIndex + I % 49);
    Position UsePos = Writer.appendLineAndLocate(Text, "%");
    if (IsMiddleFunction && I == Shape.NumInstructions / 2 + 1) {
      Writer.Result.UsePos = UsePos;
      Writer.Result.OpcodePos = {UsePos.Line, uint32_t(Text.find("G_"))};
    } else if (IsMiddleFunction && I == Shape.NumInstructions / 2) {
      Writer.Result.DefinitionPos = {UsePos.Line, 4};
    }
  }
  Writer.appendLine(
      formatv("    $x0 = COPY %{0}\n    RET_ReallyLR implicit $x0\n...\n",
              Shape.NumInstructions - 1));
}

BenchmarkInput generateMIR(const InputShape &Shape) {
  InputWriter Writer;
  Writer.Result.Uri = "file:///bench/input.mir";
  for (unsigned RunIndex = 0; RunIndex < Shape.NumRunLines; ++RunIndex)
    Writer.appendLine(formatv(
        "# RUN: llc -mtriple=aarch64{0} -run-pass=legalizer,"
        "regbankselect,instruction-select -o - %s",
        RunIndex ? " -mattr=+reserve-x" + std::to_string(RunIndex + 8) : ""));
  if (Shape.HasDebugInfo)
    writeIR(Writer, Shape.NumFunctions);
  for (unsigned FunctionIndex = 0; FunctionIndex < Shape.NumFunctions;
       ++FunctionIndex)
    writeFunction(Writer, Shape, FunctionIndex);
  return std::move(Writer.Result);
}

BenchmarkInput generateMLIR(unsigned NumFunctions) {
  constexpr const char *Operations[] = {"addi", "subi", "muli",
                                        "andi", "ori",  "xori"};
  InputWriter Writer;
  Writer.Result.Uri = "file:///bench/input.mlir";
  for (unsigned FunctionIndex = 0; FunctionIndex < NumFunctions;
       ++FunctionIndex) {
    const bool IsMiddleFunction = FunctionIndex == NumFunctions / 2;
    Writer.appendLine(
        formatv("func.func @f{0}(%0: i64) -> i64 {{", FunctionIndex));
    const std::string Value = std::to_string(1000 + getRandomBelow(9000));
    Position ConstantPos = Writer.appendLineAndLocate(
        "  %1 = arith.constant " + Value + " : i64", Value);
    if (IsMiddleFunction)
      Writer.markConstant(ConstantPos);
    for (unsigned I = 2; I < 98; ++I) {
      Position UsePos = Writer.appendLineAndLocate(
          formatv("  %{0} = arith.{1} %{2}, %{3} : i64", I,
                  Operations[getRandomBelow(6)],
                  I - 1 - getRandomBelow(std::min(I, 8U)), I - 1),
          "%");
      if (IsMiddleFunction && I == 46) {
        Writer.Result.UsePos = UsePos;
        Writer.Result.DefinitionPos = {UsePos.Line - 1, 2};
        Writer.Result.OpcodePos = {UsePos.Line, 8};
      }
    }
    Writer.appendLine("  return %97 : i64\n}");
  }
  return std::move(Writer.Result);
}

static std::string generateC(unsigned NumFunctions) {
  std::string Source =
      "struct node { struct node *next; long key; int w[8]; };\n"
      "long report(long);\n";
  for (unsigned FunctionIndex = 0; FunctionIndex < NumFunctions;
       ++FunctionIndex)
    Source += formatv("long f{0}(struct node *n, long x) {{\n"
                      "  long sum = {1};\n"
                      "  for (; n; n = n->next) {{\n"
                      "    int w = n->w[(x + {2}) & 7];\n"
                      "    if (n->key % {3} > x) sum += report(w * sum);\n"
                      "    else sum ^= (w << {2}) + {1};\n"
                      "  }\n  return sum;\n}\n",
                      FunctionIndex, 1000 + getRandomBelow(3000),
                      1 + getRandomBelow(20), 3 + getRandomBelow(90));
  return Source;
}

static BenchmarkInput compileC(StringRef Source) {
  test::ProcessResult Clang =
      test::runProcess({"clang-22", "--target=aarch64-linux-gnu", "-O2", "-g",
                        "-S", "-emit-llvm", "-x", "c", "-", "-o", "-"},
                       Source, 600);
  if (Clang.ExitCode)
    throw std::runtime_error(Clang.Stderr);
  return {std::move(Clang.Stdout), "file:///bench/input.ll"};
}

BenchmarkInput compileToIR(unsigned NumFunctions) {
  return compileC(generateC(NumFunctions));
}

BenchmarkInput compileLargeFunction() {
  std::string Source =
      "int report(int);\nint f(int *a, int n) {\n  int sum = 0;\n";
  for (unsigned Loop = 0; Loop < 175; ++Loop)
    Source += formatv("  for (int i = 0; i < n; i++)\n"
                      "    if (a[i] > {0}) sum += report(a[i] * {1});\n"
                      "    else sum ^= a[i + {0}];\n",
                      Loop, 3 + getRandomBelow(200));
  BenchmarkInput Result = compileC(Source + "  return sum;\n}\n");
  Result.OpcodePos = {100, 2};
  return Result;
}

BenchmarkInput compileToMIR(unsigned NumFunctions) {
  const test::ProcessResult Llc = test::runLlc(
      {"-stop-after=finalize-isel", "-o", "-"}, compileToIR(NumFunctions).Text);
  if (Llc.ExitCode)
    throw std::runtime_error(Llc.Stderr);
  return locateMIRPositions(
      "# RUN: llc -emit-call-site-info -run-pass=machine-cse -o - %s\n" +
      Llc.Stdout);
}

BenchmarkInput locateMIRPositions(std::string Text) {
  BenchmarkInput Result{std::move(Text), "file:///bench/input.mir"};
  const SourceFile::Ptr File = SourceFile::parse("input.mir", Result.Text);
  const Section &MiddleFunction = *File->findFunction(
      formatv("f{0}", llvm::range_size(File->getFunctions()) / 2).str());
  for (const Instruction &I : MiddleFunction->getBody().Instructions) {
    if (I.Opcode == "MOVi32imm")
      Result.ConstantRange =
          MiddleFunction.getRange(I.getArguments().front().Text);
    if (I.Opcode.starts_with("EOR") || I.Opcode.starts_with("SUBS")) {
      StringRef UsedReg = I.getArguments().front().getReg();
      const DocumentIndex &Index = MiddleFunction->getIndex();
      Result.OpcodePos = MiddleFunction.getPosition(I.Opcode.begin());
      Result.UsePos = MiddleFunction.getPosition(UsedReg.begin());
      Result.DefinitionPos = MiddleFunction.getPosition(
          Index.getSymbol(*Index.findOccurrenceAt(UsedReg.begin()))
              .getFirstDef()
              ->Text.begin());
    }
  }
  return Result;
}

} // namespace mirls::bench
