#include "cli/report/CompareReport.h"
#include "cli/Batch.h"
#include "cli/report/Json.h"
#include "mirlib/support/Markup.h"
#include "mirlib/test/compare/ChangeGroups.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

namespace mirls {

constexpr size_t MaxRegressionCount = 10;
constexpr size_t MaxListedGroupCount = 20;
constexpr StringRef MetricNames[] = {"instructions", "bytes", "spills",
                                     "reloads", "stack"};

using MetricValues =
    std::array<std::optional<uint64_t>, std::size(MetricNames)>;

static MetricValues getMetricValues(const CodeMetrics &Metrics) {
  return {Metrics.InstructionCount, Metrics.CodeBytes, Metrics.SpillCount,
          Metrics.ReloadCount, Metrics.StackBytes};
}

/// Sums each metric over the changes for which both sides know it.
static std::pair<MetricValues, MetricValues>
computeMetricTotals(ArrayRef<FunctionChange> Changes) {
  std::pair<MetricValues, MetricValues> Totals;
  for (const FunctionChange &Change : Changes)
    for (auto [OldTotal, NewTotal, Old, New] :
         llvm::zip_equal(Totals.first, Totals.second,
                         getMetricValues(Change.Before.Metrics),
                         getMetricValues(Change.After.Metrics)))
      if (!Change.hasError() && Old && New) {
        OldTotal = OldTotal.value_or(0) + *Old;
        NewTotal = NewTotal.value_or(0) + *New;
      }
  return Totals;
}

/// Returns "3 -> 2 (-1)", or "3" if the value is unchanged.
static std::string formatMetricChange(std::optional<uint64_t> Old,
                                      std::optional<uint64_t> New) {
  if (!Old || !New)
    return "unknown";
  if (Old == New)
    return std::to_string(*Old);
  return formatv("{0} -> {1} ({2}{3})", *Old, *New, New > Old ? "+" : "",
                 int64_t(*New - *Old));
}

static std::string formatMetricChanges(const MetricValues &OldValues,
                                       const MetricValues &NewValues) {
  std::vector<std::string> Parts;
  for (auto [Name, Old, New] :
       llvm::zip_equal(MetricNames, OldValues, NewValues))
    Parts.push_back(Name.str() + " " + formatMetricChange(Old, New));
  return llvm::join(Parts, ", ");
}

static std::string formatMetricChanges(const FunctionChange &Change) {
  return formatMetricChanges(getMetricValues(Change.Before.Metrics),
                             getMetricValues(Change.After.Metrics));
}

static std::string formatChangeLocation(const FunctionChange &Change) {
  std::string Text = Change.Path;
  if (Change.RunLineNumber)
    Text += formatv(", RUN line {0}", Change.RunLineNumber);
  return Change.Function.empty() ? Text : Text + ", " + Change.Function + "()";
}

static std::vector<std::string> formatSideErrors(const FunctionChange &Change) {
  std::vector<std::string> Lines;
  if (!Change.Before.Error.empty())
    Lines.push_back("before fails: " + Change.Before.Error);
  if (!Change.After.Error.empty())
    Lines.push_back("after fails: " + Change.After.Error);
  return Lines;
}

/// Returns the diff without its two header lines.
static StringRef getDiffHunks(const FunctionChange &Change) {
  return StringRef(Change.Diff).substr(Change.Diff.find("@@"));
}

static std::string truncateForSummary(StringRef Text, size_t MaxSize) {
  if (Text.size() <= MaxSize)
    return Text.str();
  Text = Text.take_front(MaxSize);
  return Text.take_front(Text.find_last_of(" \n") + 1).str() + "...";
}

/// Returns "12 functions, after riscv-isel".
static std::string formatGroupSize(const ChangeGroup &Group) {
  llvm::SetVector<StringRef> Passes;
  for (const FunctionChange *Change : Group.Members)
    if (!Change->Pass.empty())
      Passes.insert(Change->Pass);
  return formatCount(Group.Members.size(), "function") +
         (Passes.empty() ? "" : ", after ") +
         truncateForSummary(llvm::join(Passes, ", "), 60);
}

static std::string formatChangeCounts(const ComparisonReport &Report,
                                      size_t GroupCount) {
  const size_t ErrorCount =
      llvm::count_if(Report.Changes, std::mem_fn(&FunctionChange::hasError));
  std::string Text =
      formatv("{0} of {1} changed", Report.Changes.size() - ErrorCount,
              formatCount(Report.FunctionCount, "function"));
  if (GroupCount)
    Text += ", in " + formatCount(GroupCount, "group");
  if (ErrorCount)
    Text += "; a side fails in " + formatCount(ErrorCount, "llc command");
  return Text;
}

void printFunctionChange(const FunctionChange &Change) {
  using llvm::raw_ostream;
  raw_ostream &OS = llvm::outs();
  llvm::WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << escapeControlChars(formatChangeLocation(Change));
  if (!Change.Pass.empty())
    OS << ": first differs after " << escapeControlChars(Change.Pass);
  OS << '\n';
  for (const std::string &Line : formatSideErrors(Change))
    OS << "  " << escapeControlChars(Line) << '\n';
  if (!Change.hasError())
    OS << "  " << formatMetricChanges(Change) << '\n';
  for (StringRef Hunks = getDiffHunks(Change); !Hunks.empty();) {
    const StringRef Line = takeLine(Hunks);
    llvm::WithColor(OS, Line.starts_with("-")   ? raw_ostream::RED
                        : Line.starts_with("+") ? raw_ostream::GREEN
                                                : raw_ostream::RESET)
        << escapeControlChars(Line);
    OS << '\n';
  }
  OS << '\n';
}

void printComparisonSummary(const ComparisonReport &Report) {
  std::string Text;
  const std::vector<ChangeGroup> Groups = groupChanges(Report.Changes);
  if (!Groups.empty())
    Text += "Changes:\n";
  for (const auto &[Index, Group] :
       llvm::enumerate(ArrayRef(Groups).take_front(MaxListedGroupCount)))
    Text += formatv("  {0}. {1}: {2}\n     for example {3}\n", Index + 1,
                    formatGroupSize(Group),
                    truncateForSummary(Group.Signature, 160),
                    formatChangeLocation(Group.getExample()));
  if (Groups.size() > MaxListedGroupCount)
    Text +=
        formatv("  and {0}\n", formatCount(Groups.size() - MaxListedGroupCount,
                                           "smaller group"));
  const auto Regressions =
      findWorstRegressions(Report.Changes, MaxRegressionCount);
  if (!Regressions.empty())
    Text += "Worst regressions:\n";
  for (const FunctionChange *Change : Regressions)
    Text += formatv("  {0}: {1}\n", formatChangeLocation(*Change),
                    formatMetricChanges(*Change));
  if (!Groups.empty()) {
    const auto [OldTotals, NewTotals] = computeMetricTotals(Report.Changes);
    Text += "Total of the changed functions: " +
            formatMetricChanges(OldTotals, NewTotals) + "\n";
  }
  llvm::outs() << escapeControlChars(Text)
               << formatChangeCounts(Report, Groups.size()) << '\n';
}

static nlohmann::ordered_json convertSideToJson(const SideResult &Side) {
  nlohmann::ordered_json Fields;
  if (!Side.Error.empty()) {
    Fields["error"] = Side.Error;
    return Fields;
  }
  for (auto [Name, Value] :
       llvm::zip_equal(MetricNames, getMetricValues(Side.Metrics)))
    Fields[Name.str()] = Value ? nlohmann::ordered_json(*Value) : nullptr;
  if (!Side.HasFunction)
    Fields["absent"] = true;
  return Fields;
}

void printComparisonAsJson(const ComparisonReport &Report) {
  using Json = nlohmann::ordered_json;
  llvm::DenseMap<const FunctionChange *, size_t> GroupNumbers;
  for (const auto &[Index, Group] :
       llvm::enumerate(groupChanges(Report.Changes)))
    for (const FunctionChange *Change : Group.Members)
      GroupNumbers[Change] = Index + 1;
  auto Entries = Json::array();
  for (const FunctionChange &Change : Report.Changes) {
    Json &Fields = Entries.emplace_back();
    Fields["file"] = Change.Path;
    Fields["run"] = Change.RunLineNumber ? Json(Change.RunLineNumber) : nullptr;
    Fields["function"] =
        Change.Function.empty() ? nullptr : Json(Change.Function);
    Fields["pass"] = Change.Pass.empty() ? nullptr : Json(Change.Pass);
    Fields["before"] = convertSideToJson(Change.Before);
    Fields["after"] = convertSideToJson(Change.After);
    Fields["diff"] = Change.Diff;
    if (!Change.hasError()) {
      Fields["group"] = GroupNumbers.lookup(&Change);
      Fields["change"] = Change.Signature;
    }
  }
  printData(dumpJson(Entries));
}

static std::string formatMarkdownCode(const Twine &Text) {
  return Markup().addCode(Text).renderMarkdown();
}

/// A `|` ends a table cell even inside a code span.
static std::string formatMarkdownRow(StringRef Label,
                                     const MetricValues &OldValues,
                                     const MetricValues &NewValues) {
  std::string Row = "| " + llvm::join(llvm::split(Label, '|'), "\\|") + " |";
  for (auto [Old, New] : llvm::zip_equal(OldValues, NewValues))
    Row += " " + formatMetricChange(Old, New) + " |";
  return Row + "\n";
}

static std::string
formatMarkdownTable(ArrayRef<const FunctionChange *> Changes) {
  std::string Table = "| | " + llvm::join(ArrayRef(MetricNames), " | ") +
                      " |\n|---|--:|--:|--:|--:|--:|\n";
  for (const FunctionChange *Change : Changes)
    Table +=
        formatMarkdownRow(formatMarkdownCode(formatChangeLocation(*Change)),
                          getMetricValues(Change->Before.Metrics),
                          getMetricValues(Change->After.Metrics));
  return Table;
}

static std::string formatMarkdownGroup(const ChangeGroup &Group,
                                       size_t Number) {
  constexpr size_t MaxMemberCount = 8, MaxDiffBytes = 1000;
  Markup Section;
  Section.addBold(formatv("{0}. {1}", Number, formatGroupSize(Group)).str())
      .addText(": ")
      .addCode(truncateForSummary(Group.Signature, 160));
  Section.addParagraph()
      .addText("For example ")
      .addCode(formatChangeLocation(Group.getExample()))
      .addText(":");
  Section.addCodeBlock(
      truncateForSummary(getDiffHunks(Group.getExample()), MaxDiffBytes),
      "diff");
  const auto Members = ArrayRef(Group.Members).take_front(MaxMemberCount);
  return formatv("\n{0}\n\n<details><summary>{1} of {2}</summary>\n\n{3}\n"
                 "</details>\n",
                 Section.renderMarkdown(), Members.size(),
                 formatCount(Group.Members.size(), "function"),
                 formatMarkdownTable(Members));
}

/// The limits keep the text near GitHub's limit of 64 KiB for a comment.
void printComparisonAsMarkdown(const ComparisonReport &Report) {
  constexpr size_t MaxErrorCount = 10;
  const std::vector<ChangeGroup> Groups = groupChanges(Report.Changes);
  std::string Text = formatv("### Code generation: {0} vs. {1}\n\n{2}.\n",
                             formatMarkdownCode(Report.BeforeName),
                             formatMarkdownCode(Report.AfterName),
                             formatChangeCounts(Report, Groups.size()));
  if (!Groups.empty()) {
    const auto [OldTotals, NewTotals] = computeMetricTotals(Report.Changes);
    Text += "\n" + formatMarkdownTable({}) +
            formatMarkdownRow("Total of the changed functions", OldTotals,
                              NewTotals);
  }
  Markup Errors;
  size_t ErrorCount = 0;
  for (const FunctionChange &Change : Report.Changes)
    if (Change.hasError() && ++ErrorCount <= MaxErrorCount)
      Errors.addBullet()
          .addCode(formatChangeLocation(Change))
          .addText(": ")
          .addCode(truncateForSummary(
              llvm::join(formatSideErrors(Change), "; "), 300));
  if (ErrorCount > MaxErrorCount)
    Errors.addBullet().addText("and " + Twine(ErrorCount - MaxErrorCount) +
                               " more");
  if (!Errors.empty())
    Text += "\n#### Failures\n\n" + Errors.renderMarkdown() + "\n";
  if (const auto Regressions =
          findWorstRegressions(Report.Changes, MaxRegressionCount);
      !Regressions.empty())
    Text += "\n#### Worst regressions\n\n" + formatMarkdownTable(Regressions);
  if (!Groups.empty())
    Text += "\n#### Changes\n";
  for (const auto &[Index, Group] :
       llvm::enumerate(ArrayRef(Groups).take_front(MaxListedGroupCount)))
    Text += formatMarkdownGroup(Group, Index + 1);
  if (Groups.size() > MaxListedGroupCount)
    Text += formatv(
        "\nNot shown: {0}.\n",
        formatCount(Groups.size() - MaxListedGroupCount, "smaller group"));
  printData(Text);
}

} // namespace mirls
