#include "mirlib/support/CacheKey.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/xxhash.h"

namespace mirls {

void CacheKey::appendString(StringRef Text) {
  Hash = llvm::stable_hash_combine(Hash, llvm::xxh3_64bits(Text));
}

void CacheKey::appendValue(PartKind Kind, uint64_t Value) {
  Hash = llvm::stable_hash_combine(Hash, static_cast<uint64_t>(Kind), Value);
}

} // namespace mirls
