#pragma once

#include "mirlib/support/LLVM.h"
#include <string>
#include <vector>

namespace mirls {

/// Formatted text, for example for a hover. The renderer escapes all content,
/// so a file's contents cannot inject Markdown.
class Markup {
public:
  // These methods start a new block.
  Markup &addParagraph() { return addElement(Paragraph); }
  Markup &addBullet() { return addElement(Bullet); }
  Markup &addHorizontalRule() { return addElement(HorizontalRule); }
  Markup &addCodeBlock(const Twine &Code, StringRef Language = "llvm-mir");

  // These methods append to the current paragraph or bullet.
  Markup &addText(const Twine &Content) { return addElement(Text, Content); }
  Markup &addBold(const Twine &Content) { return addElement(Bold, Content); }
  Markup &addCode(const Twine &Content) { return addElement(Code, Content); }
  /// Links to the one-based \p Line of the file at the absolute \p Path.
  Markup &addFileLink(const Twine &Content, StringRef Path, uint32_t Line);

  Markup &append(const Markup &Other);
  bool empty() const { return Elements.empty(); }

  std::string renderMarkdown() const { return render(true); }
  std::string renderPlainText() const { return render(false); }

private:
  enum ElementKind {
    Paragraph,
    Bullet,
    HorizontalRule,
    CodeBlock,
    Text,
    Bold,
    Code,
    Link
  };
  struct Element {
    ElementKind Kind;
    std::string Content;
    std::string Language;
    std::string Uri;
  };

  Markup &addElement(ElementKind Kind, const Twine &Content = "");
  std::string render(bool UseMarkdown) const;

  std::vector<Element> Elements;
};

} // namespace mirls
