#include "mirlib/test/assembly/CheckTable.h"
#include "mirlib/test/CheckLines.h"
#include "mirlib/test/assembly/ScrubAssembly.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

void CheckTable::addFunction(const FileCheckCommand &Check, StringRef Name,
                             const FunctionPatternText &Patterns) {
  for (StringRef Prefix : Check.Prefixes.Checks) {
    PrefixEntry &Entry = Prefixes[Prefix];
    auto [It, IsNew] = Entry.Functions.try_emplace(Name);
    std::optional<FunctionPatternText> &Stored = It->second;
    if (IsNew && !Entry.HasEarlierOutput) {
      Stored = Patterns;
      Entry.FunctionOrder.push_back(It->first());
    } else if (Stored && Stored->Exact != Patterns.Exact) {
      if (Stored->Relaxed == Patterns.Relaxed)
        Stored->Exact = Patterns.Relaxed;
      else
        Stored.reset();
    }
  }
}

void CheckTable::finishOutput(const FileCheckCommand &Check) {
  Commands.push_back(&Check);
  for (StringRef Prefix : Check.Prefixes.Checks)
    Prefixes[Prefix].HasEarlierOutput = true;
}

size_t CheckTable::addAssembly(const FileCheckCommand &Check, StringRef Output,
                               AssemblyDialect Dialect) {
  const std::vector<AssemblyFunctionBody> Functions =
      findFunctionBodies(Output, Dialect);
  for (const AssemblyFunctionBody &Function : Functions) {
    const std::vector<StringRef> Lines =
        Options.Filter.selectLines(Function.Lines);
    FunctionPatternText Patterns;
    size_t LastLineOffset = 0;
    for (const auto &[Index, Line] : llvm::enumerate(Lines)) {
      // A filter can make this comment the first line.
      if (Index == 0 && Lines.size() > 1 && Dialect == AssemblyDialect::X86 &&
          Line.ltrim(" \t#").starts_with("kill:"))
        continue;
      LastLineOffset = Patterns.Exact.size();
      (Patterns.Exact += scrubAssemblyLine(Line, Dialect, Options)) += '\n';
    }
    Patterns.Relaxed = Dialect == AssemblyDialect::X86
                           ? scrubX86Returns(Patterns.Exact)
                           : Patterns.Exact;
    // The script checks only the last line of a stress test.
    if (Function.Name.starts_with("stress"))
      Patterns.Exact.erase(0, LastLineOffset);
    addFunction(Check, Function.Name, Patterns);
  }
  finishOutput(Check);
  return Functions.size();
}

size_t CheckTable::addMIR(const FileCheckCommand &Check, StringRef Output) {
  HoldsMIR = true;
  const llvm::StringMap<FunctionPatterns> Functions =
      computeFunctionPatterns(Output);
  for (const auto &[Name, Patterns] : Functions) {
    // Each line is stored from the directive's suffix on.
    std::string Text;
    for (StringRef Line : generateCheckLines(Patterns, /*Prefix=*/"", {}))
      (Text += Line.ltrim("; ")) += '\n';
    addFunction(Check, Name, {Text, Text});
  }
  finishOutput(Check);
  return Functions.size();
}

bool CheckTable::isInEveryPrefix(const FileCheckCommand &Check,
                                 StringRef Function) const {
  return llvm::all_of(Check.Prefixes.Checks, [&](StringRef Prefix) {
    return Prefixes.at(Prefix).Functions.contains(Function);
  });
}

bool CheckTable::hasConflict(const FileCheckCommand &Check,
                             StringRef Function) const {
  return isInEveryPrefix(Check, Function) &&
         llvm::none_of(Check.Prefixes.Checks, [&](StringRef Prefix) {
           return Prefixes.at(Prefix).Functions.at(Function).has_value();
         });
}

/// Replaces the opcode and register numbers that -asm-show-inst prints, which
/// change between builds, with FileCheck variables.
std::string
CheckTable::replaceEnumValues(StringRef Pattern, StringRef Prefix,
                              ArrayRef<std::string> EarlierPrefixes) {
  constexpr std::pair<StringRef, StringRef> Kinds[] = {
      {"<MCInst #", "MCINST"}, {"<MCOperand Reg:", "MCREG"}};
  for (auto [Marker, Stem] : Kinds) {
    const auto [Head, Tail] = Pattern.split(Marker);
    const StringRef Value = Tail.take_while(llvm::isDigit);
    if (Value.empty() ||
        !(Head.rtrim().ends_with("#") || Head.rtrim().ends_with("//")))
      continue;
    llvm::StringMap<size_t> &Numbers = VariableNumbers[Stem];
    const std::string Name =
        Stem.str() +
        std::to_string(
            Numbers.try_emplace(Value, Numbers.size() + 1).first->second);
    const bool IsDefinition =
        llvm::none_of(EarlierPrefixes,
                      [&](StringRef Earlier) {
                        return Prefixes[Earlier].DefinedVariables.contains(
                            Name);
                      }) &&
        Prefixes[Prefix].DefinedVariables.insert(Name).second;
    return (Head + Marker + "[[#" + Name + (IsDefinition ? ":]]" : "]]") +
            Tail.drop_front(Value.size()))
        .str();
  }
  return Pattern.str();
}

PrefixChecks CheckTable::generateChecks(StringRef Function, StringRef Prefix,
                                        ArrayRef<std::string> EarlierPrefixes) {
  PrefixChecks Checks{Prefix, {}};
  const std::optional<FunctionPatternText> &Patterns =
      Prefixes.at(Prefix).Functions.at(Function);
  if (!Patterns)
    return Checks;
  auto AddLine = [&](const Twine &Text) {
    Checks.Lines.push_back((Prefix + Text).str());
  };
  if (!HoldsMIR)
    AddLine("-LABEL: " + Function + ":");
  const bool IsFiltered = Options.Filter.skipsLines();
  for (StringRef Remaining = Patterns->Exact; !Remaining.empty();) {
    const StringRef Pattern = takeLine(Remaining);
    if (HoldsMIR)
      AddLine(Pattern);
    else if (!IsFiltered && Checks.Lines.size() == 1)
      AddLine(":       " + Pattern);
    else if (Pattern.empty())
      AddLine("-EMPTY:");
    else
      AddLine((IsFiltered ? ":  " : "-NEXT:  ") +
              replaceEnumValues(Pattern, Prefix, EarlierPrefixes));
  }
  return Checks;
}

std::vector<PrefixChecks> CheckTable::generateChecks(StringRef Function) {
  // A prefix cannot check a function that one of its commands does not read.
  llvm::StringSet<> ExcludedPrefixes, SelectedPrefixes;
  for (const FileCheckCommand *Check : Commands)
    if (!isInEveryPrefix(*Check, Function))
      ExcludedPrefixes.insert_range(Check->Prefixes.Checks);

  std::vector<PrefixChecks> Blocks;
  for (const FileCheckCommand *Check : Commands) {
    const ArrayRef<std::string> Candidates = Check->Prefixes.Checks;
    for (const auto &[Index, Prefix] : llvm::enumerate(Candidates)) {
      if (SelectedPrefixes.contains(Prefix))
        break;
      if (ExcludedPrefixes.contains(Prefix))
        continue;
      PrefixChecks Block =
          generateChecks(Function, Prefix, Candidates.take_front(Index));
      if (Block.Lines.empty())
        continue;
      SelectedPrefixes.insert(Prefix);
      Blocks.push_back(std::move(Block));
      break;
    }
  }
  return Blocks;
}

} // namespace mirls
