#include "mirlib/ide/CodeLens.h"
#include "mirlib/ide/Folding.h"
#include "mirlib/ide/Outline.h"
#include "mirlib/ide/Selection.h"
#include "mirlib/ide/SemanticTokens.h"
#include "tests/ide/Targets.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"

using namespace mirls;
using namespace mirls::test;

constexpr const char *SampleFile = R"(
# RUN: llc -mtriple=thumbv7 %s -o - \
# RUN:   | FileCheck %s
--- |
  define void @f() {
    ret void
  }
...
---
name: f
stack:
  - { id: 0, size: 4 }
body: |
  bb.0:
    ; CHECK: [[V:%0]]
    ; OTHER: [[V]]
    %0:gpr(s32) = nsw G_ADD killed $r<|>0, 12
    BUNDLE {
      KILL %0.ssub_0, %stack.0, @f, i8 1
    }

  bb.1:
...
)";

static std::string formatFolds(ArrayRef<FoldRange> Folds) {
  std::string Text;
  for (FoldRange F : Folds)
    Text +=
        formatv("{0}-{1}{2} ", F.FirstLine, F.LastLine, F.IsComment ? "c" : "");
  return Text;
}

TEST_CASE("documents, entries, blocks, bundles and comments fold") {
  const Fixture Input(SampleFile);
  CHECK(formatFolds(computeFoldRanges(*Input.File)) ==
        "0-1c 2-5 3-5 8-20 9-10 11-20 12-18 13-14c 16-17 ");
  CHECK(formatFolds(computeFoldRanges(*Input.File, 2)) == "8-20 11-20 ");
}

TEST_CASE("selection ranges expand from the token to the document") {
  const Fixture Input(SampleFile);
  const std::vector<Range> Ranges =
      computeSelectionRanges(*Input.File, Input.Cursor);
  REQUIRE(Ranges.size() == 9);
  CHECK(getTextAt(*Input.File, Ranges[0]) == "$r0");
  CHECK(getTextAt(*Input.File, Ranges[1]) == "killed $r0");
  CHECK(getTextAt(*Input.File, Ranges[2]) == "killed $r0, 12");
  CHECK(Ranges[3] == Range{{15, 4}, {15, 42}});
  CHECK(Ranges[4] == Range{{12, 2}, {18, 5}});
  CHECK(Ranges.back() == Range{{7, 0}, {22, 0}});
  CHECK(computeSelectionRanges(*Fixture("").File, {}).size() == 1);
}

TEST_CASE(
    "semantic tokens classify each token and skip disabled check prefixes") {
  constexpr const char *TokenTypeNames[] = {
      "vreg",    "preg",     "block",  "slot",  "ir",
      "global",  "metadata", "opcode", "class", "type",
      "keyword", "number",   "key",    "check", "variable"};
  const Fixture Input(SampleFile);
  std::string Text;
  for (SemanticToken T : computeSemanticTokens(*Input.File, {{11, 0}, {17, 0}}))
    Text += formatv(
        "{0}={1}{2} ",
        Input.File->getLine(T.Begin.Line).substr(T.Begin.Column, T.Length),
        TokenTypeNames[T.Kind], T.IsDefinition ? "!" : "");
  CHECK(Text == "body=key bb.0=block! CHECK=check V=variable! %0=vreg! "
                "gpr=class s32=type nsw=keyword G_ADD=opcode killed=keyword "
                "$r0=preg 12=number BUNDLE=opcode KILL=opcode %0=vreg "
                "ssub_0=class %stack.0=slot @f=global i8=type 1=number ");
}

TEST_CASE("the outline and the lenses list the functions") {
  const Fixture Input(SampleFile);
  const std::vector<OutlineEntry> Entries = computeOutline(*Input.File);
  REQUIRE(Entries.size() == 2);
  CHECK(Entries[0].Children.at(0).Name == "@f");
  CHECK(Entries[1].Detail == "3 instructions");
  CHECK(Entries[1].Children.at(1).Name == "bb.1");

  const std::vector<CodeLens> Lenses = computeCodeLenses(*Input.File);
  REQUIRE(Lenses.size() == 3);
  CHECK(Lenses[0].Kind == CodeLens::RunTest);
  CHECK(Lenses[0].Loc.End.Line == 0);
  CHECK(Lenses[1].Loc == Entries[1].NameRange);
}

TEST_CASE("semantic tokens, folding ranges, selection ranges and code lenses "
          "work on each target") {
  using enum SemanticToken::TokenType;
  const auto [Target, InstrText, Register] =
      GENERATE(table<const char *, std::string, std::string>(
          {{AArch64, "%0:gpr64sp = ADDXri $<|>x0, 1, 0", "$x0"},
           {Thumb,
            "%0:rgpr = t2ADDri $<|>r0, 1, 14 /* CC::al */, $noreg, $noreg",
            "$r0"},
           {RiscV, "%0:gpr = ADDI $<|>x10, 1", "$x10"}}));
  const Fixture Input(createMIRText(Target, InstrText));
  const SourceFile &File = *Input.File;
  const uint32_t Line = Input.Cursor.Line;

  std::vector<int> Kinds;
  for (SemanticToken T : computeSemanticTokens(File, {{Line, 0}, {Line, 99}}))
    Kinds.push_back(T.Kind);
  Kinds.resize(5);
  CHECK(Kinds == std::vector<int>{VirtualRegister, Class, Opcode,
                                  PhysicalRegister, Number});
  CHECK(getTextAt(File, computeSelectionRanges(File, Input.Cursor).at(0)) ==
        Register);
  CHECK_CONTAINS(formatFolds(computeFoldRanges(File)), "5-6 ");
  CHECK(computeOutline(File).back().Detail == "1 instruction");
  CHECK(computeCodeLenses(File).size() == 3);
}
