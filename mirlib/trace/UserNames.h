// Maps the numbers that LLVM prints after a pass back to the names in the
// source file.
#pragma once

#include "mirlib/source/Numbering.h"
#include "mirlib/trace/Listing.h"

namespace mirls {

/// New virtual registers are named `%new0`, `%new1` and so on; underscores
/// extend the prefix if the function already uses it. New blocks and slots are
/// numbered after the highest source number.
class UserNames {
public:
  /// Constructs the empty mapping, for an IR function, which has no MIR names.
  UserNames() = default;
  /// \p Input is \p Function as LLVM printed it. Both must outlive this object.
  UserNames(const Document &Function, const Listing &Input);

  /// Returns \p PrintedText, a substring of \p Code, with the source file's
  /// names.
  std::string restoreNames(StringRef PrintedText, const Listing &Code) const;

private:
  std::optional<std::string> findSourceName(const NamedToken &PrintedName,
                                            const Listing &Code) const;
  std::string getNameForNumber(SymbolKind Kind, uint32_t Number) const;
  void mapMetadataNames(const Instruction &SourceInstr,
                        const Instruction &PrintedInstr);

  std::optional<Numbering> SourceNumbering;
  std::string NewRegisterPrefix = "new";
  /// Maps a SymbolKind to its highest number in the source plus one.
  llvm::SmallDenseMap<unsigned, uint64_t> FirstUnusedNumbers;
  llvm::DenseMap<StringRef, StringRef> MetadataNames;
};

} // namespace mirls
