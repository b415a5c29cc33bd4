// The choice of registers that get a variable, and the variable names,
// reproduce LLVM's script including its bugs, so that neither tool rewrites the
// other's output. This file therefore parses lines by the script's rules
// instead of using mirls's parser.

#include "mirlib/test/CheckLines.h"
#include "mirlib/source/SourceFile.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Consumes \p Opener, a sequence of lower-case letters, digits and \p
/// ExtraChars, and \p Closer, if \p Remaining starts with all three.
static void skipRegisterAnnotation(StringRef &Remaining, StringRef Opener,
                                   StringRef ExtraChars,
                                   StringRef Closer = "") {
  StringRef Lookahead = Remaining;
  if (!Lookahead.consume_front(Opener))
    return;
  const size_t Size = Lookahead.size();
  Lookahead = Lookahead.drop_while([&](char C) {
    return llvm::isLower(C) || llvm::isDigit(C) || ExtraChars.contains(C);
  });
  if (Lookahead.size() < Size && Lookahead.consume_front(Closer))
    Remaining = Lookahead;
}

/// Returns the numbered virtual register, such as `%12`, at the start of \p
/// Text, or an empty slice.
static StringRef getLeadingVirtualRegister(StringRef Text) {
  if (!Text.starts_with("%"))
    return {};
  const size_t NumDigits = Text.drop_front().take_while(llvm::isDigit).size();
  return Text.take_front(NumDigits ? NumDigits + 1 : 0);
}

namespace {

/// The defs and the opcode of an instruction that defines only numbered virtual
/// registers.
struct Definition {
  SmallVector<StringRef, 2> Registers;
  StringRef Opcode;
};

/// Assigns each register a FileCheck variable, named after its defining opcode.
class RegisterNamer {
public:
  std::string createLinePattern(StringRef Line);

private:
  void assignVariableName(StringRef Register, StringRef Opcode);

  llvm::StringMap<std::string> Names;
  llvm::StringMap<unsigned> NameUseCounts;
};

} // namespace

static Definition parseDefinition(StringRef Line) {
  Definition Result;
  Line = Line.ltrim(' ');
  do {
    while (Line.consume_front("dead ") || Line.consume_front("undef "))
      continue;
    Result.Registers.push_back(getLeadingVirtualRegister(Line));
    if (Result.Registers.back().empty())
      return {};
    Line = Line.drop_front(Result.Registers.back().size());
    skipRegisterAnnotation(Line, ".", "_");
    skipRegisterAnnotation(Line, ":", "_");
    skipRegisterAnnotation(Line, "(", "<> ", ")");
  } while (Line.consume_front(", "));
  if (!Line.consume_front(" = "))
    return {};
  while (llvm::is_contained(getInstructionFlags(), Line.split(' ').first))
    Line = Line.split(' ').second;
  Result.Opcode = Line.take_while(isWordChar);
  // Thumb opcodes start with a lower-case `t`.
  if (Result.Opcode.size() < 2 ||
      !(llvm::isUpper(Result.Opcode[0]) || Result.Opcode[0] == 't'))
    return {};
  return Result;
}

static std::string getVariableBaseName(StringRef Opcode) {
  static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral>
      Abbreviations[] = {
          {"CONSTANT", "C"},       {"EXTRACT_VECTOR_ELT", "EVEC"},
          {"FCONSTANT", "C"},      {"GLOBAL_VALUE", "GV"},
          {"IMPLICIT_DEF", "DEF"}, {"INSERT_VECTOR_ELT", "IVEC"},
          {"INTRINSIC", "INT"},    {"INTRINSIC_W_SIDE_EFFECTS", "INT"},
          {"MERGE_VALUES", "MV"},  {"SHUFFLE_VECTOR", "SHUF"},
          {"UNMERGE_VALUES", "UV"}};
  constexpr llvm::StringLiteral PseudoSuffix = "_PSEUDO";
  StringRef BaseName = Opcode;
  BaseName.consume_front("G_");
  // The script intends to drop the suffix, but instead keeps a prefix of the
  // suffix's length.
  if (Opcode.ends_with(PseudoSuffix))
    BaseName = BaseName.take_front(PseudoSuffix.size());
  for (auto [FullName, Abbreviation] : Abbreviations)
    if (BaseName == FullName)
      return Abbreviation.str();
  return BaseName.str() +
         (!BaseName.empty() && llvm::isDigit(BaseName.back()) ? "_" : "");
}

void RegisterNamer::assignVariableName(StringRef Register, StringRef Opcode) {
  std::string &Name = Names[Register];
  if (!Name.empty())
    return;
  Name = getVariableBaseName(Opcode);
  if (const unsigned NumEarlierUses = NameUseCounts[Name]++)
    Name += std::to_string(NumEarlierUses);
}

/// Consumes the first character or node address of \p Remaining, and appends a
/// pattern that matches it to \p Pattern.
static void consumeLiteralText(StringRef &Remaining, std::string &Pattern) {
  // A node without a number is printed as its address.
  if (StringRef Address = Remaining; Address.consume_front("<0x")) {
    Address = Address.drop_while(llvm::isHexDigit);
    if (Address.consume_front(">")) {
      Pattern += "<0x{{[0-9a-f]+}}>";
      Remaining = Address;
      return;
    }
  }
  if (Remaining.starts_with("{{") || Remaining.starts_with("[["))
    Pattern += std::string("{{[") + Remaining.front() + "]}}";
  else
    Pattern += Remaining.front();
  Remaining = Remaining.drop_front();
}

std::string RegisterNamer::createLinePattern(StringRef Line) {
  const Definition Def = parseDefinition(Line);
  for (StringRef Register : Def.Registers)
    assignVariableName(Register, Def.Opcode);

  std::string Pattern;
  while (!Line.empty()) {
    const StringRef Register = getLeadingVirtualRegister(Line);
    const StringRef TextAfter = Line.drop_front(Register.size());
    auto It = Register.empty() ? Names.end() : Names.find(Register);
    if (It == Names.end() ||
        (!TextAfter.empty() && isWordChar(TextAfter.front()))) {
      consumeLiteralText(Line, Pattern);
      continue;
    }
    const bool IsDefined = !Def.Registers.empty() &&
                           Register.begin() <= Def.Registers.back().begin();
    Pattern += "[[" + It->second + (IsDefined ? ":%[0-9]+]]" : "]]");
    Line = TextAfter;
  }
  return Pattern;
}

static std::vector<std::string> createLinePatterns(StringRef Lines) {
  std::vector<std::string> Patterns;
  RegisterNamer Namer;
  for (Lines = Lines.rtrim(); !Lines.empty();)
    Patterns.push_back(Namer.createLinePattern(takeLine(Lines)));
  return Patterns;
}

/// Returns the lines of \p Entry after the line of its key.
static StringRef dropKeyLine(const YamlNode &Entry) {
  StringRef Text = Entry.Text;
  takeLine(Text);
  return Text;
}

llvm::StringMap<FunctionPatterns>
computeFunctionPatterns(StringRef Output, const LineFilter &Filter) {
  llvm::StringMap<FunctionPatterns> Functions;
  const SourceFile::Ptr OutputFile = SourceFile::parse("output.mir", Output);
  for (const Section &Function : OutputFile->getFunctions()) {
    const YamlNode *Name = Function->getYaml().findChild("name");
    const YamlNode *Body = Function->getYaml().findChild("body");
    if (!Name || !Body)
      continue;
    FunctionPatterns &Patterns = Functions[Function->getName()];
    Patterns.Name = llvm::join(createLinePatterns(Name->RawValue), "");
    const StringRef Lines = dropKeyLine(*Body).rtrim();
    // Filtering comes first, so that each variable that is used is defined.
    Patterns.Body = Filter.empty()
                        ? createLinePatterns(Lines)
                        : createLinePatterns(Filter.filterLines(Lines));
    StringRef Remaining = sliceBetween(Lines.end(), Function->getText().end());
    takeLine(Remaining);
    for (StringRef Line; Filter.empty() && !Remaining.empty() &&
                         (Line = takeLine(Remaining)).trim().empty();)
      Patterns.TrailingLines.push_back(Line.str());
    if (const YamlNode *FixedStack =
            Function->getYaml().findChild("fixedStack"))
      Patterns.FixedStack = createLinePatterns(dropKeyLine(*FixedStack));
  }
  return Functions;
}

std::vector<std::string> generateCheckLines(const FunctionPatterns &Function,
                                            StringRef Prefix,
                                            CheckStyle Style) {
  ArrayRef<std::string> Body = Function.Body;
  if (!Style.IsFiltered && Body.size() <= size_t(Style.IsSingleBlock))
    return {};
  if (!Style.IsFiltered && Style.IsSingleBlock &&
      Style.Precision == CheckPrecision::Default)
    Body = Body.drop_front();

  std::vector<std::string> Lines;
  auto AddCheck = [&](StringRef Suffix, StringRef Pattern) {
    Lines.push_back(("; " + Prefix + Suffix + ": " + Pattern.rtrim()).str());
  };
  AddCheck("-LABEL", "name: " + Function.Name);
  if (Style.IncludeFixedStack && Function.FixedStack) {
    AddCheck("", "fixedStack:");
    for (StringRef Entry : *Function.FixedStack)
      AddCheck("-NEXT", Entry);
  }
  if (Style.IsFiltered) {
    for (StringRef Line : Body)
      AddCheck("", Line.ltrim());
    return Lines;
  }
  // If a pass split a single block into several, removing this indentation
  // truncates `bb.1:` to `.1:`.
  const size_t Indent = StringRef(Body.front()).take_while(isBlank).size();
  StringRef Suffix;
  for (StringRef Line : Body) {
    // llc indents its blank lines, so CHECK-EMPTY would not match them.
    if (Line.trim().empty())
      AddCheck("-NEXT", "{{" + Line.str() + "$}}");
    else if (Style.Precision == CheckPrecision::FullLines)
      AddCheck(std::exchange(Suffix, "-NEXT"),
               (LineStartPattern + Line.trim() +
                (Line.ends_with(" ") ? "{{ $}}" : "{{$}}"))
                   .str());
    else
      AddCheck(std::exchange(Suffix, "-NEXT"), Line.substr(Indent));
  }
  if (Style.Precision == CheckPrecision::Default)
    return Lines;
  for (const std::string &Line : Function.TrailingLines)
    if (Line.empty())
      Lines.push_back(("; " + Prefix + "-EMPTY:").str());
    else
      AddCheck("-NEXT", "{{" + Line + "$}}");
  AddCheck("-NEXT", "...");
  return Lines;
}

} // namespace mirls
