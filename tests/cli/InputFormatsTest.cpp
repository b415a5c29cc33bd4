#include "tests/support/Catch.h"
#include "tests/support/Process.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

namespace mirls::test {

/// Returns the text as LLVM prints it, so that it has the line numbers of its
/// bitcode.
static std::string createPrintedModule(StringRef Triple) {
  return formatv("; ModuleID = '<stdin>'\nsource_filename = \"sum.c\"\n"
                 "target triple = \"{0}\"\n\n"
                 "define i64 @sum(i64 %a, i64 %b) {{\n"
                 "  %c = add i64 %a, %b\n  ret i64 %c\n}\n",
                 Triple);
}

static std::string assembleBitcode(StringRef Text) {
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Error;
  std::string Bitcode;
  llvm::raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(*parseAssemblyString(Text, Error, Context), OS);
  return Bitcode;
}

TEST_CASE("commands give bitcode the result of its IR text") {
  // The second triple's bitcode has a wrapper header.
  const std::string Text =
      createPrintedModule(GENERATE("aarch64", "arm64-apple-macosx"));
  const std::string Bitcode = assembleBitcode(Text);
  const TempDirectory Directory;
  const std::string TextPath = Directory.writeText("sum.ll", Text),
                    BitcodePath = Directory.writeText("sum.o", Bitcode);
  auto Expand = [](const std::string &Path, StringRef Input = "") {
    return runMirls({"expand", Path + ":6", "--to=asm", "--format=json"}, Input)
        .Stdout;
  };
  const std::string Expected = Expand(TextPath);
  CHECK_CONTAINS(Expected, "add x0, x0, x1");
  CHECK(Expand(BitcodePath) == Expected);
  CHECK(Expand("-", Bitcode) == Expected);
  CHECK(runMirls({"lint", BitcodePath}).ExitCode == 0);
  CHECK_CONTAINS(runMirls({"xref", "--defs=@sum", BitcodePath}).Stdout,
                 "5 define i64 @sum");
  CHECK_CONTAINS(runMirls({"expand", BitcodePath, "--to=asm", "--format=mir",
                           "--llc", MIRLS_LLC})
                     .Stdout,
                 "x0, x0, x1");
}

TEST_CASE("truncated bitcode is refused with the reader's message") {
  const TempDirectory Directory;
  const std::string Bitcode = assembleBitcode(createPrintedModule("aarch64"));
  const ProcessResult Result = runMirls(
      {"expand", Directory.writeText("sum.bc", Bitcode.substr(0, 128))});
  CHECK(Result.ExitCode == 2);
  CHECK_CONTAINS(Result.Stderr, "sum.bc: cannot read the bitcode: ");
}

TEST_CASE("a C file is refused with the clang command that generates its IR") {
  const TempDirectory Directory;
  const std::string Path = Directory.writeText("a $b.c", "int f(void);\n");
  const ProcessResult Result = runMirls({"expand", Path, "--mtriple=riscv64"});
  CHECK(Result.ExitCode == 2);
  CHECK_CONTAINS(Result.Stderr,
                 "clang --target=riscv64 -O2 -g -S -emit-llvm '" + Path +
                     "' -o '" + Directory.getPath("a $b.ll") + "'\n");
}

} // namespace mirls::test
