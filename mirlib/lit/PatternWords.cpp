#include "mirlib/lit/PatternWords.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static bool isPatternWordChar(char C) {
  return llvm::isAlnum(C) || StringRef("_.%$@&!").contains(C);
}

SmallVector<StringRef> getLiteralWords(const CheckDirective &Directive) {
  SmallVector<StringRef> Words;
  if (Directive.Kind == CheckDirective::Comment)
    return Words;
  auto AddWords = [&](StringRef Text) {
    while (!(Text = Text.drop_until(isPatternWordChar)).empty()) {
      const StringRef Word = Text.take_while(isPatternWordChar);
      Text = Text.drop_front(Word.size());
      if (llvm::isAlpha(Word.front()))
        Words.push_back(Word);
    }
  };
  const char *Begin = Directive.Pattern.begin();
  for (const PatternPart &Part : parsePatternParts(Directive))
    AddWords(
        sliceBetween(std::exchange(Begin, Part.Text.end()), Part.Text.begin()));
  AddWords(sliceBetween(Begin, Directive.Pattern.end()));
  return Words;
}

} // namespace mirls
