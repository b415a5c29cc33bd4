#pragma once

#include "mirlib/support/LLVM.h"
#include <compare>
#include <concepts>
#include <optional>

namespace mirls {

/// A 64-bit hash of a sequence of typed parts, stable across processes. The
/// order of the parts and the boundaries between them are significant.
///
/// A part is a string, an integer, a bool, an enum, an object with a getHash()
/// member (LlcFlags, Document, another CacheKey), or an optional or a range of
/// parts. `CacheKey()` is the key of a result without further inputs.
class CacheKey {
public:
  CacheKey() = default;
  template <typename... Types> explicit CacheKey(const Types &...Parts) {
    (append(Parts), ...);
  }

  template <typename T> void append(const T &Part) {
    if constexpr (std::convertible_to<const T &, StringRef>) {
      appendString(Part);
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
      appendValue(PartKind::Integer, static_cast<uint64_t>(Part));
    } else if constexpr (requires { Part.getHash(); }) {
      appendValue(PartKind::Object, Part.getHash());
    } else {
      appendValue(PartKind::Range, llvm::range_size(Part));
      for (const auto &Element : Part)
        append(Element);
    }
  }

  template <typename T> void append(const std::optional<T> &Part) {
    appendValue(PartKind::Optional, Part.has_value());
    if (Part)
      append(*Part);
  }

  uint64_t getHash() const { return Hash; }
  std::strong_ordering operator<=>(const CacheKey &) const = default;

private:
  enum class PartKind : uint8_t { Integer, Object, Range, Optional };

  void appendString(StringRef Text);
  void appendValue(PartKind Kind, uint64_t Value);

  uint64_t Hash = 0;
};

} // namespace mirls
