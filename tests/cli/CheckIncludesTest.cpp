// scripts/check-includes, which enforces the layers.

#include "tests/support/Catch.h"
#include "tests/support/Process.h"

using namespace mirls;
using namespace mirls::test;

constexpr const char *Script = MIRLS_SOURCE_DIR "/scripts/check-includes";

static ProcessResult checkInclude(StringRef Path, const std::string &Header) {
  const TempDirectory Tree;
  for (const char *Directory : {"mirlib", "selectors", "lsp", "cli"})
    Tree.writeText(std::string(Directory) + "/README", "");
  Tree.writeText(Path, "// A comment.\n#include " + Header + "\n");
  return runProcess({Script, Tree.getPath()});
}

TEST_CASE("the project's includes follow the layers") {
  const ProcessResult Check = runProcess({Script});
  CHECK(Check.Stdout == "");
  CHECK(Check.ExitCode == 0);
}

TEST_CASE("an include that points the wrong way is an error on its line") {
  const auto [Path, Header] = GENERATE(table<std::string, std::string>(
      {{"mirlib/support/A.cpp", "\"mirlib/syntax/Lexer.h\""},
       {"mirlib/trace/A.h", "\"mirlib/test/TestRunner.h\""},
       {"mirlib/lint/rules/A.cpp", "<mirlib/ide/Hover.h>"},
       {"mirlib/lint/A.cpp", "\"../ide/Hover.h\""},
       {"mirlib/ide/A.cpp", "\"lsp/Server.h\""},
       {"lsp/A.cpp", "\"selectors/sandbox/Host.h\""},
       {"selectors/external/A.cpp", "\"mirlib/query/TargetInfo.h\""},
       {"selectors/sandbox/A.cpp", "\"selectors/embedded/A.h\""},
       {"cli/A.cpp", "<sys/prctl.h>"}}));
  const ProcessResult Check = checkInclude(Path, Header);
  CHECK_CONTAINS(Check.Stdout, Path + ":2: error: ");
  CHECK(Check.ExitCode == 1);
}

TEST_CASE("an include of a lower layer is accepted") {
  CHECK(checkInclude("mirlib/ide/A.cpp", "\"mirlib/lint/Rule.h\"").ExitCode ==
        0);
  CHECK(checkInclude("selectors/sandbox/A.cpp", "<sys/prctl.h>").ExitCode == 0);
}
