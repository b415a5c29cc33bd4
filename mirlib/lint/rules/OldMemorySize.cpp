#include "mirlib/lint/CleanUpSuggestion.h"
#include "mirlib/support/Search.h"

namespace mirls::rules {

namespace {
struct ByteSizeEdits {
  /// The positions are relative to the document.
  std::vector<TextEdit> Edits;
};
} // namespace

static ByteSizeEdits findByteSizes(const Document &Doc) {
  ByteSizeEdits Result;
  if (!containsRareSubstring(Doc.getText(), "::"))
    return Result;
  for (const Instruction &I : Doc.getBody().Instructions) {
    // The size is the first integer after `load` or `store`, unless a type
    // precedes it.
    bool IsSizeExpected = false;
    for (const Token &T : tokenize(I.MemoryOperands)) {
      uint16_t ByteCount;
      if (IsSizeExpected && T.is(TokenKind::Integer) &&
          !T.Text.getAsInteger(10, ByteCount) && ByteCount)
        Result.Edits.push_back(
            {Doc.getRange(T.Text), "(s" + std::to_string(8 * ByteCount) + ")"});
      IsSizeExpected = T.Text == "load" || T.Text == "store" ||
                       (IsSizeExpected && T.is(TokenKind::Identifier) &&
                        T.Text != "unknown-size");
    }
  }
  return Result;
}

static void checkOldMemorySize(FileContext &C) {
  if (!canSuggestCleanUps(C))
    return;
  const auto Summaries = C.summarizeDocuments<ByteSizeEdits>({}, findByteSizes);
  std::vector<TextEdit> Edits;
  for (auto [S, Summary] : llvm::zip_equal(C.File.getSections(), Summaries))
    for (const TextEdit &Edit : Summary->Edits)
      Edits.push_back(S.mapToFile(Edit));
  if (Edits.empty())
    return;
  DiagnosticBuilder Builder = C.reportDiagnostic(
      Edits.front().Loc,
      "a memory operand size in bytes is legacy syntax; LLVM prints '" +
          Edits.front().NewText + "'");
  Builder.addFix("Write all memory sizes as types", std::move(Edits),
                 /*IsSafe=*/true);
}

extern const Rule OldMemorySize = {
    .Name = "old-memory-size",
    .Group = RuleGroup::Style,
    .Level = Severity::Info,
    .Summary = "A memory operand specifies its size in bytes, as in `load 4`, "
               "where LLVM now prints a type.",
    .Details = "Safe fix: rewrite them all.",
    .Example = "$x0 = LDRXui $sp, 0 :: (load 8)\n",
    .CheckFile = checkOldMemorySize};

} // namespace mirls::rules
