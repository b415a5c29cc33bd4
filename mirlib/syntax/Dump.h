// Finds the dumps of functions in llc's logs: the output of -print-after-all,
// -print-before, -print-changed and -debug, and the machine verifier's reports.
// Every StringRef is a slice of the parsed text, and is empty if the element is
// absent.
#pragma once

#include "mirlib/syntax/Body.h"
#include "mirlib/syntax/DumpBanner.h"

namespace mirls {

struct Dump {
  enum DumpKind : uint8_t { OtherText, MachineFunction, IR };

  DumpKind Kind = OtherText;
  DumpBanner Banner;
  /// The text from the banner to the end of the function.
  StringRef Text;
  /// The blocks of a machine function, or the IR.
  StringRef Code;

  // The remaining members are set only for a machine function.

  StringRef FunctionName;
  /// The frame objects, jump tables, constants and live-ins.
  StringRef Tables;
  /// The text after the function, which has the verifier's reports on it.
  StringRef TrailingText;
  /// The width of the prefix that a diff, lit or a CI log adds to each line.
  uint32_t MarginWidth = 0;

  /// Returns \p Line without its margin, or its empty end if a diff shows it as
  /// removed.
  StringRef removeMargin(StringRef Line) const;
};

enum class TextKind { Unknown, MIR, Log };

/// Classifies \p Text by whichever comes first: a key or an IR section of MIR,
/// or a dump. A dump that is quoted in comments does not count if MIR follows.
TextKind classifyText(StringRef Text);

/// Splits \p Log before each dump. The parts cover every byte.
std::vector<StringRef> splitLog(StringRef Log);

/// Parses one part that splitLog() returned.
Dump parseDump(StringRef Text);
Body parseDumpBody(const Dump &Function);

/// Splits \p Line, such as "16B\t%0 = ...", into its slot index, if any, and
/// the remaining text without surrounding blanks.
std::pair<StringRef, StringRef> splitSlotIndex(StringRef Line);

inline constexpr llvm::StringLiteral VerifierReportMarker =
    "*** Bad machine code: ";

} // namespace mirls
