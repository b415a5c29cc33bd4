#include "mirlib/lint/FileContext.h"
#include "mirlib/support/Limits.h"

namespace mirls::rules {

namespace {
struct NestingViolation {
  const YamlNode *Node;
};
} // namespace

static const YamlNode *findNodeAtDepth(const YamlNode &Node, unsigned Depth) {
  if (Depth == 0)
    return &Node;
  for (const YamlNode &Child : Node.Children)
    if (const YamlNode *Result = findNodeAtDepth(Child, Depth - 1))
      return Result;
  return nullptr;
}

static void checkPastLimit(FileContext &C) {
  size_t ByteCount = 0;
  for (const Section &S : C.File.getSections())
    ByteCount += S->getText().size();
  if (ByteCount > limits::MaxFileBytes) {
    C.reportDiagnostic({}, "this file is larger than the limit of " +
                               Twine(limits::MaxFileBytes / limits::MiB) +
                               " MiB, and is not checked");
    return;
  }

  const auto Violations =
      C.summarizeDocuments<NestingViolation>({}, [](const Document &Doc) {
        return NestingViolation{
            findNodeAtDepth(Doc.getYaml(), limits::MaxNestingDepth - 1)};
      });
  for (auto [S, Violation] : llvm::zip_equal(C.File.getSections(), Violations))
    if (Violation->Node)
      C.reportDiagnostic(S.getRange(Violation->Node->Text.take_front()),
                         "the YAML nesting depth reaches the limit of " +
                             Twine(limits::MaxNestingDepth) +
                             " levels, so the file is not checked");
}

extern const Rule PastLimit = {
    .Name = "past-limit",
    .Group = RuleGroup::Input,
    .Level = Severity::Error,
    .Summary = "The file exceeds the size limit or the YAML nesting limit.",
    .Details = "See [the limits](limits.md). Nothing else is reported for such "
               "a file.",
    .CheckInput = checkPastLimit};

} // namespace mirls::rules
