#include "mirlib/index/Symbol.h"
#include "mirlib/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

namespace {
struct KindNames {
  const char *Sigil;
  const char *Description;
};
} // namespace

static KindNames getKindNames(SymbolKind Kind) {
  switch (Kind) {
  case SymbolKind::VirtualRegister:
    return {"%", "virtual register"};
  case SymbolKind::PhysicalRegister:
    return {"$", "physical register"};
  case SymbolKind::Block:
    return {"%bb.", "block"};
  case SymbolKind::StackSlot:
    return {"%stack.", "stack slot"};
  case SymbolKind::FixedStackSlot:
    return {"%fixed-stack.", "fixed stack slot"};
  case SymbolKind::Constant:
    return {"%const.", "constant"};
  case SymbolKind::JumpTable:
    return {"%jump-table.", "jump table"};
  case SymbolKind::IRValue:
    return {"%ir.", "IR value"};
  case SymbolKind::IRBlock:
    return {"%ir-block.", "IR block"};
  case SymbolKind::Global:
    return {"@", "global"};
  case SymbolKind::Metadata:
    return {"!", "metadata"};
  case SymbolKind::Opcode:
    return {"", "opcode"};
  }
  llvm_unreachable("unknown symbol kind");
}

StringRef getSymbolKindName(SymbolKind Kind) {
  return getKindNames(Kind).Description;
}

std::string SymbolName::getSpelling() const {
  std::string Spelling = getKindNames(Kind).Sigil;
  if (llvm::all_of(Name, isIdentifierChar))
    return Spelling + Name.str();
  llvm::raw_string_ostream OS(Spelling);
  OS << '"';
  llvm::printEscapedString(Name, OS);
  OS << '"';
  return Spelling;
}

const Occurrence *Symbol::getFirstDef() const {
  for (const Occurrence *O : Occurrences)
    if (O->isDef())
      return O;
  return nullptr;
}

} // namespace mirls
