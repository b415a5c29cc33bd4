#include "mirlib/test/assembly/ScrubAssembly.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static size_t countTrailingChars(StringRef Text, bool (*Predicate)(char)) {
  return llvm::find_if_not(llvm::reverse(Text), Predicate) - Text.rbegin();
}

/// Collapses each run of blanks into a space. A blank in the first column is
/// kept separately, and becomes two spaces if it is a tab. Also escapes
/// FileCheck's `{{` and `[[`.
static std::string normalizeAssemblyLine(StringRef Line) {
  std::string Result;
  Line = Line.rtrim(" \t");
  if (Line.consume_front("\t"))
    Result = "  ";
  else if (Line.consume_front(" "))
    Result = " ";
  for (size_t I = 0; I < Line.size(); ++I) {
    const char C = Line[I], NextChar = I + 1 < Line.size() ? Line[I + 1] : '\0';
    if ((C == '{' || C == '[') && NextChar == C)
      Result += std::string("{{[") + C + "]}}";
    else if (!isBlank(C))
      Result += C;
    else if (!isBlank(NextChar))
      Result += ' ';
  }
  return Result;
}

static bool consumeDigits(StringRef &Text) {
  const size_t DigitCount = Text.take_while(llvm::isDigit).size();
  Text = Text.drop_front(DigitCount);
  return DigitCount > 0;
}

/// Replaces the operands of an instruction whose comment describes its result,
/// as in `# xmm0 {%k1} {z} = xmm1[0,1]`.
static void scrubShuffleOperands(std::string &Line, bool KeepsMemoryOperands) {
  const size_t CommentOffset = Line.find('#');
  if (CommentOffset == std::string::npos)
    return;
  const StringRef Code = StringRef(Line).take_front(CommentOffset);
  const StringRef Operands = Code.ltrim().drop_while(isWordChar);
  StringRef Comment = StringRef(Line).substr(CommentOffset).ltrim('#');
  if (Operands.size() < 2 || Operands.front() != ' ' ||
      !Comment.consume_front(" "))
    return;
  StringRef Remaining = Comment;
  if (!Remaining.consume_front("mem") &&
      !((Remaining.consume_front("xmm") || Remaining.consume_front("ymm") ||
         Remaining.consume_front("zmm")) &&
        consumeDigits(Remaining)))
    return;
  if (Remaining.consume_front(" {%k")) {
    if (!consumeDigits(Remaining) || !Remaining.consume_front("}"))
      return;
    Remaining.consume_front(" {z}");
  }
  if (Remaining.starts_with(" = ") &&
      !(KeepsMemoryOperands && Remaining.contains("mem")))
    Line = (Code.drop_back(Operands.size()) + " {{.*#+}} " + Comment).str();
}

/// Replaces the offset and the base register of a spill or a reload.
static void scrubSpillSlot(std::string &Line) {
  if (!Line.ends_with("Spill") && !Line.ends_with("Reload"))
    return;
  for (size_t I = 0; (I = Line.find("(%", I)) != std::string::npos; ++I) {
    const StringRef Prefix = StringRef(Line).take_front(I);
    const StringRef Base = StringRef(Line).substr(I, 6);
    size_t Length = countTrailingChars(Prefix, llvm::isDigit);
    if (!Length ||
        !llvm::is_contained({"(%esp)", "(%ebp)", "(%rsp)", "(%rbp)"}, Base))
      continue;
    Length += Prefix.drop_back(Length).ends_with("-");
    Line.replace(I - Length, Length + Base.size(),
                 ("{{[-0-9]+}}" + Base.take_front(3) + "{{[sb]}}p)").str());
    return;
  }
}

/// Replaces the characters that satisfy \p IsDisplacementChar before each
/// occurrence of \p Base with \p Pattern.
static void scrubDisplacements(std::string &Line, StringRef Base,
                               bool (*IsDisplacementChar)(char),
                               StringRef Pattern) {
  for (size_t I = 0; (I = Line.find(Base, I)) != std::string::npos; ++I)
    if (const size_t Length = countTrailingChars(StringRef(Line).take_front(I),
                                                 IsDisplacementChar)) {
      Line.replace(I - Length, Length, Pattern);
      I += Pattern.size() - Length;
    }
}

static void scrubConstantPoolLabels(std::string &Line) {
  constexpr StringRef Pattern = "{{\\.?LCPI[0-9]+_[0-9]+}}";
  for (size_t I = 0; (I = Line.find("LCPI", I)) != std::string::npos; ++I) {
    StringRef Remaining = StringRef(Line).substr(I + 4);
    if (!consumeDigits(Remaining) || !Remaining.consume_front("_") ||
        !consumeDigits(Remaining))
      continue;
    I -= I > 0 && Line[I - 1] == '.';
    Line.replace(I, Line.size() - Remaining.size() - I, Pattern);
    I += Pattern.size() - 1;
  }
}

std::string scrubAssemblyLine(StringRef Line, AssemblyDialect Dialect,
                              const UpdateOptions &Options) {
  std::string Pattern = normalizeAssemblyLine(Line);
  if (Dialect != AssemblyDialect::X86)
    return Pattern;
  scrubShuffleOperands(Pattern, !Options.ScrubMemoryShuffles);
  scrubSpillSlot(Pattern);
  if (Options.ScrubStackOffsets)
    for (StringRef Base : {"(%esp)", "(%rsp)"})
      scrubDisplacements(Pattern, Base, llvm::isDigit, "{{[0-9]+}}");
  if (Options.ScrubRipOffsets)
    scrubDisplacements(
        Pattern, "(%rip)", [](char C) { return isWordChar(C) || C == '.'; },
        "{{.*}}");
  scrubConstantPoolLabels(Pattern);
  return Pattern;
}

std::string scrubX86Returns(StringRef Pattern) {
  std::string Result = Pattern.str();
  for (size_t I = 0; (I = Result.find("ret", I)) != std::string::npos; ++I)
    if (Result[I + 3] == 'l' || Result[I + 3] == 'q')
      Result.replace(I + 3, 1, "{{[l|q]}}");
  return Result;
}

} // namespace mirls
