#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls::test {

/// Calls \p CheckFile for each file in parallel, so it must not use Catch's
/// macros. It returns an error message, or an empty string on success. The test
/// fails with all returned messages.
void checkEachFile(
    const std::vector<std::string> &Paths,
    llvm::function_ref<std::string(const SourceFile::Ptr &)> CheckFile);

/// Returns one in every \p Stride elements of \p Paths, to keep CI short.
/// MIRLS_CORPUS_STRIDE overrides \p Stride; 1 selects all.
std::vector<std::string> samplePaths(const std::vector<std::string> &Paths,
                                     size_t Stride);

} // namespace mirls::test
