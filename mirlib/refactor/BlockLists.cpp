#include "mirlib/refactor/BlockLists.h"

namespace mirls {

TextEdit addToBlockList(const Document &Function, const Block &B,
                        BlockList List, StringRef Item, StringRef LineBreak) {
  auto InsertAfter = [&](StringRef Slice, const Twine &Text) -> TextEdit {
    return {Function.getRange(Slice.substr(Slice.size())), Text.str()};
  };
  auto GetLine = [&](StringRef Slice) {
    return getEnclosingLine(Function.getText(), Slice.begin());
  };
  const bool IsLiveIn = List == BlockList::LiveIns;
  if (const auto &Lines = IsLiveIn ? B.LiveIns : B.Successors; !Lines.empty())
    return InsertAfter(Lines.back(),
                       (Lines.back().ends_with(":") ? " " : ", ") + Item);

  const StringRef PrecedingLine =
      IsLiveIn && !B.Successors.empty() ? B.Successors.back() : B.Header;
  const std::string Indent =
      B.Instructions.empty()
          ? GetLine(B.Header).take_while(isBlank).str() + "  "
          : GetLine(B.Instructions.front().Text).take_while(isBlank).str();
  return InsertAfter(GetLine(PrecedingLine),
                     LineBreak + Indent +
                         (IsLiveIn ? "liveins: " : "successors: ") + Item);
}

TextEdit removeLiveIn(const Document &Function, const Block &B,
                      StringRef Register) {
  const StringRef Line = *llvm::find_if(B.LiveIns, [&](StringRef Candidate) {
    return containsSlice(Candidate, Register);
  });
  const StringRef Rest = sliceBetween(Register.begin(), Line.end());
  if (const size_t Comma = Rest.find(','); Comma != StringRef::npos)
    return {Function.getRange(sliceBetween(
                Rest.begin(), Rest.substr(Comma + 1).ltrim().begin())),
            ""};
  const StringRef Kept = sliceBetween(Line.begin(), Rest.begin()).rtrim(", \t");
  return {Function.getRange(sliceBetween(Kept.end(), Line.end())), ""};
}

} // namespace mirls
