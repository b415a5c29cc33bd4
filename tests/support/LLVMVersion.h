// The tests are written for LLVM 22. These adapt them to the linked LLVM.
#pragma once

#include "mirlib/support/LLVM.h"
#include "llvm/Config/Targets.h"
#include "llvm/Config/llvm-config.h"
#include <string>

namespace mirls::test {

inline constexpr bool IsLLVM22 = LLVM_VERSION_MAJOR == 22;

/// With assertions, LLVM aborts on some invalid input before the verifier can
/// report it.
#ifdef NDEBUG
inline constexpr bool HasAssertions = false;
#else
inline constexpr bool HasAssertions = true;
#endif

/// With assertions, the selector first checks that its input is legal.
inline const std::string IllegalInstrMessage =
    HasAssertions ? "instruction is not legal" : "cannot select";

/// Only ARM, AArch64 and RISC-V are required.
inline constexpr bool HasX86 = LLVM_HAS_X86_TARGET;
inline constexpr bool HasAMDGPUAndPowerPC =
    LLVM_HAS_AMDGPU_TARGET && LLVM_HAS_POWERPC_TARGET;

/// Replaces the LLVM 22 name of each pass in \p Text by its name in the linked
/// LLVM.
std::string respellPasses(StringRef Text);

/// Returns the contents of tests/faults/\p Name, after respellPasses().
std::string readFaultFile(StringRef Name);
/// Returns the path of a copy of that text, with the same file name.
std::string getFaultPath(StringRef Name);

/// Replaces the type `s64` in \p Text by \p NewType after LLVM 22, whose
/// AArch64 selector needs integer and floating-point types.
std::string respellTypes(StringRef Text, StringRef NewType = "i64");

} // namespace mirls::test
