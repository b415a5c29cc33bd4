// A seccomp filter that refuses every system call that it has no rule for.
#pragma once

#include "mirlib/support/LLVM.h"
#include <linux/filter.h>
#include <seccomp.h>
#include <vector>

namespace mirls {

class SystemCallFilter {
public:
  struct Rule {
    /// SCMP_ACT_ALLOW, SCMP_ACT_TRAP or SCMP_ACT_ERRNO().
    uint32_t Action;
    /// SCMP_SYS(); one that this architecture lacks is ignored.
    int Call;
    /// The rule applies if the argument at ArgumentIndex, under Mask, is Value.
    unsigned ArgumentIndex = 0;
    uint64_t Mask = 0, Value = 0;
  };

  /// A Rule::Value that stands for the ID of the process that calls apply().
  static constexpr uint32_t OwnPid = 0x7FED1D00;

  /// Allows computing, allocating, using the open descriptors and
  /// \p AllowedCalls. A call that no rule matches fails with EPERM.
  SystemCallFilter(ArrayRef<int> AllowedCalls, ArrayRef<Rule> Rules);

  /// Applies the filter, the output limit and, if \p LimitsDataSize, the memory
  /// limit to this process and its descendants. Does not allocate, so it is
  /// safe after a fork.
  bool apply(bool LimitsDataSize = true) const;

private:
  /// Empty if libseccomp failed.
  mutable std::vector<sock_filter> Program;
};

} // namespace mirls
