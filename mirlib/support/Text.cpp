#include "mirlib/support/Text.h"

namespace mirls {

StringRef takeLine(StringRef &Remaining) {
  // Two bounded memchr calls are several times faster than find_first_of.
  constexpr size_t ChunkSize = 256;
  size_t End = 0;
  while (End < Remaining.size()) {
    StringRef Chunk = Remaining.substr(End, ChunkSize);
    StringRef Line = Chunk.substr(0, Chunk.find('\n'));
    Line = Line.substr(0, Line.find('\r'));
    End += Line.size();
    if (Line.size() < Chunk.size())
      break;
  }
  StringRef Line = Remaining.take_front(End);
  Remaining = Remaining.drop_front(End);
  Remaining.consume_front("\r");
  Remaining.consume_front("\n");
  return Line;
}

StringRef getEnclosingLine(StringRef Text, const char *Cursor) {
  const char *Begin = Cursor;
  while (Begin != Text.begin() && !isLineBreak(Begin[-1]))
    --Begin;
  StringRef Remaining = sliceBetween(Begin, Text.end());
  return takeLine(Remaining);
}

std::string formatCount(size_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

} // namespace mirls
