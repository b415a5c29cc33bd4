// The hover providers that computeHover() dispatches to. Each is implemented in
// a separate file.
#pragma once

#include "mirlib/ide/Hover.h"
#include "mirlib/query/Inspection.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/source/References.h"
#include "llvm/ADT/APInt.h"

namespace mirls {

/// Returns whether known-bits analysis may yield information about \p Register
/// that is not evident from the source text.
bool mayHaveKnownBits(Reference Register);
/// \p ValueFacts holds the facts of kind FactKind::Values, and may be null.
Markup describeVirtualRegister(Reference Register,
                               const FunctionFacts *ValueFacts);
/// Returns empty markup if the target does not define \p Register.
Markup describePhysicalRegister(const SourceFile &File, Reference Register,
                                const AnalysisContext &Ctx);
Markup describeBlock(const SourceFile &File, Reference Label,
                     const AnalysisContext &Ctx);
/// These add bullets with the live registers and the register pressure, if LLVM
/// can parse \p Function.
void addBlockLiveness(Markup &Text, const SourceFile &File,
                      const Section &Function, const Block &B,
                      const AnalysisContext &Ctx);
void addInstrLiveness(Markup &Text, const SourceFile &File,
                      const Section &Function, const Instruction &I,
                      const AnalysisContext &Ctx);
/// Describes a stack slot, constant, jump table, global, metadata node or IR
/// name by showing its definition.
Markup describeSymbolDefinition(const SourceFile &File, Reference Ref);
Markup describeFunction(const SourceFile &File, const Section &Function,
                        const AnalysisContext &Ctx);
/// Returns empty markup if the target has no opcode named \p Name.
Markup describeOpcode(StringRef Name, const TargetInfo &Target);
/// Describes the register class, register bank, sub-register index or register
/// mask \p Name. Returns empty markup for any other name.
Markup describeTableEntry(StringRef Name, const TargetTables &Tables);

/// Returns the hover for an immediate or a name from the target tables at \p
/// Pos.
std::optional<Hover> computeOperandHover(const SourceFile &File, Position Pos,
                                         const AnalysisContext &Ctx);
/// Returns the hover for a YAML key or the value of `class:` at \p Pos.
std::optional<Hover> computeKeyHover(const SourceFile &File, Position Pos,
                                     const AnalysisContext &Ctx);
/// Returns the hover for an llc flag, pass name or subtarget feature at \p Pos.
std::optional<Hover> computeRunLineHover(const SourceFile &File, Position Pos,
                                         const AnalysisContext &Ctx);

/// Adds a bullet that lists at most \p MaxItemCount of \p Items. Does nothing
/// if \p Items is empty.
void addListBullet(Markup &Text, StringRef Title, ArrayRef<std::string> Items,
                   size_t MaxItemCount = 12);

/// Formats \p Value as, for example, "42 (0x2a)" or "-1 (0xffffffff)".
std::string formatDecimalAndHex(const llvm::APInt &Value);

/// Returns the value of an integer operand such as `12` or `i32 -1`, or
/// std::nullopt if \p Op is not an integer.
std::optional<llvm::APInt> parseIntegerOperand(const Operand &Op);

} // namespace mirls
