#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/refactor/reduce/Phases.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Runs a delta pass of \p Transform, which edits the flags.
static void reduceFlagsWith(
    Reducer &R,
    llvm::function_ref<void(LlcFlags &, TargetSelector &)> Transform) {
  R.runDeltaPass(
      [&] {
        LlcFlags Flags = R.getBest().Flags;
        TargetSelector Counter = TargetSelector::createEmpty();
        Transform(Flags, Counter);
        return Counter.VisitedCount;
      },
      [&](TargetSelector Selector) {
        Candidate Result = R.getBest();
        Transform(Result.Flags, Selector);
        return Result;
      });
}

void reduceLlcFlags(Reducer &R) {
  R.beginPhase("flags");
  reduceFlagsWith(R, [](LlcFlags &Flags, TargetSelector &Selector) {
    for (LlcFlags::Flag &Flag : std::exchange(Flags.Entries, {}))
      if (isLlcFlagInClass(Flag.Name, LlcFlagClass::DescribesTarget) ||
          isLlcFlagInClass(Flag.Name, LlcFlagClass::SelectsPasses) ||
          !Selector.selectNext())
        Flags.Entries.push_back(std::move(Flag));
  });
}

void reduceSubtargetFlags(Reducer &R, const LlcFlags &UserFlags,
                          bool KeepsEnabledFeatures) {
  const std::vector<std::string> UserFeatures =
      UserFlags.getListValues("mattr");
  reduceFlagsWith(R, [&](LlcFlags &Flags, TargetSelector &Selector) {
    if (!KeepsEnabledFeatures && Flags.hasFlag("mcpu") &&
        !UserFlags.hasFlag("mcpu") && Selector.selectNext())
      Flags.eraseFlag("mcpu");
    std::vector<std::string> Features;
    for (std::string &Feature : Flags.getListValues("mattr"))
      if (llvm::is_contained(UserFeatures, Feature) ||
          (KeepsEnabledFeatures && !Feature.starts_with('-')) ||
          !Selector.selectNext())
        Features.push_back(std::move(Feature));
    Flags.eraseFlag("mattr");
    if (!Features.empty())
      Flags.addFlag("mattr", llvm::join(Features, ","));
  });
}

} // namespace mirls
