// A complete input for llc, as the reducer transforms it.
#pragma once

#include "mirlib/backend/Llc.h"
#include "mirlib/query/AnalysisContext.h"

namespace mirls {

struct Candidate {
  /// IR or MIR, without RUN and CHECK lines.
  SourceFile::Ptr File;
  LlcFlags Flags;

  /// Drops the comments of \p Source, and moves its triple to the flags. Line
  /// numbers do not change.
  static Candidate createFromSource(const SourceFile &Source, LlcFlags Flags);
  static Candidate createFromMIR(StringRef Text, LlcFlags Flags);

  bool isMIR() const { return File->getLanguage() == Language::MIR; }
  Candidate replaceText(StringRef Text) const {
    return {File->replaceText(Text), Flags};
  }
  /// Returns a copy that has \p IR as its module or as its IR section.
  Candidate replaceIR(StringRef IR) const;
  /// Returns a copy in which only the functions \p Names have a body, without
  /// the IR that they do not refer to.
  Candidate keepFunctions(ArrayRef<std::string> Names) const;

  std::vector<std::string> getFunctionNames() const;
  /// Counts the machine instructions and the IR instructions.
  size_t countInstructions() const;

  LlcResult runLlc(const AnalysisContext &Ctx) const;
};

} // namespace mirls
