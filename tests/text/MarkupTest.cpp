#include "mirlib/support/Markup.h"
#include "mirlib/support/Columns.h"
#include "mirlib/support/Spelling.h"
#include "tests/support/Catch.h"

using namespace mirls;

TEST_CASE("Markdown syntax in content is escaped") {
  CHECK(Markup().addText("[a](b) <i> *c*\n# d").renderMarkdown() ==
        R"(\[a\](b) \<i\> \*c\* \# d)");
  CHECK(Markup().addCode("a`b").renderMarkdown() == "`` a`b ``");
  CHECK(Markup().addCodeBlock("```\n![x](y)").renderMarkdown() ==
        "````llvm-mir\n```\n![x](y)\n````");
}

TEST_CASE("markup renders as plain text too") {
  Markup Text;
  Text.addBold("a")
      .addText(" *")
      .addBullet()
      .addCode("b")
      .addBullet()
      .addText("c")
      .addCodeBlock("d\n");
  CHECK(Text.renderPlainText() == "a *\n\n- b\n- c\n\nd");
}

TEST_CASE("columns convert between bytes, UTF-16 and characters") {
  const StringRef Line = "é😀x";
  CHECK(convertFromByteColumn(Line, 6, ColumnUnit::Utf16) == 3);
  CHECK(convertFromByteColumn(Line, 6, ColumnUnit::CodePoint) == 2);
  CHECK(convertToByteColumn(Line, 3, ColumnUnit::Utf16) == 6);
  CHECK(convertToByteColumn(Line, 2, ColumnUnit::Utf16) == 2);
  CHECK(convertToByteColumn(Line, 99, ColumnUnit::Utf16) == 7);
}

TEST_CASE("only close spellings are suggested") {
  const std::vector<std::string> Names = {"ADDI", "ADDW", "legalizer"};
  CHECK(findClosestSpelling("ADDDI", Names) == "ADDI");
  CHECK(findClosestSpelling("addw", Names) == "ADDW");
  CHECK(findClosestSpelling("legalzier", Names) == "legalizer");
  CHECK(findClosestSpelling("MUL", Names) == std::nullopt);
}
