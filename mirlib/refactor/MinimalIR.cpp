#include "mirlib/refactor/MinimalIR.h"
#include "mirlib/source/IRSlice.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/YAMLParser.h"
#include <deque>

namespace mirls {

/// Pointers are opaque, so the declaration needs no signature, but dso_local
/// affects how the function is addressed.
static std::string formatDeclaration(const IREntity &Function) {
  const bool IsLocal = llvm::any_of(
      llvm::split(sliceBetween(Function.Text.begin(), Function.Name.begin()),
                  ' '),
      [](StringRef Word) {
        return llvm::is_contained(
            {"dso_local", "internal", "private", "hidden", "protected"}, Word);
      });
  return formatv("declare {0}void {1}()", IsLocal ? "dso_local " : "",
                 Function.Name);
}

/// Removes the indentation of the closing brace of \p Entity from its lines.
static std::string formatUnindented(const IREntity &Entity) {
  const StringRef LastLine = Entity.Text.rsplit('\n').second;
  const StringRef Indent =
      LastLine.trim() == "}" ? LastLine.take_while(isBlank) : "";
  std::string Text;
  for (StringRef Remaining = Entity.Text; !Remaining.empty();) {
    StringRef Line = takeLine(Remaining);
    Line.consume_front(Indent);
    Text += Line.str() + "\n";
  }
  return Text;
}

/// Counts the occurrences of each `%name` and `#0` in \p Texts.
static llvm::StringMap<size_t> countLocalNames(ArrayRef<std::string> Texts) {
  llvm::StringMap<size_t> Counts;
  for (StringRef Text : Texts)
    while (!(Text = Text.substr(Text.find_first_of("%#"))).empty()) {
      const StringRef Rest = Text.drop_front();
      const size_t Size = Rest.starts_with("\"")
                              ? Rest.find('"', 1) + 1
                              : Rest.take_while(isIdentifierChar).size();
      ++Counts[Text.take_front(1 + Size)];
      Text = Rest;
    }
  return Counts;
}

/// Whether \p Entity defines an attribute group or a named type that occurs
/// nowhere else.
static bool isUnusedDefinition(const IREntity &Entity,
                               const llvm::StringMap<size_t> &Counts) {
  StringRef Name = Entity.Text.split(" =").first;
  return (Name.consume_front("attributes ") || Entity.Kind == IREntity::Type) &&
         Counts.lookup(Name) == 1;
}

std::string extractMinimalIR(const SourceFile &File, const Document &IR,
                             ArrayRef<std::string> Names) {
  std::deque<Document> Stubs;
  std::vector<const Document *> Functions;
  llvm::StringSet<> Spellings;
  for (const std::string &Name : Names) {
    const Section *Function = File.findFunction(Name);
    Functions.push_back(
        Function ? Function->Doc.get()
                 : &Stubs.emplace_back("name: \"" + llvm::yaml::escape(Name) +
                                       "\"\n"));
    Spellings.insert(SymbolName{SymbolKind::Global, Name, {}}.getSpelling());
  }
  const Document Slice(sliceIR(IR, Functions));
  const ArrayRef<IREntity> Entities = Slice.getIR().Entities;
  // An alias and a blockaddress cannot refer to a declaration.
  const bool NeedsDefinitions =
      llvm::any_of(Entities, [](const IREntity &Entity) {
        return Entity.Text.contains("blockaddress(") ||
               (Entity.Kind == IREntity::Global &&
                (Entity.Text.contains(" alias ") ||
                 Entity.Text.contains(" ifunc ")));
      });

  std::vector<std::string> Texts;
  for (const IREntity &Entity : Entities)
    Texts.push_back(Entity.Kind == IREntity::Definition && !NeedsDefinitions &&
                            !Spellings.contains(Entity.Name)
                        ? formatDeclaration(Entity) + "\n"
                        : formatUnindented(Entity));
  for (const Document *Function : Functions)
    Texts.push_back(Function->getText().str());

  const llvm::StringMap<size_t> Counts = countLocalNames(Texts);
  std::string Result;
  const IREntity *PreviousEntity = nullptr;
  for (auto [Entity, Text] : llvm::zip(Entities, Texts)) {
    if (Entity.Text.starts_with("source_filename") ||
        Entity.Text.starts_with("target") || isUnusedDefinition(Entity, Counts))
      continue;
    if (PreviousEntity && PreviousEntity->Kind != Entity.Kind)
      Result += '\n';
    Result += Text;
    PreviousEntity = &Entity;
  }
  return Result;
}

std::string formatIRSection(StringRef IR) {
  IR = IR.trim();
  if (IR.empty())
    return "";
  std::string Text = "--- |\n";
  while (!IR.empty()) {
    const StringRef Line = takeLine(IR);
    Text += (Line.empty() ? "" : "  ") + Line.str() + "\n";
  }
  return Text + "...\n";
}

std::string removePrinterArtifacts(StringRef Text) {
  std::string Result;
  bool HasPendingBlankLine = false;
  while (!Text.empty()) {
    StringRef Line = takeLine(Text);
    if (Line.ltrim().starts_with("; Function Attrs: ") ||
        Line.ltrim().starts_with("; ModuleID = "))
      continue;
    Line = Line.split(" ; preds = ").first.rtrim();
    if (Line.empty()) {
      HasPendingBlankLine = !Result.empty();
      continue;
    }
    if (std::exchange(HasPendingBlankLine, false) && !isDocumentEnd(Line))
      Result += '\n';
    Result += Line.str() + "\n";
  }
  return Result;
}

} // namespace mirls
