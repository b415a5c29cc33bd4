#include "mirlib/lint/IgnoredDirectives.h"
#include "mirlib/source/DocumentComments.h"
#include "mirlib/support/Spelling.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static bool isLowerCaseWord(StringRef Word) {
  Word = Word.rtrim(",.");
  return !Word.empty() && llvm::all_of(Word, llvm::isLower);
}

/// Returns true if \p Pattern starts with two lowercase words or contains three
/// consecutive ones.
static bool isProse(StringRef Pattern) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Pattern, Words);
  size_t ConsecutiveWordCount = 0;
  for (auto [I, Word] : llvm::enumerate(Words)) {
    ConsecutiveWordCount = isLowerCaseWord(I == 0 ? Word.lower() : Word)
                               ? ConsecutiveWordCount + 1
                               : 0;
    if (ConsecutiveWordCount == 3 ||
        (ConsecutiveWordCount == 2 && I == 1 && !Word.ends_with(",")))
      return true;
  }
  return false;
}

static bool isLikelyMIR(StringRef Pattern) {
  return !isProse(Pattern) &&
         (Pattern.find_first_of("$%") != StringRef::npos ||
          Pattern.contains("[[") || Pattern.contains("{{") ||
          Pattern.starts_with("name:") || Pattern.starts_with("bb."));
}

/// Returns true if \p Pattern starts with a mnemonic and two operands.
static bool isLikelyAssembly(StringRef Pattern) {
  const auto [Mnemonic, Operands] = llvm::getToken(Pattern);
  const auto [FirstOperand, Rest] = llvm::getToken(Operands);
  return FirstOperand.ends_with(",") && !Rest.empty() &&
         llvm::isLower(Mnemonic.front()) && llvm::isAlnum(Mnemonic.back()) &&
         !isProse(Rest.ltrim());
}

/// Returns true if \p Word is an annotation such as FIXME, or a disabled
/// directive such as `TODO-CHECK` or `XCHECK`.
static bool isAnnotationPrefix(StringRef Word) {
  for (StringRef Marker : {"TODO", "FIXME", "NOTE", "XXX", "DISABLED"})
    if (Word.contains_insensitive(Marker))
      return true;
  return llvm::is_contained({"XUN", "XRUN", "COM", "REQUIRES", "XFAIL",
                             "WARNING", "BUG", "HACK", "UNSUPPORTED", "DEFINE",
                             "REDEFINE"},
                            Word) ||
         Word.starts_with_insensitive("XCHECK") || Word.ends_with("-RUN");
}

/// Returns the directive suffix that \p Suffix, the text after a prefix, is a
/// misspelling of.
static std::optional<std::string> findCorrectedSuffix(StringRef Suffix) {
  if (Suffix.empty())
    return "";
  std::string NormalizedSuffix = "-" + Suffix.ltrim("-_").upper();
  const std::vector<std::string> ValidSuffixes(getDirectiveSuffixes().begin(),
                                               getDirectiveSuffixes().end());
  if (llvm::is_contained(ValidSuffixes, NormalizedSuffix))
    return NormalizedSuffix;
  // A single edit can turn a short suffix into an unrelated word, as in
  // CHECK-NOP.
  const std::optional<std::string> ClosestSuffix =
      findClosestSpelling(NormalizedSuffix, ValidSuffixes);
  if (!ClosestSuffix || Suffix.size() == Suffix.ltrim("-_").size())
    return std::nullopt;
  const bool IsPermutation =
      std::is_permutation(NormalizedSuffix.begin(), NormalizedSuffix.end(),
                          ClosestSuffix->begin(), ClosestSuffix->end());
  const bool IsSingleEdit =
      StringRef(NormalizedSuffix).edit_distance(*ClosestSuffix) == 1;
  return IsPermutation || (IsSingleEdit && ClosestSuffix->size() > 4)
             ? ClosestSuffix
             : std::nullopt;
}

/// Returns the directive name that \p Check is a misspelling of, or an empty
/// string.
static std::string findCorrectedName(const CheckDirective &Check,
                                     ArrayRef<std::string> Prefixes) {
  for (const std::string &Prefix : Prefixes)
    if (StringRef Remaining = Check.getName();
        Remaining.consume_front_insensitive(Prefix))
      if (std::optional<std::string> Suffix = findCorrectedSuffix(Remaining))
        return Prefix + *Suffix;
  // Only correct to CHECK: other prefixes may intentionally differ by one
  // letter, as RV32I and RV32F do.
  const std::string DefaultPrefix = "CHECK";
  const std::string UpperPrefix = Check.Prefix.upper();
  if (llvm::is_contained(Prefixes, DefaultPrefix) &&
      UpperPrefix.front() == 'C' &&
      !StringRef(UpperPrefix).starts_with(DefaultPrefix) &&
      findClosestSpelling(UpperPrefix, DefaultPrefix) &&
      UpperPrefix.size() >= 4 &&
      (StringRef(UpperPrefix).edit_distance(DefaultPrefix) == 1 ||
       std::is_permutation(UpperPrefix.begin(), UpperPrefix.end(),
                           DefaultPrefix.begin(), DefaultPrefix.end())))
    return DefaultPrefix + Check.Suffix.str();
  return "";
}

static std::optional<IgnoredDirective>
classifyRunLine(const CheckDirective &Line) {
  const StringRef Command = Line.Pattern;
  // LLVM's tests disable a RUN line by spelling it `run:`.
  if (Line.Prefix == "run" ||
      (!Command.starts_with("llc ") && !Command.starts_with("not ")))
    return std::nullopt;
  if (Line.Prefix != "RUN")
    return Line.Colon.empty() || !Command.contains("%s")
               ? std::nullopt
               : std::optional(IgnoredDirective{IgnoredDirective::Misspelled,
                                                Line, "RUN"});
  if (Line.Colon.empty() || Line.Colon.begin() != Line.Prefix.end())
    return IgnoredDirective{IgnoredDirective::MissingColon, Line};
  return std::nullopt;
}

static std::optional<IgnoredDirective>
classifyDirective(const CheckDirective &Check, ArrayRef<std::string> Prefixes,
                  bool IsNextToDirective) {
  if (Check.getName().equals_insensitive("RUN"))
    return classifyRunLine(Check);
  const bool HasSuffix = !Check.Suffix.empty();
  const bool IsUpperCase = llvm::none_of(Check.getName(), llvm::isLower);
  const bool HasDefaultPrefix = Check.Prefix.starts_with("CHECK");
  if (llvm::is_contained(Prefixes, Check.Prefix) &&
      Check.Kind != CheckDirective::Invalid) {
    // A directive such as `CHECK(if supported):` is intentionally disabled.
    if (*Check.Modifiers.end() == '(')
      return std::nullopt;
    const bool IsCode = HasDefaultPrefix
                            ? !Check.Pattern.empty() && !isProse(Check.Pattern)
                            : isLikelyMIR(Check.Pattern);
    if (HasSuffix || IsCode || !Check.Colon.empty())
      return IgnoredDirective{IgnoredDirective::MissingColon, Check};
    return std::nullopt;
  }
  if (Check.Colon.empty() || isAnnotationPrefix(Check.Prefix))
    return std::nullopt;

  const bool IsOneWord = llvm::all_of(Check.getName(), llvm::isAlpha);
  if (!IsUpperCase && IsOneWord &&
      (Check.Pattern.empty() || isProse(Check.Pattern)))
    return std::nullopt;
  if (std::string CorrectedName = findCorrectedName(Check, Prefixes);
      !CorrectedName.empty())
    return IgnoredDirective{IgnoredDirective::Misspelled, Check,
                            std::move(CorrectedName)};
  if (HasSuffix || HasDefaultPrefix ||
      (IsUpperCase &&
       (isLikelyMIR(Check.Pattern) || isLikelyAssembly(Check.Pattern) ||
        (IsNextToDirective && !Check.Pattern.empty() &&
         !isProse(Check.Pattern)))))
    return IgnoredDirective{IgnoredDirective::InactivePrefix, Check};
  return std::nullopt;
}

static std::vector<IgnoredDirective>
findIgnoredDirectives(const Document &Doc, const CheckPrefixes &Prefixes) {
  std::vector<IgnoredDirective> Result;
  const CheckDirectives ActiveDirectives = getCheckDirectives(Doc, Prefixes);
  const CheckDirectives Comments = getDirectiveLikeComments(Doc);
  auto It = ActiveDirectives->begin();
  for (const CheckDirective &Comment : *Comments) {
    // Both texts extend to the end of their line, so equal ends identify the
    // same line.
    while (It != ActiveDirectives->end() && It->Text.end() < Comment.Text.end())
      ++It;
    if (It != ActiveDirectives->end() && It->Text.end() == Comment.Text.end() &&
        It->Kind != CheckDirective::Invalid)
      continue;
    auto IsAdjacent = [&](const CheckDirective &Other) {
      return Other.Kind != CheckDirective::Comment &&
             llvm::AbsoluteDifference(
                 Doc.getPosition(Other.Text.begin()).Line,
                 Doc.getPosition(Comment.Text.begin()).Line) == 1;
    };
    const bool IsNextToDirective =
        (It != ActiveDirectives->end() && IsAdjacent(*It)) ||
        (It != ActiveDirectives->begin() && IsAdjacent(*std::prev(It)));
    if (std::optional<IgnoredDirective> Entry =
            classifyDirective(Comment, Prefixes.Checks, IsNextToDirective))
      Result.push_back(std::move(*Entry));
  }
  return Result;
}

static bool hasUnknownPrefixes(const TestScript &Script) {
  size_t FileCheckCount = 0;
  for (const RunLine &Run : Script.RunLines)
    FileCheckCount += StringRef(StringRef(Run.Text).lower()).count("filecheck");
  return FileCheckCount != Script.FileCheckCommands.size() ||
         llvm::any_of(Script.RunLines, std::mem_fn(&RunLine::IsConditional)) ||
         llvm::any_of(Script.FileCheckCommands, [](const auto &Command) {
           return !Command.ChecksTestFile ||
                  llvm::any_of(Command.Prefixes.Checks, [](StringRef Prefix) {
                    return Prefix.contains('%');
                  });
         });
}

void forEachIgnoredDirective(
    const FileContext &C, IgnoredDirective::IgnoredKind Kind,
    llvm::function_ref<void(const Section &, const IgnoredDirective &)>
        Callback) {
  const TestScript &Script = C.File.getTestScript();
  if ((Script.RunLines.empty() && Kind == IgnoredDirective::InactivePrefix) ||
      hasUnknownPrefixes(Script))
    return;
  const CheckPrefixes Prefixes = Script.getCheckPrefixes();
  const auto DirectivesBySection =
      C.summarizeDocuments<std::vector<IgnoredDirective>>(
          CacheKey(Prefixes), [&](const Document &Doc) {
            return findIgnoredDirectives(Doc, Prefixes);
          });
  for (auto [S, SectionDirectives] :
       llvm::zip_equal(C.File.getSections(), DirectivesBySection))
    for (const IgnoredDirective &Entry : *SectionDirectives)
      if (Entry.Kind == Kind)
        Callback(S, Entry);
}

} // namespace mirls
