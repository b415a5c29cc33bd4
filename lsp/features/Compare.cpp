// The request `mirls/compare`.

#include "lsp/features/Features.h"
#include "mirlib/source/FunctionHandle.h"
#include "mirlib/test/compare/CompareTest.h"
#include "mirlib/test/compare/SideOptions.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::lsp {

/// Reads the llc from the parameter \p Name, and the flags from \p Name +
/// "Flags".
static llvm::Expected<ComparisonSide>
parseComparisonSide(const Server &S, const Request &R, StringRef Name) {
  ComparisonSide Side{R.Ctx, {}};
  if (const std::optional<StringRef> Llc = R.Params.getString(Name))
    Side.Ctx.LLVM = S.getDocuments().createBackend(Llc->str());
  const std::string FlagsName = Name.str() + "Flags";
  if (llvm::Error Err =
          parseSideFlags(FlagsName, R.Params.getString(FlagsName).value_or(""),
                         *R.Ctx.LLVM)
              .moveInto(Side.ExtraFlags))
    return Err;
  return Side;
}

/// Returns the errors, or else the counts that differ: "bytes 8 → 12".
static std::string summarizeFunctionChange(const FunctionChange &Change) {
  SmallVector<std::string> Parts;
  if (!Change.Before.Error.empty())
    Parts.push_back("before fails: " + Change.Before.Error);
  if (!Change.After.Error.empty())
    Parts.push_back("after fails: " + Change.After.Error);
  auto AddCount = [&](StringRef Name, auto Member) {
    const std::optional<uint64_t> Old = Change.Before.Metrics.*Member,
                                  New = Change.After.Metrics.*Member;
    if (!Change.hasError() && Old && New && Old != New)
      Parts.push_back(formatv("{0} {1} → {2}", Name, *Old, *New));
  };
  AddCount("instructions", &CodeMetrics::InstructionCount);
  AddCount("bytes", &CodeMetrics::CodeBytes);
  AddCount("spills", &CodeMetrics::SpillCount);
  AddCount("reloads", &CodeMetrics::ReloadCount);
  AddCount("stack", &CodeMetrics::StackBytes);
  return Parts.empty() ? "same counts" : llvm::join(Parts, ", ");
}

static Result handleCompare(const Server &S, const Request &R) {
  if (llvm::Error Err = refuseLog(*R.File))
    return Err;
  ComparisonSide Before, After;
  TestComparison Comparison;
  if (llvm::Error Err = parseComparisonSide(S, R, "before").moveInto(Before))
    return Err;
  if (llvm::Error Err = parseComparisonSide(S, R, "after").moveInto(After))
    return Err;
  if (llvm::Error Err =
          compareTest(*R.File, Before, After).moveInto(Comparison))
    return Err;

  llvm::StringMap<Range> RangesByName;
  for (const FunctionHandle &Function : getFunctionHandles(*R.File))
    RangesByName.try_emplace(Function.Name, Function.getRange());
  auto ConvertChange = [&](const FunctionChange &Change) {
    return json::Object{
        {"function", toJsonString(Change.Function)},
        {"range", R.toJson(RangesByName.lookup(Change.Function))},
        {"run", Change.RunLineNumber},
        {"pass", toJsonString(Change.Pass)},
        {"summary", toJsonString(summarizeFunctionChange(Change))},
        {"failed", Change.hasError()},
        {"language", Change.IsMIR ? "mir" : "asm"},
        {"before", toJsonString(Change.Before.Error + Change.Before.Text)},
        {"after", toJsonString(Change.After.Error + Change.After.Text)}};
  };
  return json::Object{
      {"before", toJsonString(describeComparisonSide(Before))},
      {"after", toJsonString(describeComparisonSide(After))},
      {"functionCount", Comparison.FunctionCount},
      {"changes", toJsonArray(Comparison.Changes, ConvertChange)},
      {"notes", toJsonArray(Comparison.Notes, toJsonString)}};
}

void registerCompare(Server &S) {
  S.addAsyncHandler("mirls/compare",
                    std::bind_front(handleCompare, std::cref(S)));
}

} // namespace mirls::lsp
