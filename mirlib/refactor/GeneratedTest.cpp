#include "mirlib/refactor/GeneratedTest.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/refactor/SubtargetAttributes.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

llvm::Expected<std::string> formatLlcCommand(LlcFlags Flags) {
  const ArrayRef<StringRef> TargetFlags =
      getLlcFlagNames(LlcFlagClass::DescribesTarget);
  std::ranges::stable_sort(Flags.Entries, {}, [&](const LlcFlags::Flag &Flag) {
    return std::pair(llvm::find(TargetFlags, Flag.Name),
                     Flag.Name == "verify-machineinstrs");
  });
  std::string Command = "llc";
  for (StringRef Argument : Flags.getArguments()) {
    // Single quotes protect a pipeline's brackets from the shell, but nothing
    // protects a `%` from lit.
    const bool NeedsQuotes = !isSafeInRunLine(Argument);
    if (llvm::any_of(Argument, [](char C) {
          return !isSafeInRunLine({&C, 1}) && !StringRef("()<>*").contains(C);
        }))
      return llvm::createStringError(
          "'" + Argument +
          "' contains characters that are not safe in a RUN line");
    if (NeedsQuotes)
      Command += " '" + Argument.str() + "'";
    else if (Argument.consume_front("-O=")) // `-O2` is the usual spelling.
      Command += " -O" + Argument.str();
    else
      Command += " " + Argument.str();
  }
  return Command;
}

std::string formatLiteralPattern(StringRef Text) {
  constexpr size_t MinAddressDigits = 6;
  std::string Pattern;
  while (!Text.empty()) {
    const StringRef Digits = Text.substr(2).take_while(llvm::isHexDigit);
    if (Text.starts_with("0x") && Digits.size() >= MinAddressDigits) {
      Pattern += "{{.*}}";
      Text = Text.drop_front(2 + Digits.size());
    } else if (Text.consume_front("[[")) {
      Pattern += "{{\\[\\[}}";
    } else if (Text.consume_front("{{")) {
      Pattern += "{{[{][{]}}";
    } else {
      Pattern += Text.front();
      Text = Text.drop_front();
    }
  }
  return Pattern;
}

} // namespace mirls
