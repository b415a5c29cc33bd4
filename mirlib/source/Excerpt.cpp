#include "mirlib/source/Excerpt.h"
#include "mirlib/source/IRSlice.h"
#include "mirlib/source/IRVersions.h"
#include "mirlib/support/Limits.h"
#include <set>

namespace mirls {

SmallVector<const Section *, 2> findEarlierCallees(const SourceFile &File,
                                                   const Section &Function) {
  SmallVector<const Section *, 2> Callees;
  if (File.getIRSection())
    return Callees;
  // Cache the list, because this is called for every function after every edit.
  auto Globals =
      Function->getCache().getOrCompute<std::vector<const Symbol *>>({}, [&] {
        std::vector<const Symbol *> ReferencedGlobals;
        if (Function->getText().contains('@') ||
            Function->getYaml().findChild("calledGlobals"))
          for (const Symbol &S : Function->getIndex().getSymbols())
            if (S.Kind == SymbolKind::Global && S.Name != Function->getName())
              ReferencedGlobals.push_back(&S);
        return ReferencedGlobals;
      });
  for (const Symbol *Global : *Globals)
    if (const Section *Callee = File.findFunction(Global->Name);
        Callee && Callee < &Function)
      Callees.push_back(Callee);
  return Callees;
}

CacheKey hashEarlierCallees(CacheKey Key, const SourceFile &File,
                            const Section &Function) {
  for (const Section *Callee : findEarlierCallees(File, Function))
    Key.append((*Callee)->getName());
  return Key;
}

std::string createFunctionStub(const Document &Function) {
  return formatv("---\nname: {0}\nbody: |\n  bb.0:\n",
                 Function.getYaml().findChild("name")->RawValue);
}

void Excerpt::appendText(StringRef NewText) {
  const size_t OldSize = Text.size();
  Text += NewText;
  // LLVM's YAML parser treats a lone CR as a line break, but its line numbers
  // do not count it.
  for (size_t Offset = OldSize; (Offset = Text.find('\r', Offset)) != Text.npos;
       ++Offset)
    if (Text[Offset + 1] != '\n')
      Text[Offset] = '\n';
}

Excerpt::Segment Excerpt::appendDocument(const Document &Doc,
                                         VerificationMode Mode) {
  Segment NewSegment{.JobIndex = uint32_t(JobFunctions.size())};
  LoadJob::Function JobFunction{.FirstLine = NumLines};
  StringRef Remaining = Doc.getText();
  if (Remaining.consume_front(ByteOrderMark))
    NewSegment.NumDroppedColumns = ByteOrderMark.size();
  if (!isDocumentStart(getEnclosingLine(Remaining, Remaining.begin()))) {
    Text += "---\n";
    ++NumLines;
  }
  NewSegment.FirstLine = NumLines;

  const YamlNode &Root = Doc.getYaml();
  if (Mode == VerifyAfterParsing && Root.Kind == YamlNode::Map) {
    const YamlNode *FailedISelEntry = Root.findChild("failedISel");
    StringRef Indent =
        sliceBetween(getEnclosingLine(Remaining, Root.RawValue.begin()).begin(),
                     Root.RawValue.begin());
    if (FailedISelEntry && FailedISelEntry->RawValue == "false") {
      appendText(
          sliceBetween(Remaining.begin(), FailedISelEntry->RawValue.begin()));
      Text += "true ";
      Remaining =
          sliceBetween(FailedISelEntry->RawValue.end(), Remaining.end());
      JobFunction.VerifyAfterParsing = true;
    } else if (!FailedISelEntry && !Root.IsFlow && Indent.trim(' ').empty()) {
      appendText(sliceBetween(Remaining.begin(), Indent.end()));
      Text += "failedISel: true\n";
      Remaining = sliceBetween(Indent.begin(), Remaining.end());
      NewSegment.InsertionLine = Doc.getPosition(Indent.begin()).Line;
      JobFunction.VerifyAfterParsing = true;
      ++NumLines;
    }
  }
  appendText(Remaining);
  NumLines += Doc.getNumLineBreaks();
  if (Text.back() != '\n') {
    Text += '\n';
    ++NumLines;
  }
  if (!Doc.isIR())
    JobFunctions.push_back(JobFunction);
  return NewSegment;
}

/// Wraps the text of a `.ll` file in a YAML block scalar.
void Excerpt::appendBareIR(const Document &IR) {
  Text += "--- |\n ;\n";
  IRSegment.FirstLine = NumLines = 2;
  IRSegment.Indent = 1;
  StringRef Remaining = IR.getText();
  if (Remaining.consume_front(ByteOrderMark))
    IRSegment.NumDroppedColumns = ByteOrderMark.size();
  for (; !Remaining.empty(); ++NumLines)
    ((Text += ' ') += takeLine(Remaining)) += '\n';
}

void Excerpt::appendStub(const Document &Function) {
  JobFunctions.push_back({.FirstLine = NumLines});
  const std::string Stub = createFunctionStub(Function);
  NumLines += llvm::count(Stub, '\n');
  Text += Stub;
}

Excerpt::Excerpt(const SourceFile &File, const Document *IR,
                 ArrayRef<InputFunction> Functions, VerificationMode Mode) {
  std::set<const Section *> Stubs;
  SmallVector<const Document *> Documents;
  size_t EstimatedSize = IR ? std::min(IR->getText().size(), LargeIRBytes) : 0;
  for (const InputFunction &Input : Functions) {
    Documents.push_back(Input.Replacement ? Input.Replacement
                                          : Input.Original->Doc.get());
    EstimatedSize +=
        (*Input.Original)->getText().size() + strlen("---\nfailedISel: true\n");
    for (const Section *Callee : findEarlierCallees(File, *Input.Original))
      Stubs.insert(Callee);
  }
  for (const InputFunction &Input : Functions)
    Stubs.erase(Input.Original);
  Text.reserve(EstimatedSize);

  if (IR && isLargeIR(*IR) && !Functions.empty())
    IRSegment =
        appendDocument(Document(sliceIR(*IR, Documents)), VerifyDuringParsing);
  else if (IR && File.getLanguage() == Language::IR)
    appendBareIR(*IR);
  else if (IR)
    IRSegment = appendDocument(*IR, VerifyDuringParsing);
  for (auto [Input, Doc] : llvm::zip_equal(Functions, Documents)) {
    while (!Stubs.empty() && *Stubs.begin() < Input.Original)
      appendStub(*Stubs.extract(Stubs.begin()).value()->Doc);
    Segments.push_back(appendDocument(*Doc, Mode));
  }
}

Excerpt::Excerpt(const SourceFile &File, const Section &Function,
                 VerificationMode Mode)
    : Excerpt(File,
              File.getIRSection() ? File.getIRSection()->Doc.get() : nullptr,
              InputFunction{&Function}, Mode) {}

LoadJob Excerpt::createLoadJob(const LlcFlags &Flags) const {
  return {.Flags = Flags,
          .Text = Text,
          .Functions = JobFunctions,
          .Timeout = limits::getLoadTimeout(Text.size())};
}

size_t Excerpt::countInputFunctions(size_t NumJobFunctions) const {
  return llvm::count_if(
      Segments, [&](const Segment &P) { return P.JobIndex < NumJobFunctions; });
}

Excerpt::SourceLocation Excerpt::getSourceLocation(Position ExcerptPos) const {
  size_t NumStarted = llvm::count_if(Segments, [&](const Segment &P) {
    return JobFunctions[P.JobIndex].FirstLine <= ExcerptPos.Line;
  });
  const Segment &Enclosing = NumStarted ? Segments[NumStarted - 1] : IRSegment;
  Position Loc = {std::max(ExcerptPos.Line, Enclosing.FirstLine) -
                      Enclosing.FirstLine,
                  ExcerptPos.Column};
  if (Enclosing.InsertionLine && Loc.Line > *Enclosing.InsertionLine)
    --Loc.Line;
  Loc.Column -= std::min(Loc.Column, Enclosing.Indent);
  if (Loc.Line == 0)
    Loc.Column += Enclosing.NumDroppedColumns;
  return {NumStarted ? std::optional(NumStarted - 1) : std::nullopt, Loc};
}

} // namespace mirls
