#include "tests/support/Corpus.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::test {

void checkEachFile(
    const std::vector<std::string> &Paths,
    llvm::function_ref<std::string(const SourceFile::Ptr &)> CheckFile) {
  REQUIRE_FALSE(Paths.empty());
  std::vector<std::string> Errors(Paths.size());
  getTestContext().parallelFor(Paths.size(), [&](size_t I) {
    try {
      Errors[I] = CheckFile(getValueOrThrow(SourceFile::read(Paths[I])));
    } catch (const std::exception &Exception) {
      Errors[I] = Exception.what();
    }
    if (!Errors[I].empty())
      Errors[I].insert(0, Paths[I] + ": ");
  });
  llvm::erase(Errors, "");
  INFO(llvm::join(Errors, "\n"));
  CHECK(Errors.size() == 0);
}

std::vector<std::string> samplePaths(const std::vector<std::string> &Paths,
                                     size_t Stride) {
  if (const char *EnvValue = getenv("MIRLS_CORPUS_STRIDE"))
    Stride = std::stoul(EnvValue);
  std::vector<std::string> SampledPaths;
  for (size_t I = 0; I < Paths.size(); I += Stride)
    SampledPaths.push_back(Paths[I]);
  return SampledPaths;
}

} // namespace mirls::test
