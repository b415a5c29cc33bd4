#include "mirlib/lint/ErrorContext.h"
#include "mirlib/lint/Suggestions.h"
#include "mirlib/verify/ErrorLocation.h"

namespace mirls {

ErrorContext::ErrorContext(const RunContext &Run, const TargetInfo *Target,
                           const Document &Doc,
                           const DocumentVerification &DocResult,
                           const LlvmError &Error)
    : Run(Run), Doc(Doc), AllErrors(DocResult.Errors),
      Warnings(DocResult.Warnings), Error(Error),
      ErrorText(sliceBetween(Doc.getCursor(Error.Loc.Begin),
                             Doc.getCursor(Error.Loc.End))),
      Instr(findNodeAt(Doc.getBody().Instructions, ErrorText.begin())),
      Target(Target) {}

bool ErrorContext::anyMessageOnLineContains(StringRef Substring) const {
  const uint32_t Line = Error.Loc.Begin.Line;
  const LlvmError *It = llvm::partition_point(
      AllErrors, [&](const LlvmError &E) { return E.Loc.Begin.Line < Line; });
  for (; It != AllErrors.end() && It->Loc.Begin.Line == Line; ++It)
    if (StringRef(It->Message).contains(Substring))
      return true;
  return false;
}

StringRef ErrorContext::getQuotedName() const {
  return findQuotedName(Error.Message);
}

const Symbol *ErrorContext::getSymbol() const {
  const Occurrence *Occ = Doc.getIndex().findOccurrenceAt(ErrorText.begin());
  return Occ ? &Doc.getIndex().getSymbol(*Occ) : nullptr;
}

bool ErrorContext::reportOriginalError() {
  Collector.addDiagnostic(Error.Loc, Error.formatMessage());
  return true;
}

bool ErrorContext::reportUnknownName(StringRef KindName, StringRef Slice,
                                     ArrayRef<std::string> Candidates,
                                     StringRef Sigil) {
  StringRef Name = Slice;
  Name.consume_front(Sigil);
  const std::vector<std::string> Suggestions =
      findClosestNames(Name, Candidates, Sigil);
  reportDiagnostic(Slice, "unknown " + KindName + " '" + Slice + "'")
      .suggestReplacements(Suggestions,
                           !Suggestions.empty() &&
                               Slice.equals_insensitive(Suggestions[0]));
  return true;
}

} // namespace mirls
