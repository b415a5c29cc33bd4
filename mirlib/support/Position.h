// Defines positions, ranges and edits in a file.
#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace mirls {

/// Line and Column are zero-based. Column is a byte offset.
struct Position {
  uint32_t Line = 0;
  uint32_t Column = 0;

  auto operator<=>(const Position &) const = default;
};

struct Range {
  Position Begin;
  Position End;

  bool containsInclusive(Position P) const { return Begin <= P && P <= End; }
  auto operator<=>(const Range &) const = default;
};

struct TextEdit {
  Range Loc;
  std::string NewText;

  bool operator==(const TextEdit &) const = default;
};

} // namespace mirls
