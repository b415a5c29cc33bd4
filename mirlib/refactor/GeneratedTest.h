// The result of make-test and of reduce, and the lines that both write.
#pragma once

#include "mirlib/backend/LlcFlags.h"
#include "mirlib/source/SourceFile.h"

namespace mirls {

struct GeneratedTest {
  std::string Text;
  Language Lang = Language::MIR;
  /// Messages for the user.
  std::vector<std::string> Notes;

  SourceFile::Ptr parse() const {
    return SourceFile::parse(Lang == Language::MIR ? "test.mir" : "test.ll",
                             Text);
  }
};

/// Returns `llc` and \p Flags for a RUN line, with the target's flags first.
/// Fails if a flag has a character that lit or the shell would interpret.
llvm::Expected<std::string> formatLlcCommand(LlcFlags Flags);

/// Returns a FileCheck pattern that matches \p Text with any addresses.
std::string formatLiteralPattern(StringRef Text);

} // namespace mirls
