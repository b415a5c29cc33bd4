#include "mirlib/support/Diff.h"
#include "tests/support/Catch.h"
#include "tests/support/Process.h"
#include <random>

using namespace mirls;
using namespace mirls::test;

static std::string generateRandomLines(std::mt19937 &Rng) {
  std::string Text;
  for (size_t NumLines = Rng() % 30; NumLines; --NumLines)
    Text += std::to_string(Rng() % 12) + "\n";
  return Rng() % 3 ? Text : Text + "last";
}

TEST_CASE("a unified diff has three lines of context") {
  CHECK(
      formatUnifiedDiff("1\n2\n3\n4\n5\n6", "1\n2\n3\n4\nfive\n6", "a", "b") ==
      "--- a\n+++ b\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n"
      "\\ No newline at end of file\n");
  CHECK_CONTAINS(formatUnifiedDiff("1\n", "2\n", "a b", "a b"),
                 "--- a b\t\n+++ a b\t\n");
  CHECK(formatUnifiedDiff("same\n", "same\n", "a", "b").empty());
}

TEST_CASE(
    "applying the edits or the diff to the old text produces the new text") {
  std::mt19937 Rng(2); // NOLINT(bugprone-random-generator-seed)
  const TempDirectory TempDir;
  for (int Iteration = 0; Iteration < 500; ++Iteration) {
    const std::string OldText = generateRandomLines(Rng),
                      NewText = generateRandomLines(Rng);
    REQUIRE(applyEdits(OldText, computeLineEdits(OldText, NewText)) == NewText);
    if (Iteration >= 30 || OldText == NewText)
      continue;
    TempDir.writeText("f", OldText);
    REQUIRE(runProcess({"git", "-C", TempDir.getPath(), "apply"},
                       formatUnifiedDiff(OldText, NewText, "a/f", "b/f"))
                .Stderr == "");
    REQUIRE(TempDir.readText("f") == NewText);
  }
}
