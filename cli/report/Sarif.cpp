// SARIF 2.1.0, which code scanning services read.

#include "cli/GitHistory.h"
#include "cli/report/Json.h"
#include "mirlib/lint/RuleSet.h"
#include "mirlib/support/Version.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

using Json = nlohmann::ordered_json;
using Span = ReportedFinding::Span;

static Json createSarifArtifact(StringRef Path) {
  // Code scanning resolves a relative URI against the repository's root.
  const std::optional<std::string> RelativePath =
      getRepositoryRelativePath(Path);
  if (RelativePath)
    Path = *RelativePath;
  while (Path.consume_front("./"))
    Path = Path.ltrim('/');
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path)
    if (llvm::isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + llvm::toHex(StringRef(&C, 1));
  Json Location = {{"uri", Uri}};
  if (RelativePath)
    Location["uriBaseId"] = "%SRCROOT%";
  return Location;
}

static Json createSarifRegion(const Span &Loc) {
  return {{"startLine", Loc.Line},
          {"startColumn", Loc.Column},
          {"endLine", Loc.EndLine},
          {"endColumn", Loc.EndColumn}};
}

/// Escapes \p Text: in a SARIF message, braces denote a placeholder and
/// `[text](target)` a link.
static Json createSarifMessage(StringRef Text) {
  const bool HasLink = Text.contains("](");
  std::string Escaped;
  for (char C : Text) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if (HasLink && (C == '[' || C == ']'))
      Escaped += '\\';
    Escaped += C;
  }
  return {{"text", Escaped}};
}

static std::string getSarifLevel(Severity Level) {
  return Level == Severity::Info ? "note" : getSeverityName(Level).str();
}

static Json createSarifFix(StringRef Path,
                           const ReportedFinding::ReportedFix &SuggestedFix) {
  Json Change = {{"artifactLocation", createSarifArtifact(Path)}};
  for (const auto &[Loc, NewText] : SuggestedFix.Edits)
    Change["replacements"].push_back(
        {{"deletedRegion", createSarifRegion(Loc)},
         {"insertedContent", {{"text", NewText}}}});
  return {{"description", createSarifMessage(SuggestedFix.Title)},
          {"artifactChanges", Json::array({std::move(Change)})}};
}

static Json createSarifResult(const ReportedFinding &Finding) {
  const Json PhysicalLocation = {
      {"artifactLocation", createSarifArtifact(Finding.Path)},
      {"region", createSarifRegion(Finding.Loc)}};
  Json Result = {
      {"ruleId", Finding.Rule},
      {"ruleIndex", llvm::find(getAllRules(), findRule(Finding.Rule)) -
                        getAllRules().begin()},
      {"level", getSarifLevel(Finding.Level)},
      {"message", createSarifMessage(Finding.Message)},
      {"locations", Json::array({{{"physicalLocation", PhysicalLocation}}})}};
  for (const ReportedFinding::ReportedFix &SuggestedFix : Finding.Fixes)
    Result["fixes"].push_back(createSarifFix(Finding.Path, SuggestedFix));
  return Result;
}

std::string formatAsSarif(FindingList Findings, bool IsComplete) {
  Json Driver = {{"name", "mirls"}, {"version", getVersion().str()}};
  for (const Rule *R : getAllRules())
    Driver["rules"].push_back(
        {{"id", R->Name.str()},
         {"shortDescription", createSarifMessage(R->Summary)},
         {"defaultConfiguration", {{"level", getSarifLevel(R->Level)}}}});
  Json Run = {
      {"tool", {{"driver", std::move(Driver)}}},
      {"invocations", Json::array({{{"executionSuccessful", IsComplete}}})},
      {"columnKind", "unicodeCodePoints"},
      {"results", Json::array()}};
  for (const ReportedFinding &Finding : Findings)
    Run["results"].push_back(createSarifResult(Finding));
  return dumpJson({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                   {"version", "2.1.0"},
                   {"runs", Json::array({std::move(Run)})}});
}

} // namespace mirls
