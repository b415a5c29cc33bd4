#include "mirlib/lint/CleanUpSuggestion.h"

namespace mirls::rules {

static void checkDefaultKeys(FileContext &C) {
  if (!canSuggestCleanUps(C) || !C.Ctx.LLVM->hasExactTables())
    return;
  const Configuration &Config = C.Configs.front();
  const auto Defaults = KeyDefaults::getForTarget(C.File, Config, C.Ctx);
  suggestCleanUp(
      C, CacheKey(Config.getTriple(C.File), C.Ctx.LLVM->getIdentityHash()),
      [&](const Section &Function) {
        return dropDefaultKeys(Function, *Defaults);
      },
      "this key has its default value; 'mirls simplify' removes all such keys");
}

extern const Rule DefaultKeys = {
    .Name = "default-keys",
    .Group = RuleGroup::Style,
    .Level = Severity::Info,
    .Summary = "A function specifies keys that have their default values.",
    .Example = "---\n"
               "name: f\n"
               "legalized: false\n"
               "body: |\n"
               "  bb.0:\n",
    .CheckFile = checkDefaultKeys};

} // namespace mirls::rules
