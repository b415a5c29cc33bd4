#include "mirlib/lit/PythonRegex.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <bit>
#include <bitset>
#include <climits>
#include <optional>
#include <vector>

namespace mirls {

namespace {

constexpr size_t MaxTextSize = 63, MaxPatternSize = 512;

/// For each offset in the text, a bit mask of the offsets at which a match
/// that starts there can end. Composing these needs no backtracking.
using Relation = std::vector<uint64_t>;
using CharSet = std::bitset<256>;

class RegexMatcher {
public:
  RegexMatcher(StringRef Pattern, StringRef Text)
      : RemainingPattern(Pattern), Text(Text) {}

  RegexResult match() {
    const Relation PatternRelation = parseAlternatives();
    if (!RemainingPattern.empty())
      setError(RegexResult::Malformed);
    return Error.value_or(PatternRelation[0] >> Text.size() & 1
                              ? RegexResult::Match
                              : RegexResult::NoMatch);
  }

private:
  void setError(RegexResult Kind) {
    Error = Error.value_or(Kind);
    RemainingPattern = {};
  }
  /// Returns the relation that matches the empty string at each offset that
  /// satisfies \p Predicate.
  Relation createAssertion(llvm::function_ref<bool(size_t)> Predicate) const {
    Relation Result(Text.size() + 1);
    for (size_t I = 0; I < Result.size(); ++I)
      Result[I] = uint64_t(Predicate(I)) << I;
    return Result;
  }
  Relation createIdentity() const {
    return createAssertion([](size_t) { return true; });
  }
  Relation parseAlternatives();
  Relation parseRepetition();
  Relation parseGroup();
  Relation parseAtom();
  bool parseQuantifier(unsigned &Min, unsigned &Max);
  CharSet parseCharacterClass();
  CharSet parseCharacter();

  StringRef RemainingPattern;
  const StringRef Text;
  std::optional<RegexResult> Error;
};

} // namespace

static Relation composeRelations(const Relation &LHS, const Relation &RHS) {
  Relation Result(LHS.size());
  for (size_t I = 0; I < LHS.size(); ++I)
    for (uint64_t EndOffsets = LHS[I]; EndOffsets; EndOffsets &= EndOffsets - 1)
      Result[I] |= RHS[std::countr_zero(EndOffsets)];
  return Result;
}

static void uniteRelations(Relation &Dest, const Relation &Source) {
  for (size_t I = 0; I < Dest.size(); ++I)
    Dest[I] |= Source[I];
}

static size_t findFirstMember(const CharSet &Set) {
  size_t C = 0;
  while (C < Set.size() && !Set[C])
    ++C;
  return C;
}

CharSet RegexMatcher::parseCharacter() {
  const bool IsEscaped = RemainingPattern.consume_front("\\");
  CharSet Set;
  if (RemainingPattern.empty()) {
    setError(RegexResult::Malformed);
    return Set;
  }
  const char C = RemainingPattern.front();
  RemainingPattern = RemainingPattern.drop_front();
  if (!IsEscaped || !llvm::isAlnum(C))
    return Set.set(uint8_t(C));
  const char Class = llvm::toLower(C);
  if (!StringRef("dsw").contains(Class))
    setError(RegexResult::Unsupported);
  for (char Member = 0; Member < SCHAR_MAX; ++Member)
    Set[Member] = Class == 'd'   ? llvm::isDigit(Member)
                  : Class == 's' ? llvm::isSpace(Member)
                                 : llvm::isAlnum(Member) || Member == '_';
  return C == Class ? Set : ~Set;
}

CharSet RegexMatcher::parseCharacterClass() {
  const bool IsNegated = RemainingPattern.consume_front("^");
  CharSet Set;
  do {
    const CharSet LowerBound = parseCharacter();
    Set |= LowerBound;
    if (RemainingPattern.starts_with("-]") ||
        !RemainingPattern.consume_front("-"))
      continue;
    const CharSet UpperBound = parseCharacter();
    const size_t FirstChar = findFirstMember(LowerBound),
                 LastChar = findFirstMember(UpperBound);
    if (LowerBound.count() != 1 || UpperBound.count() != 1 ||
        FirstChar > LastChar)
      setError(RegexResult::Malformed);
    for (size_t C = FirstChar; !Error && C <= LastChar; ++C)
      Set.set(C);
  } while (!Error && !RemainingPattern.consume_front("]"));
  return IsNegated ? ~Set : Set;
}

Relation RegexMatcher::parseGroup() {
  const bool IsPositive = RemainingPattern.consume_front("?=");
  const bool IsLookahead = IsPositive || RemainingPattern.consume_front("?!");
  if (!IsLookahead && !RemainingPattern.consume_front("?:") &&
      RemainingPattern.starts_with("?"))
    setError(RegexResult::Unsupported);
  Relation Body = parseAlternatives();
  if (!RemainingPattern.consume_front(")"))
    setError(RegexResult::Malformed);
  if (!IsLookahead)
    return Body;
  return createAssertion(
      [&](size_t I) { return (Body[I] != 0) == IsPositive; });
}

Relation RegexMatcher::parseAtom() {
  if (RemainingPattern.consume_front("("))
    return parseGroup();
  if (RemainingPattern.consume_front("^"))
    return createAssertion([](size_t I) { return I == 0; });
  if (RemainingPattern.consume_front("$"))
    return createAssertion([&](size_t I) { return I == Text.size(); });
  const CharSet Set = RemainingPattern.consume_front(".") ? ~CharSet()
                      : RemainingPattern.consume_front("[")
                          ? parseCharacterClass()
                          : parseCharacter();
  Relation Result(Text.size() + 1);
  for (size_t I = 0; I < Text.size(); ++I)
    Result[I] = uint64_t(Set[uint8_t(Text[I])]) << (I + 1);
  return Result;
}

/// A brace that starts no `{m}` or `{m,n}` is a literal.
bool RegexMatcher::parseQuantifier(unsigned &Min, unsigned &Max) {
  if (!RemainingPattern.empty() &&
      StringRef("*+?").contains(RemainingPattern.front())) {
    Min = RemainingPattern.front() == '+';
    Max = RemainingPattern.front() == '?' ? 1 : UINT_MAX;
    RemainingPattern = RemainingPattern.drop_front();
    return true;
  }
  StringRef Lookahead = RemainingPattern;
  if (!Lookahead.consume_front("{") || Lookahead.starts_with("}"))
    return false;
  if (Lookahead.consumeInteger(10, Min))
    Min = 0;
  Max = Min;
  if (Lookahead.consume_front(",") && Lookahead.consumeInteger(10, Max))
    Max = UINT_MAX;
  if (!Lookahead.consume_front("}"))
    return false;
  RemainingPattern = Lookahead;
  return true;
}

Relation RegexMatcher::parseRepetition() {
  unsigned Min = 0, Max = 0;
  const bool IsAnchor = StringRef("^$").contains(RemainingPattern.front());
  if (parseQuantifier(Min, Max))
    setError(RegexResult::Malformed);
  Relation Atom = parseAtom();
  if (!parseQuantifier(Min, Max))
    return Atom;
  if (IsAnchor || Min > Max)
    setError(RegexResult::Malformed);
  // Laziness does not change a full match, but a possessive quantifier does.
  if (!RemainingPattern.consume_front("?") && RemainingPattern.starts_with("+"))
    setError(RegexResult::Unsupported);

  // Beyond this count, every further iteration matches the empty string.
  const unsigned MaxCount = Text.size() + 1;
  Relation Result(Atom.size()), Power = createIdentity();
  for (unsigned Count = 0; Count <= std::min(Max, MaxCount); ++Count) {
    if (Count >= std::min(Min, MaxCount))
      uniteRelations(Result, Power);
    Power = composeRelations(Power, Atom);
  }
  return Result;
}

Relation RegexMatcher::parseAlternatives() {
  Relation Result(Text.size() + 1);
  do {
    Relation Sequence = createIdentity();
    while (!RemainingPattern.empty() &&
           !StringRef("|)").contains(RemainingPattern.front()))
      Sequence = composeRelations(Sequence, parseRepetition());
    uniteRelations(Result, Sequence);
  } while (RemainingPattern.consume_front("|"));
  return Result;
}

RegexResult matchPythonRegex(StringRef Pattern, StringRef Text) {
  if (Pattern.size() > MaxPatternSize || Text.size() > MaxTextSize)
    return RegexResult::Unsupported;
  return RegexMatcher(Pattern, Text).match();
}

} // namespace mirls
