// The definition of a lint rule. Each rule has a file in rules/ and an entry in
// Rules.def.
#pragma once

#include "mirlib/support/Diagnostic.h"

namespace mirls {

class ErrorContext;
struct FileContext;
struct RunContext;

enum class RuleGroup {
  /// The input cannot be checked.
  Input,
  /// llc rejects the file.
  Llvm,
  /// llc accepts the code, but it is almost certainly incorrect.
  Suspect,
  /// The test has missing or ineffective checks.
  Test,
  /// The file deviates from LLVM's conventions for tests.
  Style,
  /// The RUN line's passes produce faulty code, or its checks do not test them.
  /// These rules need LintOptions::RunPasses, unless they are selected by name.
  Passes,
};

struct Rule {
  llvm::StringLiteral Name;
  RuleGroup Group;
  Severity Level;
  /// One sentence that states what the rule detects and why it matters.
  llvm::StringLiteral Summary;
  /// The rest of the rule's entry in docs/rules.md, which is generated from
  /// these three members. Summary and Details are Markdown.
  llvm::StringLiteral Details = "";
  /// An input that triggers the rule, in the form that docs/rules.md describes.
  llvm::StringLiteral Example = "";

  /// Returns true if this rule handles the LLVM error. The first rule that
  /// returns true reports the error, or suppresses it if it is a cascading
  /// error.
  bool (*ExplainError)(ErrorContext &) = nullptr;
  /// Called for each configuration.
  void (*CheckRun)(RunContext &) = nullptr;
  void (*CheckFile)(FileContext &) = nullptr;
  /// Called before any text is sent to LLVM. A diagnostic stops the linter.
  void (*CheckInput)(FileContext &) = nullptr;
};

/// Adds fixes to a diagnostic that has just been reported.
class DiagnosticBuilder {
public:
  explicit DiagnosticBuilder(Diagnostic &Diag) : Diag(Diag) {}

  /// Adds a fix. It is applied automatically only if \p IsSafe is true.
  void addFix(const Twine &Title, std::vector<TextEdit> Edits, bool IsSafe);
  /// Adds a fix that replaces the diagnostic's range with \p NewText.
  void addReplacementFix(const Twine &NewText, bool IsSafe);
  /// Appends "did you mean" to the message and adds a fix for each of \p
  /// Replacements. Does nothing if \p Replacements is empty.
  void suggestReplacements(ArrayRef<std::string> Replacements,
                           bool IsSafe = false);

  /// Sets the severity to `info`, regardless of the rule's severity.
  void downgradeToInfo() { Diag.Level = Severity::Info; }

private:
  Diagnostic &Diag;
};

/// Collects diagnostics, and gives each the name and severity of CurrentRule.
struct DiagnosticCollector {
  const Rule *CurrentRule = nullptr;
  std::vector<Diagnostic> Diags;

  DiagnosticBuilder addDiagnostic(Range Loc, const Twine &Message);
};

} // namespace mirls
