#include "mirlib/lint/ErrorContext.h"

namespace mirls::rules {

namespace {
struct DedentedLines {
  /// The first dedented line of code, without surrounding whitespace.
  StringRef FirstLine;
  std::vector<TextEdit> Edits;
};
} // namespace

static const YamlNode *getBlockScalar(const Document &Doc) {
  return Doc.isIR() ? &Doc.getYaml() : Doc.getYaml().findChild("body");
}

static size_t countLeadingSpaces(StringRef Line) {
  return Line.size() - Line.ltrim(' ').size();
}

static DedentedLines findDedentedLines(const Document &Doc) {
  const YamlNode *BlockScalar = getBlockScalar(Doc);
  if (!BlockScalar || BlockScalar->DedentedText.empty())
    return {};
  constexpr size_t IndentWidth = 2;
  const size_t FirstIndent = countLeadingSpaces(getEnclosingLine(
      BlockScalar->RawValue, BlockScalar->RawValue.ltrim().begin()));
  const size_t MinIndent = FirstIndent ? FirstIndent : IndentWidth;
  size_t InstrIndent = MinIndent + IndentWidth;
  DedentedLines Result;
  for (StringRef Remaining = BlockScalar->RawValue; !Remaining.empty();) {
    const StringRef Line = takeLine(Remaining), Content = Line.trim();
    const bool IsTopLevel = Doc.isIR() || Content.starts_with("bb.");
    if (Content.empty())
      continue;
    if (countLeadingSpaces(Line) >= MinIndent) {
      InstrIndent = IsTopLevel ? InstrIndent : countLeadingSpaces(Line);
      continue;
    }
    // `#` starts a comment only outside the body, so replace it with `;`.
    const bool IsComment = Content.starts_with("#");
    Result.Edits.push_back(
        {Doc.getRange(sliceBetween(Line.begin(), Content.begin() + IsComment)),
         std::string(IsTopLevel ? MinIndent : InstrIndent, ' ') +
             (IsComment ? ";" : "")});
    if (Result.FirstLine.empty())
      Result.FirstLine = Content;
  }
  return Result;
}

/// Suppresses cascading errors: LLVM parsed only part of the function, and
/// parsed the remaining lines as YAML.
static bool explainDedentedLine(ErrorContext &C) {
  const YamlNode *BlockScalar = getBlockScalar(C.Doc);
  return BlockScalar && !BlockScalar->DedentedText.empty() &&
         (C.ErrorText.begin() >= BlockScalar->DedentedText.begin() ||
          C.Error.Source != LlvmError::Parser ||
          C.messageContains("undefined") ||
          C.messageContains("Cannot determine"));
}

static void checkDedentedLine(FileContext &C) {
  const auto Summaries =
      C.summarizeDocuments<DedentedLines>({}, findDedentedLines);
  for (auto [S, Summary] : llvm::zip_equal(C.File.getSections(), Summaries)) {
    if (Summary->Edits.empty())
      continue;
    std::vector<TextEdit> Edits = Summary->Edits;
    for (TextEdit &Edit : Edits)
      Edit = S.mapToFile(std::move(Edit));
    const StringRef SectionName = S->isIR() ? "IR" : "body";
    const bool HasTab =
        getEnclosingLine(S->getText(), Summary->FirstLine.begin())
            .ltrim(' ')
            .starts_with("\t");
    C.reportDiagnostic(
         S.getRange(Summary->FirstLine),
         Twine(HasTab ? "YAML does not accept a tab as indentation"
                      : "this line is not indented enough") +
             ", so the " + SectionName +
             " ends before it, and llc ignores or rejects the remaining lines")
        .addFix("Indent the rest of the " + SectionName, std::move(Edits),
                /*IsSafe=*/true);
  }
}

extern const Rule DedentedLine = {
    .Name = "dedented-line",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "A line is indented less than its body, which terminates the "
               "body; llc may ignore the remaining lines and exit 0.",
    .Details = "Safe fix: indent the rest.",
    .Example = "---\n"
               "name: f\n"
               "body: |\n"
               "  bb.0:\n"
               "    %0:gpr64 = COPY $xzr\n"
               "%1:gpr64 = COPY %0\n",
    .ExplainError = explainDedentedLine,
    .CheckFile = checkDedentedLine};

} // namespace mirls::rules
