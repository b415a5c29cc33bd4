#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"

using namespace mirls;
using namespace mirls::test;

/// Formats each occurrence of the symbol \p Spelling, in all documents, as
/// `line:role`.
static std::string formatOccurrences(StringRef Text, StringRef Spelling) {
  constexpr const char *RoleNames[] = {
      "def", "partial", "use", "declaration", "livein", "reference", "suffix"};
  const Fixture F(Text);
  std::vector<std::string> Entries;
  for (const Section &S : F.File->getSections())
    for (const Occurrence &O : S->getIndex().getOccurrences())
      if (S->getIndex().getSymbol(O).getSpelling() == Spelling)
        Entries.push_back(formatv("{0}:{1}", S.getLineNumber(O.Text) + 1,
                                  RoleNames[int(O.Role)]));
  return llvm::join(Entries, " ");
}

TEST_CASE("defs and uses are classified as in LLVM") {
  const char *Text = R"(
registers:
  - { id: 0, class: gpr, preferred-register: '%sum' }
liveins:
  - { reg: '$x0', virtual-reg: '%0' }
body: |
  bb.0:
    liveins: $x0
    %0 = COPY $x0 ; %0 in a comment
    undef %00.sub_32 = FOO implicit-def %sum, implicit killed %0
    INLINEASM &"%0", 1 /* %0 */, def %0, implicit-def dead $x0
    CFI_INSTRUCTION offset $x0, 8
)";
  CHECK(formatOccurrences(Text, "%0") ==
        "2:declaration 4:declaration 8:def 9:partial 9:use 10:def");
  CHECK(formatOccurrences(Text, "%sum") == "2:reference 9:def");
  CHECK(formatOccurrences(Text, "$x0") ==
        "4:declaration 7:livein 8:use 10:def 11:reference");
  CHECK(formatOccurrences(Text, "COPY") == "8:use");
}

TEST_CASE("blocks and slots are indexed by number") {
  const char *Text = R"(
frameInfo: { stackProtector: '%stack.0' }
fixedStack: [ { id: 0 } ]
stack: [ { id: 0, name: buf } ]
constants: [ { id: 0, value: 'ptr @g' } ]
jumpTable:
  entries: [ { id: 0, blocks: [ '%bb.1' ] } ]
body: |
  bb.0:
    successors: %bb.1(0x80000000)
    A %stack.0.buf, %fixed-stack.0, %const.0 + 4, %jump-table.0, %bb.1.out
  bb.1.out:
    B :: (load (s8) from %stack.0)
)";
  CHECK(formatOccurrences(Text, "%stack.0") == "1:use 3:def 10:use 12:use");
  CHECK(formatOccurrences(Text, "%fixed-stack.0") == "2:def 10:use");
  CHECK(formatOccurrences(Text, "%const.0") == "4:def 10:use");
  CHECK(formatOccurrences(Text, "%jump-table.0") == "6:def 10:use");
  CHECK(formatOccurrences(Text, "%bb.1") == "6:use 9:use 10:use 11:def");
  CHECK(formatOccurrences(Text, "%ir.buf") == "3:use 10:suffix");
  CHECK(formatOccurrences(Text, "@g") == "4:use");
}

TEST_CASE("IR definitions and MIR references resolve to the same symbols") {
  const char *Text = R"(
--- |
  %T = type { i8 }
  @"a b" = global %T zeroinitializer
  define { i8 } @f(%T %v, ptr %p) !dbg !3 {
  entry:
    %x = load %T, ptr %p ; %p
    br label %entry
  }
  !3 = !{!3, ptr @"a\20b"}
...
name: 'f'
body: |
  bb.0.entry:
    A @"a b", @f, debug-location !3 :: (load (s8) from %ir.p)
    B blockaddress(@f, %ir-block.entry)
)";
  CHECK(formatOccurrences(Text, "@\"a b\"") == "3:def 9:use 14:use");
  CHECK(formatOccurrences(Text, "@f") == "4:def 11:def 14:use 15:use");
  CHECK(formatOccurrences(Text, "%ir.p") == "4:def 6:use 14:use");
  CHECK(formatOccurrences(Text, "%ir.v") == "4:def");
  CHECK(formatOccurrences(Text, "%ir.T").empty());
  CHECK(formatOccurrences(Text, "%ir-block.entry") ==
        "5:def 7:use 13:suffix 15:use");
  CHECK(formatOccurrences(Text, "!3") == "4:use 9:def 9:use 14:use");
}
