#include "mirlib/source/SourceFile.h"
#include "mirlib/source/IRVersions.h"
#include "mirlib/support/Files.h"

namespace mirls {

/// Splits \p Text before each `---` and at each implicit document start:
/// content after `...`, or a key after the IR. Comments belong to the preceding
/// document.
static std::vector<StringRef> splitDocuments(StringRef Text) {
  std::vector<StringRef> Documents;
  const char *Begin = Text.begin();
  enum { InContent, InIR, AfterEndMarker } State = InContent;
  for (StringRef Remaining = Text; !Remaining.empty();) {
    StringRef Line = takeLine(Remaining);
    StringRef Content = Line;
    if (Line.begin() == Text.begin())
      Content.consume_front(ByteOrderMark);
    if (State != AfterEndMarker && Line.starts_with(" "))
      continue;
    if (isDocumentEnd(Content)) {
      State = AfterEndMarker;
    } else if (isDocumentStart(Content) ||
               (State == AfterEndMarker && !isBlankOrYamlComment(Line)) ||
               (State == InIR && isTopLevelEntry(Line))) {
      if (Line.begin() != Begin)
        Documents.push_back(sliceBetween(Begin, Line.begin()));
      Begin = Line.begin();
      State = Content.consume_front("---") && Content.ltrim().starts_with("|")
                  ? InIR
                  : InContent;
    }
  }
  Documents.push_back(sliceBetween(Begin, Text.end()));
  return Documents;
}

static bool startsWithMarker(const Section &S) {
  return isDocumentStart(S->getLine(0));
}

static std::string concatenateSections(ArrayRef<Section> Sections) {
  std::string Text;
  for (const Section &S : Sections)
    Text += S->getText();
  return Text;
}

SourceFile::SourceFile(std::string Path, std::vector<Section> Documents,
                       bool IsDisassembly)
    : Path(std::move(Path)), Sections(std::move(Documents)),
      IsDisassembly(IsDisassembly) {
  uint32_t Line = 0;
  for (Section &S : Sections) {
    S.FirstLine = Line;
    Line += S->getNumLineBreaks();
  }
}

SourceFile::Ptr SourceFile::parse(std::string Path, StringRef Text) {
  return SourceFile(std::move(Path), {}).replaceText(Text);
}

SourceFile::Ptr SourceFile::parseDisassembly(std::string Path, StringRef Text) {
  return SourceFile(std::move(Path), {}, /*IsDisassembly=*/true)
      .replaceText(Text);
}

llvm::Expected<SourceFile::Ptr> SourceFile::read(StringRef Path) {
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  return parse(Path.str(), (*Text)->getBuffer());
}

Language SourceFile::getLanguage() const {
  return Sections.front()->getLanguage();
}

static std::vector<StringRef> splitText(StringRef Text, Language Lang) {
  if (Lang == Language::IR)
    return {Text};
  return Lang == Language::Log ? splitLog(Text) : splitDocuments(Text);
}

/// Returns a version in which \p Text replaces the sections [FirstIndex,
/// EndIndex).
SourceFile::Ptr SourceFile::replaceSections(size_t FirstIndex, size_t EndIndex,
                                            StringRef Text,
                                            Language Lang) const {
  llvm::DenseMap<StringRef, const Section *> OldSectionsByText;
  for (const Section &S :
       getSections().slice(FirstIndex, EndIndex - FirstIndex))
    if (S->getLanguage() == Lang)
      OldSectionsByText[S->getText()] = &S;

  std::vector<Section> NewSections;
  NewSections.reserve(Sections.size() + 1);
  llvm::append_range(NewSections, getSections().take_front(FirstIndex));
  for (StringRef DocumentText : splitText(Text, Lang)) {
    const Section *UnchangedSection = OldSectionsByText.lookup(DocumentText);
    NewSections.push_back({UnchangedSection ? UnchangedSection->Doc
                                            : std::make_shared<Document>(
                                                  DocumentText.str(), Lang)});
  }
  llvm::append_range(NewSections, getSections().drop_front(EndIndex));
  auto NewFile =
      std::make_shared<SourceFile>(Path, std::move(NewSections), IsDisassembly);
  if (const Section *OldIR = Sections.empty() ? nullptr : getIRSection();
      OldIR && isLargeIR(*OldIR->Doc))
    if (const Section *NewIR = NewFile->getIRSection();
        NewIR && NewIR->Doc.use_count() == 1)
      linkIRVersions(OldIR->Doc, *NewIR->Doc);
  return NewFile;
}

SourceFile::Ptr SourceFile::replaceText(StringRef Text) const {
  Language Lang = Language::IR;
  if (!IsDisassembly && !StringRef(Path).ends_with(".ll"))
    Lang = classifyText(Text) == TextKind::Log ? Language::Log : Language::MIR;
  return replaceSections(0, Sections.size(), Text, Lang);
}

SourceFile::Ptr SourceFile::applyEdit(const TextEdit &Edit) const {
  const Position EditEnd = std::max(Edit.Loc.Begin, Edit.Loc.End);
  const Section &StartSection = getSectionAt(Edit.Loc.Begin.Line);
  const Section &EndSection = getSectionAt(EditEnd.Line);

  // An edit can remove the marker that separates two documents, so adjacent
  // sections are split again too.
  size_t FirstIndex = &StartSection - Sections.data();
  if (FirstIndex > 0 && (Edit.Loc.Begin.Line == StartSection.FirstLine ||
                         !startsWithMarker(StartSection)))
    --FirstIndex;
  size_t EndIndex = &EndSection - Sections.data() + 1;
  while (EndIndex < Sections.size() && !startsWithMarker(Sections[EndIndex]))
    ++EndIndex;

  std::string Text =
      concatenateSections(ArrayRef(&Sections[FirstIndex], &StartSection));
  Text += sliceBetween(StartSection->getText().begin(),
                       StartSection.getCursor(Edit.Loc.Begin));
  Text += Edit.NewText;
  Text +=
      sliceBetween(EndSection.getCursor(EditEnd), EndSection->getText().end());
  Text += concatenateSections(
      ArrayRef(&EndSection + 1, Sections.data() + EndIndex));
  if (getLanguage() == Language::MIR && classifyText(Text) == TextKind::MIR)
    return replaceSections(FirstIndex, EndIndex, Text, Language::MIR);
  // The edit may change the language, which depends on the whole text.
  Text.insert(0, concatenateSections(getSections().take_front(FirstIndex)));
  return replaceText(Text +=
                     concatenateSections(getSections().drop_front(EndIndex)));
}

std::string SourceFile::getText() const {
  return concatenateSections(Sections);
}

StringRef SourceFile::getLineBreak() const {
  StringRef Text = Sections.front()->getText();
  return Text.substr(getLine(0).size()).starts_with("\r\n") ? "\r\n" : "\n";
}

Position SourceFile::getEndPosition() const {
  return Sections.back().getPosition(Sections.back()->getText().end());
}

const Section &SourceFile::getSectionAt(uint32_t Line) const {
  return *std::prev(llvm::partition_point(
      Sections, [&](const Section &S) { return S.FirstLine <= Line; }));
}

StringRef SourceFile::getLine(uint32_t Line) const {
  const Section &S = getSectionAt(Line);
  return S->getLine(Line - S.FirstLine);
}

const Section *SourceFile::findFunction(StringRef Name) const {
  return FunctionsByName
      .get([&] {
        llvm::DenseMap<StringRef, const Section *> SectionsByName(
            Sections.size());
        for (const Section &S : getFunctions())
          SectionsByName.try_emplace(S->getName(), &S);
        return SectionsByName;
      })
      .lookup(Name);
}

const Section *SourceFile::getIRSection() const {
  if (getLanguage() == Language::Log)
    return nullptr;
  for (const Section &S : Sections)
    if (S->isIR() || S->isFunction())
      return S->isIR() ? &S : nullptr;
  return nullptr;
}

const TestScript &SourceFile::getTestScript() const {
  return Script.get([&] {
    std::vector<LocatedLitLine> Lines;
    for (const Section &S : Sections)
      for (const LitLine &Line : S->getLitLines())
        Lines.push_back({Line, S.getPosition(Line.Text.begin())});
    return parseTestScript(Lines);
  });
}

llvm::Error refuseLog(const SourceFile &File) {
  if (File.getLanguage() != Language::Log)
    return llvm::Error::success();
  return llvm::createStringError(
      "this is a log of llc's dumps, which llc cannot read back; use 'llc "
      "-stop-after=PASS' to generate MIR");
}

} // namespace mirls
