// Tests the `spill` and `source` fields of `why`, and the module flags' note.

#include "tests/support/Catch.h"
#include "tests/support/Clang.h"
#include "tests/support/LspClient.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

TEST_CASE("why gives a reload's facts and its C location") {
  const TempDirectory Directory;
  const std::string Path = Directory.writeText(
      "spill.ll", compileToIR(MIRLS_SOURCE_DIR "/tests/faults/spill-origin.c",
                              "riscv64-linux-gnu", {"-g", "-fPIC"}));
  const ProcessResult Result =
      runMirls({"why", Path, "--match=ld ", "--format=json"});
  REQUIRE(Result.ExitCode == 0);
  CHECK_CONTAINS(Result.Stderr, "-relocation-model=pic for 'PIC Level'");
  size_t ReloadCount = 0;
  for (const Json &Entry : Json::parse(Result.Stdout)) {
    if (!Entry.contains("spill"))
      continue;
    ++ReloadCount;
    const Json &Spill = Entry.at("spill");
    INFO(Spill.dump());
    CHECK(Spill.at("kind") == "reload");
    CHECK(Spill.at("slot").get<std::string>().starts_with("%stack."));
    CHECK(Spill.at("registerClass") == "gpr");
    CHECK(Spill.at("liveCount") >= 14);
    CHECK(Spill.at("callLines").size() == 1);
    CHECK_CONTAINS(Entry.at("source").at("file").get<std::string>(),
                   "spill-origin.c");
  }
  CHECK(ReloadCount > 0);
}
