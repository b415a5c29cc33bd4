// Helpers for the rename, simplify and make-test tests.
#pragma once

#include "mirlib/support/Diff.h"
#include "mirlib/test/TestRunner.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"

namespace mirls::test {

/// Returns the differing lines, each trimmed and prefixed with `-` or `+`.
inline std::string formatChangedLines(StringRef OldText, StringRef NewText) {
  const std::vector<StringRef> OldLines = splitLines(OldText),
                               NewLines = splitLines(NewText);
  std::string Result = "\n";
  for (const LineChange &Change : diffLines(OldLines, NewLines)) {
    for (uint32_t I = Change.OldBegin; I < Change.OldEnd; ++I)
      Result += "-" + OldLines[I].trim().str() + "\n";
    for (uint32_t I = Change.NewBegin; I < Change.NewEnd; ++I)
      Result += "+" + NewLines[I].trim().str() + "\n";
  }
  return Result;
}

inline Verdict runAndGetVerdict(StringRef Text) {
  return getValueOrThrow(
             runTest(*SourceFile::parse("test.mir", Text), getTestContext()))
      .Outcome;
}

inline std::string replaceAll(std::string Text, StringRef Pattern,
                              StringRef NewText) {
  REQUIRE(StringRef(Text).contains(Pattern));
  for (size_t Offset = 0; (Offset = Text.find(Pattern, Offset)) != Text.npos;
       Offset += NewText.size())
    Text.replace(Offset, Pattern.size(), NewText);
  return Text;
}

} // namespace mirls::test
