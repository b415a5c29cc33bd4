// LLVM's symbolizer sorts every symbol of a module before its first answer,
// which takes longer than a trace. A batch of addresses needs only one pass
// over the symbol table.

#include "selectors/sandbox/Symbolizer.h"
#include "selectors/sandbox/LineTables.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include <link.h>
#include <mutex>

namespace mirls {

/// A CodeAddress has the module's ID plus one above this bit.
constexpr unsigned ModuleIdShift = 48;
constexpr const char *OwnProgramPath = "/proc/self/exe";

namespace {

/// One module, which is read on first use.
class ModuleSymbols {
public:
  explicit ModuleSymbols(std::string Path) : Path(std::move(Path)) {}

  ArrayRef<Elf64_Sym> getSymbols();
  /// \p Symbol must be from getSymbols().
  StringRef getName(const Elf64_Sym &Symbol) const {
    return Symbol.st_name < Names.size() ? &Names.data()[Symbol.st_name] : "";
  }
  uint64_t findFunction(StringRef MangledName);
  /// Adds the frames of \p Addresses, which are sorted, to FramesByAddress.
  void symbolize(ArrayRef<uint64_t> Addresses);

  /// Empty for a file that has been replaced.
  const std::string Path;
  llvm::sys::fs::file_status Status;
  llvm::DenseMap<uint64_t, std::vector<StackFrame>> FramesByAddress;
  llvm::StringMap<uint64_t> AddressesByName;

private:
  bool hasLLVMFileSymbols();

  bool WasRead = false;
  std::optional<bool> HasLLVMFileSymbols;
  llvm::object::OwningBinary<llvm::object::ObjectFile> File;
  ArrayRef<Elf64_Sym> Symbols;
  StringRef Names;
  std::optional<LineTables> Lines;
};

struct ModuleRegistry {
  ModuleRegistry();

  std::mutex Mutex;
  /// Indexed by module ID.
  std::vector<std::unique_ptr<ModuleSymbols>> Modules;
};

} // namespace

ArrayRef<Elf64_Sym> ModuleSymbols::getSymbols() {
  if (std::exchange(WasRead, true))
    return Symbols;
  if (llvm::errorToBool(
          llvm::object::ObjectFile::createObjectFile(Path).moveInto(File)) ||
      !File.getBinary()->isELF() || !File.getBinary()->is64Bit())
    return {};
  StringRef Table;
  for (const llvm::object::SectionRef &Section : File.getBinary()->sections()) {
    const StringRef Name =
        llvm::expectedToOptional(Section.getName()).value_or("");
    if (Name == ".symtab" || Name == ".strtab")
      (Name == ".symtab" ? Table : Names) =
          llvm::expectedToOptional(Section.getContents()).value_or("");
  }
  if (Names.ends_with(StringRef("", 1)))
    Symbols = {reinterpret_cast<const Elf64_Sym *>(Table.data()),
               Table.size() / sizeof(Elf64_Sym)};
  return Symbols;
}

uint64_t ModuleSymbols::findFunction(StringRef MangledName) {
  // Reading the names is slow, and few symbols of a Debug build are global.
  for (int Binding : {STB_GLOBAL, STB_LOCAL})
    for (const Elf64_Sym &Symbol : getSymbols())
      if (Symbol.st_info == ELF64_ST_INFO(Binding, STT_FUNC) &&
          Symbol.st_shndx != SHN_UNDEF && getName(Symbol) == MangledName)
        return Symbol.st_value;
  return 0;
}

/// A local symbol belongs to the preceding file symbol, unless its object file
/// had none. Debian's static libraries have none.
bool ModuleSymbols::hasLLVMFileSymbols() {
  if (!HasLLVMFileSymbols)
    HasLLVMFileSymbols =
        llvm::any_of(getSymbols(), [this](const Elf64_Sym &Symbol) {
          return ELF64_ST_TYPE(Symbol.st_info) == STT_FILE &&
                 getName(Symbol) == "MachineInstr.cpp";
        });
  return *HasLLVMFileSymbols;
}

void ModuleSymbols::symbolize(ArrayRef<uint64_t> Addresses) {
  std::vector<std::vector<StackFrame>> Frames(Addresses.size());
  const uint64_t Lowest = Addresses.front(), Highest = Addresses.back();
  const bool UsesFileSymbols = hasLLVMFileSymbols();
  const Elf64_Sym *FileSymbol = nullptr;
  for (const Elf64_Sym &Symbol : getSymbols()) {
    if (UsesFileSymbols && ELF64_ST_TYPE(Symbol.st_info) == STT_FILE)
      FileSymbol = &Symbol;
    const uint64_t End = Symbol.st_value + Symbol.st_size;
    if (End <= Lowest || Symbol.st_value > Highest ||
        ELF64_ST_TYPE(Symbol.st_info) != STT_FUNC)
      continue;
    // A linker also makes hidden symbols local.
    const bool IsInternal = FileSymbol &&
                            ELF64_ST_BIND(Symbol.st_info) == STB_LOCAL &&
                            Symbol.st_other == STV_DEFAULT;
    for (const uint64_t *It = llvm::lower_bound(Addresses, Symbol.st_value);
         It != Addresses.end() && *It < End; ++It)
      Frames[It - Addresses.begin()] = {
          {.Function = getName(Symbol).str(),
           .TranslationUnit = IsInternal ? getName(*FileSymbol).str() : ""}};
  }
  // If the linked LLVM is stripped of its file symbols, the program has only
  // the line tables of other code, which are slow to search.
  if (!Symbols.empty() && (UsesFileSymbols || Path != OwnProgramPath)) {
    if (!Lines)
      Lines.emplace(*File.getBinary());
    Lines->addSourceLines(Addresses, Frames);
  }
  for (auto [Address, AddressFrames] : llvm::zip_equal(Addresses, Frames)) {
    for (StackFrame &Frame : AddressFrames)
      Frame.Function = getQualifiedFunctionName(Frame.Function);
    FramesByAddress[Address] = std::move(AddressFrames);
  }
}

static void
forEachOwnModule(llvm::function_ref<void(const dl_phdr_info &)> Callback) {
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Data) {
        (*static_cast<decltype(Callback) *>(Data))(*Info);
        return 0;
      },
      &Callback);
}

ModuleRegistry::ModuleRegistry() {
  forEachOwnModule([&](const dl_phdr_info &Info) {
    Modules.push_back(std::make_unique<ModuleSymbols>(
        Modules.empty() ? OwnProgramPath : Info.dlpi_name));
  });
}

static ModuleRegistry &getModuleRegistry() {
  static auto &Registry = *new ModuleRegistry;
  return Registry;
}

std::vector<ModuleMapping> getOwnModuleMappings() {
  std::vector<ModuleMapping> Mappings;
  uint32_t ModuleId = 0;
  forEachOwnModule([&](const dl_phdr_info &Info) {
    for (const auto &Segment : ArrayRef(Info.dlpi_phdr, Info.dlpi_phnum))
      if (const uint64_t Begin = Info.dlpi_addr + Segment.p_vaddr;
          Segment.p_type == PT_LOAD && (Segment.p_flags & PF_X))
        Mappings.push_back(
            {ModuleId, Begin, Begin + Segment.p_memsz, Info.dlpi_addr});
    ++ModuleId;
  });
  return Mappings;
}

uint32_t registerModule(StringRef Path) {
  auto NewModule = std::make_unique<ModuleSymbols>(Path.str());
  const llvm::sys::fs::file_status &Status = NewModule->Status;
  std::ignore = llvm::sys::fs::status(Path, NewModule->Status);
  auto &[Mutex, Modules] = getModuleRegistry();
  std::lock_guard Lock(Mutex);
  for (auto [Id, Module] : llvm::enumerate(Modules)) {
    if (Module->Path != Path || !llvm::sys::fs::status_known(Module->Status))
      continue;
    if (Module->Status.getUniqueID() == Status.getUniqueID() &&
        Module->Status.getLastModificationTime() ==
            Status.getLastModificationTime())
      return Id;
    // Unmap the previous build of the file.
    Module = std::make_unique<ModuleSymbols>("");
  }
  Modules.push_back(std::move(NewModule));
  return Modules.size() - 1;
}

CodeAddress getCodeAddress(ArrayRef<ModuleMapping> Mappings, uint64_t Address) {
  for (const ModuleMapping &Mapping : Mappings)
    if (Address >= Mapping.Begin && Address < Mapping.End)
      return uint64_t(Mapping.ModuleId + 1) << ModuleIdShift |
             (Address - Mapping.LoadBias);
  return 0;
}

bool hasSymbolTable(uint32_t ModuleId) {
  auto &[Mutex, Modules] = getModuleRegistry();
  std::lock_guard Lock(Mutex);
  return !Modules[ModuleId]->getSymbols().empty();
}

uint64_t findFunctionAddress(uint32_t ModuleId, StringRef MangledName) {
  auto &[Mutex, Modules] = getModuleRegistry();
  std::lock_guard Lock(Mutex);
  ModuleSymbols &Module = *Modules[ModuleId];
  auto [It, IsNew] = Module.AddressesByName.try_emplace(MangledName, 0);
  if (IsNew)
    It->second = Module.findFunction(MangledName);
  return It->second;
}

std::vector<std::vector<StackFrame>>
symbolizeCodeAddresses(ArrayRef<CodeAddress> Addresses) {
  auto &[Mutex, Modules] = getModuleRegistry();
  std::lock_guard Lock(Mutex);
  auto Decode = [&](CodeAddress Address) {
    const uint64_t Id = (Address >> ModuleIdShift) - 1;
    return std::pair(Id < Modules.size() ? Modules[Id].get() : nullptr,
                     Address & llvm::maskTrailingOnes<uint64_t>(ModuleIdShift));
  };
  llvm::DenseMap<ModuleSymbols *, std::vector<uint64_t>> NewAddresses;
  for (auto [Module, Address] : llvm::map_range(Addresses, Decode))
    if (Module && !Module->FramesByAddress.contains(Address))
      NewAddresses[Module].push_back(Address);
  for (auto &[Module, ModuleAddresses] : NewAddresses) {
    llvm::sort(ModuleAddresses);
    ModuleAddresses.erase(llvm::unique(ModuleAddresses), ModuleAddresses.end());
    Module->symbolize(ModuleAddresses);
  }
  std::vector<std::vector<StackFrame>> Frames;
  for (auto [Module, Address] : llvm::map_range(Addresses, Decode))
    Frames.push_back(Module ? Module->FramesByAddress.lookup(Address)
                            : std::vector<StackFrame>());
  return Frames;
}

std::string getQualifiedFunctionName(StringRef MangledName) {
  // Compilers add suffixes such as `.cold` and `.isra.0`.
  const std::string Symbol = MangledName.split('.').first.str();
  llvm::ItaniumPartialDemangler Demangler;
  const std::unique_ptr<char, void (*)(void *)> FullName(
      Demangler.partialDemangle(Symbol.c_str())
          ? nullptr
          : Demangler.getFunctionName(nullptr, nullptr),
      free);
  std::string Name;
  unsigned Depth = 0;
  for (StringRef Rest = FullName ? FullName.get() : Symbol.c_str();
       !Rest.empty();) {
    if (Rest.consume_front("(anonymous namespace)::") ||
        Rest.consume_front(" const") || Rest.consume_front("[abi:cxx11]"))
      continue;
    size_t Length = 1;
    if (Rest.starts_with("operator()"))
      Length = StringRef("operator()").size();
    else if (Rest.starts_with("operator"))
      Length = std::min(Rest.size(), Rest.find_first_not_of(
                                         "<>=-", StringRef("operator").size()));
    Depth += Rest.front() == '<' || Rest.front() == '(';
    if (Depth == 0)
      Name += Rest.take_front(Length);
    Depth -= Depth > 0 && (Rest.front() == '>' || Rest.front() == ')');
    Rest = Rest.drop_front(Length);
  }
  return Name;
}

} // namespace mirls
