#include "cli/report/Json.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

using Json = nlohmann::ordered_json;

std::string dumpJson(const Json &Value) {
  return Value.dump(2, ' ', /*ensure_ascii=*/false,
                    Json::error_handler_t::replace) +
         '\n';
}

std::string formatJsonArray(ArrayRef<Json> Entries) {
  std::string Text = "[";
  llvm::ListSeparator Comma(",\n ");
  for (const Json &Entry : Entries)
    (Text += Comma) +=
        Entry.dump(-1, ' ', false, Json::error_handler_t::replace);
  return Text + "]\n";
}

void addSpan(Json &Object, const ReportedFinding::Span &Loc) {
  Object["line"] = Loc.Line;
  Object["column"] = Loc.Column;
  Object["endLine"] = Loc.EndLine;
  Object["endColumn"] = Loc.EndColumn;
}

static Json convertFixToJson(const ReportedFinding::ReportedFix &SuggestedFix) {
  Json FixJson = {{"title", SuggestedFix.Title}, {"safe", SuggestedFix.IsSafe}};
  for (const auto &[Loc, NewText] : SuggestedFix.Edits) {
    Json &Edit = FixJson["edits"].emplace_back();
    addSpan(Edit, Loc);
    Edit["newText"] = NewText;
  }
  return FixJson;
}

std::string formatAsJson(FindingList Findings) {
  Json Entries = Json::array();
  for (const ReportedFinding &Finding : Findings) {
    Json &Entry = Entries.emplace_back();
    Entry["file"] = Finding.Path;
    addSpan(Entry, Finding.Loc);
    Entry["severity"] = getSeverityName(Finding.Level).str();
    Entry["rule"] = Finding.Rule;
    Entry["message"] = Finding.Message;
    for (const ReportedFinding::ReportedFix &SuggestedFix : Finding.Fixes)
      Entry["fixes"].push_back(convertFixToJson(SuggestedFix));
  }
  return dumpJson(Entries);
}

} // namespace mirls
