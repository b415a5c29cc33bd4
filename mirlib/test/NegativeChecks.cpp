#include "mirlib/test/NegativeChecks.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static size_t countWords(StringRef Text, StringRef Word) {
  size_t Count = 0;
  for (size_t Index = 0; (Index = Text.find(Word, Index)) != StringRef::npos;
       ++Index) {
    const StringRef TextAfter = Text.substr(Index + Word.size());
    Count += (Index == 0 || !isWordChar(Text[Index - 1])) &&
             (TextAfter.empty() || !isWordChar(TextAfter.front()));
  }
  return Count;
}

/// Whether the regex \p Part selects some register numbers, as `%{{[01]}}`
/// does and `%{{[0-9]+}}` does not.
static bool selectsRegisterNumbers(StringRef Pattern, const PatternPart &Part) {
  if (Part.Kind == PatternPart::Use ||
      (!Part.Body.contains('%') &&
       !sliceBetween(Pattern.begin(), Part.Text.begin()).ends_with("%")))
    return false;
  for (StringRef Remaining = Part.Body; !Remaining.empty();)
    if (!Remaining.consume_front("0-9")) {
      if (llvm::isDigit(Remaining.front()))
        return true;
      Remaining = Remaining.drop_front();
    }
  return false;
}

/// Whether \p OldDirective refers to \p Name in a form that \p NewPattern
/// retains.
static bool retainsOldName(const CheckDirective &OldDirective,
                           StringRef NewPattern, const ChangedName &Name) {
  const StringRef Pattern = OldDirective.Pattern, OldName = Name.OldName,
                  NewName = Name.NewName;
  const bool IsRegister = OldName.starts_with("%");
  for (const PatternPart &Part : parsePatternParts(OldDirective))
    if (Part.Kind != PatternPart::Use &&
        (countWords(Part.Body, OldName) ||
         (IsRegister && selectsRegisterNumbers(Pattern, Part))))
      return true;
  if (Pattern != NewPattern)
    return false;
  if (countWords(Pattern, OldName))
    return true;
  if (IsRegister)
    return Pattern.starts_with((OldName.drop_front() + ":").str()) ||
           (countWords(Pattern, ("id: " + OldName.drop_front()).str()) &&
            Pattern.contains("class"));
  // A pattern may end inside a name, or be a part of it.
  const StringRef PatternSuffix =
      Pattern.substr(Pattern.find_last_of("@.") + 1);
  return !PatternSuffix.empty() &&
         (PatternSuffix == Pattern ? OldName.contains(PatternSuffix) &&
                                         !NewName.contains(PatternSuffix)
                                   : OldName.starts_with(PatternSuffix) &&
                                         !NewName.starts_with(PatternSuffix));
}

static bool mentionsIRName(StringRef Pattern) {
  return llvm::any_of(tokenize(Pattern), [](const Token &Tok) {
    const std::optional<NamedToken> NameParts = parseNamedToken(Tok);
    return Tok.Text.starts_with("%ir") ||
           (NameParts && !NameParts->Suffix.empty());
  });
}

std::vector<StaleNegativeCheck>
findStaleNegativeChecks(const SourceFile &OldFile, const SourceFile &NewFile,
                        ArrayRef<ChangedName> Names) {
  const bool DropsIR = OldFile.getIRSection() && !NewFile.getIRSection();
  std::vector<StaleNegativeCheck> StaleChecks;
  if (!DropsIR && Names.empty())
    return StaleChecks;
  // An empty Function matches all functions.
  auto AddIfStale = [&](const CheckDirective &OldDirective,
                        StringRef NewPattern, StringRef Function,
                        const std::string &QuotedText, uint32_t Line) {
    if (DropsIR && mentionsIRName(OldDirective.Pattern))
      StaleChecks.push_back({"", QuotedText + " could no longer fail", Line});
    for (const ChangedName &Name : Names)
      if ((Function.empty() || Name.Function.empty() ||
           Function == Name.Function) &&
          retainsOldName(OldDirective, NewPattern, Name)) {
        StaleChecks.push_back(
            {Name.Function,
             formatv("{0} would not be updated for the rename of {1} to {2}",
                     QuotedText, Name.OldName, Name.NewName),
             Line});
        return;
      }
  };

  const CheckPrefixes Prefixes = OldFile.getTestScript().getCheckPrefixes();
  for (const auto &[OldDirective, NewDirective] :
       llvm::zip(getOwnedDirectives(OldFile, Prefixes),
                 getOwnedDirectives(NewFile, Prefixes)))
    if (OldDirective.Kind == CheckDirective::Not)
      AddIfStale(OldDirective, NewDirective.Pattern,
                 OldDirective.getFunctionName(), OldDirective.formatQuoted(),
                 OldDirective.getLine());
  for (const FileCheckCommand &Command :
       OldFile.getTestScript().FileCheckCommands)
    for (const LlcFlags::Flag &Flag : Command.Flags.Entries)
      if (Flag.Name == "implicit-check-not" && Flag.Value)
        AddIfStale({.Kind = CheckDirective::Not, .Pattern = *Flag.Value},
                   *Flag.Value, "", "'-implicit-check-not=" + *Flag.Value + "'",
                   Command.getProgramLoc().Begin.Line);
  return StaleChecks;
}

} // namespace mirls
