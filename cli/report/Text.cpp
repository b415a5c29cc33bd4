#include "cli/Command.h"
#include "cli/report/Report.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

using llvm::raw_ostream;
using llvm::WithColor;

namespace mirls {

/// Escapes \p Text and replaces its line breaks with spaces.
static std::string formatOnOneLine(StringRef Text) {
  std::string Line = escapeControlChars(Text);
  std::replace_if(Line.begin(), Line.end(), isLineBreak, ' ');
  return Line;
}

/// Replaces each tab with one space, so that the caret is aligned on any
/// terminal.
static std::string formatSourceText(StringRef Source) {
  std::string Text = escapeControlChars(Source);
  llvm::replace(Text, '\t', ' ');
  return Text;
}

static size_t getDisplayWidth(StringRef Text) {
  const int Width = llvm::sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

static raw_ostream::Colors getSeverityColor(Severity Level) {
  return Level == Severity::Error     ? raw_ostream::RED
         : Level == Severity::Warning ? raw_ostream::MAGENTA
                                      : raw_ostream::CYAN;
}

static void printSource(raw_ostream &OS, const ReportedFinding &Finding) {
  const std::string Prefix = formatSourceText(Finding.LinePrefix),
                    Highlight = formatSourceText(Finding.HighlightedText);
  const std::string Line =
      Prefix + Highlight + formatSourceText(Finding.LineSuffix);
  if (Line.empty())
    return;
  OS << Line << '\n';
  OS.indent(getDisplayWidth(Prefix));
  WithColor(OS, raw_ostream::GREEN, /*Bold=*/true)
      << '^'
      << std::string(std::max<size_t>(getDisplayWidth(Highlight), 1) - 1, '~');
  OS << '\n';
}

void printText(raw_ostream &OS, FindingList Findings) {
  for (const ReportedFinding &Finding : Findings) {
    WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true)
        << formatOnOneLine(Finding.Path) << ':' << Finding.Loc.Line << ':'
        << Finding.Loc.Column << ": ";
    WithColor(OS, getSeverityColor(Finding.Level), /*Bold=*/true)
        << getSeverityName(Finding.Level) << ": ";
    OS << formatOnOneLine(Finding.Message);
    if (!Finding.Rule.empty())
      OS << " [" << Finding.Rule << ']';
    OS << '\n';
    printSource(OS, Finding);
  }
}

} // namespace mirls
