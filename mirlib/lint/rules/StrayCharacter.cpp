#include "mirlib/lint/ErrorContext.h"
#include "mirlib/verify/YamlStream.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace mirls::rules {

namespace {
/// A range of code points that web pages and word processors substitute for
/// ASCII text.
struct ConfusableRange {
  llvm::UTF32 FirstCodePoint, LastCodePoint;
  StringRef Name;
  StringRef Replacement;
};
} // namespace

constexpr ConfusableRange ConfusableRanges[] = {
    {0x0000, 0x009F, "control character", ""},
    {0x00A0, 0x00A0, "no-break space", " "},
    {0x2000, 0x200A, "typographic space", " "},
    {0x200B, 0x200F, "zero-width character", ""},
    {0x2010, 0x2015, "typographic dash", "-"},
    {0x201C, 0x201D, "curly quote", "\""},
    {0x202F, 0x202F, "narrow no-break space", " "},
    {0x2060, 0x2060, "word joiner", ""},
    {0x2212, 0x2212, "minus sign", "-"},
    {0x3000, 0x3000, "ideographic space", " "},
    {0xFEFF, 0xFEFF, "byte order mark", ""}};

static bool isUTF8(StringRef Text) {
  const llvm::UTF8 *Begin = Text.bytes_begin();
  return llvm::isLegalUTF8String(&Begin, Text.bytes_end());
}

/// Offers to convert \p Byte from Latin-1. That is safe only for a lone byte in
/// a comment: consecutive non-ASCII bytes suggest another encoding.
static void reportInvalidByte(ErrorContext &C, StringRef Byte) {
  const llvm::UTF32 CodePoint = *Byte.bytes_begin();
  DiagnosticBuilder Builder = C.reportDiagnostic(
      Byte, "the byte 0x" + llvm::utohexstr(CodePoint) +
                " is not UTF-8, which llc needs even in a comment; save the "
                "file as UTF-8");
  std::string ConvertedText;
  // Latin-1 has only control characters below 0xA0.
  const bool IsLatin1 =
      CodePoint >= 0xA0 &&
      llvm::convertUTF32ToUTF8String(ArrayRef(CodePoint), ConvertedText);
  const StringRef Line = getEnclosingLine(C.Doc.getText(), Byte.begin());
  const StringRef LinePrefix = sliceBetween(Line.begin(), Byte.begin());
  const bool IsInComment =
      LinePrefix.starts_with("#") || LinePrefix.ltrim().starts_with(";") ||
      llvm::any_of(C.Doc.getBody().Comments, [&](const Token &Comment) {
        return containsSlice(Comment.Text, Byte);
      });
  const bool IsLoneByte =
      llvm::isASCII(LinePrefix.take_back()) &&
      llvm::isASCII(sliceBetween(Byte.end(), Line.end()).take_front());
  if (IsLatin1)
    Builder.addFix("Convert it from Latin-1 to '" + ConvertedText + "'",
                   {C.createReplacement(Byte, ConvertedText)},
                   IsInComment && IsLoneByte);
  else
    Builder.addFix("Remove it", {C.createReplacement(Byte, "")},
                   /*IsSafe=*/false);
}

/// The character or byte at which LLVM's YAML scanner stopped, or "".
static StringRef findRejectedCharacter(const ErrorContext &C) {
  if (C.messageContains(InvalidCharacterMessage))
    return C.ErrorText;
  StringRef Text = getEnclosingLine(C.Doc.getText(), C.ErrorText.begin());
  // If the line has nothing else, the error is located on an earlier line.
  const bool IsScannerError = C.messageContains("Got empty plain scalar");
  if (IsScannerError)
    Text = sliceBetween(Text.begin(), C.Doc.getText().end());
  if (Text.begin() == C.Doc.getText().begin())
    Text.consume_front(ByteOrderMark);
  const StringRef InvalidChar = findInvalidCharacter(Text);
  return IsScannerError || !isUTF8(InvalidChar) ? InvalidChar : "";
}

static bool explainCharacter(ErrorContext &C, StringRef Text) {
  const llvm::UTF8 *End = Text.bytes_begin();
  llvm::UTF32 CodePoint = 0;
  if (llvm::convertUTF8Sequence(&End, Text.bytes_end(), &CodePoint,
                                llvm::strictConversion) != llvm::conversionOK)
    return false;
  const ConfusableRange *Match =
      llvm::find_if(ConfusableRanges, [&](const ConfusableRange &L) {
        return L.FirstCodePoint <= CodePoint && CodePoint <= L.LastCodePoint;
      });
  const bool IsKnown = Match != std::end(ConfusableRanges);
  const StringRef Character = Text.take_front(End - Text.bytes_begin());
  DiagnosticBuilder Builder = C.reportDiagnostic(
      Character,
      formatv("unexpected {0} (U+{1:X-4})",
              IsKnown ? Match->Name : "non-ASCII character", CodePoint));
  if (!IsKnown)
    return true;
  if (Match->Replacement.empty())
    Builder.addFix("Remove it", {C.createReplacement(Character, "")},
                   /*IsSafe=*/true);
  else
    Builder.addReplacementFix(Match->Replacement,
                              /*IsSafe=*/Match->Replacement == " ");
  return true;
}

static bool explainStrayCharacter(ErrorContext &C) {
  if (C.Error.Source != LlvmError::Parser)
    return false;
  if (const StringRef RejectedChar = findRejectedCharacter(C);
      !RejectedChar.empty()) {
    if (isUTF8(RejectedChar))
      return explainCharacter(C, RejectedChar);
    reportInvalidByte(C, RejectedChar);
    return true;
  }
  const StringRef Text = sliceBetween(
      C.ErrorText.begin(),
      getEnclosingLine(C.Doc.getText(), C.ErrorText.begin()).end());
  return C.messageContains("unexpected character") &&
         !llvm::isASCII(Text.take_front()) && explainCharacter(C, Text);
}

extern const Rule StrayCharacter = {
    .Name = "stray-character",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary =
        "A byte is not UTF-8, a character is not allowed in YAML even in a "
        "comment, or code has a non-ASCII character such as a no-break space.",
    .Details =
        "Safe fix: a plain space for any other space, nothing for a control or "
        "zero-width character, and UTF-8 for a lone Latin-1 byte in a comment.",
    .Example = "$x0 = MOVi64imm −1\n",
    .ExplainError = explainStrayCharacter};

} // namespace mirls::rules
