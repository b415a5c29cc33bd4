#include "mirlib/refactor/NormalizeOutput.h"
#include "mirlib/index/DocumentIndex.h"
#include "mirlib/refactor/IRReferences.h"
#include "mirlib/syntax/PrintedMIR.h"

namespace mirls {

bool isAssembly(StringRef Output) {
  return !containsMachineFunction(Output) &&
         (Output.starts_with("\t.") || Output.contains("\n\t."));
}

std::string collapseBlanks(StringRef Line) {
  std::string Result;
  Result.reserve(Line.size());
  for (char C : Line)
    if (!isBlank(C))
      Result += C;
    else if (Result.empty() || Result.back() != ' ')
      Result += ' ';
  return Result;
}

/// Metadata that has no number is printed as its address: `<0x1d0fcb68>`.
static bool isAddress(StringRef Line, const Token &Tok) {
  return Tok.Text.starts_with("0x") &&
         sliceBetween(Line.begin(), Tok.Text.begin()).ends_with("<");
}

std::string
normalizeMIRLine(StringRef Line,
                 llvm::function_ref<std::string(StringRef)> FormatRegister) {
  std::string Result;
  const char *CopiedEnd = Line.begin();
  auto ApplyReplacement = [&](std::optional<Replacement> Change) {
    if (!Change || Change->OldText.begin() < CopiedEnd)
      return;
    Result += sliceBetween(CopiedEnd, Change->OldText.begin());
    Result += Change->NewText;
    CopiedEnd = Change->OldText.end();
  };
  if (std::optional<StringRef> Field = findStackSlotNameField(Line))
    ApplyReplacement(Replacement{*Field, ""});
  if (Line.contains('%') || Line.contains("bb.") || Line.contains("<0x"))
    for (const Token &Tok : tokenize(Line)) {
      std::optional<NamedToken> NameParts = parseNamedToken(Tok);
      if (Tok.is(TokenKind::VirtualRegister))
        ApplyReplacement(Replacement{Tok.Text, FormatRegister(Tok.Text)});
      else if (isAddress(Line, Tok))
        ApplyReplacement(Replacement{Tok.Text, ""});
      else if (Tok.is(TokenKind::IRValue) || Tok.is(TokenKind::IRBlock))
        ApplyReplacement(removeIRName(Line, Tok.Text));
      else if (NameParts && !NameParts->Suffix.empty())
        ApplyReplacement(removeIRName(Line, NameParts->Suffix));
    }
  Result += sliceBetween(CopiedEnd, Line.end());
  return collapseBlanks(Result);
}

size_t findAssemblyComment(StringRef Line) {
  for (size_t Offset = 0; Offset < Line.size(); ++Offset) {
    if (Line[Offset] == '"')
      return StringRef::npos;
    if (Offset > 0 && !isBlank(Line[Offset - 1]))
      continue;
    for (StringRef Marker : {"// ", "# ", "## ", "@ ", "; "})
      if (Line.substr(Offset).starts_with(Marker))
        return Offset;
  }
  return StringRef::npos;
}

std::string normalizeAssemblyLine(StringRef Line) {
  // Keep a comment that replaces an omitted label, such as `%bb.0:`.
  const size_t NameOffset = Line.rfind(" %");
  if (NameOffset != StringRef::npos && findAssemblyComment(Line) < NameOffset &&
      !Line.ends_with(":") && !Line.substr(NameOffset + 1).contains(' '))
    Line = Line.take_front(NameOffset).rtrim("/#@;").rtrim();
  return collapseBlanks(Line);
}

} // namespace mirls
