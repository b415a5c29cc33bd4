#include "mirlib/ide/LabelIndent.h"

namespace mirls {

std::optional<TextEdit> alignBlockLabel(const SourceFile &File, uint32_t Line) {
  const Section &S = File.getSectionAt(Line);
  const ArrayRef<Block> Blocks = S->getBody().Blocks;
  if (File.getLanguage() != Language::MIR ||
      llvm::none_of(Blocks,
                    [&](const Block &B) {
                      return !B.Label.empty() &&
                             S.getLineNumber(B.Label) == Line;
                    }) ||
      Blocks.front().Label.empty())
    return std::nullopt;
  const StringRef Indent = File.getLine(Line).take_while(isBlank);
  const StringRef ExpectedIndent =
      File.getLine(S.getLineNumber(Blocks.front().Label)).take_while(isBlank);
  if (Indent == ExpectedIndent)
    return std::nullopt;
  return TextEdit{S.getRange(Indent), ExpectedIndent.str()};
}

} // namespace mirls
