// Discovers the YAML keys of a machine function by recording the keys that
// LLVM's mapping traits request.

#include "selectors/embedded/describe/Tables.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace mirls {

namespace {

/// Reports every key as present, every sequence as having one element, and
/// every scalar as malformed, so that the error message identifies the scalar's
/// type. Derives from yaml::Input because LLVM's mappings cast their IO to
/// that class.
class KeyRecorder : public yaml::Input {
public:
  KeyRecorder() : Input("placeholder") {
    setCurrentDocument();
    setContext(this);
  }

  std::vector<KeyDescription> Keys;

private:
  bool preflightKey(StringRef Key, bool IsRequired, bool, bool &,
                    void *&) override {
    std::string Path =
        KeyStack.empty() ? Key.str() : getCurrentKey().Path + "." + Key.str();
    if (!KeyStack.empty())
      getCurrentKey().Kind = KeyDescription::Map;
    KeyStack.push_back(Keys.size());
    Keys.push_back({.Path = std::move(Path), .IsRequired = IsRequired});
    return true;
  }
  void postflightKey(void *) override { KeyStack.pop_back(); }

  unsigned beginSequence() override { return getCurrentKey().IsList = true; }
  unsigned beginFlowSequence() override { return beginSequence(); }

  bool matchEnumScalar(StringRef Choice, bool) override {
    getCurrentKey().Kind = KeyDescription::Choice;
    getCurrentKey().Choices.push_back(Choice.str());
    return false;
  }
  void scalarString(StringRef &Value, yaml::QuotingType) override {
    Value = "?";
  }
  void setError(const Twine &Message) override {
    const std::string MessageText = Message.str();
    if (MessageText == "invalid boolean")
      getCurrentKey().Kind = KeyDescription::Boolean;
    else if (MessageText == "invalid number")
      getCurrentKey().Kind = KeyDescription::Number;
  }

  // The base class implementations of these methods would read the placeholder
  // document.
  std::vector<StringRef> keys() override { return {}; }
  void beginMapping() override {}
  void endMapping() override {}
  void beginFlowMapping() override {}
  void endFlowMapping() override {}
  bool preflightElement(unsigned, void *&) override { return true; }
  void postflightElement(void *) override {}
  bool preflightFlowElement(unsigned, void *&) override { return true; }
  void postflightFlowElement(void *) override {}
  void endEnumScalar() override {}

  KeyDescription &getCurrentKey() { return Keys[KeyStack.back()]; }

  SmallVector<size_t> KeyStack;
};

} // namespace

std::vector<KeyDescription> describeKeys(const TargetMachine &Target) {
  yaml::MachineFunction Function;
  Function.MachineFuncInfo.reset(Target.createDefaultFuncInfoYAML());
  KeyRecorder Recorder;
  yaml::MappingTraits<yaml::MachineFunction>::mapping(Recorder, Function);
  return std::move(Recorder.Keys);
}

} // namespace mirls
