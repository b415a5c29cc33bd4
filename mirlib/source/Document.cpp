#include "mirlib/source/Document.h"
#include "mirlib/source/IRVersions.h"

namespace mirls {

Document::Document(std::string Contents, Language Lang)
    : Text(std::move(Contents)), Lang(Lang), Hash(CacheKey(Text).getHash()) {
  LineStarts.push_back(0);
  for (StringRef Remaining = Text; !Remaining.empty();)
    if (takeLine(Remaining).end() != getText().end())
      LineStarts.push_back(Text.size() - Remaining.size());
}

const YamlNode &Document::getYaml() const {
  return Yaml.get([&] {
    if (Lang == Language::IR)
      return YamlNode{
          .Kind = YamlNode::BlockScalar, .Text = Text, .RawValue = Text};
    if (Lang == Language::MIR)
      return parseYaml(Text);
    const Dump &D = getDump();
    if (D.Kind == Dump::IR)
      return YamlNode{
          .Kind = YamlNode::BlockScalar, .Text = D.Text, .RawValue = D.Code};
    if (D.Kind == Dump::MachineFunction)
      return YamlNode{
          .Kind = YamlNode::Map, .Text = D.Text, .RawValue = D.Text};
    return YamlNode();
  });
}

const Dump &Document::getDump() const {
  return ParsedDump.get(
      [&] { return Lang == Language::Log ? parseDump(Text) : Dump(); });
}

StringRef Document::getNameText() const {
  return Lang == Language::Log ? getDump().FunctionName
                               : getYaml().getEntryScalar("name");
}

StringRef Document::getName() const {
  return Name.get([&] {
    const YamlNode *Entry = getYaml().findChild("name");
    return Entry ? Entry->getUnescapedScalar() : getNameText().str();
  });
}

const Body &Document::getBody() const {
  return FunctionBody.get([&] {
    if (Lang == Language::Log && isFunction())
      return parseDumpBody(getDump());
    const YamlNode *Entry = getYaml().findChild("body");
    bool IsBlockScalar = Entry && Entry->Kind == YamlNode::BlockScalar;
    return parseBody(IsBlockScalar ? Entry->RawValue : getText().take_front(0));
  });
}

const IRModule &Document::getIR() const {
  return Module.get(
      [&] { return isIR() ? parseIRVersion(*this) : IRModule(); });
}

const DocumentIndex &Document::getIndex() const {
  return Index.get([&] {
    if (isIR())
      return indexIR(getIR());
    return Lang == Language::Log ? indexDump(getDump(), getBody())
                                 : indexFunction(getYaml(), getBody());
  });
}

ArrayRef<LitLine> Document::getLitLines() const {
  if (Lang == Language::Log)
    return {};
  return LitLines.get([&] { return findLitLines(Text); });
}

StringRef Document::getLine(uint32_t Line) const {
  if (Line >= LineStarts.size())
    return getText().substr(Text.size());
  size_t End = Line == getNumLineBreaks() ? Text.size() : LineStarts[Line + 1];
  return getText().slice(LineStarts[Line], End).rtrim("\r\n");
}

Position Document::getPosition(const char *Cursor) const {
  assert(containsCursor(getText(), Cursor) &&
         "Cursor does not point into this document's text");
  uint32_t Offset = Cursor - Text.data();
  uint32_t Line =
      llvm::upper_bound(LineStarts, Offset) - LineStarts.begin() - 1;
  return {Line, Offset - LineStarts[Line]};
}

const char *Document::getCursor(Position P) const {
  return getLine(P.Line).substr(P.Column).begin();
}

} // namespace mirls
