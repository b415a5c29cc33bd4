// Maps addresses in ELF programs and libraries, called modules, to function
// names and source lines. All functions are thread-safe.
#pragma once

#include "mirlib/backend/Stacks.h"
#include "mirlib/support/LLVM.h"
#include <optional>

namespace mirls {

/// A module that is loaded in a process.
struct ModuleMapping {
  uint32_t ModuleId = 0;
  uint64_t Begin = 0, End = 0;
  /// The address in the process minus the address in the file.
  uint64_t LoadBias = 0;
};

/// Returns the modules of this process. It opens no file, so a worker can call
/// it; the IDs are equal in mirls and in its workers.
std::vector<ModuleMapping> getOwnModuleMappings();

/// Returns the ID of the current contents of the file \p Path.
uint32_t registerModule(StringRef Path);

/// Returns 0 if \p Address is in none of \p Mappings.
CodeAddress getCodeAddress(ArrayRef<ModuleMapping> Mappings, uint64_t Address);

/// Whether the module has names for its local functions.
bool hasSymbolTable(uint32_t ModuleId);

/// Returns the function's address in the file, or 0 if the module's symbol
/// table does not define it.
uint64_t findFunctionAddress(uint32_t ModuleId, StringRef MangledName);

/// See Backend::symbolizeAddresses().
std::vector<std::vector<StackFrame>>
symbolizeCodeAddresses(ArrayRef<CodeAddress> Addresses);

/// Returns `ns::Class::method` for the mangled name of that function.
std::string getQualifiedFunctionName(StringRef MangledName);

} // namespace mirls
