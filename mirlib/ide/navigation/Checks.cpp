#include "mirlib/ide/navigation/Checks.h"
#include "mirlib/source/DocumentComments.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static auto getFileCheckCommands(const SourceFile &File) {
  return llvm::make_filter_range(
      File.getTestScript().FileCheckCommands,
      [](const FileCheckCommand &Command) { return Command.ChecksTestFile; });
}

static CheckSymbolLinks findPrefixLinks(const SourceFile &File,
                                        StringRef Prefix,
                                        ArrayRef<Section> SearchScope) {
  CheckSymbolLinks Result;
  for (const FileCheckCommand &Command : getFileCheckCommands(File)) {
    const size_t PrevDefCount = Result.Definitions.size();
    for (const FileCheckCommand::PrefixArgument &PrefixArg :
         Command.PrefixArguments)
      if (PrefixArg.Name == Prefix)
        Result.Definitions.push_back({PrefixArg.Loc, NavigationLink::Write});
    // The default prefix has no flag, so link to the FileCheck command itself.
    if (Result.Definitions.size() == PrevDefCount &&
        llvm::is_contained(Command.Prefixes.Checks, Prefix))
      Result.Definitions.push_back(
          {Command.getProgramLoc(), NavigationLink::Write});
  }
  const CheckPrefixes Prefixes = File.getTestScript().getCheckPrefixes();
  for (const Section &S : SearchScope) {
    const CheckDirectives Directives = getCheckDirectives(*S.Doc, Prefixes);
    for (const CheckDirective &Directive : *Directives)
      if (Directive.Prefix == Prefix)
        Result.Uses.push_back(
            {S.getRange(Directive.Prefix), NavigationLink::Read});
  }
  return Result;
}

namespace {
struct VariableOccurrence : NavigationLink {
  StringRef Prefix;
};
} // namespace

/// Maps each variable name to its occurrences, in the order in which FileCheck
/// processes them.
using VariableMap =
    llvm::DenseMap<StringRef, SmallVector<VariableOccurrence, 2>>;

/// Returns the variable occurrences in \p Doc, with ranges relative to the
/// start of \p Doc.
static VariableMap collectVariables(const Document &Doc,
                                    const CheckPrefixes &Prefixes) {
  VariableMap Result;
  const CheckDirectives Directives = getCheckDirectives(Doc, Prefixes);
  for (const CheckDirective &Directive : *Directives)
    for (const PatternPart &Part : parsePatternParts(Directive)) {
      for (StringRef UsedVariable : Part.UsedVariables)
        Result[UsedVariable].push_back(
            {{Doc.getRange(UsedVariable), NavigationLink::Read},
             Directive.Prefix});
      if (!Part.DefinedVariable.empty())
        Result[Part.DefinedVariable].push_back(
            {{Doc.getRange(Part.DefinedVariable), NavigationLink::Write},
             Directive.Prefix});
    }
  return Result;
}

static std::vector<VariableOccurrence>
findVariableOccurrences(const SourceFile &File, StringRef Name) {
  const CheckPrefixes Prefixes = File.getTestScript().getCheckPrefixes();
  const CacheKey Key(Prefixes);
  std::vector<VariableOccurrence> Result;
  for (const Section &S : File.getSections()) {
    const auto SectionVariables = S->getCache().getOrCompute<VariableMap>(
        Key, [&] { return collectVariables(*S.Doc, Prefixes); });
    for (const VariableOccurrence &Occ : SectionVariables->lookup(Name))
      Result.push_back({{S.mapToFile(Occ.Loc), Occ.Kind}, Occ.Prefix});
  }
  return Result;
}

/// Returns the `-DNAME=value` or `-D#FORMAT,NAME=value` flag of \p Command that
/// defines \p Name.
static std::optional<NavigationLink>
findDefiningFlag(const FileCheckCommand &Command, StringRef Name) {
  for (const ToolCommand::FlagArgument &Flag : Command.FlagArguments) {
    StringRef DefinedName = StringRef(Flag.Value.Text).split('=').first;
    if (Flag.Name == "D" &&
        DefinedName.substr(DefinedName.find_last_of("#,") + 1) == Name)
      return NavigationLink{Flag.Loc, NavigationLink::Write};
  }
  return std::nullopt;
}

/// Returns the definitions and uses of the variable \p Name at \p CursorRange.
/// A definition is live until the next definition for the same FileCheck
/// command.
static CheckSymbolLinks findVariableLinks(const SourceFile &File,
                                          StringRef Name, Range CursorRange) {
  const std::vector<VariableOccurrence> Occurrences =
      findVariableOccurrences(File, Name);
  CheckSymbolLinks Result;
  for (const FileCheckCommand &Command : getFileCheckCommands(File)) {
    std::optional<NavigationLink> Capture = findDefiningFlag(Command, Name);
    std::vector<NavigationLink> Uses;
    bool ContainsCursor = false;
    for (const VariableOccurrence &Occ : Occurrences) {
      if (!llvm::is_contained(Command.Prefixes.Checks, Occ.Prefix))
        continue;
      if (Occ.Kind == NavigationLink::Read) {
        Uses.push_back(Occ);
      } else if (ContainsCursor) {
        break;
      } else {
        Capture = NavigationLink(Occ);
        Uses.clear();
      }
      ContainsCursor |= Occ.Loc == CursorRange;
    }
    if (ContainsCursor && Capture)
      Result.Definitions.push_back(*Capture);
    if (ContainsCursor)
      llvm::append_range(Result.Uses, Uses);
  }
  for (std::vector<NavigationLink> *Links :
       {&Result.Definitions, &Result.Uses}) {
    llvm::sort(*Links);
    Links->erase(llvm::unique(*Links), Links->end());
  }
  return Result;
}

std::optional<CheckSymbolLinks>
findCheckSymbolAt(const SourceFile &File, Position Pos,
                  ArrayRef<Section> SearchScope) {
  for (const FileCheckCommand &Command : getFileCheckCommands(File))
    for (const FileCheckCommand::PrefixArgument &PrefixArg :
         Command.PrefixArguments)
      if (PrefixArg.Loc.containsInclusive(Pos))
        return findPrefixLinks(File, PrefixArg.Name, SearchScope);

  const Section &S = File.getSectionAt(Pos.Line);
  const char *Cursor = S.getCursor(Pos);
  const CheckDirectives Directives =
      getCheckDirectives(*S.Doc, File.getTestScript().getCheckPrefixes());
  const CheckDirective *Directive = findNodeAt(*Directives, Cursor);
  if (!Directive || Directive->Kind == CheckDirective::Comment)
    return std::nullopt;
  if (containsCursor(Directive->getName(), Cursor))
    return findPrefixLinks(File, Directive->Prefix, SearchScope);
  for (const PatternPart &Part : parsePatternParts(*Directive)) {
    SmallVector<StringRef, 2> Names(Part.UsedVariables.begin(),
                                    Part.UsedVariables.end());
    if (!Part.DefinedVariable.empty())
      Names.push_back(Part.DefinedVariable);
    for (StringRef Name : Names)
      if (containsCursor(Names.size() == 1 ? Part.Text : Name, Cursor))
        return findVariableLinks(File, Name, S.getRange(Name));
  }
  return std::nullopt;
}

} // namespace mirls
