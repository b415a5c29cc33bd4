#include "mirlib/test/compare/ChangeGroups.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static bool isOperandChar(char C) {
  return llvm::isAlnum(C) || StringRef("_.$%@").contains(C);
}

namespace {

enum class OperandDetail {
  /// Replaces each name with `_` and each number with `N`.
  Shape,
  /// Replaces only the names with a digit or a sigil: registers and labels.
  Values,
};

} // namespace

static std::string abstractOperands(StringRef Line, OperandDetail Detail,
                                    bool IsMIR) {
  Line = Line.trim();
  if (Line.ends_with(":"))
    return "";
  std::string Result;
  if (!IsMIR)
    Result = Line.take_until(isBlank);
  for (Line = Line.drop_front(Result.size()); !Line.empty();) {
    const size_t SignLength = Line.starts_with("-") || Line.starts_with("$-")
                                  ? Line.find('-') + 1
                                  : 0;
    const StringRef Word = Line.take_front(
        SignLength + Line.substr(SignLength).take_while(isOperandChar).size());
    const StringRef Digits = Word.ltrim("$-");
    if (Word.empty())
      Result += isBlank(Line.front()) ? ' ' : Line.front();
    else if (!Digits.empty() && llvm::isDigit(Digits.front()))
      Result += Detail == OperandDetail::Shape ? "N" : Word;
    else if (Word.front() == '%' || Word.front() == '$' ||
             (!IsMIR && (Detail == OperandDetail::Shape ||
                         llvm::any_of(Word, llvm::isDigit))))
      Result += '_';
    else
      Result += Word;
    Line = Line.drop_front(std::max<size_t>(Word.size(), 1));
  }
  return Result;
}

static std::vector<std::string>
abstractLines(StringRef Text, OperandDetail Detail, bool IsMIR) {
  std::vector<std::string> Lines;
  while (!Text.empty())
    if (std::string Line = abstractOperands(takeLine(Text), Detail, IsMIR);
        !Line.empty())
      Lines.push_back(std::move(Line));
  return Lines;
}

/// Maps each line to the increase in its number of occurrences, unless that is
/// zero.
static std::map<std::string, int> countLineChanges(ArrayRef<std::string> Old,
                                                   ArrayRef<std::string> New) {
  std::map<std::string, int> Counts;
  for (const std::string &Line : Old)
    --Counts[Line];
  for (const std::string &Line : New)
    ++Counts[Line];
  std::erase_if(Counts, [](const auto &Entry) { return Entry.second == 0; });
  return Counts;
}

std::string computeChangeSignature(StringRef OldText, StringRef NewText,
                                   bool IsMIR) {
  using enum OperandDetail;
  if (OldText.empty() || NewText.empty())
    return OldText.empty() ? "function added" : "function removed";
  std::vector<std::string> Parts;
  const auto ShapeChanges =
      countLineChanges(abstractLines(OldText, Shape, IsMIR),
                       abstractLines(NewText, Shape, IsMIR));
  for (bool IsAdded : {false, true})
    for (const auto &[Line, Count] : ShapeChanges)
      if ((Count > 0) == IsAdded)
        Parts.push_back((IsAdded ? "+" : "-") + Line);
  if (!Parts.empty())
    return llvm::join(Parts, "; ");

  const std::vector<std::string> Old = abstractLines(OldText, Values, IsMIR);
  const std::vector<std::string> New = abstractLines(NewText, Values, IsMIR);
  for (const auto &Entry : countLineChanges(Old, New))
    Parts.push_back(abstractOperands(Entry.first, Shape, IsMIR));
  llvm::sort(Parts);
  Parts.erase(llvm::unique(Parts), Parts.end());
  if (!Parts.empty())
    return "other operands in " + llvm::join(Parts, "; ");
  return Old == New ? "other registers or labels" : "instructions reordered";
}

const FunctionChange &ChangeGroup::getExample() const {
  return **std::ranges::min_element(
      Members, {}, [](const FunctionChange *C) { return C->Diff.size(); });
}

std::vector<ChangeGroup> groupChanges(ArrayRef<FunctionChange> Changes) {
  std::vector<ChangeGroup> Groups;
  llvm::StringMap<size_t> GroupIndexes;
  for (const FunctionChange &Change : Changes) {
    if (Change.hasError())
      continue;
    auto [It, IsNew] =
        GroupIndexes.try_emplace(Change.Signature, Groups.size());
    if (IsNew)
      Groups.push_back({Change.Signature, {}});
    Groups[It->second].Members.push_back(&Change);
  }
  llvm::stable_sort(Groups, [](const ChangeGroup &A, const ChangeGroup &B) {
    return A.Members.size() > B.Members.size();
  });
  return Groups;
}

static std::array<int64_t, 4> computeGrowth(const FunctionChange &Change) {
  auto Subtract = [](std::optional<uint64_t> New, std::optional<uint64_t> Old) {
    return New && Old ? int64_t(*New - *Old) : 0;
  };
  const CodeMetrics &Old = Change.Before.Metrics, &New = Change.After.Metrics;
  return {Subtract(New.CodeBytes, Old.CodeBytes),
          Subtract(New.InstructionCount, Old.InstructionCount),
          Subtract(New.SpillCount + New.ReloadCount,
                   Old.SpillCount + Old.ReloadCount),
          Subtract(New.StackBytes, Old.StackBytes)};
}

std::vector<const FunctionChange *>
findWorstRegressions(ArrayRef<FunctionChange> Changes, size_t MaxCount) {
  std::vector<const FunctionChange *> Regressions;
  for (const FunctionChange &Change : Changes)
    if (!Change.hasError() && Change.Before.HasFunction &&
        std::ranges::max(computeGrowth(Change)) > 0)
      Regressions.push_back(&Change);
  llvm::stable_sort(Regressions, [](const auto *A, const auto *B) {
    return computeGrowth(*A) > computeGrowth(*B);
  });
  Regressions.resize(std::min(Regressions.size(), MaxCount));
  return Regressions;
}

} // namespace mirls
