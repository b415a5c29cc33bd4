// Passes copy an instruction's debug location to the instructions that they
// derive from it, so a unique location (a tag) identifies what each instruction
// became.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DebugLoc.h"
#include <vector>

namespace llvm {
class DILocalScope;
class DiagnosticLocation;
class Function;
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace mirls {

/// Returns NoTag if \p Location is empty or is an original location from the
/// input.
uint32_t getTag(const llvm::DebugLoc &Location);
uint32_t getTag(const llvm::DiagnosticLocation &Location);

/// Assigns and tracks the tags of one function.
class InstrTagger {
public:
  explicit InstrTagger(llvm::Function &F);

  /// These tag each instruction with the next number, and return the previous
  /// tags. In IR, the argument list gets one number too.
  std::vector<uint32_t> retagInstructions(llvm::Function &Definition);
  std::vector<uint32_t> retagInstructions(llvm::MachineFunction &MF);
  uint32_t getNextNumber() const { return OriginalLocations.size(); }

  /// Returns a unique location for an instruction that no snapshot has numbered
  /// yet. In LLVM's messages it reads as \p ParentTag.
  llvm::DebugLoc createInterimTag(uint32_t ParentTag,
                                  const llvm::DebugLoc &CurrentLoc,
                                  const llvm::DebugLoc &NeighborLoc);

  /// Restores the original debug locations, for a pass that reads them.
  void detachTags(llvm::MachineFunction &MF);
  uint32_t getDetachedTag(const llvm::MachineInstr &MI) const;
  void reattachTags(llvm::MachineFunction &MF);

private:
  uint32_t getLocationTag(const llvm::DebugLoc &CurrentLoc) const;
  llvm::DebugLoc createLocation(uint32_t Tag, const llvm::DebugLoc &CurrentLoc,
                                const llvm::DebugLoc &NeighborLoc) const;
  llvm::DebugLoc getOriginalLocation(const llvm::DebugLoc &CurrentLoc) const;
  llvm::DebugLoc createNextTag(const llvm::DebugLoc &CurrentLoc,
                               const llvm::DebugLoc &NeighborLoc);

  llvm::Function &F;
  llvm::DILocalScope *OutermostScope;
  /// The debug location that each instruction would have without tagging,
  /// indexed by tag.
  std::vector<llvm::DebugLoc> OriginalLocations;
  /// Maps an interim tag to the location that it replaced, which is never an
  /// interim tag.
  llvm::DenseMap<const llvm::DILocation *, const llvm::DILocation *>
      ReplacedLocations;
  /// Stores the opcode too, because a new instruction can reuse the address of
  /// an erased one.
  llvm::DenseMap<const llvm::MachineInstr *,
                 std::pair<unsigned, llvm::DebugLoc>>
      DetachedTags;
};

} // namespace mirls
