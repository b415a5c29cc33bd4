// Verdicts on the edge cases of lit, llc and FileCheck, compared with lit's.

#include "mirlib/test/TestRunner.h"
#include "selectors/external/ExternalBackend.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LLVMVersion.h"
#include "tests/support/LitSuite.h"
#include "tests/test/Samples.h"

using namespace mirls;
using namespace mirls::test;

static const std::string FaultDirectory = MIRLS_SOURCE_DIR "/tests/faults/";

/// Checks \p File with the embedded LLVM and with the llc program.
static void checkVerdict(const SourceFile &File, StringRef Expected) {
  static const AnalysisContext ExternalCtx{
      std::make_shared<ExternalBackend>(MIRLS_LLC, getTestContext().LLVM)};
  for (const AnalysisContext *Context : {&getTestContext(), &ExternalCtx}) {
    const TestResult Result = getValueOrThrow(runTest(File, *Context));
    INFO(Context->LLVM->getName()
         << ": " << File.getPath() << ": " << Result.Reason);
    CHECK(getLitVerdict(Result) == Expected);
    CHECK_FALSE(Result.IsUnrunnable);
  }
}

TEST_CASE("each test of faults/lit has the verdict in expected.tsv") {
  const SourceFile::Ptr Table =
      getValueOrThrow(SourceFile::read(FaultDirectory + "lit/expected.tsv"));
  REQUIRE(Table->getEndPosition().Line > 1);
  for (uint32_t Row = 1; Row < Table->getEndPosition().Line; ++Row) {
    const auto [Name, Expected] = Table->getLine(Row).split('\t');
    const SourceFile::Ptr File =
        getValueOrThrow(SourceFile::read(FaultDirectory + "lit/" + Name.str()));
    if (HasX86 || !File->getText().contains("x86"))
      checkVerdict(*File, Expected);
  }
}

TEST_CASE("a negative flag value and a conditional triple are accepted") {
  const std::string Path = FaultDirectory + GENERATE("negative-flag-value.mir",
                                                     "conditional-triple.mir");
  checkVerdict(*getValueOrThrow(SourceFile::read(Path)), "pass");
  const ProcessResult LintRun = runMirls({"lint", Path});
  INFO(LintRun.Stdout);
  CHECK(LintRun.ExitCode == 0);
}

/// Each entry is the header of a createSampleTest() whose check is `CHECK:
/// COPY`.
constexpr const char *Headers[] = {
    // Keywords and continuations.
    "# RUN: %{llc} %s\n# END. x END.\n# RUN: not %{llc} %s",
    "# RUN: %{llc} %s\n# LIFETIME_END.\n# RUN: not %{llc} %s",
    "# ALLOW_RETRIES: 2\n# RUN: %{llc} %s",
    "# ALLOW_RETRIES: two\n# RUN: %{llc} %s",
    "# RUN:", "# RUN: %{llc} \\\n# XFAIL: a\n# RUN: %s",
    "# REQUIRES: system-\\\n# REQUIRES: linux\n# RUN: %{llc} %s",
    "# REQUIRES: a\n# XFAIL: (\n# RUN: %{llc} %s",
    "# REQUIRES: a\n# RUN: %{llc} \\",
    "# REQUIRES: a\n# REDEFINE: %{x} = 1\n# RUN: %{llc} '",
    "# REQUIRES: *\n# RUN: %{llc} %s", "# REQUIRES: shell\n# RUN: %{llc} %s",
    "# XFAIL: *\n# RUN: %{llc} %s |",
    // Substitutions.
    "# DEFINE: %{llc} = x\n# RUN: %{llc} %s",
    "# DEFINE: %{pathsep} = x\n# RUN: %{llc} %s",
    "# DEFINE: %{x} = -O1\\\n# DEFINE:-O2\n# RUN: %{llc} %{x} %s",
    "# DEFINE: %{1} = x\n# RUN: %{llc} %s", "# RUN: %{llc} %s -o %T",
    "# RUN: %if system-linux %{ not %} %{llc} %s", "# RUN: %if a %{ sed x %}",
    "# RUN: %if a %{ x %} %else x", "# RUN: %{llc} -O%(line) %s",
    "# RUN: %{llc} -O%(line+2) %s",
    // The shell.
    "# RUN: %{llc} %s;", "# RUN: < %s %{llc} -x mir", "# RUN: %{llc} %s '",
    "# RUN: %{llc} %s 1>%t || %{llc} %s",
    "# XFAIL: *\n# RUN: not %{llc} -x mir 0<%s", "# RUN: not %{llc} < %t",
    "# XFAIL: *\n# RUN: %{llc} -nope | FileCheck %s < %t",
    "# RUN: %{llc} %s | FileCheck %s --implicit-check-not \\RET",
    "# RUN: %{llc} %s | FileCheck %s --implicit-check-not=x*'?'",
    "# RUN: ! %{llc} -nope",
    "# RUN: ! %{llc} -x=mir -run-pass=legalizer -start-after=nope %s",
    "# RUN: not %{llc} %s | %{llc} -x mir -o %t; FileCheck %s < %t",
    // llc's command line and output file.
    "# RUN: %{llc} %s -opt-bisect-limit -1",
    "# RUN: %{llc} -split-dwarf-file %t %s",
    "# RUN: %{llc} -split-dwarf-file -nope %s",
    "# RUN: %{llc} -x mir -simplify-mir 1 < %s", "# RUN: %{llc} %s -o",
    "# RUN: %{llc} %s -mcpu", "# RUN: %{llc} -- %s -O1",
    "# RUN: %{llc} ---O1 %s",
    "# RUN: %{llc} %s -o %t.mir\n# RUN: llc -run-pass=none %t.mir\n# RUN: "
    "FileCheck %s < %t.s",
    "# RUN: %{llc} %s -o %t\n# RUN: not %{llc} %s -o %t -nope\n# RUN: "
    "FileCheck %s < %t",
    "# RUN: %{llc} %s -o %t\n# RUN: not %{llc} %s -o %t -x ir\n# RUN: "
    "FileCheck %s < %t",
    "# RUN: %{llc} %s -o %t\n# RUN: not %{llc} %s -o %t -mtriple=riscv64\n# "
    "RUN: not FileCheck %s --input-file %t",
    // FileCheck's command line.
    "# RUN: %{llc} %s | FileCheck %s --check-prefix",
    "# RUN: %{llc} %s | FileCheck %s --allow-empty=yes",
    "# RUN: %{llc} %s | FileCheck %s --match-full-lines=false",
    "# RUN: %{llc} %s | FileCheck %s --dump-input=sometimes",
    "# RUN: %{llc} %s | FileCheck %s --dump-input-filter=all "
    "--dump-input-context 0x10",
    "# RUN: %{llc} %s | FileCheck %s -D=X=1",
    "# RUN: %{llc} %s | FileCheck %s -DX",
    "# RUN: %{llc} %s | FileCheck %s -D#N=1 -DX=", "# RUN: FileCheck - < %s",
    "# RUN: %{llc} %s > %t\n# RUN: FileCheck %s --input-file - < %t"};

TEST_CASE("variants of RUN lines and conditions get the real lit's verdict") {
  const LitSuite Suite;
  std::vector<SourceFile::Ptr> Files;
  for (auto [Index, Header] : llvm::enumerate(Headers)) {
    Files.push_back(
        SourceFile::parse(formatv("/{0}.mir", Index),
                          createSampleTest(Header, "    ; CHECK: COPY\n")));
    Suite.addFile(*Files.back());
  }
  const std::map<std::string, std::string> Expected = Suite.runLit();
  for (auto [File, Header] : llvm::zip_equal(Files, Headers)) {
    INFO(Header);
    checkVerdict(*File, Expected.at(File->getPath()));
  }
}
