// The context in which a rule explains one LLVM error. The explanation is
// cached in the document, so it may depend on that document, the IR and the
// target, but not on other functions or on line numbers.
#pragma once

#include "mirlib/lint/FileContext.h"

namespace mirls {

class TargetInfo;

class ErrorContext {
public:
  ErrorContext(const RunContext &Run, const TargetInfo *Target,
               const Document &Doc, const DocumentVerification &DocResult,
               const LlvmError &Error);

  const RunContext &Run;
  const Document &Doc;
  /// All errors of the document, including Error, in source order.
  const ArrayRef<LlvmError> AllErrors;
  const ArrayRef<InstrWarning> Warnings;
  const LlvmError &Error;
  /// The source text in the range of Error.
  const StringRef ErrorText;
  /// The instruction that contains the error, or null if there is none.
  const Instruction *const Instr;
  /// The ranges of these diagnostics are relative to the document.
  DiagnosticCollector Collector;

  bool messageContains(StringRef Substring) const {
    return StringRef(Error.Message).contains(Substring);
  }
  /// Returns true if the message of any error on the line of Error contains \p
  /// Substring.
  bool anyMessageOnLineContains(StringRef Substring) const;
  /// Returns the first single-quoted name in the error message.
  StringRef getQuotedName() const;
  /// Returns the symbol at the error location, or null.
  const Symbol *getSymbol() const;
  /// Returns null if the target tables may be inexact, or if the error is
  /// expected and needs no suggestion.
  const TargetInfo *getTarget() const { return Target; }

  DiagnosticBuilder reportDiagnostic(StringRef Slice, const Twine &Message) {
    return Collector.addDiagnostic(Doc.getRange(Slice), Message);
  }
  /// Reports the error with LLVM's message unchanged.
  bool reportOriginalError();
  /// Reports \p Slice as an unknown \p KindName, and suggests the closest of \p
  /// Candidates, prefixed with \p Sigil. A fix that changes only the letter
  /// case is safe.
  bool reportUnknownName(StringRef KindName, StringRef Slice,
                         ArrayRef<std::string> Candidates,
                         StringRef Sigil = "");

  TextEdit createReplacement(StringRef Slice, const Twine &NewText) const {
    return {Doc.getRange(Slice), NewText.str()};
  }
  TextEdit createInsertionAfter(StringRef Slice, const Twine &NewText) const {
    return createReplacement(Slice.substr(Slice.size()), NewText);
  }

private:
  const TargetInfo *Target;
};

} // namespace mirls
