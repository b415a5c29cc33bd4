// Test files with position markers. `<|>` marks the cursor, and `<[` and `]>`
// enclose a range. The markers are not valid MIR or FileCheck syntax.
#pragma once

#include "mirlib/query/AnalysisContext.h"

namespace mirls::test {

struct Fixture {
  /// Strips one leading newline from \p AnnotatedText, so that a raw string
  /// literal can start with one.
  explicit Fixture(StringRef AnnotatedText, std::string Path = "test.mir");

  std::string Text;
  SourceFile::Ptr File;
  Position Cursor;
  /// The marked ranges, sorted by start position.
  std::vector<Range> Ranges;
};

/// Returns a file with a RUN line and one function, `f`, that tracks liveness.
/// Its body starts on zero-based line 5 with `bb.0:`, followed by \p Body,
/// indented.
std::string createMIRText(StringRef LlcFlags, StringRef Body,
                          StringRef YamlKeys = "");

/// Returns the shared context, which has the embedded backend and two threads.
const AnalysisContext &getTestContext();

/// Returns the text of \p Loc, which must be on one line.
std::string getTextAt(const SourceFile &File, Range Loc);

/// Returns the contents of \p Value, or fails the test by throwing its error
/// message.
template <typename T> T getValueOrThrow(llvm::Expected<T> Value) {
  if (!Value)
    throw std::runtime_error(toString(Value.takeError()));
  return std::move(*Value);
}

} // namespace mirls::test
