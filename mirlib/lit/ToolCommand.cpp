#include "mirlib/lit/ToolCommand.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::vector<std::pair<StringRef, Range>>
ToolCommand::FlagArgument::getListItems() const {
  std::vector<std::pair<StringRef, Range>> Items;
  for (StringRef Item : llvm::split(Value.Text, ',')) {
    size_t Begin = Item.data() - Value.Text.data();
    if (!Item.empty())
      Items.emplace_back(Item, Value.getRange(Begin, Begin + Item.size()));
  }
  return Items;
}

const ToolCommand::FlagArgument *ToolCommand::findFlag(StringRef Name) const {
  for (const FlagArgument &Flag : llvm::reverse(FlagArguments))
    if (Flag.Name == Name)
      return &Flag;
  return nullptr;
}

bool isTestFile(StringRef Word) {
  return llvm::is_contained({"%s", "%/s", "%{s:real}", "%{/s:real}"}, Word);
}

static bool isFlag(StringRef Word) { return Word.size() > 1 && Word[0] == '-'; }

static LocatedText getTextSuffix(const LocatedText &Source, size_t Size) {
  return {Source.Text.substr(Source.Text.size() - Size),
          ArrayRef(Source.Origins).take_back(Size).vec()};
}

static std::pair<StringRef, std::optional<StringRef>>
splitFlag(StringRef Word, char JoinedFlagLetter) {
  StringRef Body = Word.drop_front(Word.starts_with("--") ? 2 : 1);
  auto [Name, Value] = Body.split('=');
  if (Name.size() > 1 && Name.front() == JoinedFlagLetter)
    return {Body.take_front(), Body.drop_front()};
  if (Name.size() == Body.size())
    return {Name, std::nullopt};
  return {Name, Value};
}

void ToolCommand::parseArguments(const ShellCommand &Command,
                                 char JoinedFlagLetter,
                                 ValuePredicate RequiresValue) {
  Shell = &Command;
  bool IsAfterDoubleDash = false;
  for (ArrayRef<ShellWord> Words = Command.getArguments(); !Words.empty();) {
    const ShellWord &Word = Words.consume_front();
    if (IsAfterDoubleDash || !isFlag(Word.Text)) {
      Inputs.push_back(Word.Text);
      continue;
    }
    if (Word.Text == "--") {
      IsAfterDoubleDash = true;
      continue;
    }
    auto [Name, Value] = splitFlag(Word.Text, JoinedFlagLetter);
    const ShellWord *LastWord = &Word;
    if (!Value && RequiresValue(Name, Words.empty() ? nullptr : &Words[0])) {
      if (Words.empty()) {
        FlagWithoutValue = Name;
      } else {
        LastWord = &Words.consume_front();
        Value = LastWord->Text;
      }
    }
    FlagArguments.push_back(
        {Name.str(),
         {Word.Loc.Begin, LastWord->Loc.End},
         getTextSuffix(*LastWord, Value.value_or("").size())});
    Flags.addFlag(Name.str(),
                  Value ? std::optional(Value->str()) : std::nullopt);
    Flags.Entries.back().HasTwoDashes = Word.Text.starts_with("--");
  }
}

} // namespace mirls
