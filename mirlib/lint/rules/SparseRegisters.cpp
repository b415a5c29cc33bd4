#include "mirlib/lint/CleanUpSuggestion.h"

namespace mirls::rules {

/// Uses the lexer, because indexing every function of a large file would
/// dominate the server's memory use.
static bool hasSparseRegisterNumbers(const Document &Function) {
  SmallVector<uint64_t, 256> Numbers;
  auto AddNumber = [&](StringRef Name) {
    if (uint64_t Number; !Name.getAsInteger(10, Number))
      Numbers.push_back(Number);
  };
  for (const YamlNode &Entry : Function.getYaml().getEntryChildren("registers"))
    AddNumber(Entry.getEntryScalar("id"));
  const YamlNode *Body = Function.getYaml().findChild("body");
  Lexer Tokens(Body ? Body->RawValue : "");
  for (Token T; !(T = Tokens.next()).is(TokenKind::End);)
    if (T.is(TokenKind::VirtualRegister))
      AddNumber(T.Text.drop_front());
  llvm::sort(Numbers);
  const uint64_t MaxNumber = Numbers.empty() ? 0 : Numbers.back();
  const uint64_t RegisterCount = llvm::unique(Numbers) - Numbers.begin();
  // Ordinary edits leave a few gaps in the numbering.
  constexpr uint64_t AllowedGapCount = 4;
  return MaxNumber >= 2 * RegisterCount + AllowedGapCount;
}

static void checkSparseRegisters(FileContext &C) {
  if (canSuggestCleanUps(C))
    suggestCleanUp(
        C, {},
        [](const Section &Function) {
          return hasSparseRegisterNumbers(*Function.Doc)
                     ? renumberRegistersAndBlocks(Function)
                     : CleanUpPlan();
        },
        "the register numbers are sparse; 'mirls simplify' renumbers them");
}

extern const Rule SparseRegisters = {
    .Name = "sparse-registers",
    .Group = RuleGroup::Style,
    .Level = Severity::Info,
    .Summary = "Most register numbers are unused, so llc's output and messages "
               "use different numbers.",
    .Example = "%40:gpr64 = COPY $xzr\n",
    .CheckFile = checkSparseRegisters};

} // namespace mirls::rules
