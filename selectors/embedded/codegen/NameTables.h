// The MIR parser's tables of opcode and register names, built once per target.
#pragma once

namespace mirls {

/// Runs in the zygote before each fork. Builds the tables of the targets that
/// earlier workers parsed MIR for, so that later workers inherit them.
void preloadNameTables();

} // namespace mirls
