#include "mirlib/support/Columns.h"

namespace mirls {

/// Returns the number of columns, in \p Unit, that the UTF-8 byte \p Byte adds.
static uint32_t getByteWidth(unsigned char Byte, ColumnUnit Unit) {
  if (Unit == ColumnUnit::Byte)
    return 1;
  bool IsContinuationByte = (Byte & 0xC0) == 0x80;
  if (IsContinuationByte)
    return 0;
  bool NeedsSurrogates = Byte >= 0xF0;
  return Unit == ColumnUnit::Utf16 && NeedsSurrogates ? 2 : 1;
}

uint32_t convertFromByteColumn(StringRef Line, uint32_t ByteColumn,
                               ColumnUnit Unit) {
  if (Unit == ColumnUnit::Byte)
    return std::min<size_t>(ByteColumn, Line.size());
  uint32_t Column = 0;
  for (char Byte : Line.take_front(ByteColumn))
    Column += getByteWidth(Byte, Unit);
  return Column;
}

uint32_t convertToByteColumn(StringRef Line, uint32_t Column, ColumnUnit Unit) {
  uint32_t ByteColumn = 0;
  for (uint32_t CurrentColumn = 0; ByteColumn < Line.size(); ++ByteColumn) {
    CurrentColumn += getByteWidth(Line[ByteColumn], Unit);
    if (CurrentColumn > Column)
      break;
  }
  return ByteColumn;
}

} // namespace mirls
