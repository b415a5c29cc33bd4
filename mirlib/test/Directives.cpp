#include "mirlib/test/Directives.h"
#include "mirlib/source/DocumentComments.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::string OwnedDirective::formatQuoted() const {
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  return "'" + llvm::join(Words, " ") + "'";
}

StringRef getLabelName(const CheckDirective &Directive) {
  StringRef Pattern = Directive.Pattern;
  Pattern.consume_front("{{^}}");
  if (Directive.Kind == CheckDirective::Not ||
      Directive.Kind == CheckDirective::Comment ||
      (!Pattern.consume_front("name:") &&
       Directive.Kind != CheckDirective::Label))
    return {};
  StringRef Name = Pattern.ltrim(" \t'\"").take_while(isIdentifierChar);
  return Name.starts_with("bb.") ? StringRef() : Name;
}

std::vector<OwnedDirective> getOwnedDirectives(const SourceFile &File,
                                               const CheckPrefixes &Prefixes) {
  const bool HasOneFunction = llvm::hasSingleElement(File.getFunctions());
  const Section *LabeledFunction =
      HasOneFunction ? &*File.getFunctions().begin() : nullptr;
  std::vector<OwnedDirective> Result;
  for (const Section &S : File.getSections()) {
    const CheckDirectives SectionDirectives =
        getCheckDirectives(*S.Doc, Prefixes);
    for (const CheckDirective &Directive : *SectionDirectives) {
      if (StringRef Name = getLabelName(Directive);
          !Name.empty() && !HasOneFunction)
        LabeledFunction = File.findFunction(Name);
      const Section *EnclosingFunction = S->isFunction() ? &S : nullptr;
      if (Directive.Kind != CheckDirective::Comment)
        Result.push_back(
            {Directive, &S,
             LabeledFunction ? LabeledFunction : EnclosingFunction});
    }
  }
  return Result;
}

} // namespace mirls
