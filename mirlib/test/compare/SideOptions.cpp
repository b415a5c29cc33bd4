#include "mirlib/test/compare/SideOptions.h"

namespace mirls {

llvm::Expected<LlcFlags> parseSideFlags(const Twine &OptionName,
                                        StringRef Value, Backend &LLVM) {
  LocatedText Text;
  Text.append("llc " + Value.str(), {});
  const ShellLine Line = parseShellLine(Text);
  const ArrayRef<ShellCommand> Commands = Line.Pipelines.front().Commands;
  const LlcCommand Llc =
      readLlcCommand(Commands.front(), *LLVM.getNames(NameKind::FlagSyntax))
          .value();
  if (Line.SyntaxError || Line.Pipelines.size() > 1 || Commands.size() > 1 ||
      !Commands.front().Redirections.empty() || !Llc.Inputs.empty() ||
      Llc.Output || !Llc.FlagWithoutValue.empty())
    return llvm::createStringError(
        formatv("{0} takes llc flags such as '-mattr=+zba -O3', without an "
                "input or output file, but got '{1}'",
                OptionName.str(), Value));
  return Llc.Flags;
}

std::string describeComparisonSide(const ComparisonSide &Side) {
  std::string Description = Side.Ctx.LLVM->getName();
  for (const std::string &Argument : Side.ExtraFlags.getArguments())
    Description += " " + Argument;
  return Description;
}

} // namespace mirls
