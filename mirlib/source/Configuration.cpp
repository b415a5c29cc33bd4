#include "mirlib/source/Configuration.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/source/ModuleFlags.h"

namespace mirls {

void Overrides::applyTo(LlcFlags &Flags) const {
  if (!Triple.empty()) {
    Flags.eraseFlag("march");
    Flags.setFlag("mtriple", Triple);
  }
  if (!CPU.empty())
    Flags.setFlag("mcpu", CPU);
  if (!Features.empty())
    Flags.setFlag("mattr", Features);
}

std::string Configuration::getTriple(const SourceFile &File) const {
  for (StringRef Name : getLlcFlagNames(LlcFlagClass::SelectsArchitecture))
    if (StringRef Value = Flags.getValue(Name); !Value.empty())
      return Value.str();
  const Section *IR = File.getIRSection();
  return IR ? (*IR)->getIR().Triple.str() : "";
}

llvm::Expected<std::vector<Configuration>>
getConfigurations(const SourceFile &File, const Overrides &UserOverrides) {
  if (llvm::Error Err = refuseLog(File))
    return Err;
  const TestScript &Script = File.getTestScript();
  if (UserOverrides.RunLineNumber &&
      (*UserOverrides.RunLineNumber == 0 ||
       *UserOverrides.RunLineNumber > Script.RunLines.size()))
    return llvm::createStringError(
        formatv("there is no RUN line {0}: the file has {1}",
                *UserOverrides.RunLineNumber,
                formatCount(Script.RunLines.size(), "RUN line")));

  std::vector<Configuration> Configs;
  auto CollectConfigs = [&](bool ReadsTestFile) {
    for (const LlcCommand &Command : Script.LlcCommands)
      if (Command.ReadsTestFile == ReadsTestFile &&
          UserOverrides.RunLineNumber.value_or(Command.RunLineNumber) ==
              Command.RunLineNumber)
        Configs.push_back({Command.Flags, &Command});
  };
  CollectConfigs(true);
  // An llc command that reads a modified copy of the file still identifies the
  // target.
  if (Configs.empty())
    CollectConfigs(false);
  if (Configs.empty() && UserOverrides.RunLineNumber)
    return llvm::createStringError(
        formatv("RUN line {0} does not run llc", *UserOverrides.RunLineNumber));
  if (Configs.empty()) {
    Configs.emplace_back();
    // The module's ABI and code model may not exist for another target.
    if (UserOverrides.Triple.empty())
      for (ModuleFlag &Flag : getModuleFlags(File))
        Configs.back().Flags.Entries.push_back(std::move(Flag.Equivalent));
  }

  for (Configuration &Config : Configs)
    UserOverrides.applyTo(Config.Flags);
  if (!Configs.front().Command && Configs.front().getTriple(File).empty())
    Configs.clear();
  return Configs;
}

llvm::Expected<Configuration>
getFirstConfiguration(const SourceFile &File, const Overrides &UserOverrides) {
  llvm::Expected<std::vector<Configuration>> Configs =
      getConfigurations(File, UserOverrides);
  if (!Configs)
    return Configs.takeError();
  if (Configs->empty())
    return llvm::createStringError(NoTargetMessage);
  return std::move(Configs->front());
}

} // namespace mirls
