// The job that returns the properties that LLVM computes for parsed functions.
// Use mirlib/query/Inspection.h, which caches the results.
#pragma once

#include "mirlib/backend/JobFailure.h"
#include "mirlib/backend/LlcFlags.h"

namespace mirls {

/// Selects the fields of FunctionFacts to populate.
enum class FactKind { Structure, Values, Operands, Liveness };

struct InspectJob {
  LlcFlags Flags;
  /// A whole MIR file, such as an Excerpt's.
  std::string Text;
  FactKind Query = FactKind::Structure;
};

/// Blocks and instructions are indexed in source order. Physical registers are
/// spelled as in MIR, without the `$`.
struct FunctionFacts {
  struct Block {
    std::vector<uint32_t> Successors;
    /// The live-ins that LLVM computes from the instructions, ignoring
    /// `liveins:`.
    std::vector<std::string> LiveIns;
  };

  struct Value {
    /// LLVM's number of a generic register; see Numbering.
    uint32_t Register = 0;
    /// `0`, `1` or `?` for each bit of a scalar or a lane, most significant bit
    /// first.
    std::string KnownBits;
    /// The number of most significant bits that are known to be equal.
    uint32_t NumSignBits = 1;
  };

  /// The symbolic name of an immediate, such as `CC::ne` or `regdef:GPR32`.
  struct DecodedImmediate {
    uint32_t InstrIndex = 0;
    /// The index in LLVM's operand order.
    uint32_t OperandIndex = 0;
    std::string SymbolicName;
  };

  /// One of LLVM's register pressure sets.
  struct PressureSet {
    std::string Name;
    /// The weight that the set's unreserved registers can hold.
    uint32_t Limit = 0;
  };

  /// The points at which a register is live. A block has a point before each
  /// instruction and one at its end; see getPointBefore().
  struct LiveRange {
    /// LLVM's number of a virtual register; see Numbering.
    std::optional<uint32_t> VirtualRegister;
    std::string PhysicalRegister;
    /// Sorted half-open intervals of points.
    std::vector<std::pair<uint32_t, uint32_t>> Segments;
    /// The register's weight in each element of PressureSets.
    std::vector<uint32_t> Weights;
  };

  static uint32_t getPointBefore(uint32_t InstrIndex, uint32_t BlockIndex) {
    return InstrIndex + BlockIndex;
  }

  /// False if the function did not parse or LLVM failed. The other fields are
  /// then empty.
  bool IsValid = false;

  // The following fields are populated for FactKind::Structure.
  bool IsSSA = false, NoPHIs = false, NoVRegs = false;
  std::string CPU;
  std::vector<Block> Blocks;
  std::vector<std::string> ReservedRegisters, CalleeSavedRegisters;

  /// Populated for FactKind::Values, sorted by register. It omits registers
  /// about which nothing is known, and is empty if the function fails
  /// verification, which LLVM's analysis requires.
  std::vector<Value> Values;

  /// Populated for FactKind::Operands, sorted by instruction.
  std::vector<DecodedImmediate> DecodedImmediates;

  // The following fields are populated for FactKind::Liveness. They come from
  // the instructions, not from the flags or the live-in lists.
  std::vector<PressureSet> PressureSets;
  std::vector<LiveRange> LiveRanges;
  /// The instruction and operand indexes of each read that ends a live range.
  std::vector<std::pair<uint32_t, uint32_t>> LastUses;
};

struct InspectResult {
  /// The results for the leading functions of the job that LLVM is known to
  /// have completed.
  std::vector<FunctionFacts> Functions;
  /// False if an error in the flags or the IR prevents parsing any function.
  bool HasReachedFunctions = false;
  std::optional<JobFailure> Failure;
};

} // namespace mirls
