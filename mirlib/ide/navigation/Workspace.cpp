#include "mirlib/ide/navigation/Workspace.h"
#include "mirlib/ide/NameMatch.h"
#include "mirlib/support/DirectoryWalk.h"
#include "mirlib/support/Files.h"
#include "mirlib/syntax/PrintedMIR.h"
#include "llvm/Support/FileSystem.h"
#include <map>

namespace fs = llvm::sys::fs;

namespace mirls {

constexpr size_t MaxFunctionCount = 500;
constexpr size_t MaxUseCount = 5000;
/// Limits are applied between batches, so that results do not depend on timing.
constexpr size_t FilesPerBatch = 64;

std::vector<std::string> listFilesRecursively(StringRef Directory,
                                              StringRef Extension,
                                              const AnalysisContext &Ctx) {
  std::vector<std::string> Paths;
  auto AddFile = [&](const fs::directory_entry &Entry) {
    StringRef Path = Entry.path();
    if (Path.ends_with(Extension) && !isHiddenPath(Path) &&
        fs::is_regular_file(Path))
      Paths.push_back(Path.str());
  };
  std::ignore =
      walkDirectory(Directory, AddFile, [&] { return Ctx.isCancelled(); });
  llvm::sort(Paths);
  return Paths;
}

namespace {

struct Candidate {
  std::string Path;
  /// Null unless the file is open.
  SourceFile::Ptr OpenFile;
  /// The best match in the file's text; std::nullopt if the file cannot contain
  /// a result.
  std::optional<NameMatchKind> BestMatch;
};

} // namespace

/// Returns the files for which \p MatchText reports a match, sorted with the
/// best match first.
static std::vector<Candidate> filterFilesByText(
    const Workspace &WS, const AnalysisContext &Ctx,
    llvm::function_ref<std::optional<NameMatchKind>(StringRef Text)>
        MatchText) {
  std::map<std::string, SourceFile::Ptr> FilesByPath;
  for (const SourceFile::Ptr &OpenFile : WS.OpenFiles)
    FilesByPath[OpenFile->getPath()] = OpenFile;
  for (const std::string &Directory : WS.Directories)
    for (std::string &Path : listFilesRecursively(Directory, ".mir", Ctx))
      FilesByPath.try_emplace(std::move(Path));
  std::vector<Candidate> Candidates;
  Candidates.reserve(FilesByPath.size());
  for (const auto &[Path, OpenFile] : FilesByPath)
    Candidates.push_back({Path, OpenFile});

  Ctx.parallelFor(Candidates.size(), [&](size_t I) {
    if (Ctx.isCancelled())
      return;
    if (Candidates[I].OpenFile)
      Candidates[I].BestMatch = MatchText(Candidates[I].OpenFile->getText());
    else if (auto Text = llvm::expectedToOptional(readFile(Candidates[I].Path)))
      Candidates[I].BestMatch = MatchText((*Text)->getBuffer());
  });
  llvm::erase_if(Candidates, [](const Candidate &C) { return !C.BestMatch; });
  llvm::stable_sort(Candidates, [](const Candidate &A, const Candidate &B) {
    return A.BestMatch < B.BestMatch;
  });
  return Candidates;
}

/// Removes one batch of files from \p Remaining, runs \p SearchFile on each,
/// and appends its results to \p Results.
static void searchNextBatch(
    ArrayRef<Candidate> &Remaining, std::vector<WorkspaceSearchResult> &Results,
    const AnalysisContext &Ctx,
    llvm::function_ref<std::vector<WorkspaceSearchResult>(const SourceFile &)>
        SearchFile) {
  const ArrayRef<Candidate> Batch = Remaining.take_front(FilesPerBatch);
  Remaining = Ctx.isCancelled() ? ArrayRef<Candidate>()
                                : Remaining.drop_front(Batch.size());
  std::vector<std::vector<WorkspaceSearchResult>> BatchResults(Batch.size());
  Ctx.parallelFor(Batch.size(), [&](size_t I) {
    if (Batch[I].OpenFile)
      BatchResults[I] = SearchFile(*Batch[I].OpenFile);
    else if (auto File =
                 llvm::expectedToOptional(SourceFile::read(Batch[I].Path)))
      BatchResults[I] = SearchFile(**File);
  });
  for (std::vector<WorkspaceSearchResult> &FileResults : BatchResults)
    llvm::move(FileResults, std::back_inserter(Results));
}

static WorkspaceSearchResult
createSearchResult(const SourceFile &File, const Section &S, StringRef Slice) {
  const Range Loc = S.getRange(Slice);
  return {File.getPath(), Loc,
          File.getLine(Loc.Begin.Line).take_front(Loc.End.Column).str(),
          S->getName().str()};
}

static std::optional<NameMatchKind> findBestNameMatch(StringRef Text,
                                                      StringRef Query) {
  std::optional<NameMatchKind> BestMatch;
  forEachFunctionName(Text, [&](StringRef Name) {
    if (std::optional<NameMatchKind> NameMatch = matchName(Query, Name))
      BestMatch = std::min(*NameMatch, BestMatch.value_or(*NameMatch));
  });
  return BestMatch;
}

std::vector<WorkspaceSearchResult> findFunctions(const Workspace &WS,
                                                 StringRef Query,
                                                 const AnalysisContext &Ctx) {
  const std::vector<Candidate> Candidates = filterFilesByText(
      WS, Ctx, [&](StringRef Text) { return findBestNameMatch(Text, Query); });
  auto SearchFile = [&](const SourceFile &File) {
    std::vector<WorkspaceSearchResult> FileResults;
    for (const Section &S : File.getFunctions())
      if (!S->getName().trim().empty() && matchName(Query, S->getName()))
        FileResults.push_back(
            createSearchResult(File, S, S->getYaml().getEntryScalar("name")));
    return FileResults;
  };
  auto GetMatchKind = [&](const WorkspaceSearchResult &Result) {
    return matchName(Query, Result.FunctionName);
  };

  std::vector<WorkspaceSearchResult> Results;
  for (ArrayRef Remaining = Candidates; !Remaining.empty();) {
    if (Results.size() == MaxFunctionCount &&
        GetMatchKind(Results.back()) <= Remaining.front().BestMatch)
      break;
    searchNextBatch(Remaining, Results, Ctx, SearchFile);
    llvm::stable_sort(Results, [&](const WorkspaceSearchResult &A,
                                   const WorkspaceSearchResult &B) {
      return GetMatchKind(A) < GetMatchKind(B);
    });
    Results.resize(std::min(Results.size(), MaxFunctionCount));
  }
  return Results;
}

std::vector<WorkspaceSearchResult>
findOpcodeUses(const Workspace &WS, StringRef Opcode,
               const SourceFile &ExcludedFile, const AnalysisContext &Ctx) {
  const std::vector<Candidate> Candidates =
      filterFilesByText(WS, Ctx, [&](StringRef Text) {
        return Text.contains(Opcode) ? std::optional(NameMatchKind::Exact)
                                     : std::nullopt;
      });
  std::vector<WorkspaceSearchResult> Results;
  auto SearchFile = [&](const SourceFile &File) {
    const size_t MaxCount = Results.size() < MaxUseCount ? MaxUseCount : 1;
    std::vector<WorkspaceSearchResult> FileResults;
    for (const Section &S : File.getSections())
      if (File.getPath() != ExcludedFile.getPath() &&
          FileResults.size() < MaxCount && S->getText().contains(Opcode))
        for (const Instruction &I : S->getBody().Instructions)
          if (I.Opcode == Opcode && FileResults.size() < MaxCount)
            FileResults.push_back(createSearchResult(File, S, I.Opcode));
    return FileResults;
  };
  for (ArrayRef Remaining = Candidates; !Remaining.empty();)
    searchNextBatch(Remaining, Results, Ctx, SearchFile);
  return Results;
}

} // namespace mirls
