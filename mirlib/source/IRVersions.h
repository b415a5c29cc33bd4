// The IR of a file is one document, so an edit of it keeps none of its results.
// These let a version of large IR reuse the work on earlier ones.
#pragma once

#include "mirlib/source/Document.h"

namespace mirls {

/// LLVM parses IR below this size in well under a millisecond.
inline constexpr size_t LargeIRBytes = 32 << 10;

inline bool isLargeIR(const Document &IR) {
  return IR.getText().size() > LargeIRBytes;
}

/// Records that \p NewIR replaces \p OldIR. Call it before \p NewIR is shared.
void linkIRVersions(std::shared_ptr<const Document> OldIR,
                    const Document &NewIR);

/// Computes Document::getIR(), and releases the previous version.
IRModule parseIRVersion(const Document &IR);

/// Returns a cache that all linked versions of \p IR share.
std::shared_ptr<const ResultCache> getIRVersionsCache(const Document &IR);

struct IRHashes {
  /// The text outside the bodies of the definitions.
  CacheKey Skeleton;
  /// The body of each definition, in order.
  std::vector<CacheKey> Bodies;
  /// False if one function's body can make another entity invalid.
  bool AreBodiesIndependent = true;
};

std::shared_ptr<const IRHashes> getIRHashes(const Document &IR);

} // namespace mirls
