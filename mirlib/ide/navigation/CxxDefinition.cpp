#include "mirlib/ide/navigation/CxxDefinition.h"
#include "mirlib/support/DirectoryWalk.h"
#include "mirlib/support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace mirls {

StringRef getUnqualifiedName(StringRef Function) {
  return Function.contains("::") ? Function.rsplit("::").second : Function;
}

/// Returns the one-based line on which \p Text defines \p Name outside a class.
/// LLVM's style does not indent such a definition.
static std::optional<uint32_t> findCxxDefinitionLine(StringRef Text,
                                                     StringRef Name) {
  const std::string Pattern = Name.str() + "(";
  for (size_t Offset = 0; (Offset = Text.find(Pattern, Offset)) != Text.npos;
       ++Offset) {
    StringRef Prefix = Text.slice(Text.rfind('\n', Offset) + 1, Offset);
    Prefix.consume_back("llvm::");
    const StringRef Rest = Text.substr(Offset);
    if ((Prefix.empty() || (llvm::isAlpha(Prefix.front()) &&
                            StringRef(" *&").contains(Prefix.back()))) &&
        Rest.substr(Rest.find_first_of(";{")).starts_with("{"))
      return Text.take_front(Offset).count('\n') + 1;
  }
  return std::nullopt;
}

/// Returns the files that may define a function, those whose names best match
/// \p NameHint first.
static std::vector<std::string> listCodeGenSources(StringRef Checkout,
                                                   StringRef BackendName,
                                                   StringRef NameHint) {
  std::vector<std::pair<size_t, std::string>> ScoredPaths;
  auto AddFile = [&](const llvm::sys::fs::directory_entry &Entry) {
    const StringRef Name = llvm::sys::path::filename(Entry.path());
    if (Name.ends_with(".cpp") || Name.ends_with("Impl.h"))
      ScoredPaths.emplace_back(std::ranges::mismatch(Name, NameHint).in1 -
                                   Name.begin(),
                               Entry.path());
  };
  for (const std::string &Directory :
       {"/lib/Target/" + BackendName.str(), std::string("/lib/CodeGen"),
        std::string("/include/llvm/CodeGen/GlobalISel")})
    std::ignore = walkDirectory(Checkout.str() + Directory, AddFile);
  llvm::stable_sort(ScoredPaths, [](const auto &A, const auto &B) {
    return A.first > B.first;
  });
  return {std::from_range, llvm::make_second_range(ScoredPaths)};
}

std::optional<CxxLocation>
findFrameSource(const StackFrame &Frame, StringRef Checkout,
                llvm::function_ref<std::string()> GetBackendName) {
  const StringRef CompiledPath = Frame.File;
  if (CompiledPath.starts_with("/") && llvm::sys::fs::exists(CompiledPath))
    return CxxLocation{Frame.File, Frame.Line};
  if (Checkout.empty())
    return std::nullopt;
  for (StringRef Directory : {"/lib/", "/include/"})
    if (const size_t Offset = CompiledPath.rfind(Directory);
        Offset != StringRef::npos)
      if (std::string Path = (Checkout + CompiledPath.substr(Offset)).str();
          llvm::sys::fs::exists(Path))
        return CxxLocation{std::move(Path), Frame.Line};

  StringRef Name = Frame.Function;
  Name.consume_front("llvm::");
  const std::string NameHint = Name.contains("::")
                                   ? Name.split("::").first.str() + ".cpp"
                                   : Frame.TranslationUnit;
  // Reading every file would take longer than the rest of a hover.
  constexpr size_t MaxSearchedFiles = 8;
  const std::vector<std::string> Paths =
      listCodeGenSources(Checkout, GetBackendName(), NameHint);
  for (const std::string &Path : ArrayRef(Paths).take_front(
           NameHint.empty() ? Paths.size() : MaxSearchedFiles))
    if (const auto Text = llvm::expectedToOptional(readFile(Path)))
      if (const std::optional<uint32_t> Line =
              findCxxDefinitionLine((*Text)->getBuffer(), Name))
        return CxxLocation{Path, *Line};
  return std::nullopt;
}

} // namespace mirls
