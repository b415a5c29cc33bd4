#include "mirlib/lint/Rule.h"

namespace mirls {

void DiagnosticBuilder::addFix(const Twine &Title, std::vector<TextEdit> Edits,
                               bool IsSafe) {
  Diag.Fixes.push_back({Title.str(), std::move(Edits), IsSafe});
}

void DiagnosticBuilder::addReplacementFix(const Twine &NewText, bool IsSafe) {
  addFix("Change to '" + NewText + "'", {{Diag.Loc, NewText.str()}}, IsSafe);
}

void DiagnosticBuilder::suggestReplacements(ArrayRef<std::string> Replacements,
                                            bool IsSafe) {
  for (const std::string &Name : Replacements) {
    const bool IsLast = &Name == &Replacements.back();
    Diag.Message += &Name == &Replacements.front() ? "; did you mean '"
                    : IsLast                       ? " or '"
                                                   : ", '";
    Diag.Message += Name + (IsLast ? "'?" : "'");
    addReplacementFix(Name, IsSafe && Replacements.size() == 1);
  }
}

DiagnosticBuilder DiagnosticCollector::addDiagnostic(Range Loc,
                                                     const Twine &Message) {
  Diags.push_back(
      {Loc, CurrentRule->Level, CurrentRule->Name.str(), Message.str()});
  return DiagnosticBuilder(Diags.back());
}

} // namespace mirls
