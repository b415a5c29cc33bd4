// Definitions, references, highlights, symbols, hovers and listings.

#include "mirlib/ide/Navigation.h"
#include "lsp/features/Features.h"
#include "mirlib/ide/CrossReference.h"
#include "mirlib/ide/Hover.h"
#include "mirlib/ide/Outline.h"
#include "mirlib/ide/navigation/LiveRange.h"
#include "mirlib/ide/navigation/TableGen.h"
#include "mirlib/source/References.h"

namespace mirls::lsp {

namespace {

/// The workspace's files at the time of one request, with their URIs.
class WorkspaceSnapshot {
public:
  explicit WorkspaceSnapshot(const Server &S)
      : Files{S.getWorkspaceFolders()}, Editor(S.getClient()) {
    for (const Snapshot &Snap : S.getDocuments().getAllSnapshots()) {
      Files.OpenFiles.push_back(Snap.File);
      Uris[Snap.File->getPath()] = Snap.Uri;
    }
  }

  json::Value toLocation(const WorkspaceSearchResult &Match) const {
    auto ConvertPosition = [&](Position P) {
      return json::Object{
          {"line", P.Line},
          {"character", convertFromByteColumn(Match.LinePrefix, P.Column,
                                              Editor.getColumnUnit())}};
    };
    auto It = Uris.find(Match.Path);
    return json::Object{
        {"uri", It == Uris.end() ? convertPathToUri(Match.Path) : It->second},
        {"range", json::Object{{"start", ConvertPosition(Match.Loc.Begin)},
                               {"end", ConvertPosition(Match.Loc.End)}}}};
  }

  Workspace Files;

private:
  const Client &Editor;
  llvm::StringMap<std::string> Uris;
};

} // namespace

/// Returns the opcode at the request's position, or an empty string. An opcode
/// requires a search of other files.
static StringRef getOpcodeAtCursor(const Request &R) {
  std::optional<Reference> Ref = findReferenceAt(*R.File, R.Pos);
  return Ref && Ref->getSymbol().Kind == SymbolKind::Opcode
             ? Ref->getSymbol().Name
             : "";
}

static bool needsBackend(const Request &R) {
  return navigationNeedsBackend(*R.File, R.Pos);
}

static bool needsBackendOrFileSearch(const Request &R) {
  return needsBackend(R) || !getOpcodeAtCursor(R).empty();
}

static json::Array toLocations(const Request &R,
                               ArrayRef<NavigationLink> Links) {
  return toJsonArray(
      Links, [&](NavigationLink Target) { return R.toLocation(Target.Loc); });
}

static Result handleDefinition(const Server &S, const Request &R) {
  const std::optional<TableGenName> Name = findTableGenNameAt(*R.File, R.Pos);
  if (!Name)
    return toLocations(R, findDefinitions(*R.File, R.Pos, R.Ctx));
  const WorkspaceSnapshot WorkspaceSnap(S);
  auto Defs = findTableGenDefs(WorkspaceSnap.Files, *R.File, *Name, R.Ctx);
  if (!Defs)
    return Defs.takeError();
  return toJsonArray(*Defs, [&](const WorkspaceSearchResult &Def) {
    return WorkspaceSnap.toLocation(Def);
  });
}

static Result handleReferences(const Server &S, const Request &R) {
  const json::Value *IncludeDeclaration =
      lookUpPath(R.Params, "context.includeDeclaration");
  json::Array Locations = toLocations(
      R, findReferences(*R.File, R.Pos,
                        !IncludeDeclaration || *IncludeDeclaration != false,
                        R.Ctx));
  if (!getOpcodeAtCursor(R).empty()) {
    const WorkspaceSnapshot WorkspaceSnap(S);
    for (const WorkspaceSearchResult &Use : findOpcodeUses(
             WorkspaceSnap.Files, getOpcodeAtCursor(R), *R.File, R.Ctx))
      Locations.push_back(WorkspaceSnap.toLocation(Use));
  }
  return Locations;
}

static bool highlightsLiveRanges(const Request &R) {
  const json::Value *Setting =
      lookUpPath(R.Options->RawJson, "highlight.liveRange");
  return (Setting && *Setting == true) ||
         llvm::is_contained(R.LivenessFunctions,
                            R.File->getSectionAt(R.Pos.Line)->getName());
}

static Result handleDocumentHighlight(const Request &R) {
  std::vector<NavigationLink> Links = findHighlights(*R.File, R.Pos, R.Ctx);
  if (highlightsLiveRanges(R))
    llvm::append_range(Links, findLiveRange(*R.File, R.Pos, R.Ctx));
  return toJsonArray(Links, [&](NavigationLink Target) {
    // DocumentHighlightKind has the same order, but starts
    // at 1.
    return json::Object{{"range", R.toJson(Target.Loc)},
                        {"kind", Target.Kind + 1}};
  });
}

static Result handleWorkspaceSymbol(const Server &S, const Request &R) {
  const WorkspaceSnapshot WorkspaceSnap(S);
  const StringRef Query = R.Params.getString("query").value_or("").ltrim('@');
  return toJsonArray(findFunctions(WorkspaceSnap.Files, Query, R.Ctx),
                     [&](const WorkspaceSearchResult &Function) {
                       return json::Object{
                           {"name", toJsonString(Function.FunctionName)},
                           {"kind", int(llvm::lsp::SymbolKind::Function)},
                           {"location", WorkspaceSnap.toLocation(Function)}};
                     });
}

static int getLspSymbolKind(const OutlineEntry &Entry) {
  using Kind = llvm::lsp::SymbolKind;
  constexpr Kind Kinds[] = {Kind::Module, Kind::Function, Kind::Variable,
                            Kind::Namespace};
  return static_cast<int>(Kinds[Entry.Kind]);
}

static json::Array buildSymbolTree(const Request &R,
                                   ArrayRef<OutlineEntry> Entries) {
  return toJsonArray(Entries, [&](const OutlineEntry &Entry) {
    return json::Object{{"name", toJsonString(Entry.Name)},
                        {"detail", toJsonString(Entry.Detail)},
                        {"kind", getLspSymbolKind(Entry)},
                        {"range", R.toJson(Entry.FullRange)},
                        {"selectionRange", R.toJson(Entry.NameRange)},
                        {"children", buildSymbolTree(R, Entry.Children)}};
  });
}

static void flattenSymbols(const Request &R, ArrayRef<OutlineEntry> Entries,
                           StringRef Container, json::Array &Out) {
  for (const OutlineEntry &Entry : Entries) {
    Out.push_back(json::Object{{"name", toJsonString(Entry.Name)},
                               {"kind", getLspSymbolKind(Entry)},
                               {"location", R.toLocation(Entry.FullRange)},
                               {"containerName", toJsonString(Container)}});
    flattenSymbols(R, Entry.Children, Entry.Name, Out);
  }
}

static Result handleDocumentSymbol(const Request &R) {
  if (R.Editor->hasCapability(
          "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"))
    return buildSymbolTree(R, computeOutline(*R.File));
  json::Array Symbols;
  flattenSymbols(R, computeOutline(*R.File), "", Symbols);
  return Symbols;
}

static Result handleHover(const Server &S, const Request &R) {
  // Parsing a checkout's .td files takes many times as long as a hover.
  AnalysisContext HoverCtx = R.Ctx;
  HoverCtx.WaitsForTableGen = false;
  std::optional<Hover> Info =
      computeHover(*R.File, R.Pos, HoverCtx, S.getWorkspaceFolders());
  prefetchHoverData(R.File, R.Pos, R.Ctx);
  if (!Info)
    return nullptr;
  return json::Object{
      {"range", R.toJson(Info->Loc)},
      {"contents",
       R.Editor->toJson(Info->Content, "textDocument.hover.contentFormat")}};
}

static Result handleXref(const Request &R) {
  CrossReferenceQuery Query{
      R.Params.getString("name").value_or("").str(),
      R.Params.getBoolean("definitionsOnly").value_or(false),
      R.Params.getString("function").value_or("").str()};
  if (Query.Name.empty()) {
    std::optional<Reference> Ref = findReferenceAt(*R.File, R.Pos);
    if (!Ref)
      return llvm::createStringError("there is no name at the cursor");
    const Symbol &Sym = Ref->getSymbol();
    Query.Name = Sym.getSpelling();
    Query.FunctionName = Sym.isLocal() ? (*Ref->Sec)->getName() : Sym.Scope;
  }
  if (llvm::Error Err = validateName(Query.Name))
    return Err;
  const std::vector<CrossReferenceRow> Rows =
      findCrossReferences(*R.File, Query);
  return json::Object{
      {"name", toJsonString(Query.Name)},
      {"function", toJsonString(Query.FunctionName)},
      {"listing", toJsonString(formatListing(R.File->getPath(), Query, Rows))},
      {"rows", toJsonArray(Rows, [&](const CrossReferenceRow &Row) {
         return json::Object{{"range", R.toJson(Row.Loc)},
                             {"text", toJsonString(Row.Text)},
                             {"function", toJsonString(Row.FunctionName)},
                             {"check", Row.IsCheck}};
       })}};
}

void registerNavigation(Server &S) {
  S.addCapability("definitionProvider");
  S.addAsyncHandler(
      "textDocument/definition",
      std::bind_front(handleDefinition, std::cref(S)), [](const Request &R) {
        return needsBackend(R) || findTableGenNameAt(*R.File, R.Pos);
      });
  S.addCapability("referencesProvider");
  S.addAsyncHandler("textDocument/references",
                    std::bind_front(handleReferences, std::cref(S)),
                    needsBackendOrFileSearch);
  S.addCapability("documentHighlightProvider");
  S.addAsyncHandler("textDocument/documentHighlight", handleDocumentHighlight,
                    [](const Request &R) {
                      return needsBackend(R) || highlightsLiveRanges(R);
                    });
  S.addCapability("workspaceSymbolProvider");
  S.addAsyncHandler("workspace/symbol",
                    std::bind_front(handleWorkspaceSymbol, std::cref(S)));
  S.addCapability("documentSymbolProvider");
  S.addSyncHandler("textDocument/documentSymbol", handleDocumentSymbol);
  S.addCapability("hoverProvider");
  S.addAsyncHandler(
      "textDocument/hover",
      [&S](const Request &R) { return handleHover(S, R); },
      [](const Request &R) {
        return hoverNeedsBackend(*R.File, R.Pos, R.Ctx);
      });
  S.addSyncHandler("mirls/xref", handleXref);
}

} // namespace mirls::lsp
