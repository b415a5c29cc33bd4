// Compiles functions.c, and compares its expansion through an external llc with
// that llc's assembly.
#pragma once

#include "mirlib/backend/PassRoles.h"
#include "mirlib/support/LLVM.h"

namespace mirls::test {

inline constexpr const char *CompiledTriples[] = {
    "aarch64-linux-gnu", "riscv64-linux-gnu", "thumbv7m-none-eabi"};

/// Returns the IR of `clang -O2 -g`.
std::string compileFunctionsToIR(StringRef Triple);

/// Checks that `expand --to asm` on the IR gives \p Llc's assembly.
void checkIRExpansion(const std::string &Llc, StringRef Triple);

/// Stops \p Llc after the last pass with \p Role. Checks that `lint` finds no
/// error in its output, and that `expand --to asm` gives the assembly that \p
/// Llc resumes to.
void checkMIRExpansion(const std::string &Llc, StringRef Triple, PassRole Role);

} // namespace mirls::test
