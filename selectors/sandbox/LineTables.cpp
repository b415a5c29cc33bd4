#include "selectors/sandbox/LineTables.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/Path.h"

namespace mirls {

LineTables::LineTables(const llvm::object::ObjectFile &File)
    : Context(llvm::DWARFContext::create(
          File, llvm::DWARFContext::ProcessDebugRelocations::Ignore, nullptr,
          "", llvm::consumeError, llvm::consumeError)) {
  for (const llvm::object::SectionRef &Section : File.sections())
    if (llvm::expectedToOptional(Section.getName()) == ".text")
      TextBegin = Section.getAddress();
}

LineTables::~LineTables() = default;

llvm::DWARFUnit *LineTables::findUnitOfAddressEntry(uint64_t Offset) {
  llvm::DWARFUnit *Result = nullptr;
  for (const std::unique_ptr<llvm::DWARFUnit> &Unit :
       Context->compile_units()) {
    Unit->getUnitDIE();
    const std::optional<uint64_t> Base = Unit->getAddrOffsetSectionBase();
    if (Base > Offset)
      break;
    if (Base)
      Result = Unit.get();
  }
  return Result;
}

/// clang emits no .debug_aranges, so DWARFContext would decode and sort the
/// ranges of all units, which takes seconds in a Debug llc. The nearest lower
/// entry of .debug_addr belongs to the same unit, if the address has a unit.
std::vector<llvm::DWARFUnit *>
LineTables::findUnits(ArrayRef<uint64_t> Addresses) {
  std::vector<llvm::DWARFUnit *> Units;
  const StringRef Table = Context->getDWARFObj().getAddrSection().Data;
  if (Table.empty()) {
    for (uint64_t Address : Addresses)
      Units.push_back(Context->getCompileUnitForCodeAddress(Address));
    return Units;
  }

  // For each address: the highest entry above the previous address, and its
  // offset.
  std::vector<std::pair<uint64_t, uint64_t>> NearestEntries(Addresses.size());
  const char *const Bytes = Table.data();
  const uint64_t Size = Table.size(), Highest = Addresses.back();
  for (uint64_t Offset = 0, Entry; Offset + sizeof(Entry) <= Size;
       Offset += sizeof(Entry)) {
    memcpy(&Entry, Bytes + Offset, sizeof(Entry));
    if (Entry < TextBegin || Entry > Highest)
      continue;
    auto &Nearest =
        NearestEntries[llvm::lower_bound(Addresses, Entry) - Addresses.begin()];
    if (Entry > Nearest.first)
      Nearest = {Entry, Offset};
  }
  llvm::DWARFUnit *Unit = nullptr;
  for (auto [Entry, Offset] : NearestEntries) {
    if (Entry)
      Unit = findUnitOfAddressEntry(Offset);
    Units.push_back(Unit);
  }
  return Units;
}

static void addUnitSourceLines(llvm::DWARFUnit &Unit, uint64_t Address,
                               std::vector<StackFrame> &Frames) {
  constexpr auto PathKind =
      llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath;
  const auto *Table = Unit.getContext().getLineTableForUnit(&Unit);
  llvm::DILineInfo Location;
  if (!Table || !Table->getFileLineInfoForAddress(
                    {Address}, /*Approximate=*/true, Unit.getCompilationDir(),
                    PathKind, Location))
    return;
  auto SetLocation = [&](StackFrame &Frame) {
    llvm::SmallString<256> Path(Location.FileName);
    llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Frame.File = Path.str();
    Frame.Line = Location.Line;
  };
  SmallVector<llvm::DWARFDie, 4> InlinedChain;
  Unit.getInlinedChainForAddress(Address, InlinedChain);
  for (const llvm::DWARFDie &Function : InlinedChain) {
    if (Function.getTag() != llvm::dwarf::DW_TAG_inlined_subroutine)
      break;
    const StringRef Name =
        Function.getSubroutineName(llvm::DINameKind::LinkageName);
    SetLocation(*Frames.insert(Frames.end() - 1, {Name.str()}));
    uint32_t FileIndex = 0, Column = 0, Discriminator = 0;
    Function.getCallerFrame(FileIndex, Location.Line, Column, Discriminator);
    Table->getFileNameByIndex(FileIndex, Unit.getCompilationDir(), PathKind,
                              Location.FileName);
  }
  SetLocation(Frames.back());
}

void LineTables::addSourceLines(
    ArrayRef<uint64_t> Addresses,
    llvm::MutableArrayRef<std::vector<StackFrame>> Frames) {
  const std::vector<llvm::DWARFUnit *> Units = findUnits(Addresses);
  for (auto [Unit, Address, AddressFrames] :
       llvm::zip_equal(Units, Addresses, Frames))
    if (Unit && !AddressFrames.empty())
      addUnitSourceLines(*Unit, Address, AddressFrames);
}

} // namespace mirls
