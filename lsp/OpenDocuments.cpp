#include "lsp/OpenDocuments.h"
#include "mirlib/support/TimeoutScale.h"

namespace mirls::lsp {

static int64_t getDocumentVersion(const json::Object &Params) {
  const json::Value *Version = lookUpPath(Params, "textDocument.version");
  return Version ? Version->getAsInteger().value_or(0) : 0;
}

OpenDocuments::OpenDocuments(const ServerOptions &ServerOpts,
                             Connection &Editor, const Client &ClientCaps)
    : ServerOpts(ServerOpts), Editor(Editor), ClientCaps(ClientCaps),
      HelperThreads(llvm::ThreadPoolStrategy{ServerOpts.JobCount}),
      Diagnostics(Editor) {}

void OpenDocuments::stop() {
  Watcher.reset();
  cancelChecks();
}

void OpenDocuments::applySettings(const json::Object &SettingsJson) {
  auto NewSettings = std::make_shared<const Settings>(
      Settings{.Target = ServerOpts.Target, .Llc = ServerOpts.Llc}
          .applyOverrides(SettingsJson));
  if (Options && Options->RawJson == NewSettings->RawJson)
    return;
  // The first call finds the command line's value.
  static const double DefaultTimeoutScale = getTimeoutScale();
  const double Scale =
      NewSettings->RawJson.getNumber("timeoutScale").value_or(0);
  setTimeoutScale(Scale > 0 ? Scale : DefaultTimeoutScale);
  const bool IsNewBackend = !Options || Options->Llc != NewSettings->Llc;
  {
    std::lock_guard Lock(Mutex);
    if (IsNewBackend)
      LLVM = ServerOpts.CreateBackend(NewSettings->Llc);
    Options = std::move(NewSettings);
  }
  if (Options->Llc.empty())
    Watcher.reset();
  else if (IsNewBackend)
    Watcher.emplace(LLVM, [this] { recheckAllDocuments(); });
  recheckAllDocuments();
}

void OpenDocuments::recheckAllDocuments() {
  // Holds the lock so that a stale snapshot cannot supersede a newer version.
  std::lock_guard Lock(Mutex);
  for (const auto &[Uri, Document] : Documents)
    Diagnostics.updateDocument(createSnapshot(Uri, &Document));
  if (!Documents.empty())
    refreshHints();
}

void OpenDocuments::refreshHints() {
  if (ClientCaps.hasCapability("workspace.inlayHint.refreshSupport"))
    Editor.sendRequest("workspace/inlayHint/refresh", json::Array());
}

Snapshot OpenDocuments::createSnapshot(const std::string &Uri,
                                       const OpenDocument *Doc) const {
  Snapshot Snap{.Uri = Uri,
                .Ctx = {LLVM, Options->Target, &HelperThreads},
                .Options = Options,
                .Editor = &ClientCaps};
  if (Doc) {
    Snap.Version = Doc->Version;
    Snap.File = Doc->File;
    Snap.LivenessFunctions = Doc->LivenessFunctions;
    // The selected RUN line may have been edited so that it runs no llc.
    if (Doc->Run && llvm::any_of(Doc->File->getTestScript().LlcCommands,
                                 [&](const LlcCommand &Command) {
                                   return Command.RunLineNumber == Doc->Run;
                                 }))
      Snap.Ctx.UserOverrides.RunLineNumber = Doc->Run;
  }
  return Snap;
}

Snapshot OpenDocuments::getSnapshot(const std::string &Uri) const {
  auto It = Documents.find(Uri);
  return createSnapshot(Uri, It == Documents.end() ? nullptr : &It->second);
}

std::vector<Snapshot> OpenDocuments::getAllSnapshots() const {
  std::lock_guard Lock(Mutex);
  std::vector<Snapshot> Snapshots;
  Snapshots.reserve(Documents.size());
  for (const auto &[Uri, Document] : Documents)
    Snapshots.push_back(createSnapshot(Uri, &Document));
  return Snapshots;
}

void OpenDocuments::storeDocument(const std::string &Uri,
                                  OpenDocument Document) {
  std::lock_guard Lock(Mutex);
  Diagnostics.updateDocument(createSnapshot(Uri, &Document));
  Documents[Uri] = std::move(Document);
}

/// A SourceFile takes its language from its path, so a document that only its
/// `languageId` declares as IR gets the suffix.
static std::string getDocumentPath(const json::Object &Params) {
  const std::string Uri = getDocumentUri(Params);
  std::string Path = convertUriToPath(Uri);
  if (Path.empty())
    Path = Uri;
  const json::Value *LanguageId = lookUpPath(Params, "textDocument.languageId");
  if (LanguageId && !Path.ends_with(".ll") && !Path.ends_with(".mir") &&
      llvm::is_contained({"llvm", "llvm-ir", "llvm-mir-ir"},
                         LanguageId->getAsString().value_or("")))
    Path += ".ll";
  return Path;
}

/// Returns the number in \p NewFile of the RUN line \p Number of \p OldFile, or
/// std::nullopt if it was deleted.
static std::optional<unsigned> trackRunLine(const SourceFile &OldFile,
                                            const SourceFile &NewFile,
                                            unsigned Number) {
  const ArrayRef<RunLine> OldRuns = OldFile.getTestScript().RunLines,
                          NewRuns = NewFile.getTestScript().RunLines;
  if (Number > OldRuns.size())
    return std::nullopt;
  // An insertion or a deletion above the line moves it to ShiftedIndex.
  const size_t Index = Number - 1,
               ShiftedIndex = Index + NewRuns.size() - OldRuns.size();
  const std::string &Text = OldRuns[Index].Text;
  for (size_t Candidate : {Index, ShiftedIndex})
    if (Candidate < NewRuns.size() && NewRuns[Candidate].Text == Text)
      return Candidate + 1;
  if (const auto *It = std::ranges::find(NewRuns, Text, &RunLine::Text);
      It != NewRuns.end())
    return It->Number;
  // The line itself was edited.
  return NewRuns.size() == OldRuns.size() ? std::optional(Number)
                                          : std::nullopt;
}

void OpenDocuments::open(const json::Object &Params) {
  const json::Value *TextJson = lookUpPath(Params, "textDocument.text");
  const std::string Uri = getDocumentUri(Params);
  if (!TextJson || !TextJson->getAsString() || Uri.empty())
    return;
  storeDocument(Uri, {SourceFile::parse(getDocumentPath(Params),
                                        *TextJson->getAsString()),
                      getDocumentVersion(Params)});
}

void OpenDocuments::change(const json::Object &Params) {
  auto Entry = Documents.find(getDocumentUri(Params));
  const json::Array *Changes = Params.getArray("contentChanges");
  if (Entry == Documents.end() || !Changes)
    return;
  OpenDocument NewDocument = Entry->second;
  NewDocument.Version = getDocumentVersion(Params);
  for (const json::Value &ChangeJson : *Changes) {
    const json::Object *Change = ChangeJson.getAsObject();
    std::optional<StringRef> Text =
        Change ? Change->getString("text") : std::nullopt;
    if (!Text)
      continue;
    std::optional<Range> EditRange =
        ClientCaps.parseRange(*NewDocument.File, Change->get("range"));
    if (EditRange)
      NewDocument.File = NewDocument.File->applyEdit({*EditRange, Text->str()});
    else if (!Change->getObject("range"))
      NewDocument.File = NewDocument.File->replaceText(*Text);
  }
  if (NewDocument.Run)
    NewDocument.Run =
        trackRunLine(*Entry->second.File, *NewDocument.File, *NewDocument.Run);
  storeDocument(Entry->first, std::move(NewDocument));
}

void OpenDocuments::close(const json::Object &Params) {
  const std::string Uri = getDocumentUri(Params);
  if (!Documents.contains(Uri))
    return;
  std::lock_guard Lock(Mutex);
  Diagnostics.closeDocument(Uri);
  Documents.erase(Uri);
}

void OpenDocuments::selectRunLine(const std::string &Uri,
                                  std::optional<unsigned> Run) {
  auto Entry = Documents.find(Uri);
  if (Entry == Documents.end())
    return;
  OpenDocument NewDocument = Entry->second;
  NewDocument.Run = Run;
  storeDocument(Uri, std::move(NewDocument));
  refreshHints();
}

bool OpenDocuments::toggleLiveness(const std::string &Uri,
                                   const std::string &Function) {
  auto Entry = Documents.find(Uri);
  if (Entry == Documents.end())
    return false;
  std::lock_guard Lock(Mutex);
  std::vector<std::string> &Functions = Entry->second.LivenessFunctions;
  const bool IsShown = !std::erase(Functions, Function);
  if (IsShown)
    Functions.push_back(Function);
  refreshHints();
  if (ClientCaps.hasCapability("workspace.codeLens.refreshSupport"))
    Editor.sendRequest("workspace/codeLens/refresh", json::Array());
  return IsShown;
}

} // namespace mirls::lsp
