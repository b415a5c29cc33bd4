#pragma once

#include <atomic>
#include <span>

namespace mirls {

/// Boolean flags in memory that a process shares with the children that it
/// forks later. An out-of-range index reads as false.
class SharedFlags {
public:
  SharedFlags();

  bool test(size_t Index) const { return Index < Flags.size() && Flags[Index]; }
  void set(size_t Index) {
    if (Index < Flags.size())
      Flags[Index] = 1;
  }

private:
  std::span<std::atomic<unsigned char>> Flags;
};

} // namespace mirls
