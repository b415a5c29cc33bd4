#pragma once

#include "mirlib/support/LLVM.h"
#include <optional>
#include <string>
#include <vector>

namespace mirls {

/// An llc command line, excluding the input and output files. Names are stored
/// without dashes, and `-O2` is the flag "O" with the value "2".
struct LlcFlags {
  struct Flag {
    std::string Name;
    std::optional<std::string> Value;

    /// True if the flag was spelled `--name`. llc's messages reproduce that
    /// spelling.
    bool HasTwoDashes = false;

    bool operator==(const Flag &Other) const {
      return Name == Other.Name && Value == Other.Value;
    }
  };

  std::vector<Flag> Entries;

  bool hasFlag(StringRef Name) const;
  /// Returns true if the flag \p Name is present and its value is not false or
  /// 0.
  bool isEnabled(StringRef Name) const;
  /// Returns the value of the last flag named \p Name, or an empty string if
  /// there is none.
  StringRef getValue(StringRef Name) const;
  /// Returns the comma-separated values of all flags named \p Name.
  std::vector<std::string> getListValues(StringRef Name) const;

  void addFlag(std::string Name,
               std::optional<std::string> Value = std::nullopt);
  /// Replaces all flags named \p Name with one that has \p Value.
  void setFlag(std::string Name,
               std::optional<std::string> Value = std::nullopt);
  void eraseFlag(StringRef Name);

  /// Returns a copy without the flags that select passes, such as -run-pass and
  /// -start-before.
  LlcFlags dropPassFlags() const;
  /// Returns a copy with only the flags that may affect parsing and
  /// verification.
  LlcFlags getLoadFlags() const;

  /// Returns each flag formatted as `-name` or `-name=value`.
  std::vector<std::string> getArguments(bool KeepTwoDashes = false) const;
  uint64_t getHash() const;
  bool operator==(const LlcFlags &) const = default;
};

} // namespace mirls
