#pragma once

#include <mutex>
#include <optional>

namespace mirls {

/// A value that is computed on first access. Thread-safe.
template <typename T> class Lazy {
public:
  template <typename ComputeFn> const T &get(ComputeFn &&ComputeValue) const {
    std::call_once(InitFlag, [&] { Value.emplace(ComputeValue()); });
    return *Value;
  }

private:
  mutable std::once_flag InitFlag;
  mutable std::optional<T> Value;
};

} // namespace mirls
