#include "mirlib/lint/RuleSet.h"
#include "mirlib/lint/Linter.h"
#include "mirlib/support/Spelling.h"

namespace mirls {

namespace rules {
#define RULE(Name) extern const Rule Name;
#include "mirlib/lint/Rules.def"
} // namespace rules

ArrayRef<const Rule *> getAllRules() {
  static constexpr const Rule *Rules[] = {
#define RULE(Name) &rules::Name,
#include "mirlib/lint/Rules.def"
  };
  return Rules;
}

const Rule *findRule(StringRef Name) {
  for (const Rule *R : getAllRules())
    if (R->Name == Name)
      return R;
  return nullptr;
}

StringRef getRuleGroupName(RuleGroup Group) {
  static constexpr llvm::StringLiteral Names[] = {"input", "llvm",  "suspect",
                                                  "test",  "style", "passes"};
  return Names[static_cast<size_t>(Group)];
}

bool matchesRule(StringRef Name, const Rule &R) {
  return Name == R.Name || Name == getRuleGroupName(R.Group) || Name == "all";
}

llvm::Error validateRuleName(StringRef Name) {
  std::vector<std::string> ValidNames;
  for (const Rule *R : getAllRules()) {
    if (matchesRule(Name, *R))
      return llvm::Error::success();
    llvm::append_values(ValidNames, R->Name.str(),
                        getRuleGroupName(R->Group).str());
  }
  const std::string Hint = formatSpellingHint(Name, ValidNames);
  return llvm::createStringError(
      "unknown rule '" + Name + "'" +
      (Hint.empty() ? "; run 'mirls lint --list-rules' to list the rules"
                    : Hint));
}

std::vector<const Rule *> getEnabledRules(const LintOptions &Options) {
  std::vector<const Rule *> EnabledRules;
  for (const Rule *R : getAllRules()) {
    auto GetPrecedence = [&](ArrayRef<std::string> Names) {
      auto MatchesRule = [&](StringRef Name) { return matchesRule(Name, *R); };
      return llvm::is_contained(Names, R->Name) +
             llvm::any_of(Names, MatchesRule);
    };
    if (R->Group == RuleGroup::Passes && !Options.RunPasses &&
        llvm::none_of(Options.SelectedRules, [&](StringRef Name) {
          return Name != "all" && matchesRule(Name, *R);
        }))
      continue;
    if ((Options.SelectedRules.empty() ? 1
                                       : GetPrecedence(Options.SelectedRules)) >
        GetPrecedence(Options.IgnoredRules))
      EnabledRules.push_back(R);
  }
  return EnabledRules;
}

} // namespace mirls
