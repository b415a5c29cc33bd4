#include "mirlib/lit/TestPaths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace mirls {

TestPaths::TestPaths(StringRef Path) {
  llvm::SmallString<128> AbsolutePath(Path == "-" ? "stdin" : Path);
  if (!Path.ends_with(".mir") && !Path.ends_with(".ll"))
    AbsolutePath += ".mir";
  // If the working directory is unavailable, the path stays relative.
  if (!llvm::sys::fs::make_absolute(AbsolutePath))
    path::remove_dots(AbsolutePath, /*remove_dot_dot=*/true);
  const std::string Directory = path::parent_path(AbsolutePath).str();
  const std::string Name = path::filename(AbsolutePath).str();
  TestPath = AbsolutePath.str();
  TemporaryPath = Directory + "/Output/" + Name + ".tmp";

  Substitutions = {{"%", "%"},
                   {"basename_t", Name},
                   {"{s:basename}", Name},
                   {"{t:stem}", Name},
                   {"{pathsep}", ":"},
                   {"{fs-src-root}", "/"},
                   {"{fs-tmp-root}", "/"},
                   {"{fs-sep}", "/"},
                   {"/et", TemporaryPath}};
  const std::pair<std::string, std::string> Paths[] = {{"s", TestPath},
                                                       {"t", TemporaryPath},
                                                       {"S", Directory},
                                                       {"p", Directory}};
  for (const auto &[Letter, Value] : Paths) {
    for (const char *Format : {"{0}", "/{0}", "{{{0}:real}", "{{/{0}:real}"})
      Substitutions.emplace_back(formatv(Format, Letter), Value);
    Substitutions.emplace_back(":" + Letter, StringRef(Value).ltrim('/'));
  }
}

std::string TestPaths::expandSubstitutions(StringRef Word) const {
  std::string Result;
  for (size_t PercentPos; (PercentPos = Word.find('%')) != StringRef::npos;) {
    Result += Word.take_front(PercentPos);
    Word = Word.drop_front(PercentPos + 1);
    auto It = llvm::find_if(Substitutions, [&](const auto &Substitution) {
      return Word.consume_front(Substitution.first);
    });
    Result += It == Substitutions.end() ? "%" : It->second;
  }
  return Result += Word;
}

std::string TestPaths::resolvePath(StringRef Word) const {
  llvm::SmallString<128> Path(expandSubstitutions(Word));
  if (!WorkingDirectory.empty() && !path::is_absolute(Path))
    Path = WorkingDirectory + "/" + Path.str().str();
  path::remove_dots(Path);
  return Path.str().str();
}

static bool isPlainPathWithPrefix(StringRef Path, StringRef Prefix) {
  return Path.consume_front(Prefix) &&
         Path.find_first_of("*?") == StringRef::npos &&
         !llvm::is_contained(llvm::split(Path, '/'), "..");
}

bool TestPaths::isTemporaryPath(StringRef Word) const {
  return Word != "-" && isPlainPathWithPrefix(resolvePath(Word), TemporaryPath);
}

bool TestPaths::isInputPath(StringRef Word) const {
  namespace fs = llvm::sys::fs;
  const std::string Path = resolvePath(Word);
  if (!isPlainPathWithPrefix(Path, resolvePath("%S/Inputs") + "/"))
    return false;
  llvm::SmallString<128> RealPath, RealDirectory;
  if (fs::real_path(Path, RealPath) ||
      fs::real_path(expandSubstitutions("%S"), RealDirectory))
    return !fs::exists(Path);
  path::append(RealDirectory, "Inputs/");
  return RealPath.starts_with(RealDirectory) && fs::is_regular_file(RealPath);
}

} // namespace mirls
