#include "lsp/Settings.h"
#include "lsp/Client.h"

namespace mirls::lsp {

Settings Settings::applyOverrides(const json::Object &Json) const {
  Settings NewSettings = *this;
  const json::Object *Section = Json.getObject("mirls");
  NewSettings.RawJson = Section ? *Section : Json;
  // A client sends an empty value for a setting that the user has not set.
  auto ReadSetting = [&](StringRef Key, auto &Setting) {
    std::remove_reference_t<decltype(Setting)> Value{};
    json::Path::Root ErrorRoot;
    const json::Value *Field = lookUpPath(NewSettings.RawJson, Key);
    if (Field && *Field != "" && *Field != json::Array() &&
        fromJSON(*Field, Value, ErrorRoot))
      Setting = std::move(Value);
  };
  ReadSetting("mtriple", NewSettings.Target.Triple);
  ReadSetting("mcpu", NewSettings.Target.CPU);
  ReadSetting("mattr", NewSettings.Target.Features);
  ReadSetting("llc", NewSettings.Llc);
  ReadSetting("lint.select", NewSettings.Lint.SelectedRules);
  ReadSetting("lint.ignore", NewSettings.Lint.IgnoredRules);
  ReadSetting("runTests", NewSettings.ShouldRunTests);
  return NewSettings;
}

} // namespace mirls::lsp
