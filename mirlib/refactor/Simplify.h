// Applies the clean-ups that pass validation by rerunning the test.
#pragma once

#include "mirlib/refactor/CleanUps.h"

namespace mirls {

enum class CleanUp { DefaultKeys, RegisterTable, IRSection, LiveIns, Numbers };

/// All clean-ups, in the order in which they are applied.
inline constexpr CleanUp AllCleanUps[] = {
    CleanUp::DefaultKeys, CleanUp::RegisterTable, CleanUp::IRSection,
    CleanUp::LiveIns, CleanUp::Numbers};

/// Returns the command-line name, such as "default-keys".
StringRef getCleanUpName(CleanUp Kind);
/// Returns the menu title, such as "Drop default keys".
StringRef getCleanUpTitle(CleanUp Kind);

/// Returns the unvalidated plan for \p Function, or for all of \p File if \p
/// Kind is CleanUp::IRSection.
CleanUpPlan planCleanUp(CleanUp Kind, const SourceFile &File,
                        const Section &Function, const AnalysisContext &Ctx);

struct SimplifyOptions {
  std::vector<CleanUp> CleanUps{std::begin(AllCleanUps), std::end(AllCleanUps)};
  /// The name of the function to clean up; empty for all functions.
  std::string Function;
};

struct SimplifyResult {
  /// The simplified file, or the original if no clean-up was applied.
  SourceFile::Ptr File;
  /// One message per skipped clean-up, with the reason.
  std::vector<std::string> Notes;
};

/// Fails only on a mirls failure: no worker is available, or the request is
/// cancelled.
llvm::Expected<SimplifyResult>
simplifyTest(const SourceFile::Ptr &File, const AnalysisContext &Ctx,
             const SimplifyOptions &Options = {});

} // namespace mirls
