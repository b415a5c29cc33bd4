#include "mirlib/lit/CheckDirective.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Returns the offset of the `]]` that closes \p Block, or npos. A regex in the
/// block may contain brackets.
static size_t findBlockEnd(StringRef Block) {
  unsigned Depth = 0;
  for (size_t I = 2; I < Block.size(); ++I) {
    if (Block[I] == '\\')
      ++I;
    else if (Block[I] == '[')
      ++Depth;
    else if (Block[I] == ']' && Depth == 0)
      return Block.substr(I).starts_with("]]") ? I : StringRef::npos;
    else if (Block[I] == ']')
      --Depth;
  }
  return StringRef::npos;
}

static bool isVariableNameChar(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '$' || C == '@';
}

static void findVariables(PatternPart &Part) {
  for (StringRef Remaining = Part.Body.drop_until(isVariableNameChar);
       !Remaining.empty();) {
    StringRef Name = Remaining.take_while(isVariableNameChar);
    Remaining = Remaining.drop_front(Name.size());
    bool IsCall = Remaining.ltrim().starts_with("(");
    if (!llvm::isDigit(Name.front()) && !IsCall)
      Part.UsedVariables.push_back(Name);
    Remaining = Remaining.drop_until(isVariableNameChar);
  }
}

/// \p Content is the text between `[[` and `]]`.
static void parseSubstitutionBlock(StringRef Content, PatternPart &Part) {
  Part.IsNumeric = Content.consume_front("#") || Content.starts_with("@");
  if (Part.IsNumeric && Content.ltrim().starts_with("%"))
    Content = Content.substr(Content.find(',')).substr(1);
  size_t ColonPos = Content.find(':');
  Part.Kind =
      ColonPos == StringRef::npos ? PatternPart::Use : PatternPart::Capture;
  Part.Body = Content;
  if (Part.Kind == PatternPart::Capture) {
    Part.DefinedVariable = Content.take_front(ColonPos).trim();
    Part.Body = Content.substr(ColonPos + 1);
  }
  if (Part.IsNumeric || Part.Kind == PatternPart::Use)
    findVariables(Part);
}

SmallVector<PatternPart, 4> parsePatternParts(const CheckDirective &Directive) {
  SmallVector<PatternPart, 4> Parts;
  if (Directive.isLiteral() || Directive.Kind == CheckDirective::Comment)
    return Parts;
  for (StringRef Remaining = Directive.Pattern; Remaining.size() >= 2;) {
    bool IsRegex = Remaining.starts_with("{{");
    if (!IsRegex &&
        (!Remaining.starts_with("[[") || Remaining.starts_with("[[["))) {
      Remaining = Remaining.drop_front();
      continue;
    }
    size_t End = IsRegex ? Remaining.find("}}") : findBlockEnd(Remaining);
    PatternPart &Part = Parts.emplace_back();
    Part.IsClosed = End != StringRef::npos;
    Part.Text = Part.IsClosed ? Remaining.take_front(End + 2) : Remaining;
    if (IsRegex)
      Part.Body = Remaining.slice(2, End);
    else
      parseSubstitutionBlock(Remaining.slice(2, End), Part);
    Remaining = Remaining.drop_front(Part.Text.size());
  }
  return Parts;
}

} // namespace mirls
