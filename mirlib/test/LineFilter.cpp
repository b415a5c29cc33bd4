#include "mirlib/test/LineFilter.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using llvm::createStringError;

namespace mirls {

/// Returns the POSIX form of `\d`, `\s` or `\w` for use inside brackets, or an
/// empty string for any other escape.
static StringRef getCharacterClass(char EscapedChar) {
  return EscapedChar == 'd'   ? "0-9"
         : EscapedChar == 's' ? "[:space:]"
         : EscapedChar == 'w' ? "[:alnum:]_"
                              : "";
}

static llvm::Expected<std::string> translateEscape(char EscapedChar,
                                                   bool IsInBrackets) {
  if (EscapedChar == 't')
    return "\t";
  if (!llvm::isAlnum(EscapedChar))
    return IsInBrackets ? std::string("[.") + EscapedChar + ".]"
                        : std::string("\\") + EscapedChar;
  const std::string Class = getCharacterClass(llvm::toLower(EscapedChar)).str();
  if (!Class.empty() && !IsInBrackets)
    return (llvm::isUpper(EscapedChar) ? "[^" : "[") + Class + "]";
  if (!Class.empty() && llvm::isLower(EscapedChar))
    return Class;
  if (EscapedChar == 'b' && !IsInBrackets)
    return "([[:<:]]|[[:>:]])";
  return createStringError(formatv("'\\{0}' is not supported", EscapedChar));
}

/// Converts \p Pattern from Python's regex syntax to POSIX extended syntax.
static llvm::Expected<std::string> translateRegex(StringRef Pattern) {
  // Each bounded repetition copies its operand, so the repetition counts
  // multiply.
  constexpr uint64_t MaxExpandedSize = 10000;
  uint64_t ExpandedSize = Pattern.size();
  std::string PosixPattern;
  bool IsInBrackets = false;
  while (!Pattern.empty()) {
    const char C = Pattern.front();
    Pattern = Pattern.drop_front();
    if (C == '\\' && !Pattern.empty()) {
      llvm::Expected<std::string> Escape =
          translateEscape(Pattern.front(), IsInBrackets);
      if (!Escape)
        return Escape.takeError();
      PosixPattern += *Escape;
      Pattern = Pattern.drop_front();
      continue;
    }
    PosixPattern += C;
    if (IsInBrackets) {
      IsInBrackets = C != ']';
    } else if (C == '[') {
      IsInBrackets = true;
      for (StringRef Literal : {"^", "]"})
        if (Pattern.consume_front(Literal))
          PosixPattern += Literal;
    } else if (C == '(') {
      if (!Pattern.consume_front("?:") && Pattern.starts_with("?"))
        return createStringError("'(" + Pattern.take_front(2) +
                                 "' is not supported");
    } else if (StringRef("*+?}").contains(C)) {
      // Laziness does not change whether a line matches.
      Pattern.consume_front("?");
    } else if (C == '{') {
      uint32_t RepeatCount = 1;
      for (StringRef Bound : llvm::split(Pattern.split('}').first, ','))
        (void)Bound.getAsInteger(10, RepeatCount);
      ExpandedSize *= std::max(1U, RepeatCount);
    }
    if (ExpandedSize > MaxExpandedSize)
      return createStringError(
          "the repetition counts in the regex are too large");
  }
  return PosixPattern;
}

llvm::Error LineFilter::addFilter(FilterKind Kind, StringRef Pattern) {
  llvm::Expected<std::string> PosixPattern = translateRegex(Pattern);
  if (!PosixPattern)
    return PosixPattern.takeError();
  llvm::Regex CompiledRegex(*PosixPattern);
  if (std::string Message; !CompiledRegex.isValid(Message))
    return createStringError(Message);
  Filters.emplace_back(Kind, std::move(CompiledRegex));
  return llvm::Error::success();
}

bool LineFilter::shouldKeepLine(StringRef Line) const {
  for (const auto &[Kind, Regex] : Filters)
    if (Kind != ExcludeAfter && Regex.match(Line))
      return Kind == Include;
  return !llvm::is_contained(llvm::make_first_range(Filters), Include);
}

bool LineFilter::skipsLines() const {
  return llvm::any_of(
      Filters, [](const auto &Filter) { return Filter.first != ExcludeAfter; });
}

std::vector<StringRef>
LineFilter::selectLines(ArrayRef<StringRef> Lines) const {
  std::vector<StringRef> Result;
  for (StringRef Line : Lines) {
    if (shouldKeepLine(Line))
      Result.push_back(Line);
    if (llvm::any_of(Filters, [&](const auto &Filter) {
          return Filter.first == ExcludeAfter && Filter.second.match(Line);
        }))
      break;
  }
  return Result;
}

std::string LineFilter::filterLines(StringRef Body) const {
  std::string Result;
  for (StringRef Line : selectLines(llvm::to_vector(llvm::split(Body, '\n'))))
    if (!Line.trim().empty())
      (Result += Line) += '\n';
  return Result;
}

} // namespace mirls
