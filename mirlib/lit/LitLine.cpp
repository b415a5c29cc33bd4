#include "mirlib/lit/LitLine.h"
#include "mirlib/support/Search.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// `REDEFINE:` must precede `DEFINE:`, which is its suffix.
constexpr std::pair<llvm::StringLiteral, LitLine::LineKind> Keywords[] = {
    {"RUN:", LitLine::Run},
    {"XFAIL:", LitLine::XFail},
    {"REQUIRES:", LitLine::Requires},
    {"UNSUPPORTED:", LitLine::Unsupported},
    {"REDEFINE:", LitLine::Redefine},
    {"DEFINE:", LitLine::Define},
    {"ALLOW_RETRIES:", LitLine::AllowRetries}};

/// lit uses only the first keyword of a line, and `END.` consumes the rest of
/// its line even if it does not end the script.
constexpr llvm::StringLiteral EndKeyword = "END.";

static std::vector<LitLine> findKeywordsWithColons(StringRef Text) {
  std::vector<LitLine> Lines;
  for (size_t ColonPos = 0;
       (ColonPos = Text.find(':', ColonPos)) != StringRef::npos;) {
    StringRef TextBefore = Text.take_front(++ColonPos);
    if (TextBefore.size() < 2 || !llvm::isUpper(TextBefore.end()[-2]))
      continue;
    for (auto [Keyword, Kind] : Keywords) {
      if (!TextBefore.ends_with(Keyword))
        continue;
      StringRef Remaining = Text.drop_front(ColonPos);
      StringRef Line = takeLine(Remaining);
      if (!getEnclosingLine(TextBefore, TextBefore.end()).contains(EndKeyword))
        Lines.push_back(
            {Kind, TextBefore.take_back(Keyword.size()), Line.rtrim()});
      ColonPos += Line.size();
      break;
    }
  }
  return Lines;
}

std::vector<LitLine> findLitLines(StringRef Text) {
  std::vector<LitLine> Lines = findKeywordsWithColons(Text);
  for (size_t Offset = 0;
       (Offset = findRareSubstring(Text, EndKeyword, Offset)) !=
       StringRef::npos;
       ++Offset) {
    StringRef Keyword = Text.substr(Offset, EndKeyword.size());
    StringRef Remaining = Text.substr(Offset + EndKeyword.size());
    StringRef Whitespace = Remaining.take_while(isBlank);
    if (Whitespace.size() < Remaining.size() &&
        !isLineBreak(Remaining[Whitespace.size()])) {
      Offset += takeLine(Remaining).size();
      continue;
    }
    if (findNodeAt(Lines, Keyword.begin()))
      continue;
    llvm::erase_if(Lines, [&](const LitLine &Line) {
      return Line.Keyword.begin() > Keyword.begin();
    });
    Lines.push_back({LitLine::End, Keyword, Whitespace.take_front(0)});
    break;
  }
  return Lines;
}

} // namespace mirls
