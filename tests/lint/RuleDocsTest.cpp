// Generates docs/rules.md from the rules' source, and checks that the file is
// current. With MIRLS_UPDATE_DOCS=1 it rewrites the file.

#include "mirlib/lint/RuleSet.h"
#include "mirlib/support/Diff.h"
#include "mirlib/support/Files.h"
#include "tests/lint/LintAssertions.h"
#include "tests/support/LLVMVersion.h"
#include "llvm/Support/Regex.h"
#include <fstream>

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

constexpr const char *PagePath = MIRLS_SOURCE_DIR "/docs/rules.md";

constexpr llvm::StringLiteral Introduction = R"(# Lint rules

<!-- Generated from mirlib/lint/rules by `MIRLS_UPDATE_DOCS=1 scripts/test -R RuleDocs`. -->

[`mirls lint`](lint.md) runs all of these rules by default, except the last group. `--fix` applies the *safe* fixes. The
editor also offers the others, such as each "did you mean".

An example without `---` is the body of a function `f` that tracks liveness, and one without a RUN
line has `# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s`. The examples of `not-mir`,
`no-target` and `false-note` are whole files.
)";

/// The title and the description of each RuleGroup.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> GroupHeadings[] =
    {{"Input", "The file cannot be checked."},
     {"LLVM's errors",
      "`llc` rejects these. In a test that is [invalid on "
      "purpose](lint.md#tests-that-are-invalid-on-purpose) they are `info`."},
     {"Errors that LLVM accepts",
      "LLVM's parser and verifier accept most of these. The first five apply "
      "only to functions with `tracksRegLiveness: true`. `illegal-copy` and "
      "the next three apply only to functions that pass the verifier."},
     {"Ineffective tests", "The test has missing or ineffective checks."},
     {"Style", "Each is reported once in a file, and never in a test that "
               "expects `llc` to fail or that only checks how MIR is read and "
               "printed. `mirls simplify` makes the first four changes, and "
               "reruns the test before it keeps one."},
     {"Faults of passes", "These [run the passes](lint.md#running-the-passes) "
                          "of each RUN line, and need `--run-passes`."}};

/// Expands \p Example into a complete file, following the conventions at the
/// top of docs/rules.md.
static std::string createExampleFile(StringRef Example, StringRef RuleName) {
  if (RuleName == "not-mir" || RuleName == "no-target" ||
      RuleName == "false-note")
    return Example.str();
  const std::string DefaultFile = createMIRText(AArch64, "");
  const StringRef RunLineText = Example.starts_with("# RUN:")
                                    ? takeLine(Example)
                                    : StringRef(DefaultFile).split('\n').first;
  const std::string WrappedExample = createMIRText(AArch64, Example);
  return (RunLineText + "\n" +
          (Example.contains("---")
               ? Example
               : StringRef(WrappedExample).split('\n').second))
      .str();
}

/// The message that \p R reports on its example, without LLVM's version.
static std::string getExampleMessage(const Rule &R) {
  for (const Diagnostic &Diag :
       lintText(createExampleFile(R.Example, R.Name),
                {.RunPasses = R.Group == RuleGroup::Passes}))
    if (Diag.Rule == R.Name)
      return llvm::Regex("LLVM [0-9]+\\.[0-9]+\\.[0-9]+")
          .sub("LLVM", Diag.Message);
  FAIL("the example of " << R.Name.str() << " does not trigger it");
  return "";
}

static std::string formatRule(const Rule &R) {
  std::string Severity = getSeverityName(R.Level).str();
  Severity[0] = llvm::toUpper(Severity[0]);
  std::string Text =
      formatv("\n### {0}\n\n*{1}.* {2}{3}{4}\n", R.Name, Severity, R.Summary,
              R.Details.empty() ? "" : " ", R.Details);
  // An example of past-limit would not fit the page, and one of a pass's fault
  // would depend on a bug in LLVM.
  if (R.Name != "past-limit" &&
      (R.Group != RuleGroup::Passes || !R.Example.empty()))
    Text +=
        formatv("\n```\n{0}```\n\n> `{1}`\n", R.Example, getExampleMessage(R));
  return Text;
}

TEST_CASE("docs/rules.md is what the rules' source generates") {
  // The page quotes the messages of LLVM 22.
  if (!IsLLVM22)
    return;
  std::string Page = Introduction.str();
  for (auto [Index, Heading] : llvm::enumerate(GroupHeadings)) {
    const auto Group = static_cast<RuleGroup>(Index);
    Page += formatv("\n## {0} (`{1}`)\n\n{2}\n", Heading.first,
                    getRuleGroupName(Group), Heading.second);
    for (const Rule *R : getAllRules())
      if (R->Group == Group)
        Page += formatRule(*R);
  }
  CHECK(StringRef(Page).count("\n### ") == getAllRules().size());

  // The page quotes the messages of a release build.
  if (HasAssertions)
    return;
  if (getenv("MIRLS_UPDATE_DOCS"))
    std::ofstream(PagePath) << Page;
  CHECK(formatUnifiedDiff(getValueOrThrow(readFile(PagePath))->getBuffer(),
                          Page, "docs/rules.md", "generated") == "");
}
