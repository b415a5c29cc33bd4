#include "mirlib/source/ModuleFlags.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// \p Value is the flag's integer or string, without its type or quotes.
static std::optional<LlcFlags::Flag>
findEquivalentFlag(StringRef Key, StringRef Value, StringRef Triple) {
  // In the order of llvm::CodeModel::Model.
  constexpr StringRef CodeModels[] = {"tiny", "small", "kernel", "medium",
                                      "large"};
  // Darwin's default is already position-independent.
  if (Key == "PIC Level" && Value != "0" && !Triple.contains("-apple-"))
    return LlcFlags::Flag{"relocation-model", "pic"};
  if (Key == "target-abi" && !Value.empty())
    return LlcFlags::Flag{"target-abi", Value.str()};
  if (size_t Model = 0; Key == "Code Model" && !Value.getAsInteger(10, Model) &&
                        Model < std::size(CodeModels))
    return LlcFlags::Flag{"code-model", CodeModels[Model].str()};
  return std::nullopt;
}

SmallVector<ModuleFlag, 3> getModuleFlags(const SourceFile &File) {
  SmallVector<ModuleFlag, 3> Flags;
  const Section *IR = File.getIRSection();
  if (!IR)
    return Flags;
  const IRModule &Module = (*IR)->getIR();
  const auto List = llvm::find_if(Module.Entities, [](const IREntity &Entity) {
    return Entity.Name == "!llvm.module.flags";
  });
  if (List == Module.Entities.end())
    return Flags;
  for (const IREntity &Node : Module.Entities) {
    if (Node.Kind != IREntity::Metadata ||
        !llvm::is_contained(List->Names, Node.Name))
      continue;
    // The node is `!{i32 BEHAVIOR, !"KEY", VALUE}`.
    const auto [Key, Rest] = Node.Text.split('"').second.split('"');
    StringRef Value = Rest.trim(", \t\r\n}");
    Value = Value.consume_front("i32") ? Value.ltrim() : Value.trim("!\"");
    if (auto Flag = findEquivalentFlag(Key, Value, Module.Triple))
      Flags.push_back({Key, std::move(*Flag)});
  }
  return Flags;
}

std::string describeModuleFlags(const SourceFile &File,
                                const Configuration &Config) {
  SmallVector<std::string> Clauses;
  if (!Config.Command)
    for (const auto &[Key, Flag] : getModuleFlags(File))
      if (Config.Flags.getValue(Flag.Name) == Flag.Value)
        Clauses.push_back(
            formatv("-{0}={1} for '{2}'", Flag.Name, *Flag.Value, Key));
  return Clauses.empty() ? ""
                         : "the file has no RUN line, so llc's flags follow "
                           "the module's: " +
                               llvm::join(Clauses, ", ");
}

} // namespace mirls
