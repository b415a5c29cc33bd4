#include "mirlib/lit/LlcCommand.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// llc's one positional argument is its input, which a test names through a
/// substitution or as `-`, and no flag starts with a digit.
static bool inferRequiresValue(StringRef Name, const ShellWord *NextWord) {
  if (isLlcFlagInClass(Name, LlcFlagClass::ConsumesNextArgument))
    return true;
  if (!NextWord)
    return false;
  StringRef Word = NextWord->Text;
  if (Word.consume_front("-"))
    return !Word.empty() && llvm::isDigit(Word.front());
  return !Word.starts_with("%") && !Word.ends_with(".mir") &&
         !Word.ends_with(".ll");
}

std::optional<LlcCommand> readLlcCommand(const ShellCommand &Command,
                                         const NameList &FlagSyntax) {
  if (Command.getProgram() != "llc" && Command.getProgram() != "%llc_dwarf")
    return std::nullopt;

  LlcCommand Llc;
  Llc.parseArguments(Command, /*JoinedFlagLetter=*/'O',
                     [&](StringRef Name, const ShellWord *NextWord) {
                       return llvm::binary_search(FlagSyntax,
                                                  Name.str() + "=") ||
                              (!llvm::binary_search(FlagSyntax, Name) &&
                               inferRequiresValue(Name, NextWord));
                     });
  for (auto [Argument, Flag] : llvm::zip(Llc.FlagArguments, Llc.Flags.Entries))
    if (Flag.Name == "p")
      Argument.Name = Flag.Name = "passes";
  if (Llc.Flags.hasFlag("o"))
    Llc.Output = Llc.Flags.getValue("o").str();
  Llc.Flags.eraseFlag("o");
  Llc.ReadsTestFile = Llc.readsStandardInput()
                          ? isTestFile(Command.getStdinFile().value_or(""))
                          : llvm::any_of(Llc.Inputs, isTestFile);
  return Llc;
}

} // namespace mirls
