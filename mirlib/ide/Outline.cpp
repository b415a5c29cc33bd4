#include "mirlib/ide/Outline.h"

namespace mirls {

/// In a log, a function is identified by its name and its pass.
static std::string appendPassPosition(StringRef Name, const Section &S) {
  const std::string PassPosition = S->getDump().Banner.formatPosition();
  return (Name + (PassPosition.empty() ? "" : " ") + PassPosition).str();
}

static OutlineEntry createModuleEntry(const Section &S) {
  StringRef ModuleText = S->getYaml().Text;
  OutlineEntry Module{OutlineEntry::Module, appendPassPosition("LLVM IR", S),
                      S->getIR().Triple.str(), S.getRange(ModuleText),
                      S.getRange(ModuleText.take_front(0))};
  for (const IREntity &Entity : S->getIR().Entities)
    if (Entity.Kind <= IREntity::Global && !Entity.Name.empty())
      Module.Children.push_back(
          {Entity.Kind == IREntity::Global ? OutlineEntry::Global
                                           : OutlineEntry::Function,
           Entity.Name.str(),
           Entity.Kind == IREntity::Declaration ? "declaration" : "",
           S.getRange(Entity.Text), S.getRange(Entity.Name)});
  return Module;
}

static OutlineEntry createFunctionEntry(const Section &S) {
  const YamlNode &Root = S->getYaml();
  const bool IsNamed = !S->getName().trim().empty();
  OutlineEntry Function{
      OutlineEntry::Function,
      appendPassPosition(IsNamed ? S->getName() : "(unnamed)", S),
      formatCount(S->getBody().Instructions.size(), "instruction"),
      S.getRange(Root.Text),
      S.getRange(IsNamed ? S->getNameText() : Root.Text.take_front(0))};
  for (const Block &B : S->getBody().Blocks)
    if (!B.Label.empty())
      Function.Children.push_back(
          {OutlineEntry::Block, B.Label.str(),
           formatCount(B.Instructions.size(), "instruction"),
           S.getRange(B.Text), S.getRange(B.Label)});
  return Function;
}

std::vector<OutlineEntry> computeOutline(const SourceFile &File) {
  std::vector<OutlineEntry> Entries;
  for (const Section &S : File.getSections()) {
    if (S->isIR())
      Entries.push_back(createModuleEntry(S));
    else if (S->isFunction())
      Entries.push_back(createFunctionEntry(S));
  }
  return Entries;
}

} // namespace mirls
