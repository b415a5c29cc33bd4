// Finds the source lines of addresses in a module's DWARF.
#pragma once

#include "mirlib/backend/Stacks.h"
#include "mirlib/support/LLVM.h"
#include <memory>

namespace llvm {
class DWARFContext;
class DWARFUnit;
namespace object {
class ObjectFile;
} // namespace object
} // namespace llvm

namespace mirls {

/// Not thread-safe.
class LineTables {
public:
  /// \p File must outlive this object.
  explicit LineTables(const llvm::object::ObjectFile &File);
  ~LineTables();

  /// \p Addresses are sorted, and each element of \p Frames has the address's
  /// function, or is empty. Sets its file and line, and inserts the inlined
  /// functions before it, by their mangled names.
  void addSourceLines(ArrayRef<uint64_t> Addresses,
                      llvm::MutableArrayRef<std::vector<StackFrame>> Frames);

private:
  std::vector<llvm::DWARFUnit *> findUnits(ArrayRef<uint64_t> Addresses);
  llvm::DWARFUnit *findUnitOfAddressEntry(uint64_t Offset);

  std::unique_ptr<llvm::DWARFContext> Context;
  uint64_t TextBegin = 0;
};

} // namespace mirls
