#include "selectors/embedded/tablegen/Serialization.h"

namespace mirls {

namespace {

// Defines the fields of Type that are serialized, as expressions of `V`.
#define MIRLS_TABLEGEN_FIELDS(Type, ...)                                       \
  template <typename Archive, typename T>                                      \
    requires std::same_as<std::remove_const_t<T>, Type>                        \
  void transferFields(Archive &Stream, T &V) {                                 \
    Stream.transferAll(__VA_ARGS__);                                           \
  }

MIRLS_TABLEGEN_FIELDS(TableGenFile, V.Path, V.Text)
MIRLS_TABLEGEN_FIELDS(TableGenJob, V.Query, V.Files, V.IncludeDirectories)
MIRLS_TABLEGEN_FIELDS(TableGenLocation, V.FileIndex, V.Offset)
MIRLS_TABLEGEN_FIELDS(TableGenDefinition, V.Kind, V.Name, V.Locations)
MIRLS_TABLEGEN_FIELDS(OperandDescription, V.Kind, V.IsDef, V.IsEarlyClobber,
                      V.IsPredicate, V.IsOptionalDef, V.Class, V.TypeIndex,
                      V.TiedOperandIndex, V.AlwaysPredicateValue, V.Name,
                      V.TypeName)
MIRLS_TABLEGEN_FIELDS(OpcodeDescription, V.Name, V.Mnemonic, V.ImplicitDefs,
                      V.ImplicitUses, V.Properties, V.Size)
MIRLS_TABLEGEN_FIELDS(TableGenOpcode, V.Description, V.OperandListIndex,
                      V.UnsetProperties)
MIRLS_TABLEGEN_FIELDS(TableGenRegister, V.Name, V.AssemblyName, V.SubRegisters,
                      V.SubRegisterIndices, V.IsConstant, V.IsArtificial)
MIRLS_TABLEGEN_FIELDS(TableGenClass, V.Name, V.SizeInBits, V.IsAllocatable,
                      V.Members)
MIRLS_TABLEGEN_FIELDS(TableGenBank, V.Name, V.Classes)
MIRLS_TABLEGEN_FIELDS(SubRegisterIndexDescription, V.Name, V.Offset, V.Size)
MIRLS_TABLEGEN_FIELDS(TableGenPredicate, V.Name, V.Condition,
                      V.AssemblerCondition)
MIRLS_TABLEGEN_FIELDS(TableGenPattern::Output, V.Opcode, V.FixedOperands)
MIRLS_TABLEGEN_FIELDS(TableGenPattern, V.Locations, V.Text, V.RootNodes,
                      V.GenericOpcodes, V.ValueTypes, V.Predicates, V.Outputs,
                      V.IsInSelectionDAG, V.IsInGlobalISel, V.IsInFastISel)
MIRLS_TABLEGEN_FIELDS(TableGenResult, V.Definitions, V.Opcodes, V.OperandLists,
                      V.Registers, V.Classes, V.Banks, V.SubRegisterIndices,
                      V.Features, V.Patterns, V.Predicates, V.FeatureAccessors)
#undef MIRLS_TABLEGEN_FIELDS

/// Writes each scalar and each size as 32 bits.
struct TableGenWriter {
  std::string Bytes;

  void transferAll(const auto &...Values) { (transfer(Values), ...); }

  template <typename T> void transfer(const T &Value) {
    if constexpr (std::is_scalar_v<T>) {
      const auto Word = static_cast<uint32_t>(Value);
      Bytes.append(reinterpret_cast<const char *>(&Word), sizeof(Word));
    } else {
      transferFields(*this, Value);
    }
  }
  void transfer(const std::string &Text) {
    transfer(Text.size());
    Bytes += Text;
  }
  void transfer(const std::optional<uint32_t> &Value) {
    transferAll(Value.has_value(), Value.value_or(0));
  }
  template <typename T> void transfer(const std::vector<T> &Elements) {
    transfer(Elements.size());
    for (const T &Element : Elements)
      transfer(Element);
  }
  void transfer(const DescriptionMap &Entries) {
    transfer(Entries.size());
    for (const auto &[Key, Value] : Entries)
      transferAll(Key, Value);
  }
};

struct TableGenReader {
  StringRef Bytes;

  StringRef takeBytes(size_t Size) {
    return std::exchange(Bytes, Bytes.substr(Size)).take_front(Size);
  }
  uint32_t takeWord() {
    uint32_t Word = 0;
    if (Bytes.size() >= sizeof(Word))
      memcpy(&Word, takeBytes(sizeof(Word)).data(), sizeof(Word));
    return Word;
  }
  /// Bounds the count, so that malformed input cannot exhaust the memory.
  size_t takeElementCount() {
    const size_t Count = takeWord();
    return std::min(Count, Bytes.size() / sizeof(uint32_t));
  }

  void transferAll(auto &...Values) { (transfer(Values), ...); }

  template <typename T> void transfer(T &Value) {
    if constexpr (std::is_scalar_v<T>)
      Value = static_cast<T>(takeWord());
    else
      transferFields(*this, Value);
  }
  void transfer(std::string &Text) { Text = takeBytes(takeWord()); }
  void transfer(std::optional<uint32_t> &Value) {
    const bool HasValue = takeWord();
    if (const uint32_t Word = takeWord(); HasValue)
      Value = Word;
  }
  template <typename T> void transfer(std::vector<T> &Elements) {
    Elements.resize(takeElementCount());
    for (T &Element : Elements)
      transfer(Element);
  }
  void transfer(DescriptionMap &Entries) {
    for (size_t Count = takeElementCount(); Count; --Count) {
      std::string Key;
      transfer(Key);
      transfer(Entries[Key]);
    }
  }
};

} // namespace

template <typename T> static std::string serializeValue(const T &Value) {
  TableGenWriter Writer;
  Writer.transfer(Value);
  return std::move(Writer.Bytes);
}

template <typename T> static T deserializeValue(StringRef Bytes) {
  T Value;
  TableGenReader{Bytes}.transfer(Value);
  return Value;
}

std::string serializeTableGenJob(const TableGenJob &Job) {
  return serializeValue(Job);
}

TableGenJob deserializeTableGenJob(StringRef Bytes) {
  return deserializeValue<TableGenJob>(Bytes);
}

std::string serializeTableGenResult(const TableGenResult &Result) {
  return serializeValue(Result);
}

TableGenResult deserializeTableGenResult(StringRef Bytes) {
  return deserializeValue<TableGenResult>(Bytes);
}

} // namespace mirls
