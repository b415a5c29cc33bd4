// Turns the tags and records of a snapshot into the origin and the derivation
// of each instruction.
#pragma once

#include "mirlib/trace/Transition.h"
#include "mirlib/trace/UserNames.h"

namespace mirls {

/// The origin and position of the instruction that a tag refers to.
struct TaggedInstr {
  Origin InstrOrigin = origin::Added;
  Origin LocationOrigin = origin::Added;
  const Listing *Code = nullptr;
  uint32_t Index = 0;
};

/// Numbers the instructions of a function's listings as Trace.h describes.
class TagTable {
public:
  void addInstr(const Listing &Code, uint32_t Index) {
    Instrs.push_back(
        {Code.Origins[Index], Code.LocationOrigins[Index], &Code, Index});
  }
  void addListing(const Listing &Code) {
    for (uint32_t I = 0; I < Code.Origins.size(); ++I)
      addInstr(Code, I);
  }
  /// The result has a null Code if \p Tag is NoTag or unknown.
  const TaggedInstr &lookup(uint32_t Tag) const {
    return Instrs[Tag < Instrs.size() ? Tag : NoTag];
  }

private:
  std::vector<TaggedInstr> Instrs{1};
};

/// Completes \p Step, and sets the Origins, LocationOrigins and Derivations of
/// \p NewListing, which is MIR or IR.
void deriveInstrs(Transition &Step, const TagTable &Tags,
                  const UserNames &Names, const Listing &OldListing,
                  Listing &NewListing);

/// Like deriveInstrs(), for assembly.
void deriveAssembly(const TagTable &Tags, const Listing &OldListing,
                    Listing &NewListing);

} // namespace mirls
