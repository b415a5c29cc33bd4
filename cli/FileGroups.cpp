#include "cli/FileGroups.h"
#include "mirlib/source/Configuration.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ThreadPool.h"

namespace mirls {

/// Returns the triple and the flags of the first RUN line at the start of the
/// file \p Path, or an empty string.
static std::string peekTarget(const std::string &Path,
                              const AnalysisContext &Ctx) {
  constexpr uint64_t MaxPrefixBytes = 1024;
  // A pipe can be read only once.
  llvm::sys::fs::file_status Status;
  if (llvm::sys::fs::status(Path, Status) || !is_regular_file(Status))
    return "";
  const auto Prefix = llvm::MemoryBuffer::getFileSlice(
      Path, std::min(Status.getSize(), MaxPrefixBytes), 0);
  if (!Prefix)
    return "";
  const SourceFile::Ptr File =
      SourceFile::parse(Path, (*Prefix)->getBuffer().rsplit('\n').first);
  const std::optional<Configuration> Config =
      llvm::expectedToOptional(getFirstConfiguration(*File, Ctx.UserOverrides));
  return Config ? formatv("{0} {1}", Config->getTriple(*File),
                          llvm::join(
                              Config->Flags.getLoadFlags().getArguments(), " "))
                      .str()
                : "";
}

std::vector<SmallVector<size_t>>
groupFilesByTarget(ArrayRef<std::string> Files, const AnalysisContext &Ctx) {
  // One thread processes a group, so each thread must get many groups.
  const size_t ThreadCount = Ctx.Threads ? Ctx.Threads->getMaxConcurrency() : 1;
  const size_t MaxGroupSize =
      std::clamp<size_t>(Files.size() / (32 * ThreadCount), 1, 16);
  std::vector<std::pair<std::string, size_t>> Entries(Files.size());
  Ctx.parallelFor(Files.size(), [&](size_t I) {
    Entries[I] = {MaxGroupSize > 1 ? peekTarget(Files[I], Ctx) : "", I};
  });
  llvm::sort(Entries);

  std::vector<SmallVector<size_t>> Groups;
  for (auto [I, Entry] : llvm::enumerate(Entries)) {
    if (I == 0 || Entry.first != Entries[I - 1].first ||
        Groups.back().size() == MaxGroupSize)
      Groups.emplace_back();
    Groups.back().push_back(Entry.second);
  }
  return Groups;
}

} // namespace mirls
