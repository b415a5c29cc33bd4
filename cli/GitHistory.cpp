#include "cli/GitHistory.h"
#include "mirlib/support/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <map>
#include <set>

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace mirls {

/// Returns git's standard output, or on failure an error with the first line of
/// its standard error.
static llvm::Expected<std::string> runGit(StringRef Repository,
                                          ArrayRef<StringRef> Arguments) {
  const llvm::ErrorOr<std::string> Program =
      llvm::sys::findProgramByName("git");
  if (!Program)
    return llvm::createStringError(
        "--since requires git, which is not in the PATH");
  llvm::SmallString<128> StdoutPath, StderrPath;
  std::error_code EC = fs::createTemporaryFile("mirls-git", "out", StdoutPath);
  const llvm::FileRemover StdoutRemover(StdoutPath, !EC);
  EC = EC ? EC : fs::createTemporaryFile("mirls-git", "err", StderrPath);
  const llvm::FileRemover StderrRemover(StderrPath, !EC);
  if (EC)
    return llvm::createStringError("cannot run git: " + EC.message());

  SmallVector<StringRef> Command = {*Program, "--no-optional-locks", "-C",
                                    Repository};
  llvm::append_range(Command, Arguments);
  const bool HasFailed =
      llvm::sys::ExecuteAndWait(*Program, Command, std::nullopt,
                                {"", StdoutPath.str(), StderrPath.str()}) != 0;
  auto Output = readFile(HasFailed ? StderrPath : StdoutPath);
  if (!Output)
    return Output.takeError();
  const StringRef Text = (*Output)->getBuffer();
  if (HasFailed)
    return llvm::createStringError("git " + Arguments.front() +
                                   " failed: " + Text.split('\n').first);
  return Text.str();
}

llvm::Expected<std::string> ChangedFile::readOldText() const {
  return runGit(Repository, {"cat-file", "blob", OldBlob});
}

static llvm::Expected<std::string> findBaseCommit(StringRef Repository,
                                                  StringRef Revision) {
  std::string Commit;
  if (auto Err =
          runGit(Repository, {"rev-parse", "--verify", "--end-of-options",
                              Revision.str() + "^{commit}"})
              .moveInto(Commit))
    return llvm::createStringError("no revision '" + Revision + "' in " +
                                   Repository + " (" +
                                   toString(std::move(Err)) + ")");
  // A shallow clone may not contain the merge base.
  const std::optional<std::string> MergeBase = llvm::expectedToOptional(
      runGit(Repository, {"merge-base", StringRef(Commit).trim(), "HEAD"}));
  return StringRef(MergeBase ? *MergeBase : Commit).trim().str();
}

/// Whether HEAD names a branch that has no commit yet.
static bool isHeadUnborn(StringRef Repository) {
  auto TryGitCommand = [&](ArrayRef<StringRef> Arguments) {
    return llvm::expectedToOptional(runGit(Repository, Arguments)).has_value();
  };
  return !TryGitCommand({"rev-parse", "--verify", "HEAD"}) &&
         TryGitCommand({"symbolic-ref", "HEAD"});
}

namespace {

/// Both members are keyed by repository-relative path.
struct RepositoryState {
  /// ChangedFile::OldBlob for each tracked file that changed.
  llvm::StringMap<std::string> OldBlobs;
  llvm::StringSet<> TrackedPaths;
};

} // namespace

static llvm::Expected<RepositoryState> readRepositoryState(StringRef Repository,
                                                           StringRef Revision) {
  // Before the first commit, every file is new.
  if (Revision == "HEAD" && isHeadUnborn(Repository))
    return RepositoryState();
  std::string Base, Changes, Index;
  if (auto Err = findBaseCommit(Repository, Revision).moveInto(Base))
    return Err;
  if (auto Err = runGit(Repository, {"diff", "--name-status", "-z",
                                     "--find-renames", Base, "--"})
                     .moveInto(Changes))
    return Err;
  if (auto Err = runGit(Repository, {"ls-files", "-z"}).moveInto(Index))
    return Err;

  RepositoryState State;
  State.TrackedPaths.insert_range(llvm::split(Index, '\0'));
  StringRef Remaining = Changes;
  auto TakeField = [&] {
    const auto [Field, Tail] = Remaining.split('\0');
    Remaining = Tail;
    return Field;
  };
  while (!Remaining.empty()) {
    const StringRef Status = TakeField(), OldPath = TakeField();
    const bool IsRenameOrCopy =
        Status.starts_with("R") || Status.starts_with("C");
    State.OldBlobs[IsRenameOrCopy ? TakeField() : OldPath] =
        Status == "A" ? "" : Base + ":" + OldPath.str();
  }
  return State;
}

/// The root of the working tree that contains \p RealDirectory, or "".
static StringRef findRepositoryRoot(StringRef RealDirectory) {
  while (!RealDirectory.empty() && !fs::exists(RealDirectory + "/.git"))
    RealDirectory = path::parent_path(RealDirectory);
  return RealDirectory;
}

std::optional<std::string> getRepositoryRelativePath(StringRef Path) {
  llvm::SmallString<256> RealPath;
  if (Path == "-" || fs::real_path(Path, RealPath))
    return std::nullopt;
  const StringRef Root = findRepositoryRoot(path::parent_path(RealPath));
  if (Root.empty())
    return std::nullopt;
  return RealPath.substr(Root.size()).ltrim('/').str();
}

/// Erases from \p Files, which are below \p Directory, those that git ignores.
static llvm::Error eraseIgnoredFiles(StringRef Directory,
                                     std::vector<std::string> &Files) {
  llvm::SmallString<256> RealPath;
  if (std::error_code EC = fs::real_path(Directory, RealPath))
    return llvm::createStringError(Directory + ": " + EC.message());
  const std::string Root = findRepositoryRoot(RealPath).str();
  if (Root.empty())
    return llvm::Error::success();
  llvm::Expected<std::string> Listing =
      runGit(Root, {"ls-files", "-z", "--others", "--ignored",
                    "--exclude-standard", "--directory"});
  if (!Listing)
    return Listing.takeError();
  llvm::StringSet<> IgnoredPaths;
  for (StringRef Entry : llvm::split(*Listing, '\0'))
    IgnoredPaths.insert(Entry.rtrim('/'));

  llvm::erase_if(Files, [&](StringRef File) {
    // Only the directory is resolved: git ignores a symbolic link by its name.
    if (fs::real_path(path::has_parent_path(File) ? path::parent_path(File)
                                                  : ".",
                      RealPath))
      return false;
    path::append(RealPath, path::filename(File));
    for (StringRef Name = RealPath.substr(Root.size()).ltrim('/');
         !Name.empty(); Name = path::parent_path(Name))
      if (IgnoredPaths.contains(Name))
        return true;
    return false;
  });
  return llvm::Error::success();
}

/// \p Paths with each directory replaced by its tests, sorted.
static llvm::Expected<std::set<std::string>>
findCandidateFiles(ArrayRef<std::string> Paths) {
  std::set<std::string> Candidates;
  bool HasTestFile = false;
  for (const std::string &Path : Paths) {
    std::vector<std::string> Files;
    if (llvm::Error Err = findFiles(Path, {".mir", ".ll"}).moveInto(Files))
      return Err;
    HasTestFile |= !Files.empty();
    if (fs::is_directory(Path))
      if (llvm::Error Err = eraseIgnoredFiles(Path, Files))
        return Err;
    Candidates.insert(Files.begin(), Files.end());
  }
  if (!HasTestFile)
    return llvm::createStringError("no .mir or .ll file in " +
                                   llvm::join(Paths, ", "));
  return Candidates;
}

llvm::Expected<std::vector<ChangedFile>>
findChangedFiles(StringRef Revision, ArrayRef<std::string> Paths) {
  llvm::Expected<std::set<std::string>> Candidates = findCandidateFiles(Paths);
  if (!Candidates)
    return Candidates.takeError();
  std::map<std::string, RepositoryState> States;
  std::vector<ChangedFile> Files;
  for (const std::string &Path : *Candidates) {
    llvm::SmallString<256> RealPath;
    if (std::error_code EC = fs::real_path(Path, RealPath))
      return llvm::createStringError(Path + ": " + EC.message());
    const std::string Repository =
        findRepositoryRoot(path::parent_path(RealPath)).str();
    if (Repository.empty())
      return llvm::createStringError(Path + ": not in a git repository");
    auto [Entry, IsNew] = States.try_emplace(Repository);
    if (IsNew)
      if (auto Err =
              readRepositoryState(Repository, Revision).moveInto(Entry->second))
        return Err;
    const RepositoryState &State = Entry->second;
    const StringRef Name = RealPath.substr(Repository.size()).ltrim('/');
    if (State.OldBlobs.contains(Name) || !State.TrackedPaths.contains(Name))
      Files.push_back({Path, Repository, State.OldBlobs.lookup(Name)});
  }
  return Files;
}

} // namespace mirls
