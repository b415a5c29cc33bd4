// The errors in tests/cases.

#include "mirlib/support/Files.h"
#include "tests/lint/LintAssertions.h"
#include "tests/support/LLVMVersion.h"
#include <map>
#include <set>

using namespace mirls;
using namespace mirls::test;
using namespace mirls::test::linting;

static std::string readProjectFile(const Twine &Path) {
  return getValueOrThrow(readFile((MIRLS_SOURCE_DIR "/" + Path).str()))
      ->getBuffer()
      .str();
}

TEST_CASE("each case reports the diagnostics in expected.tsv and none on other "
          "lines") {
  const std::string Table = readProjectFile("tests/cases/expected.tsv");
  std::map<std::string, std::set<uint32_t>> ExpectedLinesByFile;
  for (StringRef Row :
       llvm::drop_begin(llvm::split(StringRef(Table).trim(), '\n'))) {
    SmallVector<StringRef> Cells;
    Row.split(Cells, '\t');
    if (Cells[0] == "newer-type.mir" && !IsLLVM22)
      continue;
    const uint32_t Line = std::stoi(Cells[1].str()) - 1;
    ExpectedLinesByFile[Cells[0].str()].insert(Line);
    const std::vector<Diagnostic> Diags =
        lintText(readProjectFile("tests/cases/" + Cells[0]));
    INFO(Row.str() << '\n' << formatDiagnosticList(Diags));
    CHECK(llvm::any_of(Diags, [&](const Diagnostic &D) {
      return D.Loc.Begin.Line == Line && getSeverityName(D.Level) == Cells[2] &&
             StringRef(D.Message).contains(Cells[3]);
    }));
  }
  for (const auto &[Name, Expected] : ExpectedLinesByFile)
    for (const Diagnostic &D :
         lintText(readProjectFile("tests/cases/" + Name))) {
      INFO(Name << ": " << D.Message);
      CHECK((D.Level == Severity::Info || Expected.count(D.Loc.Begin.Line)));
    }
}

TEST_CASE(
    "CRLF, a BOM or a missing final newline does not change the diagnostics") {
  for (const std::string &Path :
       getValueOrThrow(findMirFiles({MIRLS_SOURCE_DIR "/tests/cases"}))) {
    const std::string Text = getValueOrThrow(readFile(Path))->getBuffer().str();
    const std::string Expected = formatDiagnosticList(lintText(Text));
    INFO(Path);
    CHECK(formatDiagnosticList(lintText(
              llvm::join(llvm::split(Text, '\n'), "\r\n"))) == Expected);
    CHECK(formatDiagnosticList(lintText(ByteOrderMark.str() + Text)) ==
          Expected);
    // llc needs a line break after a final `...`, so that is removed too.
    StringRef Unterminated = StringRef(Text).rtrim();
    Unterminated.consume_back("\n...");
    CHECK(formatDiagnosticList(lintText(Unterminated)) == Expected);
  }
}
