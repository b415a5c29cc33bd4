#include "tests/support/Fixture.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "llvm/Support/ThreadPool.h"

namespace mirls::test {

Fixture::Fixture(StringRef AnnotatedText, std::string Path) {
  AnnotatedText.consume_front("\n");
  Position Pos;
  std::vector<size_t> OpenRangeIndexes;
  while (!AnnotatedText.empty()) {
    if (AnnotatedText.consume_front("<|>")) {
      Cursor = Pos;
    } else if (AnnotatedText.consume_front("<[")) {
      OpenRangeIndexes.push_back(Ranges.size());
      Ranges.push_back({Pos, Pos});
    } else if (!OpenRangeIndexes.empty() && AnnotatedText.consume_front("]>")) {
      Ranges[OpenRangeIndexes.back()].End = Pos;
      OpenRangeIndexes.pop_back();
    } else {
      Text += AnnotatedText.front();
      Pos = AnnotatedText.front() == '\n' ? Position{Pos.Line + 1, 0}
                                          : Position{Pos.Line, Pos.Column + 1};
      AnnotatedText = AnnotatedText.drop_front();
    }
  }
  File = SourceFile::parse(std::move(Path), Text);
}

std::string createMIRText(StringRef LlcFlags, StringRef Body,
                          StringRef YamlKeys) {
  std::string Text =
      formatv("# RUN: llc {0}{1} -o - %s\n---\nname: f\n"
              "tracksRegLiveness: true\n{2}body: |\n  bb.0:\n",
              LlcFlags, LlcFlags.contains("-run-pass") ? "" : " -run-pass=none",
              YamlKeys);
  for (Body = Body.trim(); !Body.empty();) {
    StringRef Line = takeLine(Body).trim();
    bool IsLabel = Line.ltrim("<[|>").starts_with("bb.");
    Text += (IsLabel ? "  " : "    ") + Line.str() + "\n";
  }
  return Text + "...\n";
}

const AnalysisContext &getTestContext() {
  static auto LLVM = std::make_shared<EmbeddedBackend>(2);
  static llvm::DefaultThreadPool Threads(llvm::ThreadPoolStrategy{2});
  static const AnalysisContext Ctx{LLVM, {}, &Threads};
  return Ctx;
}

std::string getTextAt(const SourceFile &File, Range Loc) {
  return File.getLine(Loc.Begin.Line)
      .slice(Loc.Begin.Column, Loc.End.Column)
      .str();
}

} // namespace mirls::test
