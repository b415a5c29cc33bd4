// RUN lines that use programs other than llc and FileCheck.

#include "mirlib/test/TestRunner.h"
#include "selectors/external/ExternalBackend.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/LitSuite.h"
#include <filesystem>

using namespace mirls;
using namespace mirls::test;

static std::string createToolTest(StringRef RunLine) {
  return "; DEFINE: %{llc} = llc -mtriple=riscv64\n; RUN: " + RunLine.str() +
         "\n; CHECK: xor\n;--- a.ll\n"
         "define i64 @f(i64 %a, i64 %b) {\n  %r = xor i64 %a, %b\n"
         "  ret i64 %r\n}\n";
}

static bool hasLLVMTool(const char *Name) {
  return exists(std::filesystem::canonical(MIRLS_LLC).replace_filename(Name));
}

TEST_CASE("a test that uses other programs gets lit's verdict") {
  constexpr const char *RunLines[] = {
      "sed 's/i64/i32/g' %s | %{llc} | FileCheck %s",
      "sed -e '/xor i64/s/xor/and/' < %s | %{llc} | FileCheck %s",
      "sed 's/(/' %s",
      "%{llc} < %s | grep xor | count 1",
      "%{llc} < %s | grep xor | count 2",
      "%{llc} < %s | not grep -E 'mul|div'",
      "%{llc} < %s | grep mul",
      "%{llc} %s -o %t && cat %t %t | grep -c xor | grep 2",
      "cat %t.missing",
      "cat %S/Inputs/g.ll %s | %{llc} | grep '^g:'",
      "%{llc} < %p/Inputs/g.ll | FileCheck %s",
      "%{llc} %S/Inputs/missing.ll -o -",
      "echo -e 'a\\nb' > %t; echo -n c >> %t; count 2 < %t",
      "split-file %s %t && %{llc} < %t/a.ll | FileCheck %s",
      "rm -rf %t && split-file %s %t && cd %t\n"
      "; RUN: %{llc} a.ll && cat a.s | FileCheck %s",
      "mkdir -p %t/a/b && %{llc} %s -o %t/a/b/c.s && grep xor %t/a/b/c.s",
      "echo a > %t && rm %t && cat %t",
      "opt -passes=instcombine %s | %{llc} | FileCheck %s",
      "opt -S %s -o %t.ll && grep 'ModuleID = .%s' %t.ll",
      "not opt -passes=none-such %s 2>&1 | grep unknown",
      "%{llc} -filetype=obj < %s | llvm-objdump -d - | FileCheck %s",
      "%{llc} %s -o - | llvm-mc -triple=riscv64 -filetype=obj -o %t.o\n"
      "; RUN: llvm-readobj --symbols %t.o | grep 'File: %t.o'\n"
      "; RUN: llvm-readelf -s %t.o | grep FUNC\n"
      "; RUN: llvm-dwarfdump %t.o | grep .debug_info"};
  const TempDirectory TempDir;
  const LitSuite Suite;
  auto AddFile = [&](const std::string &Name, StringRef Text) {
    SourceFile::Ptr File =
        SourceFile::parse(TempDir.writeText(Name, Text), Text);
    Suite.addFile(*File);
    return File;
  };
  AddFile("Inputs/g.ll", "define void @g() {\n  ret void\n}\n");
  std::vector<SourceFile::Ptr> Files;
  for (StringRef RunLine : RunLines)
    if ((hasLLVMTool("opt") && hasLLVMTool("llvm-mc")) ||
        !(RunLine.contains("opt ") || RunLine.contains("llvm-") ||
          RunLine.contains("count") || RunLine.contains("split-file")))
      Files.push_back(AddFile(formatv("{0}.ll", Files.size()).str(),
                              createToolTest(RunLine)));

  const std::map<std::string, std::string> LitVerdicts = Suite.runLit();
  const AnalysisContext ExternalCtx{
      std::make_shared<ExternalBackend>(MIRLS_LLC, getTestContext().LLVM)};
  for (const SourceFile::Ptr &File : Files)
    for (const AnalysisContext *Ctx : {&getTestContext(), &ExternalCtx}) {
      const TestResult Result = getValueOrThrow(runTest(*File, *Ctx));
      INFO(File->getLine(1).str() << ": " << Result.Reason);
      CHECK(getLitVerdict(Result) == LitVerdicts.at(File->getPath()));
    }
}

TEST_CASE("a program can access only the test's own files") {
  const TempDirectory TempDir;
  TempDir.writeText("private.txt", "xor\n");
  TempDir.writeText("Inputs/a.txt", "");
  std::filesystem::create_symlink("../private.txt",
                                  TempDir.getPath("Inputs/link.txt"));
  const std::string RunLine = GENERATE(
      "sed 'w %S/out' %s", "sed 'e touch %S/out' %s", "sed -i s/xor/or/ %s",
      "sed 'r %S/private.txt' %s", "cat %S/private.txt", "cat private.txt",
      "cat %S/Inputs/../private.txt", "cat %S/Inputs/link.txt",
      "grep -f %S/private.txt %s", "cat %s > %S/out", "opt %s -o %S/out",
      "opt %s -o out", "opt %s -o %s", "opt -load-pass-plugin=%t %s",
      "opt @flags %s", "split-file %s %S/out", "rm %s", "rm -rf %S",
      "mkdir %S/out", "cd %S", "echo a > %t/a", "awk 1 %s");
  const std::string Text = createToolTest(RunLine);
  const TestResult Result = getValueOrThrow(
      runTest(*SourceFile::parse(TempDir.writeText("a.ll", Text), Text),
              getTestContext()));
  INFO(RunLine << ": " << Result.Reason);
  CHECK(Result.IsUnrunnable);
  CHECK(TempDir.readText("a.ll") == Text);
  CHECK(std::distance(std::filesystem::directory_iterator(TempDir.getPath()),
                      {}) == 3);
}

TEST_CASE("LLVM's programs come from the directory of llc") {
  const TempDirectory TempDir;
  auto WriteScript = [&](StringRef Name, const std::string &Command) {
    const std::string Path = TempDir.writeText(Name, "#!/bin/sh\n" + Command);
    std::filesystem::permissions(Path, std::filesystem::perms::owner_all);
    return Path;
  };
  const std::string Llc = WriteScript("llc-99", "exec " MIRLS_LLC " \"$@\"\n");
  const std::string Test =
      TempDir.writeText("a.ll", createToolTest("opt | FileCheck %s"));
  WriteScript("opt", "exit 1\n");
  CHECK_CONTAINS(runMirls({"test", "--llc", Llc, Test}).Stdout,
                 "runs 'opt', which is not installed next to");
  WriteScript("opt-99", "echo xor\n");
  CHECK(runMirls({"test", "--llc", Llc, Test}).Stdout == "1 test: 1 passed\n");
}

TEST_CASE("mirls test takes a directory's .ll tests") {
  const TempDirectory TempDir;
  TempDir.writeText("a.ll", createToolTest("%{llc} < %s | FileCheck %s"));
  TempDir.writeText("b.ll", createToolTest("%{llc} < %s | grep mul"));
  const std::string InputPath =
      TempDir.writeText("c.ll", "declare void @g()\n");
  const ProcessResult Result = runMirls({"test", TempDir.getPath()});
  CHECK(Result.ExitCode == 1);
  CHECK_CONTAINS(Result.Stdout, "b.ll:2:22: error: grep exited with code 1");
  CHECK(Result.Stdout.ends_with("2 tests: 1 passed, 1 failed\n"));
  CHECK(Result.Stderr == "mirls: skipped 1 .ll file without a RUN line\n");
  CHECK(runMirls({"test", InputPath}).ExitCode == 1);
}
