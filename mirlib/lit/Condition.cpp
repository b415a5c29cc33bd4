#include "mirlib/lit/Condition.h"
#include "mirlib/lit/PythonRegex.h"
#include "mirlib/support/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace mirls {

using enum ConditionValue;

namespace {

class ConditionEvaluator {
public:
  ConditionEvaluator(StringRef Expression, const FeatureSet &Features)
      : Remaining(Expression), Features(Features) {}

  ConditionValue evaluate() {
    const ConditionValue Value = parseOrExpression(0);
    return IsValid && Remaining.trim().empty() ? Value : Malformed;
  }

private:
  bool consumeToken(StringRef Token) {
    Remaining = Remaining.ltrim();
    return IsValid && Remaining.consume_front(Token);
  }
  ConditionValue parseOrExpression(unsigned Depth);
  ConditionValue parseAndExpression(unsigned Depth);
  ConditionValue parseOperand(unsigned Depth);
  std::string parseNameAsRegex();
  ConditionValue matchFeature(StringRef Regex, StringRef Feature);

  StringRef Remaining;
  const FeatureSet &Features;
  bool IsValid = true;
};

} // namespace

ConditionValue ConditionEvaluator::parseOrExpression(unsigned Depth) {
  ConditionValue Value = parseAndExpression(Depth);
  while (consumeToken("||"))
    Value = std::max(Value, parseAndExpression(Depth));
  return Value;
}

ConditionValue ConditionEvaluator::parseAndExpression(unsigned Depth) {
  ConditionValue Value = parseOperand(Depth);
  while (consumeToken("&&"))
    Value = std::min(Value, parseOperand(Depth));
  return Value;
}

static bool isFeatureNameChar(char C) {
  return llvm::isAlnum(C) || StringRef("-+=._").contains(C);
}

std::string ConditionEvaluator::parseNameAsRegex() {
  std::string Regex;
  for (;;) {
    StringRef LiteralText = Remaining.take_while(isFeatureNameChar);
    Regex += llvm::Regex::escape(LiteralText);
    Remaining = Remaining.drop_front(LiteralText.size());
    const size_t End =
        Remaining.starts_with("{{") ? Remaining.find("}}", 3) : 0;
    if (End == 0 || End == StringRef::npos)
      return Regex;
    Regex += "(?:" + Remaining.slice(2, End).str() + ")";
    Remaining = Remaining.drop_front(End + 2);
  }
}

ConditionValue ConditionEvaluator::matchFeature(StringRef Regex,
                                                StringRef Feature) {
  // Most operands are plain names.
  if (llvm::Regex::isLiteralERE(Regex))
    return Regex == Feature ? True : False;
  const RegexResult Result = matchPythonRegex(Regex, Feature);
  IsValid &= Result != RegexResult::Malformed;
  return Result == RegexResult::Match     ? True
         : Result == RegexResult::NoMatch ? False
                                          : Unknown;
}

ConditionValue ConditionEvaluator::parseOperand(unsigned Depth) {
  IsValid &= Depth < limits::MaxNestingDepth;
  if (consumeToken("!")) {
    const ConditionValue Value = parseOperand(Depth + 1);
    return Value == True ? False : Value == False ? True : Value;
  }
  if (consumeToken("(")) {
    const ConditionValue Value = parseOrExpression(Depth + 1);
    IsValid &= consumeToken(")");
    return Value;
  }
  const std::string Regex = parseNameAsRegex();
  IsValid &= !Regex.empty();
  ConditionValue Value = matchFeature(Regex, "true");
  for (StringRef Feature : Features.Available)
    Value = std::max(Value, matchFeature(Regex, Feature));
  for (StringRef Feature : Features.Unknown)
    if (Value == False && matchFeature(Regex, Feature) != False)
      Value = Unknown;
  return Value;
}

ConditionValue evaluateCondition(StringRef Expression,
                                 const FeatureSet &Features) {
  return ConditionEvaluator(Expression, Features).evaluate();
}

} // namespace mirls
