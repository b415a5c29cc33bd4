#include "lsp/Framing.h"
#include "mirlib/support/LLVM.h"
#include "mirlib/support/Limits.h"

namespace mirls::lsp {

bool MessageReader::fillBuffer() {
  if (UnreadBytes.empty())
    UnreadBytes = {Storage.data(), Read(Storage.data(), Storage.size())};
  return !UnreadBytes.empty();
}

/// Keeps only the last MaxLineBytes of a long line: after a body with a wrong
/// Content-Length, the next header is at the end of the line.
std::optional<std::string> MessageReader::readLine() {
  constexpr size_t MaxLineBytes = 1024;
  std::string Line;
  while (fillBuffer()) {
    const size_t End = UnreadBytes.find('\n');
    Line += UnreadBytes.substr(0, End);
    Line.erase(0, Line.size() - std::min(Line.size(), MaxLineBytes));
    UnreadBytes = UnreadBytes.substr(End);
    if (UnreadBytes.consume_front("\n"))
      return Line;
  }
  return std::nullopt;
}

bool MessageReader::readBytes(size_t Count, std::string *Out) {
  while (Count && fillBuffer()) {
    StringRef Chunk = UnreadBytes.take_front(Count);
    if (Out)
      *Out += Chunk;
    UnreadBytes = UnreadBytes.drop_front(Chunk.size());
    Count -= Chunk.size();
  }
  return Count == 0;
}

static bool exceedsNestingLimit(StringRef Json) {
  unsigned Depth = 0;
  for (size_t I = 0; I < Json.size(); ++I) {
    if (Json[I] == '[' || Json[I] == '{') {
      if (++Depth > limits::MaxNestingDepth)
        return true;
    } else if (Json[I] == ']' || Json[I] == '}') {
      Depth -= Depth > 0;
    } else if (Json[I] == '"') {
      // A quote after an odd number of backslashes is inside the string.
      auto IsEscaped = [&] {
        return (I - Json.take_front(I).rtrim('\\').size()) % 2 == 1;
      };
      do
        I = std::min(Json.find('"', I + 1), Json.size());
      while (I < Json.size() && IsEscaped());
    }
  }
  return false;
}

std::optional<llvm::Expected<llvm::json::Value>> MessageReader::next() {
  constexpr llvm::StringLiteral Header = "content-length:";
  if (!readBytes(std::exchange(BytesToSkip, 0), nullptr))
    return std::nullopt;
  std::optional<size_t> Length;
  for (;;) {
    std::optional<std::string> Line = readLine();
    if (!Line)
      return std::nullopt;
    StringRef Text = StringRef(*Line).trim();
    if (Text.empty() && Length)
      break;
    size_t HeaderPos = Text.rfind_insensitive(Header);
    if (HeaderPos != StringRef::npos && Text.substr(HeaderPos + Header.size())
                                            .trim()
                                            .getAsInteger(10, Length.emplace()))
      return llvm::createStringError("Content-Length is not a number");
  }

  if (*Length > limits::MaxMessageBytes) {
    BytesToSkip = *Length;
    return llvm::createStringError(
        formatv("the message is larger than the limit of {0} MiB",
                limits::MaxMessageBytes / limits::MiB));
  }
  std::string Body;
  Body.reserve(*Length);
  if (!readBytes(*Length, &Body))
    return std::nullopt;
  if (exceedsNestingLimit(Body))
    return llvm::createStringError(
        formatv("the message's nesting depth exceeds the limit of {0}",
                limits::MaxNestingDepth));
  return llvm::json::parse(Body);
}

} // namespace mirls::lsp
