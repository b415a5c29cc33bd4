#include "mirlib/query/SubtargetPredicates.h"
#include "mirlib/query/BackendCache.h"
#include "mirlib/query/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

namespace {
struct SubtargetFeatureStates {
  std::map<std::string, bool> States;
};
} // namespace

/// Splits \p Expression at each \p Operator outside parentheses.
static SmallVector<StringRef> splitAtTopLevelOperator(StringRef Expression,
                                                      StringRef Operator) {
  SmallVector<StringRef> Operands;
  size_t Begin = 0;
  int Depth = 0;
  for (auto [Index, C] : llvm::enumerate(Expression)) {
    Depth += (C == '(') - (C == ')');
    if (!Depth && Index >= Begin &&
        Expression.substr(Index).starts_with(Operator)) {
      Operands.push_back(Expression.slice(Begin, Index));
      Begin = Index + Operator.size();
    }
  }
  Operands.push_back(Expression.substr(Begin));
  return Operands;
}

std::optional<bool> evaluateSubtargetCondition(
    StringRef Condition,
    llvm::function_ref<std::optional<bool>(StringRef)> EvaluateAccessor) {
  Condition = Condition.trim();
  if (splitAtTopLevelOperator(Condition, "?").size() > 1)
    return std::nullopt;
  for (auto [Operator, DecisiveValue] :
       {std::pair{"||", true}, std::pair{"&&", false}}) {
    const auto Operands = splitAtTopLevelOperator(Condition, Operator);
    if (Operands.size() == 1)
      continue;
    std::optional<bool> Result = !DecisiveValue;
    for (StringRef Operand : Operands) {
      const auto Value = evaluateSubtargetCondition(Operand, EvaluateAccessor);
      if (Value == DecisiveValue)
        return Value;
      if (!Value)
        Result.reset();
    }
    return Result;
  }
  if (Condition.consume_front("!"))
    return evaluateSubtargetCondition(Condition, EvaluateAccessor)
        .transform(std::logical_not());
  // The first parenthesis must match the last: `(a) == (b)` is one operand.
  if (const auto Parts = splitAtTopLevelOperator(Condition, ")");
      Condition.starts_with("(") && Parts.size() == 2 && Parts[1].empty())
    return evaluateSubtargetCondition(Parts[0].drop_front(), EvaluateAccessor);
  if (Condition.consume_front("Subtarget->") && Condition.consume_back("()"))
    return EvaluateAccessor(Condition);
  return std::nullopt;
}

/// Returns the text that has the attributes of \p Function: its header,
/// followed by the attribute groups that the header names.
static std::string collectFunctionAttributes(const IRModule &Module,
                                             const IREntity &Function) {
  const StringRef Header = sliceBetween(
      Function.Text.begin(),
      Function.Body.data() ? Function.Body.begin() : Function.Text.end());
  std::string Attributes = Header.str();
  for (StringRef Suffix : llvm::drop_begin(llvm::split(Header, '#')))
    for (const IREntity &Entity : Module.Entities)
      if (StringRef Text = Entity.Text; Text.consume_front("attributes") &&
                                        Text.split('=').first.trim(" \t#") ==
                                            Suffix.take_while(llvm::isDigit))
        Attributes += Text;
  return Attributes;
}

/// Like llc, prefers the function's CPU to -mcpu, and appends -mattr to the
/// function's features.
static LlcFlags getFunctionSubtargetFlags(const SourceFile &File,
                                          StringRef FunctionName,
                                          const AnalysisContext &Ctx) {
  LlcFlags Flags = TargetInfo(File, Ctx).getSubtargetFlags();
  const Section *IR = File.getIRSection();
  if (!IR)
    return Flags;
  for (const IREntity &Entity : (*IR)->getIR().Entities) {
    if (Entity.Kind != IREntity::Definition ||
        Entity.Name.substr(1).trim('"') != FunctionName)
      continue;
    const std::string Text = collectFunctionAttributes((*IR)->getIR(), Entity);
    auto GetValue = [&](StringRef Prefix) {
      return StringRef(Text).split(Prefix).second.split('"').first.str();
    };
    if (std::string CPU = GetValue(R"("target-cpu"=")"); !CPU.empty())
      Flags.setFlag("mcpu", std::move(CPU));
    if (std::string Features = GetValue(R"("target-features"=")");
        !Features.empty())
      Flags.Entries.insert(Flags.Entries.begin(),
                           {"mattr", std::move(Features)});
  }
  return Flags;
}

static std::map<std::string, bool> getFeatureStates(const LlcFlags &Flags,
                                                    Backend &LLVM) {
  const BackendCache Cache(LLVM);
  if (auto Cached = Cache.find<SubtargetFeatureStates>(CacheKey(Flags)))
    return Cached->States;
  DescribeResult Result =
      LLVM.runDescribeJob({DescribeJob::FeatureStates, Flags});
  // A feature that only the checkout has may imply any other.
  if (llvm::any_of(Flags.getListValues("mattr"), [&](StringRef Item) {
        return !Item.starts_with("-") &&
               !Result.FeatureStates.contains(Item.ltrim('+').lower());
      }))
    std::erase_if(Result.FeatureStates,
                  [](const auto &Entry) { return !Entry.second; });
  if (!Result.Failure)
    Cache.store(CacheKey(Flags), SubtargetFeatureStates{Result.FeatureStates});
  return std::move(Result.FeatureStates);
}

llvm::BitVector findFalsePredicates(const TableGenRecords &Records,
                                    const SourceFile &File,
                                    StringRef FunctionName,
                                    const AnalysisContext &Ctx) {
  const std::map<std::string, bool> States = getFeatureStates(
      getFunctionSubtargetFlags(File, FunctionName, Ctx), *Ctx.LLVM);
  auto EvaluateAccessor = [&](StringRef Name) -> std::optional<bool> {
    if (auto Feature = Records.FeatureAccessors.find(Name.str());
        Feature != Records.FeatureAccessors.end())
      if (auto State = States.find(Feature->second); State != States.end())
        return State->second;
    return std::nullopt;
  };
  llvm::BitVector IsFalse(Records.Predicates.size());
  for (auto [Index, Predicate] : llvm::enumerate(Records.Predicates)) {
    // Many accessors are C++ functions, but no selector may emit an instruction
    // that the assembler rejects.
    std::optional<bool> Value =
        evaluateSubtargetCondition(Predicate.Condition, EvaluateAccessor);
    if (!Value)
      Value = evaluateSubtargetCondition(Predicate.AssemblerCondition,
                                         EvaluateAccessor);
    IsFalse[Index] = Value == false;
  }
  return IsFalse;
}

} // namespace mirls
