// Tests the facts of spills, and the source locations of output instructions.

#include "mirlib/ide/InstrFacts.h"
#include "tests/support/Catch.h"
#include "tests/support/Clang.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

static Expansion traceLastFunction(const SourceFile &File) {
  Expansion Exp =
      expandFunction(File, getFunctionHandles(File).back(),
                     getValueOrThrow(getFirstConfiguration(File, {})),
                     {Stage::Asm, Selector::SelectionDAG}, getTestContext());
  REQUIRE_FALSE(Exp.Trace->hasFailed());
  return Exp;
}

static std::string describeAllSpills(const std::string &Text) {
  const SourceFile::Ptr File = SourceFile::parse("a.ll", Text);
  const Expansion Exp = traceLastFunction(*File);
  const Listing &Code = *Exp.Trace->Steps.back().Code;
  std::string Descriptions;
  for (auto [Line, Instr] : llvm::zip_equal(Code.AsmInstrs, Code.Derivations))
    if (Instr.Spill && Instr.Spill->Kind != SpillKind::Copy) {
      CHECK_FALSE(Line->SpillComment.empty());
      Descriptions += describeSpill(Exp, Code, *Instr.Spill) + "\n";
    }
  return Descriptions;
}

/// The callee preserves no register, so %a and %sum must both be spilled.
constexpr const char *SpillingIR = R"(
declare preserve_nonecc void @g()
define void @f(i64 %a, i64 %b) nounwind {
  %sum = add i64 %a, %b
  call preserve_nonecc void @g()
  call void asm sideeffect "", "r"(i64 %sum)
  call preserve_nonecc void @g()
  call void asm sideeffect "", "r"(i64 %a)
  ret void
}
)";

TEST_CASE("a spill has its value, its class, the pressure and the calls") {
  const std::string Spills = describeAllSpills(
      "; RUN: llc -mtriple=aarch64-apple-macos -frame-pointer=all < %s" +
      std::string(SpillingIR));
  INFO(Spills);
  auto FindFacts = [&](StringRef Prefix) {
    return StringRef(Spills).split(Prefix).second.split('\n').first.str();
  };
  CHECK_CONTAINS(FindFacts("spill of %a (line 3) to %stack."),
                 "class gpr64common: 2 values live, 29 registers allocatable");
  CHECK_CONTAINS(FindFacts("reload of %sum (line 4) from %stack."),
                 "2 values live, 29 registers allocatable; live across the "
                 "call on line 5");
  CHECK_CONTAINS(FindFacts("reload of %a (line 3) from %stack."),
                 "1 value live, 29 registers allocatable; live across the "
                 "calls on lines 5 and 7");
}

TEST_CASE("the fast allocator's spills have a value and no pressure") {
  const std::string Spills = describeAllSpills(
      "; RUN: llc -O0 -mtriple=aarch64 < %s" + std::string(SpillingIR));
  CHECK_CONTAINS(Spills, "spill of %sum (line 4) to %stack.");
  CHECK_CONTAINS(Spills, "reload of %sum (line 4) from %stack.");
  CHECK_NOT_CONTAINS(Spills, "live");
}

TEST_CASE("an output instruction has its source location and inlining chain") {
  const TempDirectory Directory;
  const std::string Path = Directory.writeText("é (1).c", R"(
static int scale(int x, int y) {
  return x * y;
}
int f(int a, int b) {
  return scale(a, b) ^ 5;
}
)");
  const SourceFile::Ptr File = SourceFile::parse(
      "a.ll",
      compileToIR(Path, "riscv64",
                  {"-g", "-ffile-prefix-map=" + Directory.getPath() + "/="}));
  const Expansion Exp = traceLastFunction(*File);
  const DebugLocationReader Locations(*File);
  auto FormatLocation = [&](uint32_t Index) {
    return formatInliningChain(Locations.findLocation(
        *Exp.Trace, *Exp.Trace->Steps.back().Code, Index));
  };
  CHECK(FormatLocation(0) ==
        "é (1).c:3:12 in scale, inlined at é (1).c:6:10 in f");
  CHECK(FormatLocation(1) == "é (1).c:6:22 in f");
}
