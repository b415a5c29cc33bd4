// Documentation for the YAML keys of a MIR file, for which LLVM provides none.
#pragma once

#include "mirlib/backend/Describe.h"
#include "mirlib/syntax/Yaml.h"

namespace mirls {

/// Returns the KeyDescription::Path of the last of \p Entries. Each entry must
/// be a child of the previous one.
std::string getKeyPath(ArrayRef<const YamlNode *> Entries);

/// Returns a short description of the key \p Path; empty for a target-specific
/// key of `machineFunctionInfo`.
StringRef getKeyDocumentation(StringRef Path);

/// Returns the value type of \p Key, such as "boolean", "list of maps" or
/// "default | spill-slot".
std::string formatValueType(const KeyDescription &Key);

/// Whether the llc flag \p Name takes the names of passes.
bool takesPassNames(StringRef Name);

} // namespace mirls
