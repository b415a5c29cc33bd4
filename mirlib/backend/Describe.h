// The job that reads LLVM's tables for one subtarget. It needs none of the
// user's text. Use mirlib/query/TargetInfo.h, which caches the results.
#pragma once

#include "mirlib/backend/JobFailure.h"
#include "mirlib/backend/LlcFlags.h"
#include <map>
#include <memory>

namespace mirls {

/// Maps each name to LLVM's description of it.
using DescriptionMap = std::map<std::string, std::string>;

using IndexList = std::vector<uint32_t>;

struct OperandDescription {
  enum OperandKind { Unknown, Register, Immediate, Memory, Target };

  OperandKind Kind = Unknown;
  bool IsDef = false, IsEarlyClobber = false, IsPredicate = false;
  /// True for an operand like ARM's `cc_out`, which is either a register def or
  /// `$noreg`.
  bool IsOptionalDef = false;
  /// The register class, or empty if the operand is unconstrained.
  std::string Class;
  /// Operands of a generic opcode with the same type index have the same type.
  std::optional<uint32_t> TypeIndex;
  std::optional<uint32_t> TiedOperandIndex;
  /// The predicate value for unconditional execution.
  std::optional<uint32_t> AlwaysPredicateValue;
  /// The `imm` and the `simm12` of `simm12:$imm`. Only .td files have them.
  std::string Name, TypeName;
};

struct OpcodeDescription {
  std::string Name;
  /// The assembly mnemonic, or empty for a pseudo-instruction.
  std::string Mnemonic;
  std::vector<OperandDescription> Operands;
  std::vector<std::string> ImplicitDefs, ImplicitUses;
  /// The properties in TableGen's spelling, such as `mayLoad` and `isBarrier`.
  std::vector<std::string> Properties;
  /// The size in bytes, or 0 if it is variable or unknown.
  uint32_t Size = 0;

  bool hasProperty(StringRef Property) const {
    return llvm::is_contained(Properties, Property);
  }
};

/// Other registers are referenced by their index in
/// TargetDescription::Registers.
struct RegisterDescription {
  std::string Name;
  /// Empty if the register has no name in assembly.
  std::string AssemblyName;
  /// The sorted register units. Two registers overlap if they share a unit.
  IndexList Units;
  IndexList SubRegisters;
  /// For each element of SubRegisters, an index into
  /// TargetDescription::SubRegisterIndices.
  IndexList SubRegisterIndices;
  std::optional<uint32_t> DwarfNumber;
  bool IsConstant = false;
  /// True if the register exists only to model the remaining bits of its
  /// super-register.
  bool IsArtificial = false;
};

struct ClassDescription {
  std::string Name;
  uint32_t SizeInBits = 0;
  bool IsAllocatable = false;
  IndexList Members;
  /// Indexes into TargetDescription::Classes, including the index of this
  /// class.
  IndexList SubClasses;
  /// The sub-register indices that every member supports.
  IndexList SubRegisterIndices;
};

struct BankDescription {
  std::string Name;
  IndexList Classes;
};

struct SubRegisterIndexDescription {
  std::string Name;
  /// The offset and size in bits, or std::nullopt if LLVM has no single value.
  std::optional<uint32_t> Offset, Size;
};

struct MaskDescription {
  std::string Name;
  /// The sorted indexes of the registers that the mask preserves.
  IndexList PreservedRegisters;
};

struct KeyDescription {
  enum ValueKind { Text, Boolean, Number, Choice, Map };

  /// The dot-separated key path, such as `frameInfo.stackSize` or `stack.id`.
  std::string Path;
  /// The kind of the value, or of each item if IsList is true.
  ValueKind Kind = Text;
  bool IsList = false, IsRequired = false;
  std::vector<std::string> Choices;
};

/// Names are spelled as in MIR, without a sigil.
struct TargetDescription {
  /// The name of the LLVM backend, such as `AArch64` or `RISCV`.
  std::string BackendName;
  /// The register at index 0 is `noreg`.
  std::vector<RegisterDescription> Registers;
  std::vector<ClassDescription> Classes;
  std::vector<BankDescription> Banks;
  std::vector<SubRegisterIndexDescription> SubRegisterIndices;
  std::vector<MaskDescription> Masks;
  std::vector<std::string> OperandFlags, MemoryFlags;
  std::vector<std::string> IntegerPredicates, FloatPredicates;
  /// A function's YAML keys, in the order that LLVM prints them.
  std::vector<KeyDescription> Keys;
  DescriptionMap Features;
};

struct TableGenJob;
struct TableGenResult;

struct DescribeJob {
  enum QueryKind {
    Target,
    Opcodes,
    CommandLine,
    FeatureStates,
    /// Reads the tables from TableGenInput instead of the linked LLVM.
    TableGen,
    LlcPath,
  };

  QueryKind Query = Target;
  /// The flags that select the subtarget. A CommandLine query does not use
  /// them.
  LlcFlags Flags;
  std::vector<std::string> OpcodeNames;
  const TableGenJob *TableGenInput = nullptr;
};

/// Only the fields that DescribeJob::Query selects are populated.
struct DescribeResult {
  /// Target.Registers is empty if the target is unknown.
  TargetDescription Target;
  /// The requested opcodes that exist in the target.
  std::vector<OpcodeDescription> Opcodes;
  /// The legacy passes, for -run-pass and related flags, and the new pass
  /// manager's passes, for -passes.
  DescriptionMap Passes, NewPMPasses;
  DescriptionMap Flags;
  /// The architectures of a triple, and its vendors, operating systems and
  /// environments.
  std::vector<std::string> Architectures, TripleComponents;
  /// Whether the subtarget has each feature. Empty if its CPU is unknown.
  std::map<std::string, bool> FeatureStates;
  /// Never null for a TableGen query.
  std::shared_ptr<TableGenResult> TableGenOutput;
  /// The llc that the user specified. Empty for the embedded LLVM.
  std::string LlcPath;
  std::optional<JobFailure> Failure;
};

} // namespace mirls
