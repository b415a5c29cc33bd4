#include "mirlib/ide/ExpansionHover.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/ide/BuilderLine.h"
#include "mirlib/ide/InstrHistory.h"
#include "mirlib/ide/RunLineLabel.h"
#include "mirlib/ide/TextColumns.h"
#include "mirlib/trace/DefaultPipeline.h"
#include "mirlib/trace/PassPlan.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// These limits keep a hover within one screen.
constexpr size_t MaxCodeLines = 24;
constexpr size_t MaxMIRConfigurations = 6, MaxIRConfigurations = 2;
/// Each search runs dozens of jobs.
constexpr size_t MaxFeatureSearches = 2;

namespace {

/// A stage entry, with the indexes of the configurations whose histories
/// contain it.
struct MergedEntry : StageEntry {
  SmallVector<size_t, 4> ConfigIndexes;
};

} // namespace

/// Removes each element of \p Configs that would produce the same history as an
/// earlier one.
static void removeDuplicateConfigs(std::vector<Configuration> &Configs,
                                   bool IsIR) {
  llvm::SmallSet<CacheKey, 8> SeenKeys;
  llvm::erase_if(Configs, [&](const Configuration &Config) {
    LlcFlags Flags = Config.Flags.getLoadFlags();
    if (IsIR)
      setSelectorFlags(Flags, Selector::SelectionDAG);
    const CacheKey Key(IsIR ? "" : formatPassFlags(Config.Flags),
                       getTraceFlags(Flags));
    return !SeenKeys.insert(Key).second;
  });
}

static std::vector<MergedEntry>
mergeHistories(llvm::MutableArrayRef<InstrHistory> Histories,
               size_t HistoriesPerConfig) {
  std::vector<MergedEntry> MergedEntries;
  for (auto [I, History] : llvm::enumerate(Histories))
    for (StageEntry &Entry : History) {
      auto It =
          llvm::find_if(MergedEntries, [&](const StageEntry &ExistingEntry) {
            return ExistingEntry == Entry;
          });
      if (It == MergedEntries.end())
        It = MergedEntries.insert(It, {std::move(Entry), {}});
      if (!llvm::is_contained(It->ConfigIndexes, I / HistoriesPerConfig))
        It->ConfigIndexes.push_back(I / HistoriesPerConfig);
    }
  llvm::stable_sort(MergedEntries,
                    [](const StageEntry &A, const StageEntry &B) {
                      return A.SortKey < B.SortKey;
                    });
  return MergedEntries;
}

/// Returns the largest per-entry line limit with which \p Entries fit in
/// MaxCodeLines.
static size_t computeMaxLinesPerEntry(ArrayRef<MergedEntry> Entries) {
  constexpr size_t MinLines = 3;
  for (size_t LineLimit = MaxCodeLines; LineLimit > MinLines; --LineLimit) {
    size_t TotalLines = 0;
    for (const StageEntry &Entry : Entries)
      TotalLines += std::min(Entry.CodeLines.size(), LineLimit);
    if (TotalLines <= MaxCodeLines)
      return LineLimit;
  }
  return MinLines;
}

static void addEntryCode(Markup &Out, const StageEntry &Entry,
                         size_t MaxLines) {
  if (Entry.CodeLines.empty())
    return;
  ArrayRef<std::string> Lines = Entry.CodeLines;
  if (Lines.size() > MaxLines)
    Lines = Lines.take_front(MaxLines - 1);
  std::string Code = llvm::join(Lines, "\n");
  if (Lines.size() < Entry.CodeLines.size())
    Code += formatv("\n... {0} more", Entry.CodeLines.size() - Lines.size());
  Out.addCodeBlock(Code, Entry.IsAssembly ? "asm" : "llvm-mir");
}

/// The heading lists the RUN lines unless \p Entry applies to all of \p
/// Configs.
static std::string formatEntryHeading(const MergedEntry &Entry,
                                      ArrayRef<Configuration> Configs) {
  if (Entry.ConfigIndexes.size() == Configs.size())
    return Entry.Title;
  SmallVector<std::string> Parts;
  if (Entry.Title != RunLineTitle)
    Parts.push_back(Entry.Title.empty() ? "Assembly" : Entry.Title);
  for (size_t ConfigIndex : Entry.ConfigIndexes)
    Parts.push_back(formatRunLineLabel(Configs[ConfigIndex], Configs));
  return llvm::join(Parts, ", ");
}

static void addEntryHeading(Markup &Out, const MergedEntry &Entry,
                            ArrayRef<Configuration> Configs) {
  const std::string Heading = formatEntryHeading(Entry, Configs);
  if (!Heading.empty())
    Out.addParagraph().addBold(Heading);
  if (!Entry.Flags.empty())
    Out.addText(" ").addCode(Entry.Flags);
  if (!Entry.Note.empty())
    Out.addText(" — " + Entry.Note);
}

static void addEntries(Markup &Out, ArrayRef<MergedEntry> Entries,
                       ArrayRef<Configuration> Configs) {
  const size_t MaxLines = computeMaxLinesPerEntry(Entries);
  for (const MergedEntry &Entry : Entries) {
    addEntryHeading(Out, Entry, Configs);
    addEntryCode(Out, Entry, MaxLines);
  }
}

/// Shows the assembly, in columns if it is long, and then the earlier stages.
static Markup renderMIRHistories(llvm::MutableArrayRef<InstrHistory> Histories,
                                 ArrayRef<Configuration> Configs) {
  Markup Out;
  std::vector<MergedEntry> EarlierEntries;
  for (MergedEntry &Entry : mergeHistories(Histories, 1)) {
    if (!Entry.IsAssembly) {
      EarlierEntries.push_back(std::move(Entry));
      continue;
    }
    addEntryHeading(Out, Entry, Configs);
    if (Entry.CodeLines.size() <= MaxHoverRows) {
      addEntryCode(Out, Entry, MaxHoverRows);
      continue;
    }
    if (llvm::any_of(Entry.CodeLines,
                     [](StringRef Line) { return Line.contains("(inferred"); }))
      Out.addText(" (some origins are inferred)");
    Out.addCodeBlock(formatColumns(splitIntoColumns(Entry.BareLines)), "asm");
  }
  addEntries(Out, EarlierEntries, Configs);
  return Out;
}

/// Returns each selector's assembly, or the reason why it has none, below its
/// name. Selectors with the same result share a column.
static std::vector<TextColumn>
buildSelectorColumns(ArrayRef<InstrHistory> Histories) {
  constexpr size_t NoteWidth = MaxHoverWidth / std::size(AllSelectors) - 2;
  std::vector<TextColumn> Columns;
  for (auto [Sel, History] : llvm::zip_equal(AllSelectors, Histories)) {
    if (History.empty() || History.back().Title == InvalidInputTitle)
      continue;
    const StageEntry &Last = History.back();
    TextColumn Column =
        Last.IsAssembly
            ? Last.BareLines
            : wrapWords(Last.CodeLines.empty() ? Last.Note
                                               : "emits no instruction",
                        NoteWidth);
    auto It = llvm::find_if(Columns, [&](const TextColumn &Other) {
      return llvm::equal(llvm::drop_begin(Other), Column);
    });
    if (It != Columns.end()) {
      It->front() += ", " + getTitle(Sel).str();
      continue;
    }
    Column.insert(Column.begin(), getTitle(Sel).str());
    Columns.push_back(std::move(Column));
  }
  return Columns;
}

/// Shows the selectors' assembly side by side, and then each one's details.
static Markup renderIRHistories(llvm::MutableArrayRef<InstrHistory> Histories,
                                ArrayRef<Configuration> Configs) {
  constexpr size_t SelectorCount = std::size(AllSelectors);
  std::vector<std::vector<TextColumn>> Tables;
  Tables.reserve(Configs.size());
  for (size_t I = 0; I < Configs.size(); ++I)
    Tables.push_back(buildSelectorColumns(
        Histories.slice(I * SelectorCount, SelectorCount)));
  if (llvm::all_equal(Tables))
    Tables.resize(1);
  Markup Out;
  for (auto [Table, Config] : llvm::zip_first(Tables, Configs))
    if (!Table.empty())
      Out.addParagraph()
          .addBold(Tables.size() == 1
                       ? "Assembly"
                       : "Assembly, " + formatRunLineLabel(Config, Configs))
          .addCodeBlock(formatColumns(Table), "asm");
  addEntries(Out, mergeHistories(Histories, SelectorCount), Configs);
  return Out;
}

/// Returns the traces of the histories for \p Config, from the cache.
static std::vector<Expansion> getHoverExpansions(const SourceFile &File,
                                                 const FunctionHandle &Function,
                                                 const Configuration &Config,
                                                 const AnalysisContext &Ctx) {
  if (!Function.isIR())
    return {expandFunction(File, Function, Config,
                           createHoverRequest(std::nullopt, Ctx), Ctx)};
  std::vector<Expansion> Expansions;
  for (Selector Sel : AllSelectors)
    Expansions.push_back(expandFunction(File, Function, Config,
                                        createHoverRequest(Sel, Ctx), Ctx));
  return Expansions;
}

static Markup buildHoverContent(const SourceFile &File,
                                const FunctionHandle &Function, Origin Source,
                                std::vector<Configuration> Configs,
                                const AnalysisContext &Ctx,
                                ArrayRef<std::string> WorkspaceDirectories) {
  removeDuplicateConfigs(Configs, Function.isIR());
  const size_t NumDistinctConfigs = Configs.size();
  Configs.resize(std::min(NumDistinctConfigs, Function.isIR()
                                                  ? MaxIRConfigurations
                                                  : MaxMIRConfigurations));
  const size_t HistoriesPerConfig =
      Function.isIR() ? std::size(AllSelectors) : 1;
  std::vector<InstrHistory> Histories(Configs.size() * HistoriesPerConfig);
  auto BuildHistory = [&](size_t I, FeatureSearchMode SearchMode) {
    const Configuration &Config = Configs[I / HistoriesPerConfig];
    if (!Ctx.isCancelled())
      Histories[I] = Function.isIR()
                         ? buildIRHistory(File, Function, Source, Config,
                                          AllSelectors[I % HistoriesPerConfig],
                                          Ctx, SearchMode)
                         : buildMIRHistory(File, Function, Source, Config, Ctx,
                                           SearchMode);
  };
  Ctx.parallelFor(Histories.size(),
                  [&](size_t I) { BuildHistory(I, FeatureSearchMode::Skip); });

  std::vector<size_t> FailingIndexes;
  for (auto [I, History] : llvm::enumerate(Histories))
    if (FailingIndexes.size() < MaxFeatureSearches &&
        llvm::any_of(History, std::mem_fn(&StageEntry::MayNeedFeature)))
      FailingIndexes.push_back(I);
  Ctx.parallelFor(FailingIndexes.size(), [&](size_t I) {
    BuildHistory(FailingIndexes[I], FeatureSearchMode::Search);
  });

  Markup Out = Function.isIR() ? renderIRHistories(Histories, Configs)
                               : renderMIRHistories(Histories, Configs);
  if (!Ctx.isCancelled())
    Out.append(describeBuilders(
        File, getHoverExpansions(File, Function, Configs.front(), Ctx), Source,
        Ctx, WorkspaceDirectories));
  if (NumDistinctConfigs > Configs.size())
    Out.addParagraph().addText(
        formatv("{0} not shown; select one to see it.",
                formatCount(NumDistinctConfigs - Configs.size(), "RUN line")));
  return Out;
}

std::optional<Hover>
getExpansionHover(const SourceFile &File, Position Pos,
                  const AnalysisContext &Ctx,
                  ArrayRef<std::string> WorkspaceDirectories) {
  const std::optional<FunctionHandle> Function =
      findFunctionAtLine(File, Pos.Line, /*AllowNearest=*/false);
  const std::optional<uint32_t> Source =
      Function ? Function->findInstructionAt(Pos) : std::nullopt;
  if (!Source || File.getLanguage() == Language::Log)
    return std::nullopt;

  Hover Result{
      Function->SourceSection->getRange(Function->getInstructions()[*Source])};
  llvm::Expected<std::vector<Configuration>> Configs =
      getConfigurations(File, Ctx.UserOverrides);
  if (!Configs)
    Result.Content.addText(toString(Configs.takeError()));
  else if (Configs->empty())
    Result.Content.addText(NoTargetMessage);
  else
    Result.Content =
        buildHoverContent(File, *Function, *Source, std::move(*Configs), Ctx,
                          WorkspaceDirectories);
  return Result;
}

} // namespace mirls
