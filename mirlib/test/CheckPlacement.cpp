#include "mirlib/test/CheckPlacement.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// The indentation with which llc prints a block label and an instruction.
constexpr unsigned LabelIndent = 2, InstructionIndent = 4;

/// Follows LLVM's script, which does not recognize a label with a comment after
/// its colon.
static bool isBlockLabelLine(StringRef Line) {
  Line = Line.trim();
  return Line.consume_front("bb.") && !Line.empty() &&
         llvm::isDigit(Line.front()) && Line.ends_with(":");
}

static bool isBlankOrComment(StringRef Line) {
  return Line.trim().empty() || Line.ltrim().starts_with(";");
}

/// Whether \p Line may precede a block's first instruction.
static bool isPreambleLine(StringRef Line) {
  StringRef TextAfterKey = Line.trim().drop_while(llvm::isLower);
  return isBlankOrComment(Line) || isBlockLabelLine(Line) ||
         TextAfterKey == ":" || TextAfterKey.starts_with(": ");
}

static CheckSite computeMIRCheckSite(const Section &Function,
                                     const YamlNode &Body) {
  CheckSite Site{Function->getName().str(),
                 Function.getLineNumber(Body.RawValue)};
  unsigned NumLabels = 0, NumPreambleLines = 0;
  bool IsInPreamble = true;
  StringRef Remaining =
      sliceBetween(Body.RawValue.begin(), Function->getText().end());
  while (!Remaining.empty()) {
    const StringRef Line = takeLine(Remaining);
    NumLabels += isBlockLabelLine(Line);
    IsInPreamble = IsInPreamble && isPreambleLine(Line);
    NumPreambleLines += IsInPreamble;
  }

  // YAML takes a block scalar's indentation from its first line, and ends the
  // scalar at a line with less indentation.
  const unsigned BodyIndent =
      Body.RawValue.trim().empty()
          ? LabelIndent
          : Function.getPosition(Body.RawValue.ltrim().begin()).Column;
  const bool HasIndentIndicator =
      parseIndentIndicator(Body.Text.substr(Body.Text.find('|'))).has_value();
  Site.IsSingleBlock = NumLabels == 1;
  Site.Line += Site.IsSingleBlock ? NumPreambleLines : 0;
  if (Site.IsSingleBlock)
    Site.Indent = std::max(InstructionIndent, BodyIndent);
  else if (Function.getPosition(Body.Text.begin()).Column == 0 &&
           !HasIndentIndicator)
    Site.Indent = std::min(LabelIndent, BodyIndent);
  else
    Site.Indent = BodyIndent;
  return Site;
}

static CheckSite computeIRCheckSite(const Section &IR,
                                    const IREntity &Function) {
  CheckSite Site{Function.Name.drop_front().trim('"').str(),
                 IR.getLineNumber(Function.Body) + 1, LabelIndent};
  while (Site.Line < IR.getPosition(Function.Body.end()).Line &&
         isBlankOrComment(IR->getLine(Site.Line)))
    ++Site.Line;
  return Site;
}

std::vector<CheckSite> findCheckSites(const SourceFile &File) {
  std::vector<CheckSite> Sites;
  if (File.getLanguage() == Language::IR)
    for (const IREntity &Entity : (*File.getIRSection())->getIR().Entities)
      if (Entity.Kind == IREntity::Definition && Entity.Body.data())
        Sites.push_back(computeIRCheckSite(*File.getIRSection(), Entity));
  for (const Section &Function : File.getFunctions())
    if (const YamlNode *Body = Function->getYaml().findChild("body");
        Body && Body->Kind == YamlNode::BlockScalar)
      Sites.push_back(computeMIRCheckSite(Function, *Body));
  return Sites;
}

namespace {
struct DocumentContent {
  StringRef Text;
};
} // namespace

/// Returns the text of \p S from its `---` to its `...`.
static StringRef getDocumentContent(const Section &S) {
  StringRef Text = S->getText();
  if (!S->isIR() && !S->isFunction())
    return {};
  for (StringRef Remaining = Text; !Remaining.empty();)
    if (StringRef Line = takeLine(Remaining); isDocumentEnd(Line))
      return sliceBetween(Text.begin(), Line.begin());
  return Text;
}

bool isInsideDefinition(const SourceFile &File, const Section &ParentSection,
                        StringRef Text) {
  if (File.getLanguage() == Language::MIR)
    return containsSlice(ParentSection->getCache()
                             .getOrCompute<DocumentContent>(
                                 {},
                                 [&] {
                                   return DocumentContent{
                                       getDocumentContent(ParentSection)};
                                 })
                             ->Text,
                         Text);
  const IREntity *Entity =
      findNodeAt(ParentSection->getIR().Entities, Text.begin());
  return Entity && containsSlice(Entity->Body, Text);
}

std::optional<StringRef> getCommentLeader(const SourceFile &File,
                                          const OwnedDirective &Directive) {
  const Position Start =
      Directive.ParentSection->getPosition(Directive.Text.begin());
  StringRef Leader = File.getLine(Start.Line).take_front(Start.Column);
  Leader.consume_front(ByteOrderMark);
  if (Leader.trim().empty() || !Leader.ltrim(";#/ \t").empty())
    return std::nullopt;
  return Leader;
}

} // namespace mirls
