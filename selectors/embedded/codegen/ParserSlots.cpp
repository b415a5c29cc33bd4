// For each IR constant and DIExpression in MIR, LLVM's parser copies the table
// of the module's numbered metadata, which makes it quadratic on a module with
// debug information. The linker redirects those calls to this file (--wrap),
// which omits the table where the text cannot refer to it.
//
// Like NameTables.cpp, this is only an optimization.

#include "llvm/AsmParser/Parser.h"

using namespace llvm;

namespace mirls {

using ParseConstantFn = Constant *(StringRef, SMDiagnostic &, const Module &,
                                   const SlotMapping *);
[[gnu::weak]] ParseConstantFn
    parseOriginalConstant asm("__real_" MIRLS_PARSE_CONSTANT);
ParseConstantFn parseConstantWithoutSlots asm("__wrap_" MIRLS_PARSE_CONSTANT);

Constant *parseConstantWithoutSlots(StringRef Text, SMDiagnostic &Error,
                                    const Module &M, const SlotMapping *Slots) {
  const bool HasNames = Text.find_first_of("%@!") != StringRef::npos;
  return parseOriginalConstant(Text, Error, M, HasNames ? Slots : nullptr);
}

using ParseExpressionFn = DIExpression *(StringRef, unsigned &, SMDiagnostic &,
                                         const Module &, const SlotMapping *);
[[gnu::weak]] ParseExpressionFn
    parseOriginalExpression asm("__real_" MIRLS_PARSE_EXPRESSION);
ParseExpressionFn
    parseExpressionWithoutSlots asm("__wrap_" MIRLS_PARSE_EXPRESSION);

/// An expression has only integers and DWARF keywords.
DIExpression *parseExpressionWithoutSlots(StringRef Text, unsigned &ReadSize,
                                          SMDiagnostic &Error, const Module &M,
                                          const SlotMapping * /*Slots*/) {
  return parseOriginalExpression(Text, ReadSize, Error, M, nullptr);
}

} // namespace mirls
