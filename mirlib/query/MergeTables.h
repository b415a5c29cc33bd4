// Combines a checkout's records with the embedded LLVM's tables. The records
// take precedence, and the tables supply what only TableGen's backends or the
// target's C++ code compute.
#pragma once

#include "mirlib/query/TableGenFacts.h"

namespace mirls {

/// Adds the registers, classes, banks, sub-register indices and features of \p
/// Records to \p Target. Keeps those that only \p Target has, because TableGen
/// derives further classes and indices from the records.
void mergeTargetRecords(TargetDescription &Target,
                        const TableGenRecords &Records);

/// Returns the names of \p Kind in \p Records, with the \p Embedded names if
/// the records are incomplete.
std::shared_ptr<const NameList>
mergeNameRecords(NameKind Kind, std::shared_ptr<const NameList> Embedded,
                 const TableGenRecords &Records);

/// \p Embedded is the embedded LLVM's opcode of the same name, or null.
OpcodeDescription mergeOpcodeRecord(const TableGenOpcode &Opcode,
                                    const TableGenRecords &Records,
                                    const OpcodeDescription *Embedded);

/// Returns \p Embedded with the operand names of \p Opcode, if their operands
/// correspond.
OpcodeDescription addOperandNames(OpcodeDescription Embedded,
                                  const TableGenOpcode &Opcode,
                                  const TableGenRecords &Records);

} // namespace mirls
