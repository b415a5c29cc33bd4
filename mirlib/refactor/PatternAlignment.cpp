#include "mirlib/refactor/PatternAlignment.h"
#include "mirlib/refactor/NormalizeOutput.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

bool MatchSegment::matchesOnlyNumbers() const {
  if (!Part || Part->IsNumeric)
    return Part.has_value();
  StringRef Regex = Part->Body;
  Regex.consume_front("%");
  return Part->Kind != PatternPart::Use &&
         (Regex.consume_front("[0-9]") || Regex.consume_front("[[:digit:]]")) &&
         Regex.ltrim("+*").empty();
}

SmallVector<MatchSegment, 8>
splitIntoSegments(const CheckDirective &Directive) {
  SmallVector<MatchSegment, 8> Segments;
  const char *ConsumedEnd = Directive.Pattern.begin();
  auto AddTextUpTo = [&](const char *End) {
    if (ConsumedEnd != End)
      Segments.push_back({sliceBetween(ConsumedEnd, End)});
  };
  for (const PatternPart &Part : parsePatternParts(Directive)) {
    AddTextUpTo(Part.Text.begin());
    Segments.push_back({Part.Text, Part});
    ConsumedEnd = Part.Text.end();
  }
  AddTextUpTo(Directive.Pattern.end());
  return Segments;
}

/// Returns the prefix of \p Input that \p Segment must match, if its length is
/// unambiguous. Sets \p IsMatch to whether it does match.
static std::optional<StringRef>
findUniqueMatch(const MatchSegment &Segment, StringRef Input, bool &IsMatch) {
  if (!Segment.Part) {
    const std::string Text = collapseBlanks(Segment.Text);
    IsMatch = Input.starts_with(Text);
    return Input.take_front(Text.size());
  }
  if (!Segment.matchesOnlyNumbers() || Segment.Part->IsNumeric)
    return std::nullopt;
  StringRef Remaining = Input;
  IsMatch =
      !Segment.Part->Body.starts_with("%") || Remaining.consume_front("%");
  StringRef Digits = Remaining.take_while(llvm::isDigit);
  IsMatch &= !Digits.empty();
  return mergeSlices(Input, Digits);
}

static bool alignRecursively(llvm::MutableArrayRef<MatchSegment> Segments,
                             StringRef Input, unsigned &RemainingSteps) {
  if (Segments.empty())
    return Input.trim(' ').empty();
  auto TryMatchLength = [&](size_t Size) {
    Segments.front().MatchedText = Input.take_front(Size);
    if (!RemainingSteps)
      return false;
    --RemainingSteps;
    return alignRecursively(Segments.drop_front(), Input.drop_front(Size),
                            RemainingSteps);
  };
  bool IsMatch = true;
  if (std::optional<StringRef> UniqueMatch =
          findUniqueMatch(Segments.front(), Input, IsMatch))
    return IsMatch && TryMatchLength(UniqueMatch->size());
  for (size_t Size = 0; Size <= Input.size() && RemainingSteps; ++Size)
    if (TryMatchLength(Size))
      return true;
  return false;
}

bool alignSegments(llvm::MutableArrayRef<MatchSegment> Segments,
                   StringRef MatchedText) {
  // MaxSteps limits the run time, and MaxSegments limits the recursion depth.
  constexpr unsigned MaxSteps = 100000, MaxSegments = 2000;
  unsigned RemainingSteps = MaxSteps;
  // With --match-full-lines, a match includes the line's indentation.
  return Segments.size() <= MaxSegments &&
         (alignRecursively(Segments, MatchedText, RemainingSteps) ||
          alignRecursively(Segments, MatchedText.ltrim(' '), RemainingSteps));
}

} // namespace mirls
