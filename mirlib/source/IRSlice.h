// Subsets of large IR for LLVM. A slice has the definitions of some functions
// and everything that those reference. It lacks the bodies of other functions
// and the module-wide lists of compile units.
#pragma once

#include "mirlib/source/Document.h"

namespace mirls {

/// Returns a YAML document with the subset of \p IR that the machine functions
/// \p Functions need.
std::string sliceIR(const Document &IR, ArrayRef<const Document *> Functions);

/// Returns a hash of what \p Function needs of \p IR.
CacheKey hashIRSlice(const Document &IR, const Document &Function);

/// Returns a copy of \p IR with only the subset that \p Definitions need, at
/// the same lines and columns.
Document sliceIRInPlace(const Document &IR,
                        ArrayRef<const IREntity *> Definitions);

struct CodeGenSlice {
  std::string Text;
  /// How many definitions before the sliced one were removed.
  uint32_t PrecedingFunctions = 0;
};

/// Returns IR from which LLVM generates the same instructions for \p
/// Definition, or std::nullopt if those may depend on other functions.
std::optional<CodeGenSlice> sliceIRForCodeGen(const Document &IR,
                                              const IREntity &Definition);

} // namespace mirls
