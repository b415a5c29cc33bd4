#include "mirlib/refactor/PassChecks.h"
#include "mirlib/refactor/GeneratedTest.h"
#include "mirlib/test/CheckLines.h"
#include "mirlib/test/UpdateChecks.h"

namespace mirls {

/// Appends a check for each line of \p Text, the first with \p FirstSuffix.
static void appendLineChecks(StringRef Text, StringRef FirstSuffix,
                             std::vector<std::string> &Checks) {
  for (StringRef Suffix = FirstSuffix; !Text.empty(); Suffix = "-NEXT")
    Checks.push_back(formatv("; CHECK{0}: {1}", Suffix,
                             formatLiteralPattern(takeLine(Text).trim())));
}

/// Returns checks for the values of \p Keys that differ from those in \p
/// OldFunction, in the order of the output.
static std::vector<std::string> createKeyChecks(const Document &OldFunction,
                                                const Document &NewFunction,
                                                ArrayRef<std::string> Keys) {
  std::vector<std::string> Checks;
  const ArrayRef<YamlNode> Entries = NewFunction.getYaml().Children;
  bool IsAfterList = false;
  for (const YamlNode &Entry : Entries.drop_back()) {
    const YamlNode *OldEntry = OldFunction.getYaml().findChild(Entry.Key);
    const bool FollowsList = std::exchange(IsAfterList, false);
    if (!llvm::is_contained(Keys, Entry.Key)) {
      // Otherwise a list that lost its last entries would still match.
      if (FollowsList)
        appendLineChecks(Entry.Key.str() + ":", "-NEXT", Checks);
    } else if (Entry.Kind != YamlNode::Map || !OldEntry) {
      appendLineChecks(Entry.Text.rtrim(), FollowsList ? "-NEXT" : "", Checks);
      IsAfterList = true;
    } else {
      appendLineChecks(Entry.Key.str() + ":", FollowsList ? "-NEXT" : "",
                       Checks);
      for (const YamlNode &Field : Entry.Children)
        if (const YamlNode *OldField = OldEntry->findChild(Field.Key);
            !OldField || OldField->Text != Field.Text)
          appendLineChecks(Field.Text.rtrim(), "", Checks);
    }
  }
  return Checks;
}

/// Inserts \p KeyChecks after the label of \p Test. Unless \p BodyChecks is
/// empty, it replaces the other checks.
static std::string insertChecks(StringRef Test, ArrayRef<std::string> KeyChecks,
                                ArrayRef<std::string> BodyChecks) {
  std::string Text;
  while (!Test.empty()) {
    const StringRef Line = takeLine(Test), Indent = Line.take_while(isBlank);
    const bool IsLabel = Line.ltrim().starts_with("; CHECK-LABEL:");
    if (IsLabel || BodyChecks.empty() || !Line.ltrim().starts_with("; CHECK"))
      Text += Line.str() + "\n";
    if (IsLabel)
      for (const std::string &Check :
           llvm::concat<const std::string>(KeyChecks, BodyChecks))
        Text += Indent.str() + Check + "\n";
  }
  return Text;
}

static llvm::Expected<bool> isMatchedBy(StringRef Test, StringRef Output,
                                        const AnalysisContext &Ctx) {
  const FileCheckResult Result = Ctx.LLVM->runFileCheckJob(
      {.CheckText = Test.str(), .Input = Output.str()});
  if (Result.Failure)
    return llvm::createStringError(Result.Failure->formatMessage());
  return Result.Errors.empty();
}

llvm::Expected<PassChecks>
generatePassChecks(const SourceFile &Test, const PrintedFunction &WithPass,
                   const PrintedFunction &WithoutPass,
                   const AnalysisContext &Ctx) {
  llvm::Expected<CheckUpdate> Update = updateChecks(Test, Ctx);
  if (!Update)
    return Update.takeError();
  if (Update->Error)
    Update->RemainingFailures = {*Update->Error};
  if (!Update->RemainingFailures.empty())
    return llvm::createStringError(Update->RemainingFailures.front().Message);
  if (!WithoutPass.Function)
    return PassChecks{std::move(Update->Text), /*FailsWithoutPass=*/true};

  const Document &OldFunction = *WithoutPass.Function->Doc,
                 &NewFunction = *WithPass.Function->Doc;
  std::vector<std::string> ChangedKeys, FrameKeys;
  for (KeyDifference &Change : compareFunctionKeys(OldFunction, NewFunction))
    ChangedKeys.push_back(std::move(Change.Key));
  if (ChangedKeys.empty())
    return PassChecks{std::move(Update->Text)};
  if (llvm::is_contained(ChangedKeys, "frameInfo"))
    FrameKeys = {"frameInfo"};

  const std::vector<std::string> KeyChecks =
      createKeyChecks(OldFunction, NewFunction, ChangedKeys);
  std::vector<std::string> Alternatives = {
      insertChecks(Update->Text,
                   createKeyChecks(OldFunction, NewFunction, FrameKeys), {}),
      insertChecks(Update->Text, KeyChecks, {})};
  for (const auto &Function : computeFunctionPatterns(NewFunction.getText()))
    for (const CheckPrecision Precision :
         {CheckPrecision::Delimited, CheckPrecision::FullLines})
      if (const std::vector<std::string> Lines = generateCheckLines(
              Function.second, "CHECK", {.Precision = Precision});
          !Lines.empty())
        Alternatives.push_back(insertChecks(Update->Text, KeyChecks,
                                            ArrayRef(Lines).drop_front()));

  for (std::string &Text : Alternatives) {
    bool PassesWithPass = false, PassesWithoutPass = false;
    if (llvm::Error Err = isMatchedBy(Text, WithPass.Result.Stdout, Ctx)
                              .moveInto(PassesWithPass))
      return Err;
    if (llvm::Error Err = isMatchedBy(Text, WithoutPass.Result.Stdout, Ctx)
                              .moveInto(PassesWithoutPass))
      return Err;
    if (PassesWithPass && !PassesWithoutPass)
      return PassChecks{std::move(Text), /*FailsWithoutPass=*/true};
  }
  return PassChecks{std::move(Update->Text)};
}

} // namespace mirls
