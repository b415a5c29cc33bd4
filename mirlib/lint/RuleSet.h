// The rule registry, and rule selection by name or group.
#pragma once

#include "mirlib/lint/Rule.h"
#include "llvm/Support/Error.h"

namespace mirls {

struct LintOptions;

ArrayRef<const Rule *> getAllRules();
/// Returns the rule named \p Name, or null if there is none.
const Rule *findRule(StringRef Name);

StringRef getRuleGroupName(RuleGroup Group);

/// Returns true if \p Name is the name of \p R, the name of its group, or
/// `all`.
bool matchesRule(StringRef Name, const Rule &R);
/// Returns an error with a spelling suggestion if \p Name matches no rule.
llvm::Error validateRuleName(StringRef Name);

/// Returns the rules that \p Options enable, in the order of getAllRules(). A
/// rule name takes precedence over a group name.
std::vector<const Rule *> getEnabledRules(const LintOptions &Options);

} // namespace mirls
