#include "mirlib/syntax/PrintedMIR.h"
#include "mirlib/support/Text.h"

namespace mirls {

constexpr llvm::StringLiteral BodyKey = "\nbody:";

bool containsMachineFunction(StringRef Output) {
  return Output.contains(BodyKey);
}

StringRef getPrintedHeader(StringRef Function) {
  return Function.split(BodyKey).first;
}

StringRef getPrintedBody(StringRef Function) {
  StringRef Blocks = Function.split(BodyKey).second.split('\n').second;
  Blocks.consume_back("...\n");
  return Blocks;
}

StringRef takeUnwrappedLine(StringRef &Remaining) {
  StringRef Line = takeLine(Remaining);
  while (Line.ends_with(", ") && !Remaining.empty())
    Line = mergeSlices(Line, takeLine(Remaining));
  return Line;
}

bool isBlockLiveInsLine(StringRef Line) {
  return Line.starts_with("    liveins:");
}

std::optional<StringRef> findStackSlotNameField(StringRef Line) {
  if (!Line.starts_with("  - { id: "))
    return std::nullopt;
  const StringRef Field = Line.substr(Line.find(" name: "));
  if (Field.empty())
    return std::nullopt;
  return Field.take_front(Field.find(',') + 1);
}

void forEachFunctionName(StringRef Text,
                         llvm::function_ref<void(StringRef)> Callback) {
  constexpr llvm::StringLiteral Key = "name:";
  for (size_t Offset; (Offset = Text.find(Key)) != StringRef::npos;) {
    // Skip a `name:` that does not start its line, as in CHECK lines and stack
    // objects.
    const StringRef Before = Text.take_front(Offset).rtrim(' ');
    Text = Text.drop_front(Offset + Key.size());
    if (Before.empty() || isLineBreak(Before.back()) || Before == ByteOrderMark)
      Callback(Text.take_until(isLineBreak).split(" #").first.trim(" \t'\""));
  }
}

} // namespace mirls
