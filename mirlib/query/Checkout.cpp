#include "mirlib/query/Checkout.h"
#include "mirlib/query/BackendCache.h"
#include "mirlib/support/Files.h"
#include "mirlib/support/Text.h"
#include "mirlib/syntax/TableGenOutline.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace mirls {

namespace {
struct LlcLocation {
  bool IsExternal = false;
  std::string Checkout;
};
} // namespace

static std::string normalizeCheckoutPath(const Twine &Path) {
  llvm::SmallString<256> Result;
  Path.toVector(Result);
  std::ignore = llvm::sys::fs::make_absolute(Result);
  llvm::sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return std::string(Result);
}

/// Returns \p Directory or its subdirectory `llvm` if that is a checkout.
static std::string findCheckoutIn(const Twine &Directory) {
  for (const char *Subdirectory : {"", "/llvm"})
    if (llvm::sys::fs::is_directory(Directory + Subdirectory + "/lib/Target"))
      return (Directory + Subdirectory).str();
  return "";
}

/// Returns the source directory that the CMake cache in \p Directory names.
static std::string readCMakeSourceDirectory(StringRef Directory) {
  const auto Cache =
      llvm::expectedToOptional(readFile((Directory + "/CMakeCache.txt").str()));
  if (!Cache)
    return "";
  StringRef Entry = (*Cache)->getBuffer().split("\nLLVM_SOURCE_DIR:").second;
  return takeLine(Entry).split('=').second.str();
}

static std::string findEnclosingCheckout(StringRef Path) {
  const std::string AbsolutePath = normalizeCheckoutPath(Path);
  for (StringRef Directory = AbsolutePath;
       !(Directory = llvm::sys::path::parent_path(Directory)).empty();) {
    // A build directory has a `lib/Target` too, with the generated files.
    if (llvm::sys::fs::exists(Directory + "/CMakeCache.txt"))
      if (std::string Source = readCMakeSourceDirectory(Directory);
          !Source.empty())
        return findCheckoutIn(Source);
    if (llvm::sys::fs::is_directory(Directory + "/lib/Target"))
      return Directory.str();
    // The root of the monorepo, which also contains clang's tests.
    if (llvm::sys::fs::is_directory(Directory + "/llvm/lib/Target") &&
        llvm::sys::fs::is_directory(Directory + "/third-party"))
      return (Directory + "/llvm").str();
  }
  return "";
}

static std::string findLlcCheckout(std::string LlcPath) {
  if (llvm::ErrorOr<std::string> Path = llvm::sys::findProgramByName(LlcPath))
    LlcPath = std::move(*Path);
  llvm::SmallString<256> RealPath;
  if (!llvm::sys::fs::real_path(LlcPath, RealPath))
    if (std::string Checkout = findEnclosingCheckout(RealPath);
        !Checkout.empty())
      return Checkout;
  return findEnclosingCheckout(LlcPath);
}

static LlcLocation getLlcLocation(Backend &LLVM) {
  return *BackendCache(LLVM).get<LlcLocation>({}, [&] {
    const std::string Path =
        LLVM.runDescribeJob({DescribeJob::LlcPath}).LlcPath;
    return Path.empty() ? LlcLocation()
                        : LlcLocation{true, findLlcCheckout(Path)};
  });
}

bool hasExternalLlc(const AnalysisContext &Ctx) {
  return getLlcLocation(*Ctx.LLVM).IsExternal;
}

std::string findCheckout(StringRef FilePath, const AnalysisContext &Ctx,
                         ArrayRef<std::string> WorkspaceDirectories) {
  if (LlcLocation Llc = getLlcLocation(*Ctx.LLVM); !Llc.Checkout.empty())
    return std::move(Llc.Checkout);
  if (std::string Checkout = findEnclosingCheckout(FilePath); !Checkout.empty())
    return Checkout;
  for (const std::string &Directory : WorkspaceDirectories)
    for (const char *Subdirectory : {"", "/llvm-project"})
      if (std::string Checkout = findCheckoutIn(Directory + Subdirectory);
          !Checkout.empty())
        return normalizeCheckoutPath(Checkout);
  return "";
}

/// Returns the path of the file `Name.td` in \p Directory, or an empty string.
/// Prefers `NameGISel.td`, which includes it and adds GlobalISel's patterns.
static std::string findTableGenFileNamed(StringRef Directory, StringRef Name) {
  const std::string Stem = (Directory + "/" + Name).str();
  if (!llvm::sys::fs::exists(Stem + ".td"))
    return "";
  if (const auto Text = llvm::expectedToOptional(readFile(Stem + "GISel.td"));
      Text && (*Text)->getBuffer().contains(("\"" + Name + ".td\"").str()))
    return Stem + "GISel.td";
  return Stem + ".td";
}

std::string findMainTableGenFile(StringRef Checkout, StringRef Triple,
                                 StringRef BackendName) {
  const std::string TargetsDirectory = (Checkout + "/lib/Target").str();
  const StringRef Architecture = Triple.split('-').first;
  // Two backends can share a directory: r600 has AMDGPU/R600.td.
  if (!BackendName.empty())
    for (const std::string &Name : {Architecture.upper(), BackendName.str()})
      if (std::string Path = findTableGenFileNamed(
              TargetsDirectory + "/" + BackendName.str(), Name);
          !Path.empty())
        return Path;

  // The backend PPC is in the directory PowerPC. For a target that only the
  // checkout has, take the longest directory name that starts the triple.
  std::string BestPath;
  size_t BestLength = 0;
  std::error_code Error;
  for (llvm::sys::fs::directory_iterator It(TargetsDirectory, Error), End;
       !Error && It != End; It.increment(Error)) {
    StringRef Name = BackendName;
    if (Name.empty()) {
      Name = llvm::sys::path::filename(It->path());
      if (!Architecture.starts_with_insensitive(Name))
        continue;
    }
    if (std::string Path = findTableGenFileNamed(It->path(), Name);
        !Path.empty() && Name.size() > BestLength) {
      BestPath = std::move(Path);
      BestLength = Name.size();
    }
  }
  return BestPath;
}

llvm::Expected<TableGenJob> readTableGenFiles(StringRef Checkout,
                                              StringRef MainPath,
                                              FileStatusSnapshot &Snapshot) {
  const std::string TargetsDirectory = (Checkout + "/lib/Target").str(),
                    IncludeDirectory = (Checkout + "/include").str();
  TableGenJob Job{
      .IncludeDirectories = {llvm::sys::path::parent_path(MainPath).str(),
                             IncludeDirectory, TargetsDirectory}};
  std::vector<std::string> Worklist = {MainPath.str()};
  Snapshot.addFile(MainPath.str());
  llvm::StringSet<> SeenPaths = {MainPath};
  auto AddInclude = [&](StringRef Name) {
    for (const std::string &Directory : Job.IncludeDirectories) {
      std::string Path = normalizeCheckoutPath(Directory + "/" + Name);
      if (!Path.ends_with(".td") ||
          !(Path.starts_with(TargetsDirectory + "/") ||
            Path.starts_with(IncludeDirectory + "/")))
        continue;
      const bool IsNew = SeenPaths.insert(Path).second;
      if (IsNew)
        Snapshot.addFile(Path);
      if (!llvm::sys::fs::is_regular_file(Path))
        continue;
      if (IsNew)
        Worklist.push_back(std::move(Path));
      return;
    }
  };
  while (Job.Files.size() < Worklist.size()) {
    const std::string &Path = Worklist[Job.Files.size()];
    auto Buffer = readFile(Path);
    if (!Buffer)
      return Buffer.takeError();
    llvm::for_each(
        findTableGenIncludes(
            Job.Files.emplace_back(Path, (*Buffer)->getBuffer().str()).Text),
        AddInclude);
  }
  return Job;
}

} // namespace mirls
