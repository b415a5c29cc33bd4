#include "mirlib/refactor/EraseEdits.h"

namespace mirls {

TextEdit eraseLine(const Section &Sec, StringRef Line) {
  StringRef Remaining = sliceBetween(Line.begin(), Sec->getText().end());
  takeLine(Remaining);
  Line.consume_front(ByteOrderMark);
  return {Sec.getRange(sliceBetween(Line.begin(), Remaining.begin())), ""};
}

static StringRef expandToFullLines(const Section &Sec, StringRef Slice) {
  return mergeSlices(getEnclosingLine(Sec->getText(), Slice.begin()),
                     getEnclosingLine(Sec->getText(), Slice.end()));
}

bool hasComment(const Section &Sec, const YamlNode &Entry) {
  for (StringRef Remaining = expandToFullLines(Sec, Entry.Text);
       !Remaining.empty();)
    if (StringRef Line = takeLine(Remaining);
        !isBlankOrYamlComment(Line) && Line.contains('#'))
      return true;
  return false;
}

static size_t eraseFromFlow(const Section &Sec, const YamlNode &Parent,
                            ArrayRef<const YamlNode *> Entries,
                            std::vector<TextEdit> &Edits) {
  if (Parent.RawValue.contains('#'))
    return 0;
  // Erase each entry with its preceding comma, or with its following comma if
  // no earlier entry remains.
  for (auto [Idx, Entry] : llvm::enumerate(Entries)) {
    StringRef ErasedText = Entry->Text;
    if (Entry != &Parent.Children[Idx])
      ErasedText = sliceBetween(std::prev(Entry)->Text.end(), ErasedText.end());
    else if (Entry != &Parent.Children.back())
      ErasedText =
          sliceBetween(ErasedText.begin(), std::next(Entry)->Text.begin());
    Edits.push_back({Sec.getRange(ErasedText), ""});
  }
  return Entries.size();
}

static bool eraseFromBlock(const Section &Sec, const YamlNode &Entry,
                           std::vector<TextEdit> &Edits) {
  StringRef Lines = expandToFullLines(Sec, Entry.Text);
  // The first key of a sequence item is on the same line as the dash.
  StringRef LinePrefix = sliceBetween(Lines.begin(), Entry.Text.begin());
  if (LinePrefix.contains('-') || hasComment(Sec, Entry))
    return false;
  while (!Lines.empty())
    if (StringRef Line = takeLine(Lines); !isBlankOrYamlComment(Line))
      Edits.push_back(eraseLine(Sec, Line));
  return true;
}

size_t eraseEntries(const Section &Sec, const YamlNode &Parent,
                    ArrayRef<const YamlNode *> Entries,
                    std::vector<TextEdit> &Edits) {
  if (Parent.IsFlow)
    return eraseFromFlow(Sec, Parent, Entries, Edits);
  return llvm::count_if(Entries, [&](const YamlNode *Entry) {
    return eraseFromBlock(Sec, *Entry, Edits);
  });
}

size_t eraseFromTable(const Section &Sec, const YamlNode &Table,
                      ArrayRef<const YamlNode *> Entries,
                      std::vector<TextEdit> &Edits) {
  if (!Entries.empty() && Entries.size() == Table.Children.size() &&
      !Sec->getYaml().IsFlow && eraseFromBlock(Sec, Table, Edits))
    return Entries.size();
  return eraseEntries(Sec, Table, Entries, Edits);
}

} // namespace mirls
