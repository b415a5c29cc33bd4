#include "mirlib/lit/Substitutions.h"
#include "mirlib/lit/TestPaths.h"
#include "mirlib/support/Limits.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

size_t findSubstitution(StringRef Text, StringRef Name, size_t Start) {
  for (size_t I = Start; (I = Text.find('%', I)) != StringRef::npos;) {
    if (Text.substr(I).starts_with(Name))
      return I;
    I += Text.substr(I).starts_with("%%") ? 2 : 1;
  }
  return StringRef::npos;
}

/// Appends the bytes [Begin, End) of \p Source to \p Dest; \p End may be npos.
static void appendSlice(LocatedText &Dest, const LocatedText &Source,
                        size_t Begin, size_t End) {
  const StringRef Slice = StringRef(Source.Text).slice(Begin, End);
  Dest.Text += Slice;
  llvm::append_range(Dest.Origins,
                     ArrayRef(Source.Origins).slice(Begin, Slice.size()));
}

/// Consumes `)`, `+1)` or ` - 1)` from \p Remaining, and returns the line
/// offset.
static std::optional<int64_t> consumeLineOffset(StringRef &Remaining) {
  if (Remaining.consume_front(")"))
    return 0;
  Remaining = Remaining.ltrim(' ');
  const bool IsNegative = Remaining.consume_front("-");
  if (!IsNegative && !Remaining.consume_front("+"))
    return std::nullopt;
  Remaining = Remaining.ltrim(' ');
  uint32_t Offset = 0;
  if (Remaining.consumeInteger(10, Offset) || !Remaining.consume_front(")"))
    return std::nullopt;
  return IsNegative ? -int64_t(Offset) : int64_t(Offset);
}

void substituteLineNumbers(LocatedText &Line) {
  constexpr llvm::StringLiteral LinePrefix = "%(line";
  const StringRef Text = Line.Text;
  LocatedText Result;
  size_t CopiedEnd = 0;
  for (size_t I = 0; (I = Text.find(LinePrefix, I)) != StringRef::npos; ++I) {
    StringRef Remaining = Text.substr(I + LinePrefix.size());
    const std::optional<int64_t> Offset = consumeLineOffset(Remaining);
    if (!Offset)
      continue;
    const Position Origin = Line.Origins[I];
    appendSlice(Result, Line, CopiedEnd, I);
    Result.appendReplacement(std::to_string(Origin.Line + 1 + *Offset), Origin);
    CopiedEnd = Text.size() - Remaining.size();
  }
  if (CopiedEnd == 0)
    return;
  appendSlice(Result, Line, CopiedEnd, StringRef::npos);
  Line = std::move(Result);
}

namespace {

class ConditionalExpander {
public:
  ConditionalExpander(const LocatedText &Line, const FeatureSet &Features)
      : Line(Line), Remaining(Line.Text), Features(Features) {}

  /// Consumes text to the end of the line, or through the `%}` of a branch if
  /// \p Depth is not zero. Appends it to the result if \p IsSelected.
  void expandText(bool IsSelected, unsigned Depth);

  ConditionalExpansion Result;
  std::string Error;

private:
  void expandConditional(bool IsSelected, unsigned Depth);
  void setError(const Twine &Message) {
    if (Error.empty())
      Error = Message.str();
    Remaining = {};
  }

  const LocatedText &Line;
  StringRef Remaining;
  const FeatureSet &Features;
};

} // namespace

void ConditionalExpander::expandText(bool IsSelected, unsigned Depth) {
  while (!Remaining.empty()) {
    if (Depth > 0 && Remaining.consume_front("%}"))
      return;
    if (Remaining.consume_front("%if ")) {
      expandConditional(IsSelected, Depth + 1);
      continue;
    }
    const size_t Offset = Line.Text.size() - Remaining.size();
    const size_t Size = Remaining.starts_with("%%") ? 2 : 1;
    if (IsSelected)
      appendSlice(Result.Line, Line, Offset, Offset + Size);
    Remaining = Remaining.drop_front(Size);
  }
  if (Depth > 0)
    setError("expected '%}' at the end of a '%if' branch");
}

void ConditionalExpander::expandConditional(bool IsSelected, unsigned Depth) {
  if (Depth > limits::MaxNestingDepth)
    return setError("'%if' is nested too deeply");
  const size_t BranchOffset = Remaining.find("%{");
  if (BranchOffset == StringRef::npos)
    return setError("expected '%{' after the condition of '%if'");
  const StringRef Condition = Remaining.take_front(BranchOffset).trim();
  Remaining = Remaining.drop_front(BranchOffset + 2);
  const ConditionValue Value = evaluateCondition(Condition, Features);
  if (Value == ConditionValue::Malformed)
    return setError("cannot parse the condition '" + Condition + "'");
  if (IsSelected && Value == ConditionValue::Unknown &&
      Result.UnknownCondition.empty())
    Result.UnknownCondition = Condition;

  expandText(IsSelected && Value == ConditionValue::True, Depth);
  StringRef ElseText = Remaining.ltrim();
  if (!ElseText.consume_front("%else"))
    return;
  Remaining = ElseText.ltrim();
  if (!Remaining.consume_front("%{"))
    return setError("expected '%{' after '%else'");
  expandText(IsSelected && Value != ConditionValue::True, Depth);
}

std::expected<ConditionalExpansion, std::string>
expandConditionals(const LocatedText &Line, const FeatureSet &Features) {
  ConditionalExpander Expander(Line, Features);
  Expander.expandText(/*IsSelected=*/true, /*Depth=*/0);
  if (!Expander.Error.empty())
    return std::unexpected(std::move(Expander.Error));
  return std::move(Expander.Result);
}

static bool isMacroName(StringRef Name) {
  return Name.consume_front("%{") && Name.consume_back("}") && !Name.empty() &&
         (llvm::isAlpha(Name.front()) || Name.front() == '_') &&
         llvm::all_of(Name, [](char C) {
           return llvm::isAlnum(C) || StringRef("-_:").contains(C);
         });
}

std::optional<std::string>
MacroTable::checkDefinitionSyntax(StringRef Definition) {
  if (Definition.contains('=') &&
      isMacroName(Definition.split('=').first.trim()))
    return std::nullopt;
  return "lit parses this line as a substitution definition; expected '%{name} "
         "= value'";
}

std::optional<std::string> MacroTable::addDefinition(StringRef Definition,
                                                     bool IsRedefinition) {
  const auto [RawName, RawValue] = Definition.split('=');
  const std::string Ref = RawName.trim().str();
  if (!isMacroName(Ref))
    return std::nullopt;
  auto It = llvm::find_if(
      Macros, [&](const Macro &Candidate) { return Candidate.Name == Ref; });
  static const TestPaths PredefinedPaths("/test.mir");
  const bool WasDefined =
      It != Macros.end() || PredefinedPaths.expandSubstitutions(Ref) != Ref;
  if (It == Macros.end())
    It = Macros.insert(Macros.begin(), {Ref, ""});
  It->Value = RawValue.trim();
  if (WasDefined == IsRedefinition)
    return std::nullopt;
  return "'" + Ref +
         (WasDefined ? "' is already defined; use REDEFINE"
                     : "' is not defined; use DEFINE");
}

bool MacroTable::expandMacros(LocatedText &Line) const {
  for (const auto &[Name, Value] : Macros) {
    LocatedText Result;
    size_t CopiedEnd = 0;
    for (size_t I;
         (I = findSubstitution(Line.Text, Name, CopiedEnd)) != StringRef::npos;
         CopiedEnd = I + Name.size()) {
      appendSlice(Result, Line, CopiedEnd, I);
      Result.appendReplacement(Value, Line.Origins[I]);
      if (Result.Text.size() > limits::MaxRunLineBytes)
        return false;
    }
    if (CopiedEnd == 0)
      continue;
    appendSlice(Result, Line, CopiedEnd, StringRef::npos);
    Line = std::move(Result);
  }
  return Line.Text.size() <= limits::MaxRunLineBytes;
}

} // namespace mirls
