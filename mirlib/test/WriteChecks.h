// Inserts CHECK lines for llc's outputs into the text of a test.
#pragma once

#include "mirlib/test/ExistingChecks.h"

namespace mirls {

struct WriteChecksResult {
  /// The new text of the whole file.
  std::string Text;
  std::vector<std::string> Notes;
};

/// Fails if every prefix of a RUN line is shared with a RUN line whose output
/// for a function differs.
std::expected<WriteChecksResult, TestFailure>
writeChecks(const SourceFile &File, ArrayRef<CheckedOutput> Outputs,
            ArrayRef<CheckSite> Sites, const ExistingChecks &OldChecks,
            const UpdateOptions &Options);

} // namespace mirls
