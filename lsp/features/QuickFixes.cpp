#include "lsp/features/Features.h"
#include "mirlib/lint/Fixer.h"
#include "mirlib/lint/Suppressions.h"
#include "mirlib/support/Diff.h"

namespace mirls::lsp {

constexpr llvm::StringLiteral QuickFixKinds[] = {"quickfix"};
constexpr llvm::StringLiteral FixAllKinds[] = {"source.fixAll.mirls"};

static json::Object createCodeAction(const Request &R, StringRef Kind,
                                     StringRef Title,
                                     ArrayRef<TextEdit> Edits) {
  return json::Object{{"title", toJsonString(Title)},
                      {"kind", Kind},
                      {"edit", R.toWorkspaceEdit(Edits)}};
}

/// The documents cache their diagnostics, so this runs no new LLVM job.
static std::vector<Diagnostic> getLintDiagnostics(const Request &R) {
  return llvm::expectedToOptional(runLinter(*R.File, R.Ctx, R.Options->Lint))
      .value_or(std::vector<Diagnostic>());
}

static json::Array listQuickFixes(const Request &R) {
  json::Array Fixes, Suppressions;
  for (const Diagnostic &Diag : getLintDiagnostics(R)) {
    // Matches by line, so that the cursor need not be inside the diagnostic's
    // range.
    if (Diag.Loc.End.Line < R.Selection.Begin.Line ||
        Diag.Loc.Begin.Line > R.Selection.End.Line)
      continue;
    auto AddAction = [&](json::Array &Out, const Fix &Candidate) {
      json::Object Action = createCodeAction(R, QuickFixKinds[0],
                                             Candidate.Title, Candidate.Edits);
      Action["diagnostics"] = json::Array{toJson(R, Diag)};
      if (Candidate.IsSafe &&
          R.Editor->hasCapability("textDocument.codeAction.isPreferredSupport"))
        Action["isPreferred"] = true;
      Out.push_back(std::move(Action));
    };
    for (const Fix &Candidate : Diag.Fixes)
      AddAction(Fixes, Candidate);
    if (Diag.Level == Severity::Warning && Diag.Rule != "unused-suppression")
      AddAction(Suppressions, createSuppressionFix(*R.File, Diag));
  }
  for (json::Value &Action : Suppressions)
    Fixes.push_back(std::move(Action));
  return Fixes;
}

/// This may run the test, so it requires `context.only` and does not run on
/// every cursor movement.
static json::Array listFixAllActions(const Request &R) {
  if (!lookUpPath(R.Params, "context.only"))
    return {};
  const std::optional<FixedFile> FixResult =
      llvm::expectedToOptional(applySafeFixes(R.File, R.Ctx, R.Options->Lint));
  if (!FixResult || !FixResult->AppliedCount)
    return {};
  return json::Array{createCodeAction(
      R, FixAllKinds[0], "Apply all safe fixes",
      computeLineEdits(R.File->getText(), FixResult->File->getText()))};
}

void registerQuickFixes(Server &S) {
  S.addCodeActions(QuickFixKinds, listQuickFixes);
  S.addCodeActions(FixAllKinds, listFixAllActions);
}

} // namespace mirls::lsp
