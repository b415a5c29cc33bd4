#include "selectors/embedded/jobs/TableGen.h"
#include "mirlib/support/Limits.h"
#include "selectors/embedded/tablegen/Records.h"
#include "selectors/embedded/tablegen/Serialization.h"
#include "selectors/embedded/tablegen/UnusedCode.h"
#include "selectors/sandbox/HugePages.h"
#include "selectors/sandbox/WorkerPool.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Parser.h"

using namespace llvm;

namespace mirls {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableGenLocation, FileIndex, Offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableGenError, Message, Location)

namespace {
struct TableGenErrorReporter {
  const RecordLocator &Locator;
  JobContext &Context;
  bool HasReported = false;
};
} // namespace

/// Sends the first error at once, because TableGen exits after some errors.
static void reportTableGenDiagnostic(const SMDiagnostic &Diag, void *Data) {
  auto &Reporter = *static_cast<TableGenErrorReporter *>(Data);
  if (Diag.getKind() == SourceMgr::DK_Error &&
      !std::exchange(Reporter.HasReported, true))
    Reporter.Context.sendPartialResult(TableGenError{
        Diag.getMessage().str(),
        Reporter.Locator.findLocation(Diag.getLoc().getPointer())});
}

static void parseTableGenFiles(const TableGenJob &Job,
                               TableGenErrorReporter &Reporter,
                               RecordKeeper &Records) {
  auto FileSystem = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const TableGenFile &File : Job.Files)
    FileSystem->addFileNoOwn(File.Path, 0, {File.Text, File.Path});
  SourceMgr Sources(FileSystem);
  Sources.setIncludeDirs(Job.IncludeDirectories);
  Sources.setDiagHandler(reportTableGenDiagnostic, &Reporter);
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Job.Files.front().Text,
                                                        Job.Files.front().Path),
                             SMLoc());
  TableGenParseFile(Sources, Records);
  // SetTheory reports its errors through this global.
  SrcMgr = std::move(Sources);
}

static void collectSubtargetRecords(const RecordKeeper &Records,
                                    RecordLocator &Locator,
                                    TableGenResult &Result) {
  for (auto [Class, Kind] : {std::pair{"SubtargetFeature", NameKind::Feature},
                             std::pair{"Processor", NameKind::CPU}})
    for (const Record *Def : Records.getAllDerivedDefinitionsIfDefined(Class)) {
      const std::string Name = getStringField(*Def, "Name").str();
      if (Name.empty())
        continue;
      Result.Definitions.push_back({Kind, Name, Locator.getLocations(*Def)});
      if (Kind == NameKind::Feature)
        Result.Features[Name] = getStringField(*Def, "Desc");
    }
}

/// After a parse error, the result has the records that precede the error.
static Message runTableGen(const Message &Request, JobContext &Context) {
  reserveHugePageHeap(768 * limits::MiB);
  TableGenJob Job = deserializeTableGenJob(Request.Text);
  std::vector<TableGenOffsetMap> OffsetMaps;
  OffsetMaps.reserve(Job.Files.size());
  for (TableGenFile &File : Job.Files)
    OffsetMaps.push_back(rewriteNewerTableGenSyntax(File.Text));
  if (Job.Query == TableGenJob::Definitions)
    eraseUnusedTableGenCode(Job.Files,
                            {"Instruction", "Register", "RegisterTuples",
                             "RegisterClass", "RegisterBank", "SubRegIndex",
                             "SubtargetFeature", "Processor"});
  RecordLocator Locator(Job.Files, OffsetMaps);
  TableGenErrorReporter Reporter{Locator, Context};
  auto Records = std::make_unique<RecordKeeper>();
  parseTableGenFiles(Job, Reporter, *Records);

  TableGenResult Result;
  if (Job.Query == TableGenJob::Patterns) {
    collectPatternRecords(*Records, Locator, Result);
    // SelectionDAG's table is generated from the file that this one includes.
    if (Job.Files.front().Path.ends_with("GISel.td"))
      for (TableGenPattern &Pattern : Result.Patterns)
        Pattern.IsInSelectionDAG = Pattern.Locations.empty() ||
                                   Pattern.Locations.back().FileIndex != 0;
  } else {
    collectInstructionRecords(*Records, Locator, Result);
    collectRegisterRecords(*Records, Locator, Result);
    collectSubtargetRecords(*Records, Locator, Result);
    std::ranges::sort(Result.Definitions, {},
                      [](const TableGenDefinition &Definition) {
                        return std::tie(Definition.Kind, Definition.Name);
                      });
  }
  // The process runs no other job, and freeing the records is slow.
  BuryPointer(std::move(Records));
  return {nullptr, serializeTableGenResult(Result)};
}

static DescribeResult readTableGenResult(WorkerOutcome Outcome) {
  TableGenResult Result;
  if (!Outcome.Failure)
    Result = deserializeTableGenResult(Outcome.Reports.back().Text);
  if (!Outcome.Reports.empty() && !Outcome.Reports.front().Data.is_null())
    Result.Error = Outcome.Reports.front().Data.get<TableGenError>();
  Result.Failure = Outcome.Failure;
  return {.TableGenOutput = std::make_shared<TableGenResult>(std::move(Result)),
          .Failure = std::move(Outcome.Failure)};
}

DescribeResult runTableGenJob(WorkerPool &Pool, const TableGenJob &Job) {
  const std::string Bytes = serializeTableGenJob(Job);
  return Pool.run(
      {runTableGen, nullptr, Bytes, limits::getPassTimeout(Bytes.size())},
      readTableGenResult);
}

} // namespace mirls
