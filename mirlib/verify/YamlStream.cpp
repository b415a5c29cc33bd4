#include "mirlib/verify/YamlStream.h"
#include "mirlib/query/BackendCache.h"
#include "mirlib/support/Limits.h"
#include "mirlib/verify/Recovery.h"
#include "llvm/Support/ConvertUTF.h"

namespace mirls {

/// YAML 1.2's c-printable production, without the byte order mark.
static bool isYamlPrintable(llvm::UTF32 CodePoint) {
  if (CodePoint < 0x20)
    return CodePoint == '\t' || CodePoint == '\n' || CodePoint == '\r';
  if (CodePoint >= 0x7F && CodePoint < 0xA0)
    return CodePoint == 0x85;
  return CodePoint != 0xFEFF && CodePoint != 0xFFFE && CodePoint != 0xFFFF;
}

StringRef findInvalidCharacter(StringRef Text) {
  while (!Text.empty()) {
    const llvm::UTF8 *End = Text.bytes_begin();
    llvm::UTF32 CodePoint = 0;
    if (llvm::convertUTF8Sequence(&End, Text.bytes_end(), &CodePoint,
                                  llvm::strictConversion) != llvm::conversionOK)
      return Text.take_front();
    const size_t ByteCount = End - Text.bytes_begin();
    if (!isYamlPrintable(CodePoint))
      return Text.take_front(ByteCount);
    Text = Text.drop_front(ByteCount);
  }
  return {};
}

/// LLVM 22's scanner recognizes a marker only if a character follows it.
static bool rejectsUnterminatedMarker(const VerificationContext &VerifyCtx) {
  struct MarkerSupport {
    bool IsRejected;
  };
  const BackendCache Cache(*VerifyCtx.Ctx.LLVM);
  if (const auto Cached = Cache.find<MarkerSupport>({}))
    return Cached->IsRejected;
  LoadJob Probe{.Text = "---\nname: f\nbody: |\n  bb.0:\n...",
                .Functions = {{}},
                .Timeout = limits::getLoadTimeout(0)};
  Probe.Flags.setFlag("mtriple", VerifyCtx.Triple);
  const LoadResult Result = VerifyCtx.runLoadJob(Probe);
  return !Result.Failure && Result.SetupError.empty() &&
         Cache.store({}, MarkerSupport{!Result.Errors.empty()})->IsRejected;
}

std::vector<LlvmError>
findYamlStreamErrors(const VerificationContext &VerifyCtx, const Section &S) {
  const SourceFile &File = VerifyCtx.File;
  std::vector<LlvmError> Errors;
  if (File.getLanguage() != Language::MIR)
    return Errors;
  auto AddError = [&](StringRef Slice, StringRef Message) {
    Errors.push_back({LlvmError::Parser, S->getRange(Slice), Message.str()});
  };

  StringRef Remaining = S->getText();
  if (Remaining.consume_front(ByteOrderMark) &&
      &S != &File.getSections().front())
    AddError(S->getText().take_front(ByteOrderMark.size()),
             InvalidCharacterMessage);
  if (!S->isFunction() && !S->isIR())
    while (!Remaining.empty())
      if (StringRef InvalidChar = findInvalidCharacter(takeLine(Remaining));
          !InvalidChar.empty())
        AddError(InvalidChar, InvalidCharacterMessage);

  if (&S == &File.getSections().back())
    if (StringRef LastLine = S->getLine(S->getNumLineBreaks());
        (LastLine == "..." || LastLine == "---") &&
        rejectsUnterminatedMarker(VerifyCtx))
      AddError(LastLine, UnterminatedMarkerMessage);
  return Errors;
}

} // namespace mirls
