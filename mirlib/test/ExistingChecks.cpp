#include "mirlib/test/ExistingChecks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace mirls {

namespace {

/// A part of llc's output.
enum class OutputRegion { Other, Module, Name, Key, FixedStack, Body };

struct OutputLocation {
  std::string Function;
  OutputRegion Part = OutputRegion::Other;
};

/// A directive with the location that it matches, or is inferred to be for.
struct LocatedDirective : OwnedDirective {
  OutputLocation Target;
  bool IsMatched = false;
  bool IsInDefinition = false;
};

class DirectiveLocator {
public:
  DirectiveLocator(const SourceFile &File, ArrayRef<CheckedOutput> Outputs,
                   ArrayRef<CheckSite> Sites);

  std::vector<LocatedDirective> locateDirectives() const;

private:
  std::string findNearestFunction(const LocatedDirective &Directive) const;
  OutputLocation inferLocation(const LocatedDirective &Directive,
                               const OutputLocation &PreviousTarget) const;

  const SourceFile &File;
  const ArrayRef<CheckSite> Sites;
  CheckPrefixes Prefixes;
  /// The matched locations, keyed by the line of the directive.
  llvm::DenseMap<uint32_t, OutputLocation> Matches;
  /// The function names and YAML keys of all outputs.
  llvm::StringSet<> Functions, Keys;
};

} // namespace

static OutputLocation locateInOutput(const SourceFile &Output, uint32_t Line) {
  const Section &S = Output.getSectionAt(Line);
  if (!S->isFunction())
    return {"", S->isIR() ? OutputRegion::Module : OutputRegion::Other};
  OutputRegion Part = OutputRegion::Name;
  for (const YamlNode &Entry : S->getYaml().Children)
    if (S.getLineNumber(Entry.Text) <= Line)
      Part = Entry.Key == "name"         ? OutputRegion::Name
             : Entry.Key == "body"       ? OutputRegion::Body
             : Entry.Key == "fixedStack" ? OutputRegion::FixedStack
                                         : OutputRegion::Key;
  return {S->getName().str(), Part};
}

static void addKeys(const YamlNode &Node, llvm::StringSet<> &Keys) {
  for (const YamlNode &Child : Node.Children) {
    Keys.insert(Child.Key);
    addKeys(Child, Keys);
  }
}

DirectiveLocator::DirectiveLocator(const SourceFile &File,
                                   ArrayRef<CheckedOutput> Outputs,
                                   ArrayRef<CheckSite> Sites)
    : File(File), Sites(Sites) {
  for (const CheckedOutput &Output : Outputs) {
    for (const std::string &Prefix : Output.Check->Prefixes.Checks)
      if (!llvm::is_contained(Prefixes.Checks, Prefix))
        Prefixes.Checks.push_back(Prefix);
    const SourceFile::Ptr OutputFile =
        SourceFile::parse("output.mir", Output.FileCheckInput->Input);
    for (const FileCheckMatch &Match : Output.FileCheckInput->Matches)
      Matches.try_emplace(
          Match.Line, locateInOutput(*OutputFile, Match.InputRange.Begin.Line));
    for (const Section &Function : OutputFile->getFunctions()) {
      Functions.insert(Function->getName());
      addKeys(Function->getYaml(), Keys);
    }
  }
  // `liveins:` is also a basic block attribute.
  for (StringRef Key : {"", "name", "body", "liveins"})
    Keys.erase(Key);
}

/// Returns the function that contains \p Directive, or else the next function,
/// or else the last one.
std::string
DirectiveLocator::findNearestFunction(const LocatedDirective &Directive) const {
  if (Directive.IsInDefinition && (*Directive.ParentSection)->isFunction())
    return (*Directive.ParentSection)->getName().str();
  if (Directive.IsInDefinition && File.getLanguage() == Language::IR)
    return findNodeAt((*Directive.ParentSection)->getIR().Entities,
                      Directive.Text.begin())
        ->Name.drop_front()
        .trim('"')
        .str();
  const CheckSite *NextSite = llvm::partition_point(
      Sites, [&](const CheckSite &S) { return S.Line <= Directive.getLine(); });
  if (NextSite != Sites.end())
    return NextSite->Function;
  return Sites.empty() ? "" : Sites.back().Function;
}

/// Infers the target of a CHECK-NOT, or of a directive that failed or was not
/// reached.
OutputLocation
DirectiveLocator::inferLocation(const LocatedDirective &Directive,
                                const OutputLocation &PreviousTarget) const {
  const StringRef Pattern = Directive.Pattern;
  if (StringRef Name = getLabelName(Directive);
      !Name.empty() && !Keys.contains(Name) && Name != "body") {
    // An unknown name inside a function is that function's former name.
    // Elsewhere it may name a function that a pass no longer creates.
    const bool IsFunctionName =
        Functions.contains(Name) ||
        (!Directive.IsInDefinition && Pattern.starts_with("name:"));
    return {IsFunctionName ? Name.str() : findNearestFunction(Directive),
            OutputRegion::Name};
  }
  std::string Function = PreviousTarget.Function.empty()
                             ? findNearestFunction(Directive)
                             : PreviousTarget.Function;
  const StringRef Word = Pattern.take_while(isIdentifierChar);
  const StringRef Remaining = Pattern.drop_front(Word.size());
  const bool IsEntry = Pattern.starts_with("- ") || Pattern.starts_with("{ ") ||
                       Pattern.ends_with("[]");
  const bool IsKey =
      Keys.contains(Word) && (Remaining.empty() || Remaining.starts_with(":"));
  const bool IsAfterKey = PreviousTarget.Part == OutputRegion::Key ||
                          PreviousTarget.Part == OutputRegion::FixedStack;
  const bool IsContinuation = Directive.Kind == CheckDirective::Next ||
                              Directive.Kind == CheckDirective::Same;
  if (IsKey && Word == "fixedStack")
    return {std::move(Function), OutputRegion::FixedStack};
  if (IsAfterKey && IsContinuation && Word != "body" && Word != "stack")
    return {std::move(Function), PreviousTarget.Part};
  return {std::move(Function),
          IsKey || IsEntry ? OutputRegion::Key : OutputRegion::Body};
}

std::vector<LocatedDirective> DirectiveLocator::locateDirectives() const {
  std::vector<LocatedDirective> Directives;
  OutputLocation PreviousTarget;
  for (const OwnedDirective &SourceDirective :
       getOwnedDirectives(File, Prefixes)) {
    LocatedDirective Directive{SourceDirective, {}};
    Directive.IsInDefinition = isInsideDefinition(
        File, *SourceDirective.ParentSection, SourceDirective.Text);
    if (Directive.IsInDefinition && !Directives.empty() &&
        Directives.back().IsInDefinition &&
        findNearestFunction(Directive) !=
            findNearestFunction(Directives.back()))
      PreviousTarget = {};
    const auto Match = Matches.find(SourceDirective.getLine());
    Directive.IsMatched = Match != Matches.end();
    // A bare function name may match in the IR section by accident.
    Directive.Target =
        Directive.IsMatched &&
                !(Match->second.Part == OutputRegion::Module &&
                  Functions.contains(getLabelName(SourceDirective)))
            ? Match->second
            : inferLocation(Directive, PreviousTarget);
    PreviousTarget = Directive.Target;
    Directives.push_back(std::move(Directive));
  }
  return Directives;
}

static bool usesVariable(const CheckDirective &Directive) {
  return llvm::any_of(
      parsePatternParts(Directive),
      [](const PatternPart &Part) { return !Part.UsedVariables.empty(); });
}

static CheckPrecision getRequiredPrecision(const CheckDirective &Directive) {
  if (Directive.Pattern.starts_with(LineStartPattern))
    return CheckPrecision::FullLines;
  return Directive.Kind == CheckDirective::Not || Directive.Pattern == "..."
             ? CheckPrecision::Delimited
             : CheckPrecision::Default;
}

/// Classifies \p Directives, which belong to one function with generated
/// checks, into \p Checks and \p ReplacedLines.
static void classifyForFunction(ArrayRef<const LocatedDirective *> Directives,
                                const UpdateOptions &Options, CheckScope Scope,
                                KeptChecks &Checks,
                                std::vector<uint32_t> &ReplacedLines) {
  auto MatchesBody = [](const LocatedDirective *Directive) {
    return Directive->Target.Part == OutputRegion::Body &&
           Directive->Kind != CheckDirective::Not;
  };
  std::vector<uint32_t> OutsideLabels;
  for (auto [Index, Directive] : llvm::enumerate(Directives)) {
    const OutputRegion Part = Directive->Target.Part;
    const bool IsInScope =
        Directive->IsInDefinition || Scope == CheckScope::WholeFile;
    const bool IsMovableNot =
        Directive->Kind == CheckDirective::Not && !usesVariable(*Directive);
    const bool IsLeadingNot =
        IsMovableNot &&
        llvm::none_of(Directives.take_front(Index), MatchesBody);
    const bool IsTrailingNot =
        IsMovableNot && !IsLeadingNot &&
        llvm::none_of(Directives.drop_front(Index), MatchesBody);
    if (Part == OutputRegion::Body && (IsInScope || IsLeadingNot))
      Checks.Precision =
          std::max(Checks.Precision, getRequiredPrecision(*Directive));
    if (IsTrailingNot) {
      if (IsInScope)
        Checks.TrailingChecks.push_back(*Directive);
    } else if (IsLeadingNot || Part == OutputRegion::Key ||
               (Part == OutputRegion::FixedStack && !Options.PrintFixedStack)) {
      Checks.LeadingChecks.push_back(*Directive);
    } else if (IsInScope) {
      ReplacedLines.push_back(Directive->getLine());
    } else if (Part == OutputRegion::Name) {
      OutsideLabels.push_back(Directive->getLine());
    }
  }
  // The generated label goes before the leading checks, wherever they are.
  if (!Checks.LeadingChecks.empty())
    llvm::append_range(ReplacedLines, OutsideLabels);
}

static bool hasBodyChecks(const CheckSite &Site,
                          ArrayRef<CheckedOutput> Outputs,
                          const UpdateOptions &Options) {
  return !Options.Filter.empty() ||
         llvm::any_of(Outputs, [&](const CheckedOutput &Output) {
           auto It = Output.Functions.find(Site.Function);
           return It != Output.Functions.end() &&
                  It->second.Body.size() > size_t(Site.IsSingleBlock);
         });
}

ExistingChecks classifyExistingChecks(const SourceFile &File,
                                      ArrayRef<CheckedOutput> Outputs,
                                      ArrayRef<CheckSite> Sites,
                                      const UpdateOptions &Options,
                                      CheckScope Scope) {
  const std::vector<LocatedDirective> Directives =
      DirectiveLocator(File, Outputs, Sites).locateDirectives();
  llvm::StringMap<std::vector<const LocatedDirective *>> DirectivesByFunction;
  for (const LocatedDirective &Directive : Directives)
    if (getCommentLeader(File, Directive) &&
        Options.isEnabledAt(Directive.getLine()))
      DirectivesByFunction[Directive.Target.Function].push_back(&Directive);

  ExistingChecks Result;
  for (const LocatedDirective *Directive : DirectivesByFunction[""])
    if (Directive->IsMatched && Directive->Target.Part == OutputRegion::Module)
      Result.ModuleChecks.push_back(*Directive);
  std::vector<uint32_t> Lines;
  for (const CheckSite &Site : Sites) {
    std::vector<const LocatedDirective *> &FunctionDirectives =
        DirectivesByFunction[Site.Function];
    // No checks are generated for an empty function, so only its stale checks
    // are removed.
    if (!hasBodyChecks(Site, Outputs, Options))
      llvm::erase_if(FunctionDirectives, [](const LocatedDirective *Directive) {
        return Directive->IsMatched || Directive->Kind == CheckDirective::Not ||
               Directive->Target.Part == OutputRegion::Key;
      });
    classifyForFunction(FunctionDirectives, Options, Scope,
                        Result.KeptByFunction[Site.Function], Lines);
  }
  llvm::sort(Lines);
  for (uint32_t Line : Lines) {
    if (!Result.ReplacedLines.empty() &&
        Result.ReplacedLines.back() + 2 == Line &&
        File.getLine(Line - 1).trim() == ";")
      Result.ReplacedLines.push_back(Line - 1);
    Result.ReplacedLines.push_back(Line);
  }
  return Result;
}

} // namespace mirls
