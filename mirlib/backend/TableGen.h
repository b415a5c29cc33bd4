// The job that parses a target's .td files with LLVM's TableGen library. The
// job contains their text, because a worker cannot open files. Use
// mirlib/query/TableGenFacts.h, which caches the results.
#pragma once

#include "mirlib/backend/Describe.h"
#include "mirlib/backend/Names.h"

namespace mirls {

struct TableGenFile {
  std::string Path, Text;
};

struct TableGenJob {
  enum QueryKind { Definitions, Patterns };

  QueryKind Query = Definitions;
  /// The main file, followed by every file that it may include.
  std::vector<TableGenFile> Files;
  std::vector<std::string> IncludeDirectories;
};

struct TableGenLocation {
  /// An index into TableGenJob::Files, and a byte offset in that file.
  uint32_t FileIndex = 0, Offset = 0;

  bool operator==(const TableGenLocation &) const = default;
};

/// A record's `def`, followed by each `defm` that instantiates it, from the
/// innermost to the outermost.
using TableGenLocationList = std::vector<TableGenLocation>;

struct TableGenDefinition {
  NameKind Kind = NameKind::Opcode;
  /// The name as NameKind spells it.
  std::string Name;
  TableGenLocationList Locations;
};

struct TableGenOpcode {
  /// Operands is empty; see OperandListIndex.
  OpcodeDescription Description;
  /// An index into TableGenResult::OperandLists.
  uint32_t OperandListIndex = 0;
  /// The properties that the record leaves for TableGen to infer from patterns.
  std::vector<std::string> UnsetProperties;
};

struct TableGenRegister {
  std::string Name, AssemblyName;
  /// The direct sub-registers, and the sub-register index of each.
  std::vector<std::string> SubRegisters, SubRegisterIndices;
  bool IsConstant = false, IsArtificial = false;
};

struct TableGenClass {
  std::string Name;
  /// 0 if the size depends on the hardware mode.
  uint32_t SizeInBits = 0;
  bool IsAllocatable = false;
  std::vector<std::string> Members;
};

struct TableGenBank {
  std::string Name;
  std::vector<std::string> Classes;
};

/// A `Predicate` record. Both conditions are C++ expressions.
struct TableGenPredicate {
  std::string Name, Condition;
  /// The `AssemblerCondDag`, with each feature as a call of its accessor. Empty
  /// if the record has none.
  std::string AssemblerCondition;
};

/// A `Pattern` record, or the `Pattern` field of an instruction.
struct TableGenPattern {
  struct Output {
    std::string Opcode;
    /// The operands that are integers or physical registers, spelled as in MIR.
    std::vector<std::string> FixedOperands;
  };

  TableGenLocationList Locations;
  /// The source and the result, with all template arguments substituted.
  std::string Text;
  /// The names of the SDNode or intrinsic records that can be the root of the
  /// source. Empty if C++ code decides.
  std::vector<std::string> RootNodes;
  /// The generic opcodes that are equivalent to RootNodes.
  std::vector<std::string> GenericOpcodes;
  /// The types that the root's result or stored value can have, such as
  /// `v4i32`. Empty if the pattern does not state them.
  std::vector<std::string> ValueTypes;
  /// Indexes into TableGenResult::Predicates.
  IndexList Predicates;
  std::vector<Output> Outputs;
  /// False if the selector's match table cannot contain the pattern.
  bool IsInSelectionDAG = true, IsInGlobalISel = true, IsInFastISel = true;
};

struct TableGenError {
  std::string Message;
  std::optional<TableGenLocation> Location;
};

/// Only the fields that TableGenJob::Query selects are populated.
struct TableGenResult {
  /// The first error. If it is set, the other fields are incomplete.
  std::optional<TableGenError> Error;

  /// Sorted by kind, and then by name.
  std::vector<TableGenDefinition> Definitions;
  /// Sorted by name.
  std::vector<TableGenOpcode> Opcodes;
  /// Opcodes with equal operands share a list.
  std::vector<std::vector<OperandDescription>> OperandLists;
  std::vector<TableGenRegister> Registers;
  std::vector<TableGenClass> Classes;
  std::vector<TableGenBank> Banks;
  std::vector<SubRegisterIndexDescription> SubRegisterIndices;
  DescriptionMap Features;

  std::vector<TableGenPattern> Patterns;
  std::vector<TableGenPredicate> Predicates;
  /// Maps the name of a subtarget's accessor, such as `hasNEON`, to the name of
  /// its feature.
  std::map<std::string, std::string> FeatureAccessors;

  std::optional<JobFailure> Failure;
};

} // namespace mirls
