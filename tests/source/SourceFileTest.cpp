#include "mirlib/support/Diff.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include <random>

using namespace mirls;
using namespace mirls::test;

constexpr llvm::StringLiteral ThreeDocuments =
    "# RUN: llc\n--- |\n  define void @f()\n...\n# note\n---\nname: f\n"
    "body: |\n  bb.0:\n...\nname: g\n";

static std::vector<std::string> formatDocuments(const SourceFile &File) {
  std::vector<std::string> Texts;
  for (const Section &S : File.getSections())
    Texts.push_back(std::to_string(S.FirstLine) + ":" + S->getText().str());
  return Texts;
}

TEST_CASE("a file is split into its documents") {
  const Fixture F(ThreeDocuments);
  CHECK(formatDocuments(*F.File) ==
        std::vector<std::string>{
            "0:# RUN: llc\n", "1:--- |\n  define void @f()\n...\n# note\n",
            "5:---\nname: f\nbody: |\n  bb.0:\n...\n", "10:name: g\n"});
  CHECK(F.File->getIRSection() == &F.File->getSections()[1]);
  CHECK(F.File->findFunction("g") == &F.File->getSections()[3]);
  CHECK(F.File->getEndPosition() == Position{11, 0});
}

TEST_CASE("a function may follow the IR with no marker") {
  CHECK(formatDocuments(
            *Fixture("--- |\n  define\nentry: ; x\nname: f\n").File) ==
        std::vector<std::string>{"0:--- |\n  define\nentry: ; x\n",
                                 "3:name: f\n"});
}

TEST_CASE("unmodified documents are shared between versions") {
  const Fixture F(ThreeDocuments);
  for (const SourceFile::Ptr &NewFile :
       {F.File->applyEdit({{{8, 7}, {8, 7}}, "\n    RET"}),
        F.File->replaceText(
            applyEdits(F.Text, {{{{8, 7}, {8, 7}}, "\n    RET"}}))}) {
    CHECK(NewFile->getSections()[1].Doc == F.File->getSections()[1].Doc);
    CHECK(NewFile->getSections()[2].Doc != F.File->getSections()[2].Doc);
    CHECK(NewFile->getSections()[3].Doc == F.File->getSections()[3].Doc);
    CHECK(NewFile->getSections()[3].FirstLine == 11);
  }
}

TEST_CASE("incremental edits produce the same documents as a full parse") {
  constexpr const char *Insertions[] = {"---", "...", "\n",   "\r\n", "\r",
                                        "# ",  "é",   "a: 1", " ",    ""};
  std::mt19937 Rng(1); // NOLINT(bugprone-random-generator-seed)
  for (int Iteration = 0; Iteration < 300; ++Iteration) {
    std::string Text = ThreeDocuments.str();
    SourceFile::Ptr File = SourceFile::parse("a.mir", Text);
    for (int EditIndex = 0; EditIndex < 30; ++EditIndex) {
      auto GetRandomPosition = [&] {
        return Position{uint32_t(Rng() % (File->getEndPosition().Line + 1)),
                        uint32_t(Rng() % 5)};
      };
      const Position Begin = GetRandomPosition();
      const TextEdit Edit = {
          {Begin, Rng() % 4 ? Begin : std::max(Begin, GetRandomPosition())},
          Insertions[Rng() % std::size(Insertions)]};
      Text = applyEdits(Text, {Edit});
      File = File->applyEdit(Edit);
      REQUIRE(formatDocuments(*File) ==
              formatDocuments(*SourceFile::parse("a.mir", Text)));
    }
  }
}
