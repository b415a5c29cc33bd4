// The llc flags of the three targets that the editor features are tested on.
#pragma once

namespace mirls::test {

inline constexpr const char *AArch64 = "-mtriple=aarch64";
inline constexpr const char *Thumb = "-mtriple=thumbv7";
inline constexpr const char *RiscV = "-mtriple=riscv64 -mattr=+d,+v";

} // namespace mirls::test
