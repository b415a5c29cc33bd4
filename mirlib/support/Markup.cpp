#include "mirlib/support/Markup.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Returns at least \p MinLength backticks, and more than the longest run of
/// backticks in \p Text.
static std::string createCodeFence(StringRef Text, size_t MinLength) {
  size_t Length = MinLength;
  size_t RunLength = 0;
  for (char C : Text) {
    RunLength = C == '`' ? RunLength + 1 : 0;
    Length = std::max(Length, RunLength + 1);
  }
  return std::string(Length, '`');
}

static std::string escapeMarkdown(StringRef Text) {
  std::string Result;
  for (char C : Text) {
    if (StringRef("\\`*_[]<>&#|~").contains(C))
      Result += '\\';
    Result += C;
  }
  return Result;
}

static std::string formatCodeSpan(StringRef Text) {
  const char *Padding = Text.empty() || Text.contains('`') ? " " : "";
  return formatv("{0}{1}{2}{1}{0}", createCodeFence(Text, 1), Padding, Text);
}

Markup &Markup::addElement(ElementKind Kind, const Twine &Content) {
  bool IsInline = Kind >= Text;
  if (IsInline && (Elements.empty() || Elements.back().Kind == HorizontalRule ||
                   Elements.back().Kind == CodeBlock))
    addParagraph();
  std::string &NewContent =
      Elements.emplace_back(Element{Kind, Content.str()}).Content;
  if (IsInline)
    std::replace_if(NewContent.begin(), NewContent.end(), isLineBreak, ' ');
  return *this;
}

Markup &Markup::addCodeBlock(const Twine &Code, StringRef Language) {
  addElement(CodeBlock, StringRef(Code.str()).rtrim("\r\n"));
  Elements.back().Language = Language;
  return *this;
}

Markup &Markup::addFileLink(const Twine &Content, StringRef Path,
                            uint32_t Line) {
  std::string &Uri = addElement(Link, Content).Elements.back().Uri = "file://";
  for (char C : Path)
    if (llvm::isAlnum(C) || StringRef("/-._").contains(C))
      Uri += C;
    else
      Uri += "%" + llvm::toHex(StringRef(&C, 1));
  Uri += formatv("#L{0}", Line);
  return *this;
}

Markup &Markup::append(const Markup &Other) {
  llvm::append_range(Elements, Other.Elements);
  return *this;
}

std::string Markup::render(bool UseMarkdown) const {
  std::string Out;
  ElementKind BlockKind = Paragraph;
  for (const Element &P : Elements) {
    if (P.Kind < Text) {
      if (!Out.empty())
        Out += P.Kind == Bullet && BlockKind == Bullet ? "\n" : "\n\n";
      BlockKind = P.Kind;
    }
    if (P.Kind == Bullet)
      Out += "- ";
    else if (P.Kind == HorizontalRule)
      Out += "---";
    else if (!UseMarkdown)
      Out += P.Content;
    else if (P.Kind == CodeBlock)
      Out += formatv("{0}{1}\n{2}\n{0}", createCodeFence(P.Content, 3),
                     P.Language, P.Content);
    else if (P.Kind == Code)
      Out += formatCodeSpan(P.Content);
    else if (P.Kind == Link)
      Out += formatv("[{0}]({1})", escapeMarkdown(P.Content), P.Uri);
    else if (P.Kind == Bold)
      Out += "**" + escapeMarkdown(P.Content) + "**";
    else
      Out += escapeMarkdown(P.Content);
  }
  return Out;
}

} // namespace mirls
