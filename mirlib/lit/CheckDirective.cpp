#include "mirlib/lit/CheckDirective.h"
#include "mirlib/support/CacheKey.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// In the order of DirectiveKind, from Next.
constexpr StringRef Suffixes[] = {"-NEXT", "-SAME",  "-NOT",
                                  "-DAG",  "-LABEL", "-EMPTY"};
constexpr StringRef CountSuffix = "-COUNT-";

ArrayRef<StringRef> getDirectiveSuffixes() { return Suffixes; }

bool isPrefixChar(char C) { return llvm::isAlnum(C) || C == '-' || C == '_'; }

static bool isInvalidNotCombination(StringRef Suffix) {
  return (Suffix.consume_front("-NOT") || Suffix.consume_back("-NOT")) &&
         llvm::is_contained({"-DAG", "-NEXT", "-SAME", "-EMPTY"}, Suffix);
}

/// Returns std::nullopt if FileCheck does not treat a word with \p Suffix as a
/// directive.
static std::optional<CheckDirective::DirectiveKind>
parseDirectiveKind(StringRef Suffix) {
  if (Suffix.empty())
    return CheckDirective::Plain;
  if (const auto *It = llvm::find(Suffixes, Suffix); It != std::end(Suffixes))
    return CheckDirective::DirectiveKind(CheckDirective::Next +
                                         (It - Suffixes));
  if (Suffix.consume_front(CountSuffix)) {
    int32_t Count = 0;
    return Suffix.getAsInteger(10, Count) || Count <= 0
               ? CheckDirective::Invalid
               : CheckDirective::Count;
  }
  if (isInvalidNotCombination(Suffix) ||
      (Suffix.consume_front("_") && parseDirectiveKind("-" + Suffix.str())))
    return CheckDirective::Invalid;
  return std::nullopt;
}

static StringRef consumeModifiers(StringRef &Remaining) {
  StringRef Lookahead = Remaining;
  bool IsList = Lookahead.consume_front("{");
  do {
    Lookahead = Lookahead.ltrim();
    IsList = IsList && Lookahead.consume_front("LITERAL");
    Lookahead = Lookahead.ltrim();
  } while (IsList && Lookahead.consume_front(","));
  if (!IsList || !Lookahead.consume_front("}"))
    Lookahead = Remaining;
  StringRef Modifiers = Remaining.drop_back(Lookahead.size());
  Remaining = Lookahead;
  return Modifiers;
}

/// \p Line starts with a word, \p PrefixSize bytes of which are the prefix.
static CheckDirective splitDirective(StringRef Line, size_t PrefixSize) {
  CheckDirective Directive;
  StringRef Remaining = Line.drop_front(PrefixSize).drop_while(isPrefixChar);
  Directive.Prefix = Line.take_front(PrefixSize);
  Directive.Suffix = sliceBetween(Directive.Prefix.end(), Remaining.begin());
  Directive.Modifiers = consumeModifiers(Remaining);
  StringRef Lookahead = Remaining.drop_while(isBlank);
  Directive.Colon = Lookahead.starts_with(":") ? Lookahead.take_front()
                                               : Remaining.take_front(0);
  Directive.Text = Line.rtrim(" \t");
  Directive.Pattern =
      Directive.Text.substr(Directive.Colon.end() - Line.begin()).ltrim(" \t");
  return Directive;
}

/// Parses \p Line, which starts with \p Prefix, as FileCheck does.
static std::optional<CheckDirective>
parseDirective(StringRef Line, StringRef Prefix, bool IsComment) {
  CheckDirective Directive = splitDirective(Line, Prefix.size());
  bool HasColon = !Directive.Colon.empty() &&
                  Directive.Colon.begin() == Directive.Modifiers.end();
  std::optional<CheckDirective::DirectiveKind> Kind =
      parseDirectiveKind(Directive.Suffix);
  if (IsComment) {
    if (!Line.drop_front(Prefix.size()).starts_with(":"))
      return std::nullopt;
    Kind = CheckDirective::Comment;
  } else if (!HasColon) {
    if (!Directive.Suffix.starts_with(CountSuffix))
      return std::nullopt;
    Kind = CheckDirective::Invalid;
  }
  if (!Kind)
    return std::nullopt;
  Directive.Kind = *Kind;
  return Directive;
}

namespace {

struct PrefixSearch {
  StringRef Prefix;
  bool IsComment;
  /// The offset of the next occurrence of Prefix.
  size_t Offset;
};

} // namespace

std::vector<CheckDirective> findCheckDirectives(StringRef Text,
                                                const CheckPrefixes &Prefixes) {
  SmallVector<PrefixSearch> Searches;
  for (const auto *List : {&Prefixes.Checks, &Prefixes.Comments})
    for (StringRef Prefix : *List)
      if (!Prefix.empty())
        Searches.push_back(
            {Prefix, List == &Prefixes.Comments, Text.find(Prefix)});

  std::vector<CheckDirective> Directives;
  StringRef Line = Text.take_front(0);
  while (!Searches.empty()) {
    // If several prefixes start at the same offset, FileCheck tries the
    // longest.
    const PrefixSearch NearestMatch = *llvm::min_element(
        Searches, [](const PrefixSearch &A, const PrefixSearch &B) {
          return std::pair(A.Offset, B.Prefix.size()) <
                 std::pair(B.Offset, A.Prefix.size());
        });
    if (NearestMatch.Offset == StringRef::npos)
      break;
    StringRef Remaining = Text.substr(NearestMatch.Offset);
    Line = Remaining.begin() < Line.end()
               ? sliceBetween(Remaining.begin(), Line.end())
               : takeLine(Remaining);
    size_t ResumeOffset =
        NearestMatch.Offset +
        std::max<size_t>(Line.take_while(isPrefixChar).size(), 1);
    if (NearestMatch.Offset == 0 ||
        !isPrefixChar(Text[NearestMatch.Offset - 1]))
      if (auto Directive = parseDirective(Line, NearestMatch.Prefix,
                                          NearestMatch.IsComment)) {
        Directives.push_back(*Directive);
        ResumeOffset = NearestMatch.Offset + Line.size();
      }
    for (PrefixSearch &Search : Searches)
      if (Search.Offset < ResumeOffset)
        Search.Offset = Text.find(Search.Prefix, ResumeOffset);
  }
  return Directives;
}

/// Parses \p Comment, using the shortest prefix that leaves a known suffix.
static CheckDirective parseCommentAsDirective(StringRef Comment) {
  StringRef Word = Comment.take_while(isPrefixChar);
  size_t PrefixSize = Word.size();
  constexpr size_t MaxSuffixLength = sizeof("-COUNT-2147483647");
  for (size_t I = Word.size() - std::min(Word.size() - 1, MaxSuffixLength);
       I < PrefixSize; ++I)
    if (!llvm::isAlnum(Word[I]) && parseDirectiveKind(Word.substr(I)))
      PrefixSize = I;
  CheckDirective Directive = splitDirective(Comment, PrefixSize);
  Directive.Kind =
      Word == "RUN" || Word == "COM"
          ? CheckDirective::Comment
          : parseDirectiveKind(Directive.Suffix).value_or(Directive.Kind);
  return Directive;
}

std::vector<CheckDirective> findDirectiveLikeComments(StringRef Text) {
  std::vector<CheckDirective> Comments;
  while (!Text.empty()) {
    StringRef Line = takeLine(Text);
    StringRef Comment =
        Line.substr(std::min(Line.find('#'), Line.find(';'))).ltrim("#; \t");
    if (!Comment.empty() && llvm::isAlnum(Comment.front()))
      Comments.push_back(parseCommentAsDirective(Comment));
  }
  return Comments;
}

uint64_t CheckPrefixes::getHash() const {
  return CacheKey(Checks, Comments).getHash();
}

} // namespace mirls
