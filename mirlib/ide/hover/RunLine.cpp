#include "mirlib/ide/KeyDocumentation.h"
#include "mirlib/ide/hover/Hovers.h"

namespace mirls {

static std::optional<Hover>
createDescriptionHover(const DescriptionMap &Descriptions, StringRef KindName,
                       StringRef Name, Range Loc) {
  auto Entry = Descriptions.find(Name.str());
  if (Entry == Descriptions.end() || Entry->second.empty())
    return std::nullopt;
  Hover Result{Loc};
  Result.Content.addBold(KindName).addText(" ").addCode(Name);
  Result.Content.addParagraph().addText(Entry->second);
  return Result;
}

static std::optional<Hover>
computeFlagHover(const ToolCommand::FlagArgument &Flag, Position Pos,
                 const TargetInfo &Target) {
  for (auto [Item, ItemRange] : Flag.getListItems()) {
    if (!ItemRange.containsInclusive(Pos))
      continue;
    if (takesPassNames(Flag.Name))
      return createDescriptionHover(Target.getCommandLineInfo().Passes, "pass",
                                    Item, ItemRange);
    if (Flag.Name == "passes")
      return createDescriptionHover(Target.getCommandLineInfo().NewPMPasses,
                                    "pass", Item, ItemRange);
    if (Flag.Name == "mattr")
      return createDescriptionHover(Target.getTables().Features, "feature",
                                    Item.ltrim("+-"), ItemRange);
  }
  return createDescriptionHover(Target.getCommandLineInfo().Flags, "llc flag",
                                Flag.Name, Flag.Loc);
}

std::optional<Hover> computeRunLineHover(const SourceFile &File, Position Pos,
                                         const AnalysisContext &Ctx) {
  for (const LlcCommand &Command : File.getTestScript().LlcCommands)
    for (const ToolCommand::FlagArgument &Flag : Command.FlagArguments)
      if (Flag.Loc.containsInclusive(Pos) ||
          (!Flag.Value.Text.empty() &&
           Flag.Value.getRange(0, Flag.Value.Text.size())
               .containsInclusive(Pos))) {
        AnalysisContext RunCtx = Ctx;
        RunCtx.UserOverrides.RunLineNumber = Command.RunLineNumber;
        return computeFlagHover(Flag, Pos, TargetInfo(File, RunCtx));
      }
  return std::nullopt;
}

} // namespace mirls
