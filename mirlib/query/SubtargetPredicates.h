// Decides which of TableGen's `Predicate` records cannot hold for a function.
#pragma once

#include "mirlib/query/TableGenFacts.h"
#include "llvm/ADT/BitVector.h"

namespace mirls {

/// Evaluates the C++ expression \p Condition, which consists of `!`, `&&`, `||`
/// and operands. \p EvaluateAccessor gets the `hasNEON` of an operand
/// `Subtarget->hasNEON()`. Returns std::nullopt if the result depends on any
/// other operand.
std::optional<bool> evaluateSubtargetCondition(
    StringRef Condition,
    llvm::function_ref<std::optional<bool>(StringRef)> EvaluateAccessor);

/// Returns a bit for each of `Records.Predicates`, which is set if the
/// predicate is false for the subtarget of the function \p FunctionName of \p
/// File.
llvm::BitVector findFalsePredicates(const TableGenRecords &Records,
                                    const SourceFile &File,
                                    StringRef FunctionName,
                                    const AnalysisContext &Ctx);

} // namespace mirls
