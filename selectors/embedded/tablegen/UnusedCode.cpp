#include "selectors/embedded/tablegen/UnusedCode.h"
#include "mirlib/support/Text.h"
#include "mirlib/syntax/TableGenOutline.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <ranges>

namespace mirls {

/// Returns \p Classes, their subclasses, and the multiclasses that instantiate
/// any of them.
static llvm::SetVector<StringRef>
findProducersOfClasses(ArrayRef<std::vector<TableGenStatement>> Outlines,
                       ArrayRef<StringRef> Classes) {
  llvm::StringMap<std::vector<StringRef>> Users;
  for (const TableGenStatement &Statement : std::views::join(Outlines))
    for (StringRef Parent : Statement.ParentClasses)
      if (Statement.Kind == TableGenStatement::Class ||
          Statement.Kind == TableGenStatement::Multiclass)
        Users[Parent].push_back(Statement.Name);
      else if (!Statement.EnclosingMulticlass.empty())
        Users[Parent].push_back(Statement.EnclosingMulticlass);
  llvm::SetVector<StringRef> Producers(Classes.begin(), Classes.end());
  for (size_t I = 0; I < Producers.size(); ++I)
    Producers.insert_range(Users[Producers[I]]);
  return Producers;
}

/// Returns whether \p Statement of \p FileText has neither a name nor a body.
static bool isAnonymousWithoutBody(const TableGenStatement &Statement,
                                   StringRef FileText) {
  StringRef Header = Statement.Text,
            Remaining = sliceBetween(Header.end(), FileText.end());
  takeTableGenToken(Header);
  return takeTableGenToken(Header) == ":" &&
         takeTableGenToken(Remaining) == ";";
}

/// Appends the `T` of each `defset list<T>` in \p Text. Other records can use
/// an anonymous record through such a list.
static void appendDefsetClasses(StringRef Text,
                                std::vector<StringRef> &Classes) {
  while (!(Text = Text.split("defset").second).empty())
    if (StringRef Remaining = Text; takeTableGenToken(Remaining) == "list" &&
                                    takeTableGenToken(Remaining) == "<")
      Classes.push_back(takeTableGenToken(Remaining));
}

/// Overwrites \p Slice of \p File with \p Replacement and spaces, if it fits.
static void overwriteSlice(TableGenFile &File, StringRef Slice,
                           StringRef Replacement) {
  char *Begin = File.Text.data() + (Slice.data() - File.Text.data());
  if (Replacement.size() <= Slice.size())
    std::fill(llvm::copy(Replacement, Begin), Begin + Slice.size(), ' ');
}

/// Removes the group that starts \p Remaining, such as `<a, b<c>>`, if it opens
/// with \p Open.
static void skipBracketGroup(StringRef &Remaining, StringRef Open,
                             StringRef Close) {
  StringRef Lookahead = Remaining;
  if (takeTableGenToken(Lookahead) != Open)
    return;
  for (unsigned Depth = 1; Depth && !Lookahead.empty();) {
    const StringRef Token = takeTableGenToken(Lookahead);
    Depth += (Token == Open) - (Token == Close);
  }
  Remaining = Lookahead;
}

/// Replaces each `!instances<T>(regex)` in \p Text, which sorts all records,
/// with an empty list.
static void eraseInstanceLists(TableGenFile &File, StringRef Text) {
  constexpr StringRef Operator = "!instances";
  for (size_t Offset; (Offset = Text.find(Operator)) != StringRef::npos;) {
    const StringRef Start = Text.drop_front(Offset);
    Text = Start.drop_front(Operator.size());
    const char *TypeBegin = Text.begin();
    skipBracketGroup(Text, "<", ">");
    const std::string EmptyList =
        "[]" + sliceBetween(TypeBegin, Text.begin()).str();
    skipBracketGroup(Text, "(", ")");
    overwriteSlice(File, sliceBetween(Start.begin(), Text.begin()), EmptyList);
  }
}

/// Erases each `let TSFlags{...} = ...;`.
static void eraseFlagAssignments(TableGenFile &File) {
  constexpr StringRef Start = "let TSFlags{";
  for (size_t Offset = 0;
       (Offset = StringRef(File.Text).find(Start, Offset)) != StringRef::npos;
       Offset += Start.size()) {
    // The match may be in a comment, which ends with its line.
    StringRef Text = StringRef(File.Text).drop_front(Offset);
    StringRef Line = takeLine(Text), Token;
    const char *Begin = Line.begin();
    do
      Token = takeTableGenToken(Line);
    while (!Token.empty() && Token != ";" && Token != "in");
    if (Token == ";")
      overwriteSlice(File, sliceBetween(Begin, Token.end()), "");
  }
}

/// Returns the subclasses of `Sched` that derive from nothing else.
static llvm::StringSet<>
findSchedulingClasses(ArrayRef<std::vector<TableGenStatement>> Outlines) {
  llvm::StringSet<> Classes = {"Sched"};
  for (size_t OldSize = 0;
       std::exchange(OldSize, Classes.size()) != Classes.size();)
    for (const TableGenStatement &Statement : std::views::join(Outlines))
      if (Statement.Kind == TableGenStatement::Class &&
          Statement.ParentClasses.size() == 1 &&
          Classes.contains(Statement.ParentClasses.front()))
        Classes.insert(Statement.Name);
  return Classes;
}

static void eraseSchedulingParents(TableGenFile &File,
                                   const TableGenStatement &Statement,
                                   const llvm::StringSet<> &SchedulingClasses) {
  for (StringRef Parent : Statement.ParentClasses) {
    if (!SchedulingClasses.contains(Parent))
      continue;
    StringRef Remaining = sliceBetween(Parent.end(), Statement.Text.end());
    skipBracketGroup(Remaining, "<", ">");
    overwriteSlice(File, sliceBetween(Parent.begin(), Remaining.begin()),
                   "Sched<[]>");
  }
}

void eraseUnusedTableGenCode(llvm::MutableArrayRef<TableGenFile> Files,
                             ArrayRef<StringRef> UsedClasses) {
  std::vector<std::vector<TableGenStatement>> Outlines;
  std::vector<StringRef> Classes = UsedClasses.vec();
  for (const TableGenFile &File : Files) {
    Outlines.push_back(parseTableGenOutline(File.Text));
    appendDefsetClasses(File.Text, Classes);
  }
  const llvm::SetVector<StringRef> Producers =
      findProducersOfClasses(Outlines, Classes);
  const llvm::StringSet<> SchedulingClasses = findSchedulingClasses(Outlines);
  auto IsProducer = [&](StringRef Class) { return Producers.contains(Class); };
  for (auto [File, Outline] : llvm::zip_equal(Files, Outlines)) {
    for (const TableGenStatement &Statement : Outline) {
      if (Statement.Kind != TableGenStatement::Def &&
          Statement.Kind != TableGenStatement::Defm)
        continue;
      if (llvm::any_of(Statement.ParentClasses, IsProducer))
        eraseSchedulingParents(File, Statement, SchedulingClasses);
      else if (isAnonymousWithoutBody(Statement, File.Text))
        // A statement must remain: it may be the body of a `let` or an `if`.
        overwriteSlice(File, Statement.Text, R"(assert 1,"")");
      else
        eraseInstanceLists(File, Statement.Text);
    }
    eraseFlagAssignments(File);
  }
}

} // namespace mirls
