#include "mirlib/ide/navigation/TableGen.h"
#include "mirlib/query/TableGenFacts.h"
#include "mirlib/query/TargetInfo.h"
#include "mirlib/source/References.h"
#include "mirlib/support/Files.h"
#include "mirlib/syntax/TableGenOutline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace mirls {

static std::optional<TableGenName> findRunLineNameAt(const SourceFile &File,
                                                     Position Pos) {
  for (const LlcCommand &Command : File.getTestScript().LlcCommands)
    for (const ToolCommand::FlagArgument &Flag : Command.FlagArguments)
      if (Flag.Name == "mattr" || Flag.Name == "mcpu")
        for (auto [Item, ItemRange] : Flag.getListItems())
          if (ItemRange.containsInclusive(Pos))
            return TableGenName{
                {Flag.Name == "mcpu" ? NameKind::CPU : NameKind::Feature},
                Item.ltrim("+-").lower(),
                Command.RunLineNumber};
  return std::nullopt;
}

static TableGenName createClassName(StringRef Name) {
  return {{NameKind::RegisterClass, NameKind::RegisterBank}, Name.str()};
}

static std::optional<TableGenName> findOperandNameAt(const Document &Function,
                                                     const char *Cursor) {
  const Instruction *I = findNodeAt(Function.getBody().Instructions, Cursor);
  const Operand *Op = I ? findNodeAt(I->Operands, Cursor) : nullptr;
  if (!Op)
    return std::nullopt;
  if (!Op->getRegClass().empty() && containsCursor(Op->getRegClass(), Cursor))
    return createClassName(Op->getRegClass());
  if (!Op->getSubReg().empty() && containsCursor(Op->getSubReg(), Cursor))
    return TableGenName{{NameKind::SubRegisterIndex}, Op->getSubReg().str()};
  if (StringRef Index = Op->Text; Index.consume_front("%subreg."))
    return TableGenName{{NameKind::SubRegisterIndex}, Index.str()};
  return std::nullopt;
}

/// Finds the `class: gpr` of an entry of `registers:`, and the value of the IR
/// attribute `"target-features"` or `"target-cpu"`.
static std::optional<TableGenName> findKeyValueAt(StringRef Line,
                                                  size_t Column) {
  auto IsNameChar = [](char C) {
    return llvm::isAlnum(C) || C == '_' || C == '-' || C == '.';
  };
  StringRef Prefix = Line.take_front(Column);
  while (!Prefix.empty() && IsNameChar(Prefix.back()))
    Prefix = Prefix.drop_back();
  const StringRef Name = Line.drop_front(Prefix.size()).take_while(IsNameChar);
  if (Name.empty())
    return std::nullopt;
  if (Prefix.rtrim(" '\"").ends_with("class:"))
    return createClassName(Name);
  const StringRef Attribute = Prefix.rsplit('"').first;
  if (Attribute.ends_with("\"target-features\"="))
    return TableGenName{{NameKind::Feature}, Name.ltrim('-').str()};
  if (Attribute.ends_with("\"target-cpu\"="))
    return TableGenName{{NameKind::CPU}, Name.str()};
  return std::nullopt;
}

std::optional<TableGenName> findTableGenNameAt(const SourceFile &File,
                                               Position Pos) {
  const Section &S = File.getSectionAt(Pos.Line);
  if (auto Name = findOperandNameAt(*S.Doc, S.getCursor(Pos)))
    return Name;
  if (std::optional<Reference> Ref = findReferenceAt(File, Pos)) {
    if (Ref->getSymbol().Kind != SymbolKind::Opcode)
      return std::nullopt;
    return TableGenName{{NameKind::Opcode}, Ref->getSymbol().Name.str()};
  }
  if (auto Name = findRunLineNameAt(File, Pos))
    return Name;
  return findKeyValueAt(File.getLine(Pos.Line), Pos.Column);
}

/// Returns the range of the token at \p Cursor in \p Text, the file at \p Path.
static WorkspaceSearchResult
createTokenResult(const std::string &Path, StringRef Text, const char *Cursor) {
  const StringRef Line = getEnclosingLine(Text, Cursor);
  uint32_t LineNumber = 0;
  for (size_t Offset = 0;
       (Offset = Text.find('\n', Offset)) < size_t(Cursor - Text.begin());
       ++Offset)
    ++LineNumber;
  StringRef Remaining = sliceBetween(Cursor, Line.end());
  const uint32_t Begin = Cursor - Line.begin(),
                 End = Begin + takeTableGenToken(Remaining).size();
  return {Path,
          {{LineNumber, Begin}, {LineNumber, End}},
          Line.take_front(End).str()};
}

/// Returns the position in \p NewText that corresponds to \p OldCursor in \p
/// OldText: in the nearest identical line. Returns null if there is none.
static const char *relocateCursor(StringRef OldText, const char *OldCursor,
                                  StringRef NewText) {
  const StringRef OldLine = getEnclosingLine(OldText, OldCursor);
  const char *Best = nullptr;
  auto GetDistance = [&](const char *LineBegin) {
    return std::abs((LineBegin - NewText.begin()) -
                    (OldLine.begin() - OldText.begin()));
  };
  for (StringRef Remaining = NewText; !Remaining.empty();)
    if (const StringRef Line = takeLine(Remaining);
        Line == OldLine &&
        (!Best || GetDistance(Line.begin()) < GetDistance(Best)))
      Best = Line.begin();
  return Best ? Best + (OldCursor - OldLine.begin()) : nullptr;
}

static std::vector<WorkspaceSearchResult>
locateDefinition(const TableGenDefinition &Definition,
                 const TableGenFacts &Facts) {
  std::vector<WorkspaceSearchResult> Results;
  for (TableGenLocation Location : llvm::reverse(Definition.Locations)) {
    const auto &[Path, OldText] = Facts.Records->getFile(Location);
    StringRef Text = OldText;
    const char *Cursor = Text.substr(Location.Offset).begin();
    // The records may be those of an earlier version of the file.
    std::optional<std::unique_ptr<llvm::MemoryBuffer>> Buffer;
    if (!Facts.ErrorMessage.empty())
      Buffer = llvm::expectedToOptional(readFile(Path));
    if (Buffer) {
      Text = (*Buffer)->getBuffer();
      Cursor = relocateCursor(OldText, Cursor, Text);
    }
    if (Cursor)
      Results.push_back(createTokenResult(Path, Text, Cursor));
  }
  return Results;
}

/// Returns each `def` whose name is literally \p Name, in files that TableGen
/// cannot parse.
static std::vector<WorkspaceSearchResult>
findLiteralDefs(const TableGenTarget &Target, StringRef BackendName,
                const TableGenName &Name, const AnalysisContext &Ctx) {
  std::string Directory = llvm::sys::path::parent_path(Target.MainPath).str();
  if (Directory.empty())
    Directory = (Target.Checkout + "/lib/Target/" + BackendName).str();
  if (!llvm::sys::fs::is_directory(Directory))
    Directory = Target.Checkout + "/lib/Target";
  std::vector<std::string> Paths = listFilesRecursively(Directory, ".td", Ctx);
  llvm::append_range(
      Paths, listFilesRecursively(Target.Checkout + "/include/llvm/Target",
                                  ".td", Ctx));

  const bool IgnoresCase = Name.Kinds.front() == NameKind::RegisterClass;
  std::vector<WorkspaceSearchResult> Defs;
  for (const std::string &Path : Paths) {
    const auto Buffer = llvm::expectedToOptional(readFile(Path));
    const StringRef Text = Buffer ? (*Buffer)->getBuffer() : "";
    if (Ctx.isCancelled() || !(IgnoresCase || Text.contains(Name.Name)))
      continue;
    for (const TableGenStatement &Statement : parseTableGenOutline(Text))
      if (Statement.Kind == TableGenStatement::Def &&
          Statement.HasLiteralName && Statement.EnclosingMulticlass.empty() &&
          (IgnoresCase ? Statement.Name.equals_insensitive(Name.Name)
                       : Statement.Name == Name.Name))
        Defs.push_back(createTokenResult(Path, Text, Statement.Name.begin()));
  }
  return Defs;
}

llvm::Expected<std::vector<WorkspaceSearchResult>>
findTableGenDefs(const Workspace &WS, const SourceFile &File,
                 const TableGenName &Name, const AnalysisContext &Ctx) {
  AnalysisContext RunCtx = Ctx;
  if (Name.RunLineNumber)
    RunCtx.UserOverrides.RunLineNumber = Name.RunLineNumber;
  const TargetInfo Info(File, RunCtx);
  const TableGenTarget Target = Info.findTableGenTarget(WS.Directories);
  std::vector<WorkspaceSearchResult> Defs;
  if (Target.Checkout.empty())
    return Defs;

  const TableGenFacts Facts = getTableGenFacts(Target, Ctx);
  for (NameKind Kind : Name.Kinds)
    if (Facts.Records && Defs.empty())
      if (const auto *Definition =
              Facts.Records->findDefinition(Kind, Name.Name))
        Defs = locateDefinition(*Definition, Facts);
  if (Defs.empty() && (!Facts.Records || !Facts.ErrorMessage.empty()))
    Defs = findLiteralDefs(Target, Info.getEmbeddedTables().BackendName, Name,
                           Ctx);
  if (Defs.empty() && !Facts.ErrorMessage.empty())
    return llvm::createStringError(Facts.ErrorMessage);
  return Defs;
}

} // namespace mirls
