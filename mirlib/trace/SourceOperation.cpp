#include "mirlib/trace/SourceOperation.h"
#include "mirlib/source/FunctionHandle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace mirls {

/// Converts the IR type or low-level type at the start of \p Text to the name
/// of a ValueType record. Returns an empty string for any other text.
static std::string convertToValueType(StringRef Text) {
  std::string Prefix;
  if (Text.consume_front("<")) {
    Prefix = Text.consume_front("vscale x ") ? "nxv" : "v";
    const auto [ElementCount, ElementType] = Text.split(" x ");
    Prefix += ElementCount;
    Text = ElementType;
  }
  const StringRef Word = Text.take_while(llvm::isAlnum);
  const StringRef Name = llvm::StringSwitch<StringRef>(Word)
                             .Case("half", "f16")
                             .Case("bfloat", "bf16")
                             .Case("float", "f32")
                             .Case("double", "f64")
                             .Case("fp128", "f128")
                             .Default(Word);
  const StringRef Bits = Name.drop_while(llvm::isAlpha);
  const bool IsScalarType =
      !Bits.empty() && llvm::all_of(Bits, llvm::isDigit) &&
      llvm::is_contained({"s", "i", "f", "bf"}, Name.drop_back(Bits.size()));
  return IsScalarType ? Prefix + Name.str() : "";
}

/// GlobalISel's tables compare only the sizes of types.
static std::string convertToIntegerType(StringRef Type) {
  const StringRef Kind = Type.rtrim("0123456789");
  return (Kind.rtrim("sifb") + "i" + Type.substr(Kind.size())).str();
}

/// Returns the `int_aarch64_crc32b` of `@llvm.aarch64.crc32b` in \p Text.
static std::string findIntrinsicRecordName(StringRef Text) {
  std::string Name = Text.split("@llvm.")
                         .second
                         .take_while([](char C) {
                           return llvm::isAlnum(C) || C == '.' || C == '_';
                         })
                         .str();
  llvm::replace(Name, '.', '_');
  return Name.empty() ? "" : "int_" + Name;
}

/// Maps an IR opcode to the record of the SDNode that SelectionDAGBuilder
/// creates for it.
constexpr std::pair<StringRef, StringRef> SDNodesByIROpcode[] = {
    {"add", "add"},
    {"sub", "sub"},
    {"mul", "mul"},
    {"sdiv", "sdiv"},
    {"udiv", "udiv"},
    {"srem", "srem"},
    {"urem", "urem"},
    {"and", "and"},
    {"or", "or"},
    {"xor", "xor"},
    {"shl", "shl"},
    {"fadd", "fadd"},
    {"fsub", "fsub"},
    {"fmul", "fmul"},
    {"fdiv", "fdiv"},
    {"frem", "frem"},
    {"fneg", "fneg"},
    {"zext", "zext"},
    {"sext", "sext"},
    {"trunc", "trunc"},
    {"select", "select"},
    {"lshr", "srl"},
    {"ashr", "sra"},
    {"load", "ld"},
    {"store", "st"},
    {"getelementptr", "add"},
    {"icmp", "setcc"},
    {"fcmp", "setcc"},
    {"bitcast", "bitconvert"},
    {"fpext", "fpextend"},
    {"fptrunc", "fpround"},
    {"fptosi", "fp_to_sint"},
    {"fptoui", "fp_to_uint"},
    {"sitofp", "sint_to_fp"},
    {"uitofp", "uint_to_fp"}};

SourceOperation SourceOperation::parseIRInstruction(StringRef Text) {
  SourceOperation Operation{};
  const StringRef Opcode = Text.empty() ? StringRef() : getIROpcode(Text);
  if (Opcode.empty())
    return Operation;
  StringRef Operands =
      Text.drop_front(getIRResultName(Text).size()).split(Opcode).second;
  for (auto [IROpcode, Node] : SDNodesByIROpcode)
    if (IROpcode == Opcode)
      Operation.Names.push_back(Node.str());
  Operation.Intrinsic = findIntrinsicRecordName(Text);
  // An intrinsic such as `llvm.smax.i32` has a node of the same name.
  if (StringRef Name = Operation.Intrinsic; Name.consume_front("int_"))
    Operation.Names = {Name.split('_').first.str()};

  // The first type in these instructions is not the result's.
  if (llvm::is_contained({"icmp", "fcmp", "select", "getelementptr"}, Opcode))
    return Operation;
  if (Operands.contains(" to "))
    Operands = Operands.rsplit(" to ").second;
  for (Operands = Operands.split('@').first.split(',').first;
       !(Operands = Operands.ltrim()).empty() && Operation.Type.empty();
       Operands = Operands.split(' ').second)
    Operation.Type = convertToValueType(Operands);
  return Operation;
}

SourceOperation SourceOperation::parseGenericInstruction(StringRef Text) {
  SourceOperation Operation{};
  Operation.IsGeneric = true;
  const Body Parsed = parseBody(Text);
  if (Parsed.Instructions.empty() || !Parsed.Instructions[0].isGeneric())
    return Operation;
  const Instruction &Instr = Parsed.Instructions[0];
  Operation.Names.push_back(Instr.Opcode.str());
  Operation.Intrinsic = findIntrinsicRecordName(Text);
  // Selectors convert pointer operations before they use their table.
  if (Instr.Opcode == "G_PTR_ADD")
    llvm::append_values(Operation.Names, "G_ADD", "G_SUB");
  else if (Instr.Opcode == "G_PTRMASK")
    Operation.Names.emplace_back("G_AND");
  if (!Instr.Operands.empty())
    if (const std::string Type =
            convertToValueType(Instr.Operands[0].getType());
        !Type.empty())
      Operation.Type = convertToIntegerType(Type);
  return Operation;
}

bool SourceOperation::matchesRoot(const TableGenPattern &Pattern) const {
  if (llvm::any_of(Pattern.RootNodes, [&](const std::string &Root) {
        return (Intrinsic + "_").starts_with(Root + "_");
      }))
    return true;
  return llvm::any_of(Names, [&](const std::string &Name) {
    return llvm::is_contained(
        IsGeneric ? Pattern.GenericOpcodes : Pattern.RootNodes, Name);
  });
}

bool SourceOperation::canBecomeRoot(const TableGenPattern &Pattern) const {
  auto IsCreatedByLowering = [](StringRef Root) {
    return !Root.starts_with("int_") &&
           !llvm::is_contained(llvm::make_second_range(SDNodesByIROpcode),
                               Root);
  };
  return Pattern.RootNodes.empty() || matchesRoot(Pattern) ||
         (!IsGeneric && llvm::any_of(Pattern.RootNodes, IsCreatedByLowering));
}

bool SourceOperation::matchesType(const TableGenPattern &Pattern) const {
  return llvm::any_of(Pattern.ValueTypes, [&](const std::string &ValueType) {
    return Type == (IsGeneric ? convertToIntegerType(ValueType) : ValueType);
  });
}

} // namespace mirls
