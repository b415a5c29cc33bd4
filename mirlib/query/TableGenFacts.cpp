#include "mirlib/query/TableGenFacts.h"
#include "mirlib/query/Checkout.h"
#include "mirlib/support/Log.h"
#include "mirlib/support/Text.h"
#include "llvm/Config/llvm-config.h"

namespace mirls {

TableGenRecords::TableGenRecords(TableGenResult Result,
                                 std::vector<TableGenFile> Files,
                                 uint64_t VersionHash)
    : TableGenResult(std::move(Result)), Files(std::move(Files)),
      VersionHash(VersionHash) {
  std::map<NameKind, NameList> Lists;
  for (const TableGenDefinition &Definition : Definitions)
    Lists[Definition.Kind].push_back(Definition.Name);
  for (auto &[Kind, List] : Lists)
    Names[Kind] = std::make_shared<const NameList>(std::move(List));
}

std::shared_ptr<const NameList> TableGenRecords::getNames(NameKind Kind) const {
  auto It = Names.find(Kind);
  return It == Names.end() ? nullptr : It->second;
}

const TableGenDefinition *
TableGenRecords::findDefinition(NameKind Kind, StringRef Name) const {
  auto GetKey = [](const TableGenDefinition &Definition) {
    return std::pair(Definition.Kind, std::string_view(Definition.Name));
  };
  const std::pair Key(Kind, std::string_view(Name));
  auto It = std::ranges::lower_bound(Definitions, Key, {}, GetKey);
  return It != Definitions.end() && GetKey(*It) == Key ? &*It : nullptr;
}

const TableGenOpcode *TableGenRecords::findOpcode(StringRef Name) const {
  auto It = llvm::partition_point(Opcodes, [&](const TableGenOpcode &Opcode) {
    return Opcode.Description.Name < Name;
  });
  return It != Opcodes.end() && It->Description.Name == Name ? &*It : nullptr;
}

Position TableGenRecords::getPosition(TableGenLocation Location) const {
  const StringRef Prefix =
      StringRef(getFile(Location).Text).take_front(Location.Offset);
  Position Pos;
  size_t LineStart = 0;
  for (size_t Break; (Break = Prefix.find('\n', LineStart)) != StringRef::npos;
       ++Pos.Line)
    LineStart = Break + 1;
  Pos.Column = Prefix.size() - LineStart;
  return Pos;
}

namespace {

struct TableGenCacheEntry {
  /// Held while the files are checked and parsed.
  std::mutex UpdateMutex;
  std::optional<FileStatusSnapshot> Snapshot;
  /// Writing Facts requires both mutexes, and reading it either.
  std::mutex FactsMutex;
  TableGenFacts Facts;
};

} // namespace

/// BackendCache is unsuitable: rebuilding llc does not change these results,
/// and an outdated result must be kept while the files have an error.
static TableGenCacheEntry &getTableGenCacheEntry(const TableGenTarget &Target,
                                                 TableGenJob::QueryKind Query) {
  static std::mutex Mutex;
  static std::map<std::pair<std::string, int>, TableGenCacheEntry> Entries;
  std::lock_guard Lock(Mutex);
  return Entries[{Target.MainPath, Query}];
}

static std::string formatTableGenError(const TableGenRecords &Records,
                                       StringRef MainPath) {
  if (!Records.Error)
    return (MainPath + ": " + Records.Failure->formatMessage()).str();
  const auto &[Message, Location] = *Records.Error;
  if (!Location)
    return (MainPath + ": " + Message).str();
  const Position Pos = Records.getPosition(*Location);
  return formatv("{0}:{1}:{2}: {3}", Records.getFile(*Location).Path,
                 Pos.Line + 1, Pos.Column + 1, Message);
}

static void updateTableGenFacts(TableGenCacheEntry &Entry,
                                const TableGenTarget &Target,
                                TableGenJob::QueryKind Query, Backend &LLVM) {
  TableGenFacts Facts;
  FileStatusSnapshot &Snapshot = Entry.Snapshot.emplace();
  if (auto Job =
          readTableGenFiles(Target.Checkout, Target.MainPath, Snapshot)) {
    Job->Query = Query;
    const DescribeResult Result = LLVM.runDescribeJob(
        {.Query = DescribeJob::TableGen, .TableGenInput = &*Job});
    Facts.Records = std::make_shared<const TableGenRecords>(
        std::move(*Result.TableGenOutput), std::move(Job->Files),
        Snapshot.getHash());
    if (!Facts.Records->isComplete())
      Facts.ErrorMessage = formatTableGenError(*Facts.Records, Target.MainPath);
    // The files did not cause this failure, so the next request retries.
    if (Facts.Records->Failure &&
        Facts.Records->Failure->Kind == JobFailure::Unavailable)
      Entry.Snapshot.reset();
  } else {
    Facts.ErrorMessage = toString(Job.takeError());
  }

  if (!Facts.ErrorMessage.empty()) {
    const bool HasCompleteRecords =
        Entry.Facts.Records && Entry.Facts.Records->isComplete();
    if (HasCompleteRecords)
      Facts.Records = Entry.Facts.Records;
    Facts.ErrorMessage = formatv(
        "TableGen {0} cannot parse the checkout: {1}; {2}", LLVM_VERSION_MAJOR,
        Facts.ErrorMessage,
        HasCompleteRecords
            ? "using the last version that it parsed"
            : "using the records before that error and the embedded tables. If "
              "the syntax is newer, build mirls against that LLVM");
    writeLog(LogLevel::Error, Facts.ErrorMessage);
  }
  std::lock_guard Lock(Entry.FactsMutex);
  Entry.Facts = std::move(Facts);
}

TableGenFacts getTableGenFacts(const TableGenTarget &Target,
                               const AnalysisContext &Ctx,
                               TableGenJob::QueryKind Query) {
  if (Target.MainPath.empty())
    return {};
  TableGenCacheEntry &Entry = getTableGenCacheEntry(Target, Query);
  if (!Ctx.WaitsForTableGen) {
    std::lock_guard Lock(Entry.FactsMutex);
    if (!Entry.Facts.Records)
      return Entry.Facts;
  }
  std::lock_guard Lock(Entry.UpdateMutex);
  if (!Entry.Snapshot || Entry.Snapshot->hasChanged())
    updateTableGenFacts(Entry, Target, Query, *Ctx.LLVM);
  return Entry.Facts;
}

TableGenFacts findCachedTableGenFacts(const TableGenTarget &Target) {
  if (Target.MainPath.empty())
    return {};
  TableGenCacheEntry &Entry =
      getTableGenCacheEntry(Target, TableGenJob::Definitions);
  std::lock_guard Lock(Entry.FactsMutex);
  return Entry.Facts;
}

} // namespace mirls
