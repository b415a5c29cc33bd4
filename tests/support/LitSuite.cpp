#include "tests/support/LitSuite.h"
#include <filesystem>
#include <nlohmann/json.hpp>

namespace fs = std::filesystem;

namespace mirls::test {

constexpr const char *LitConfig = R"py(
import lit.formats, lit.llvm, os, subprocess
config.name = "corpus"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mir", ".ll"]
config.excludes = ["Inputs"]
config.substitutions.append(("%llc_dwarf", "llc"))
tools = [os.path.dirname(os.path.realpath(p)) for p in ("{0}", "{1}")]
config.environment["PATH"] = os.pathsep.join(tools + [os.environ["PATH"]])
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
def query_llvm_config(flag):
    return subprocess.check_output([tools[0] + "/llvm-config", flag], text=True)
config.host_triple = config.target_triple = query_llvm_config("--host-target").strip()
lit.llvm.initialize(lit_config, config)
config.available_features.add("default_triple")
for target in query_llvm_config("--targets-built").split():
    config.available_features.add(target.lower() + "-registered-target")
if "ON" in query_llvm_config("--assertion-mode"):
    config.available_features.add("asserts")
)py";

void LitSuite::addFile(const SourceFile &File) const {
  RootDirectory.writeText(File.getPath().substr(1), File.getText());
}

std::map<std::string, std::string> LitSuite::runLit(StringRef LlcPath) const {
  RootDirectory.writeText("lit.cfg",
                          formatv(LitConfig, LlcPath, MIRLS_FILECHECK).str());
  std::string LitPath = "lit";
  for (const char *Name : {"lit", "llvm-lit"})
    if (const fs::path Path =
            fs::canonical(MIRLS_FILECHECK).replace_filename(Name);
        fs::exists(Path))
      LitPath = Path;
  runProcess({LitPath, "--quiet", "-o", RootDirectory.getPath("results.json"),
              RootDirectory.getPath()},
             "", 800);
  const auto Results =
      nlohmann::json::parse(RootDirectory.readText("results.json"));
  std::map<std::string, std::string> Verdicts;
  for (const nlohmann::json &Test : Results["tests"]) {
    const std::string Name = Test["name"], Code = Test["code"];
    Verdicts["/" + StringRef(Name).split(" :: ").second.str()] =
        StringRef(Code).lower();
  }
  return Verdicts;
}

} // namespace mirls::test
