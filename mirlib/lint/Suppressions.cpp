#include "mirlib/lint/Suppressions.h"
#include "mirlib/lint/RuleSet.h"
#include "mirlib/support/Search.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

namespace mirls {

constexpr llvm::StringLiteral Keyword = "mirls-ignore";

namespace {

struct SuppressionComment {
  /// The text from the `#` or `;` to the end of the line.
  StringRef Text;
  SmallVector<StringRef, 1> Names;
  bool IsFileWide = false;
};

} // namespace

static std::vector<SuppressionComment>
findSuppressionComments(const Document &Doc) {
  std::vector<SuppressionComment> Comments;
  const StringRef Text = Doc.getText();
  for (size_t Pos = 0;
       (Pos = findRareSubstring(Text, Keyword, Pos)) != StringRef::npos;) {
    const StringRef Line = getEnclosingLine(Text, Text.begin() + Pos);
    const StringRef LinePrefix =
        sliceBetween(Line.begin(), Text.begin() + Pos).rtrim();
    StringRef Remaining =
        sliceBetween(Text.begin() + Pos + Keyword.size(), Line.end());
    Pos = Line.end() - Text.begin();
    SuppressionComment Comment{
        sliceBetween(LinePrefix.rtrim("#;").end(), Line.end())};
    Comment.IsFileWide = Remaining.consume_front("-file");
    if (!(LinePrefix.ends_with("#") || LinePrefix.ends_with(";")) ||
        !Remaining.consume_front(":"))
      continue;
    // An optional reason follows " --".
    llvm::SplitString(Remaining.split(" --").first, Comment.Names, ", \t");
    Comments.push_back(std::move(Comment));
  }
  return Comments;
}

static bool isOnOwnLine(const Section &S, const SuppressionComment &Comment) {
  const StringRef Line = getEnclosingLine(S->getText(), Comment.Text.begin());
  return sliceBetween(Line.begin(), Comment.Text.begin())
      .ltrim(ByteOrderMark)
      .trim()
      .empty();
}

static Range getRemovalRange(const Section &S,
                             const SuppressionComment &Comment, size_t Index) {
  ArrayRef<StringRef> Names = Comment.Names;
  if (Names.size() > 1)
    return S.getRange(
        Index == 0 ? sliceBetween(Names[0].begin(), Names[1].begin())
                   : sliceBetween(Names[Index - 1].end(), Names[Index].end()));
  const StringRef Line = getEnclosingLine(S->getText(), Comment.Text.begin());
  StringRef LinePrefix =
      sliceBetween(Line.begin(), Comment.Text.begin()).rtrim();
  StringRef Remaining = sliceBetween(Line.end(), S->getText().end());
  if (isOnOwnLine(S, Comment))
    takeLine(Remaining);
  return S.getRange(sliceBetween(LinePrefix.end(), Remaining.begin()));
}

static std::vector<Suppression> findSuppressions(const FileContext &C) {
  std::vector<Suppression> Suppressions;
  const auto Comments = C.summarizeDocuments<std::vector<SuppressionComment>>(
      {}, findSuppressionComments);
  // Iterate in reverse, so that comments on consecutive lines get the same
  // target line.
  std::optional<uint32_t> NextCommentLine;
  uint32_t TargetLine = 0;
  for (size_t I = Comments.size(); I--;) {
    const Section &S = C.File.getSections()[I];
    for (const SuppressionComment &Comment : llvm::reverse(*Comments[I])) {
      const uint32_t Line = S.getLineNumber(Comment.Text);
      if (!isOnOwnLine(S, Comment))
        TargetLine = Line;
      else if (NextCommentLine != Line + 1)
        TargetLine = Line + 1;
      NextCommentLine = Line;
      for (auto [Index, Name] : llvm::enumerate(Comment.Names))
        Suppressions.push_back(
            {Name, S.getRange(Name),
             Comment.IsFileWide ? std::nullopt : std::optional(TargetLine),
             getRemovalRange(S, Comment, Index)});
    }
  }
  return Suppressions;
}

std::vector<Suppression> applySuppressions(FileContext &C) {
  std::vector<Suppression> Suppressions = findSuppressions(C);
  if (Suppressions.empty())
    return Suppressions;
  std::map<std::optional<uint32_t>, SmallVector<Suppression *, 1>>
      SuppressionsByLine;
  for (Suppression &S : Suppressions)
    SuppressionsByLine[S.Line].push_back(&S);
  llvm::erase_if(C.Collector.Diags, [&](const Diagnostic &Diag) {
    bool IsSuppressed = false;
    for (auto Line : {std::optional(Diag.Loc.Begin.Line), {}})
      for (Suppression *S : SuppressionsByLine[Line])
        if (matchesRule(S->Name, *findRule(Diag.Rule)))
          IsSuppressed = S->IsUsed = true;
    return IsSuppressed;
  });
  return Suppressions;
}

Fix createSuppressionFix(const SourceFile &File, const Diagnostic &Diag) {
  const uint32_t LineNumber = Diag.Loc.Begin.Line;
  const Section &S = File.getSectionAt(LineNumber);
  StringRef Line = File.getLine(LineNumber);
  Line.consume_front(ByteOrderMark);
  const YamlNode *BlockScalar =
      S->isIR() ? &S->getYaml() : S->getYaml().findChild("body");
  const bool IsInBlockScalar =
      BlockScalar && containsCursor(BlockScalar->RawValue, Line.begin());
  const Position Start = S.getPosition(Line.begin());
  return {"Ignore " + Diag.Rule + " on this line",
          {{{Start, Start},
            (Line.take_while(isBlank) + (IsInBlockScalar ? "; " : "# ") +
             Keyword + ": " + Diag.Rule + File.getLineBreak())
                .str()}}};
}

} // namespace mirls
