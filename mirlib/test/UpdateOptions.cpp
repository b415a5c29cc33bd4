#include "mirlib/test/UpdateOptions.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using llvm::createStringError;

namespace mirls {

namespace {

struct ScriptOption {
  StringRef Name;
  enum { Flag, Value, List } Arity = Flag;
  /// Set if only one script has the option.
  std::optional<CheckFormat> Format;
  /// The option that this one cancels, or that shares its position in the note.
  StringRef NoteKey;
};

class ScriptOptionParser {
public:
  explicit ScriptOptionParser(CheckFormat Format) : Format(Format) {}

  llvm::Error parseLine(StringRef Text, uint32_t Line);
  UpdateOptions takeOptions();

private:
  llvm::Error parseOption(ArrayRef<std::string> &Words, uint32_t Line);
  llvm::Error applyOption(StringRef Name, StringRef Value, uint32_t Line);
  void addToNote(const ScriptOption &Option, ArrayRef<std::string> Values);

  const CheckFormat Format;
  UpdateOptions Options;
  /// The keys point into ScriptOptions, and so give the order in the note.
  std::map<const ScriptOption *, std::string> NoteEntries;
};

} // namespace

/// The options that the scripts accept, in the order of the note. Those that
/// applyOption() does not name have no effect on llc's tests.
constexpr ScriptOption ScriptOptions[] = {
    {"--print-fixed-stack", ScriptOption::Flag, CheckFormat::MIR},
    {"--function", ScriptOption::Value, CheckFormat::Assembly},
    {"--extra_scrub", ScriptOption::Flag, CheckFormat::Assembly},
    {"--no_x86_scrub_sp", ScriptOption::Flag, CheckFormat::Assembly},
    {"--x86_scrub_sp", ScriptOption::Flag, CheckFormat::Assembly,
     "--no_x86_scrub_sp"},
    {"--x86_scrub_rip", ScriptOption::Flag, CheckFormat::Assembly},
    {"--no_x86_scrub_rip", ScriptOption::Flag, CheckFormat::Assembly,
     "--x86_scrub_rip"},
    {"--no_x86_scrub_mem_shuffle", ScriptOption::Flag, CheckFormat::Assembly},
    {"--default-march", ScriptOption::Value, CheckFormat::Assembly},
    {"--filter", ScriptOption::Value},
    {"--filter-out", ScriptOption::Value, {}, "--filter"},
    {"--filter-out-after", ScriptOption::Value, {}, "--filter"},
    {"--include-generated-funcs"},
    {"--disable"},
    {"--enable", ScriptOption::Flag, {}, "--disable"},
    {"--replace-value-regex", ScriptOption::List},
    {"--prefix-filecheck-ir-name", ScriptOption::Value},
    {"--global-value-regex", ScriptOption::List},
    {"--global-hex-value-regex", ScriptOption::List},
    {"--no-generate-body-for-unused-prefixes"},
    {"--version", ScriptOption::Value},
    // The remaining options are not written to the note.
    {"--llc-binary", ScriptOption::Value},
    {"--force-update"},
    {"--update-only"},
    {"--verbose"},
    {"-u"},
    {"-v"}};

static const ScriptOption *findScriptOption(StringRef Name) {
  const auto *It = std::ranges::find(ScriptOptions, Name, &ScriptOption::Name);
  return It == std::end(ScriptOptions) ? nullptr : It;
}

bool UpdateOptions::isEnabledAt(uint32_t Line) const {
  bool IsEnabled = true;
  for (auto [ToggleLine, IsEnableToggle] : Toggles)
    if (ToggleLine <= Line)
      IsEnabled = IsEnableToggle;
  return IsEnabled;
}

/// Splits \p Text as Python's shlex does.
static llvm::Expected<std::vector<std::string>> splitArguments(StringRef Text) {
  std::vector<std::string> Words;
  while (!(Text = Text.ltrim()).empty()) {
    std::string &Word = Words.emplace_back();
    char Quote = 0;
    for (; !Text.empty() && (Quote || !isBlank(Text.front()));
         Text = Text.drop_front()) {
      const char C = Text.front();
      if (C == '\\' && Text.size() > 1 &&
          (!Quote || (Quote == '"' && StringRef("\"\\").contains(Text[1])))) {
        Text = Text.drop_front();
        Word += Text.front();
      } else if (Quote ? C == Quote : C == '"' || C == '\'') {
        Quote = Quote ? '\0' : C;
      } else {
        Word += C;
      }
    }
    if (Quote)
      return createStringError("unterminated quoted string");
  }
  return Words;
}

llvm::Error ScriptOptionParser::applyOption(StringRef Name, StringRef Value,
                                            uint32_t Line) {
  if (Name == "--enable" || Name == "--disable")
    Options.Toggles.emplace_back(Line, Name == "--enable");
  else if (Name == "--include-generated-funcs")
    Options.IncludeGeneratedFunctions = true;
  else if (Line > 0)
    return createStringError("'" + Name + "' is valid only in the first line");
  else if (Name == "--print-fixed-stack")
    Options.PrintFixedStack = true;
  else if (Name == "--no-generate-body-for-unused-prefixes")
    Options.CheckUnusedPrefixes = false;
  else if (Name == "--function")
    Options.FunctionName = Value;
  else if (Name.ends_with("x86_scrub_sp"))
    Options.ScrubStackOffsets = !Name.starts_with("--no_");
  else if (Name.ends_with("x86_scrub_rip"))
    Options.ScrubRipOffsets = !Name.starts_with("--no_");
  else if (Name == "--no_x86_scrub_mem_shuffle")
    Options.ScrubMemoryShuffles = false;
  else if (Name.starts_with("--filter"))
    if (llvm::Error Err = Options.Filter.addFilter(
            Name == "--filter"       ? LineFilter::Include
            : Name == "--filter-out" ? LineFilter::Exclude
                                     : LineFilter::ExcludeAfter,
            Value))
      return createStringError(formatv("cannot use {0} '{1}': {2}", Name, Value,
                                       toString(std::move(Err))));
  return llvm::Error::success();
}

void ScriptOptionParser::addToNote(const ScriptOption &Option,
                                   ArrayRef<std::string> Values) {
  const ScriptOption *Key =
      Option.NoteKey.empty() ? &Option : findScriptOption(Option.NoteKey);
  const bool IsFilter = Key->Name == "--filter";
  std::string Text = Option.Name.str();
  for (const std::string &Value : Values)
    Text += IsFilter || Option.Arity == ScriptOption::List
                ? " \"" + Value + "\""
                : " " + Value;
  if (IsFilter && NoteEntries.contains(Key)) {
    if (!NoteEntries[Key].contains(Text))
      NoteEntries[Key] += " " + Text;
  } else if ((Key != &Option && !IsFilter) || Text == "--version 1") {
    NoteEntries.erase(Key);
  } else if (Key <= findScriptOption("--version")) {
    NoteEntries[Key] = Text;
  }
}

llvm::Error ScriptOptionParser::parseOption(ArrayRef<std::string> &Words,
                                            uint32_t Line) {
  const StringRef Word = Words.consume_front();
  const auto [Name, JoinedValue] = Word.split('=');
  const ScriptOption *Option = findScriptOption(Name);
  if (!Option || Option->Format.value_or(Format) != Format ||
      (Option->Arity == ScriptOption::Flag && Name != Word))
    return createStringError("unknown option '" + Word + "'");
  std::vector<std::string> Values;
  if (Name != Word)
    Values.push_back(JoinedValue.str());
  else if (Option->Arity == ScriptOption::Value && !Words.empty())
    Values.push_back(Words.consume_front());
  while (Option->Arity == ScriptOption::List && !Words.empty() &&
         !Words.front().starts_with("--"))
    Values.push_back(Words.consume_front());
  if (Option->Arity != ScriptOption::Flag && Values.empty())
    return createStringError("'" + Name + "' requires a value");
  if (Line == 0)
    addToNote(*Option, Values);
  return applyOption(
      Name, Values.empty() ? StringRef() : StringRef(Values.front()), Line);
}

UpdateOptions ScriptOptionParser::takeOptions() {
  Options.NoteArguments = llvm::join(llvm::make_second_range(NoteEntries), " ");
  return std::move(Options);
}

llvm::Error ScriptOptionParser::parseLine(StringRef Text, uint32_t Line) {
  llvm::Expected<std::vector<std::string>> Words = splitArguments(Text);
  if (!Words)
    return Words.takeError();
  for (ArrayRef<std::string> Remaining = *Words; !Remaining.empty();)
    if (llvm::Error Err = parseOption(Remaining, Line))
      return Err;
  return llvm::Error::success();
}

std::expected<UpdateOptions, TestFailure>
parseUpdateOptions(const SourceFile &File, CheckFormat Format) {
  ScriptOptionParser Parser(Format);
  if (getGeneratorScript(File).empty())
    llvm::cantFail(Parser.parseLine("--version " + NewTestVersion.str(), 0));
  for (const Section &S : File.getSections())
    for (StringRef Remaining = S->getText();
         !(Remaining = Remaining.split("UTC_ARGS:").second).empty();) {
      const StringRef Text = takeLine(Remaining);
      // An autogeneration note below the first line is obsolete, and the script
      // ignores it.
      if (S.getLineNumber(Text) > 0 &&
          File.getLine(S.getLineNumber(Text)).contains("autogenerated by"))
        continue;
      if (llvm::Error Err = Parser.parseLine(Text, S.getLineNumber(Text)))
        return std::unexpected(TestFailure{
            S.getRange(Text.trim()), "UTC_ARGS: " + toString(std::move(Err))});
    }
  return Parser.takeOptions();
}

} // namespace mirls
