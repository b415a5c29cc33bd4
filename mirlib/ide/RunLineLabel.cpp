#include "mirlib/ide/RunLineLabel.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::string formatDistinctFlags(const Configuration &Config,
                                ArrayRef<Configuration> Configs) {
  SmallVector<std::string> Differences;
  for (StringRef Flag : getLlcFlagNames(LlcFlagClass::DescribesTarget)) {
    const std::vector<std::string> Values = Config.Flags.getListValues(Flag);
    if (!Values.empty() &&
        llvm::any_of(Configs, [&](const Configuration &OtherConfig) {
          return OtherConfig.Flags.getListValues(Flag) != Values;
        }))
      Differences.push_back((Flag == "O" ? "-O" : "") +
                            llvm::join(Values, ","));
  }

  LlcFlags OtherFlags = Config.Flags.dropPassFlags();
  for (LlcFlagClass Class :
       {LlcFlagClass::DescribesTarget, LlcFlagClass::IrrelevantToTracing,
        LlcFlagClass::MIRInputOutput})
    eraseLlcFlags(OtherFlags, Class);
  llvm::erase_if(OtherFlags.Entries, [&](const LlcFlags::Flag &Flag) {
    return llvm::all_of(Configs, [&](const Configuration &OtherConfig) {
      return llvm::is_contained(OtherConfig.Flags.Entries, Flag);
    });
  });
  llvm::append_range(Differences, OtherFlags.getArguments());
  return llvm::join(Differences, " ");
}

std::string formatRunLineLabel(const Configuration &Config,
                               ArrayRef<Configuration> Configs) {
  const std::string Flags = formatDistinctFlags(Config, Configs);
  std::string Label = formatv("RUN {0}", Config.Command->RunLineNumber);
  return Flags.empty() ? Label : Label + " (" + Flags + ")";
}

CheckPrefixes getRunLinePrefixes(const SourceFile &File,
                                 unsigned RunLineNumber) {
  CheckPrefixes Prefixes;
  for (const FileCheckCommand &Check : File.getTestScript().FileCheckCommands)
    if (Check.RunLineNumber == RunLineNumber && Check.ChecksTestFile)
      llvm::append_range(Prefixes.Checks, Check.Prefixes.Checks);
  return Prefixes;
}

} // namespace mirls
