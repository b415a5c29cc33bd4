#pragma once

#include "selectors/embedded/suspects/WarningList.h"

namespace mirls {

/// Adds a CrossClassCopy warning if \p MI is a COPY that the target may be
/// unable to lower. It does not try: in a build without assertions, a target's
/// copyPhysReg has undefined behavior for such a copy.
void checkCopy(const llvm::MachineInstr &MI, WarningList &Warnings);

} // namespace mirls
