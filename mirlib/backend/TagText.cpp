#include "mirlib/backend/TagText.h"
#include "mirlib/support/Text.h"

namespace mirls {

namespace {

struct PrintedTag {
  uint32_t Tag = NoTag;
  /// The location and the separator that joins it to the message.
  StringRef Text;
};

} // namespace

/// Extends the `:line:column` at \p Numbers over its file name and separator.
static StringRef extendLocation(StringRef Message, StringRef Numbers) {
  const StringRef Line = getEnclosingLine(Message, Numbers.begin());
  const StringRef TextBefore = sliceBetween(Line.begin(), Numbers.begin());
  // "file:1:2: message"
  if (sliceBetween(Numbers.end(), Line.end()).starts_with(": "))
    return sliceBetween(Line.begin(), Numbers.end() + strlen(": "));
  // "node, file:1:2 @[ inlined-at ]" or "instruction; file:1:2"
  const size_t Separator = TextBefore.find_last_of(",;");
  return Line.substr(Separator == StringRef::npos ? 0 : Separator);
}

static std::optional<PrintedTag> findPrintedTag(StringRef Message) {
  for (size_t ColonPos = Message.find(':'); ColonPos != StringRef::npos;
       ColonPos = Message.find(':', ColonPos + 1)) {
    StringRef Remaining = Message.drop_front(ColonPos + 1);
    uint32_t Line = 0, Column = 0;
    if (Remaining.consumeInteger(10, Line) || !Remaining.consume_front(":") ||
        Remaining.consumeInteger(10, Column))
      continue;
    const uint32_t Tag = Column == TagColumn ? Line : getTagOfLine(Line);
    if (Tag != NoTag || Message.take_front(ColonPos).ends_with("<unknown>"))
      return PrintedTag{
          Tag, extendLocation(Message, sliceBetween(Message.begin() + ColonPos,
                                                    Remaining.begin()))};
  }
  return std::nullopt;
}

uint32_t findTag(StringRef Message) {
  return findPrintedTag(Message).value_or(PrintedTag()).Tag;
}

std::string removeTags(StringRef Message) {
  std::string Result;
  while (const std::optional<PrintedTag> Match = findPrintedTag(Message)) {
    Result += sliceBetween(Message.begin(), Match->Text.begin());
    Message = sliceBetween(Match->Text.end(), Message.end());
  }
  return Result += Message;
}

} // namespace mirls
