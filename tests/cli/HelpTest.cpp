// The examples in --help, and the shell completion that is derived from it.

#include "tests/support/Catch.h"
#include "tests/support/Process.h"
#include "llvm/ADT/StringExtras.h"

using namespace mirls;
using namespace mirls::test;

/// Returns bash's candidates for the last of \p Words, which follow `mirls`.
static std::string completeWords(std::vector<std::string> Words) {
  constexpr const char *CompletionPath =
      MIRLS_SOURCE_DIR "/cli/completion.bash";
  constexpr const char *Script =
      R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _mirls_complete; echo -n "${COMPREPLY[*]}")";
  Words.insert(Words.begin(),
               {"bash", "-c", Script, CompletionPath, MIRLS_PROGRAM});
  return runProcess(Words).Stdout;
}

TEST_CASE("each command's help has an example that works") {
  const std::string Overview = runMirls({"--help"}).Stdout;
  const std::string Names = completeWords({""});
  CHECK_CONTAINS(Names, "update-checks");
  for (StringRef Name : llvm::split(Names, ' ')) {
    if (Name.starts_with("-"))
      continue;
    const std::string Help = runMirls({Name.str(), "--help"}).Stdout;
    const StringRef Example = StringRef(Help).split("EXAMPLE:").second.trim();
    INFO(Example.str());
    REQUIRE(Example.starts_with("mirls " + Name.str() + " "));
    CHECK_CONTAINS(Overview, Example.str());
    std::vector<std::string> Arguments{"env", "-C", MIRLS_SOURCE_DIR,
                                       MIRLS_PROGRAM};
    for (StringRef Argument : llvm::split(Example.split(' ').second, ' '))
      Arguments.push_back(Argument.str());
    const ProcessResult Result = runProcess(Arguments);
    INFO(Result.Stderr);
    CHECK(llvm::is_contained({0, 1}, Result.ExitCode));
  }
}

TEST_CASE("bash completes commands, flags and values") {
  CHECK(completeWords({"ex"}) == "exercise expand");
  CHECK(completeWords({"expand", "--run"}) == "--run --run-pass");
  CHECK(completeWords({"why", "--format", ""}) == "text json");
  CHECK(completeWords({"lint", "--format", "=", "s"}) == "sarif");
  CHECK(completeWords({"expand", "--to", "a"}) == "allocated asm");
  CHECK(completeWords({"expand", "--selector", "="}) ==
        "globalisel fastisel selectiondag");
  CHECK(completeWords({"expand", "--trace", ""}).empty());
}
