// Extracts a single-function test from a larger test, so that the time to rerun
// it does not depend on the file size.
#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

struct FunctionTest {
  /// The RUN lines, the IR that the function needs, and one contiguous region
  /// of the original file: the function with its CHECK lines.
  SourceFile::Ptr File;
  /// The first line of that region, in File and in the original file.
  uint32_t FirstLine = 0, FirstLineInOriginal = 0;
  /// The pattern of the first label directive after the region.
  std::string NextLabel;

  Position mapFromOriginal(Position Pos) const {
    return {Pos.Line - FirstLineInOriginal + FirstLine, Pos.Column};
  }
  Position mapToOriginal(Position Pos) const {
    return {Pos.Line - FirstLine + FirstLineInOriginal, Pos.Column};
  }
};

/// Returns std::nullopt unless label directives, in or directly above the
/// document of \p Function, delimit its CHECK lines for every FileCheck
/// command.
std::optional<FunctionTest> extractFunctionTest(const SourceFile &File,
                                                const Section &Function);

} // namespace mirls
