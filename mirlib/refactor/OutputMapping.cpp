#include "mirlib/refactor/OutputMapping.h"
#include "mirlib/refactor/NormalizeOutput.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Splits \p Line into runs of letters and digits, and single other characters.
static std::vector<StringRef> splitWords(StringRef Line) {
  std::vector<StringRef> Words;
  while (!Line.empty()) {
    StringRef Word = Line.take_while([](char C) {
      return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
    });
    Words.push_back(Word.empty() ? Line.take_front() : Word);
    Line = Line.drop_front(Words.back().size());
  }
  return Words;
}

OutputLineMapping::OutputLineMapping(StringRef OldLine, StringRef NewLine)
    : RawOldLine(OldLine), OldText(collapseBlanks(OldLine)),
      NewText(collapseBlanks(NewLine)) {
  const std::vector<StringRef> OldWords = splitWords(OldText);
  const std::vector<StringRef> NewWords = splitWords(NewText);
  auto GetWordOffset = [](StringRef Line, ArrayRef<StringRef> Words,
                          uint32_t WordIndex) {
    return uint32_t(
        (WordIndex < Words.size() ? Words[WordIndex].begin() : Line.end()) -
        Line.begin());
  };
  auto AddChange = [&](LineChange Change) {
    Changes.push_back({GetWordOffset(OldText, OldWords, Change.OldBegin),
                       GetWordOffset(OldText, OldWords, Change.OldEnd),
                       GetWordOffset(NewText, NewWords, Change.NewBegin),
                       GetWordOffset(NewText, NewWords, Change.NewEnd)});
  };
  // Compare by position if the word counts are equal: a diff would report
  // registers that swap numbers as moved.
  if (OldWords.size() != NewWords.size()) {
    llvm::for_each(diffLines(OldWords, NewWords), AddChange);
    return;
  }
  for (uint32_t I = 0; I < OldWords.size(); ++I)
    if (OldWords[I] != NewWords[I])
      AddChange({I, I + 1, I, I + 1});
}

StringRef OutputLineMapping::getOldSlice(uint32_t Begin, uint32_t End) const {
  return StringRef(OldText).slice(
      collapseBlanks(RawOldLine.take_front(Begin)).size(),
      collapseBlanks(RawOldLine.take_front(End)).size());
}

StringRef OutputLineMapping::mapSlice(StringRef Slice,
                                      bool IsMatchStart) const {
  auto MapOffset = [&](const char *Cursor, bool RoundDown) {
    const uint32_t Offset = Cursor - OldText.data();
    uint32_t MappedOffset = Offset;
    for (const LineChange &Change : Changes) {
      if (Offset < Change.OldBegin ||
          (Offset == Change.OldBegin && (Offset < Change.OldEnd || RoundDown)))
        break;
      MappedOffset = Offset >= Change.OldEnd
                         ? Change.NewEnd + (Offset - Change.OldEnd)
                     : RoundDown ? Change.NewBegin
                                 : Change.NewEnd;
    }
    return MappedOffset;
  };
  return StringRef(NewText).slice(MapOffset(Slice.begin(), IsMatchStart),
                                  MapOffset(Slice.end(), false));
}

static void eraseSubstrings(std::string &Text, StringRef Substring) {
  if (Substring.empty())
    return;
  for (size_t Offset = 0;
       (Offset = Text.find(Substring, Offset)) != std::string::npos;)
    Text.erase(Offset, Substring.size());
}

static std::string normalizeLine(StringRef Line, bool IsAssembly,
                                 const PrintedNames &Names) {
  if (Line.starts_with("    liveins:"))
    return "liveins";
  // Identify a table entry by its id only: a `registers:` entry may now
  // describe another register, and LLVM may wrap a `stack:` entry differently
  // after a rename.
  if (Line.starts_with("  - { id: ") &&
      Line.contains(Names.Scope.empty() ? ", class: " : ", name: "))
    return Line.split(',').first.str();
  std::string NormalizedLine =
      IsAssembly ? normalizeAssemblyLine(Line)
                 : normalizeMIRLine(Line, [](StringRef) { return "%"; });
  auto [ShorterName, LongerName] =
      std::minmax(Names.OldName, Names.NewName,
                  [](StringRef A, StringRef B) { return A.size() < B.size(); });
  eraseSubstrings(NormalizedLine, LongerName);
  eraseSubstrings(NormalizedLine, ShorterName);
  llvm::erase_if(NormalizedLine, [](char C) { return C == '"' || C == '\''; });
  return NormalizedLine;
}

static std::vector<StringRef> splitLinesWithoutBreaks(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty())
    Lines.push_back(takeLine(Text));
  return Lines;
}

OutputMapping::OutputMapping(StringRef OldOutput, StringRef NewOutput,
                             const PrintedNames &Names) {
  if (OldOutput == NewOutput)
    return;
  const bool IsAssembly = isAssembly(OldOutput);
  llvm::BumpPtrAllocator Storage;
  auto NormalizeLines = [&](std::vector<StringRef> Lines) {
    for (StringRef &Line : Lines)
      Line = StringRef(normalizeLine(Line, IsAssembly, Names)).copy(Storage);
    return Lines;
  };
  OldLines = MappedLines = splitLinesWithoutBreaks(OldOutput);
  const std::vector<StringRef> NewLines = splitLinesWithoutBreaks(NewOutput);
  std::vector<LineChange> Hunks =
      diffLines(NormalizeLines(OldLines), NormalizeLines(NewLines));
  Hunks.push_back({uint32_t(OldLines.size()), 0, 0, 0});
  uint32_t OldIndex = 0, NewIndex = 0;
  for (const LineChange &Hunk : Hunks) {
    while (OldIndex < Hunk.OldBegin)
      MappedLines[OldIndex++] = NewLines[NewIndex++];
    OldIndex = Hunk.OldEnd;
    NewIndex = Hunk.NewEnd;
  }
}

std::unique_ptr<OutputLineMapping>
OutputMapping::getLineMapping(uint32_t LineIndex) const {
  if (LineIndex >= OldLines.size() ||
      OldLines[LineIndex] == MappedLines[LineIndex])
    return nullptr;
  return std::make_unique<OutputLineMapping>(OldLines[LineIndex],
                                             MappedLines[LineIndex]);
}

} // namespace mirls
