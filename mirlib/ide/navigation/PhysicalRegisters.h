// Navigation for physical registers. A physical register is redefined many
// times, so references follow reaching definitions instead of the name.
#pragma once

#include "mirlib/ide/navigation/NavigationLink.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/source/References.h"

namespace mirls {

/// The value that one occurrence of a register reads or writes.
struct RegisterValue {
  /// The defs that reach the use, or the def itself. Each is an overlapping
  /// register, the register mask of a call, or a `liveins:` entry.
  std::vector<NavigationLink> Writes;
  /// All uses that are reached by Writes.
  std::vector<NavigationLink> Reads;
};

/// Returns whether \p Ref is a physical register in an operand or in
/// `liveins:`.
bool isPhysRegAccess(Reference Ref);

/// Returns the defs and uses of the value at \p Ref, or std::nullopt if the
/// target or the register is unknown.
std::optional<RegisterValue> computeRegisterValue(Reference Ref,
                                                  const TargetInfo &Target);

} // namespace mirls
