// Indexes the symbols of the embedded IR that MIR can reference.

#include "mirlib/index/DocumentIndex.h"
#include "mirlib/syntax/IR.h"
#include "llvm/ADT/DenseSet.h"

namespace mirls {

namespace {

class IRIndexer {
public:
  DocumentIndex run(const IRModule &Module);

private:
  void addEntity(const IREntity &Entity);

  DocumentIndex Index;
  llvm::DenseSet<StringRef> TypeNames;
};

} // namespace

static bool isAssigned(StringRef Name, const IREntity &Entity) {
  return sliceBetween(Name.end(), Entity.Text.end()).ltrim().starts_with("=");
}

/// A name is the last token of a parameter. A named type is followed by more
/// tokens, or preceded by `(` or `,`.
static bool isParameterName(StringRef Name, const IREntity &Entity) {
  StringRef TextBefore =
      sliceBetween(Entity.Text.begin(), Name.begin()).rtrim();
  StringRef TextAfter = sliceBetween(Name.end(), Entity.Text.end()).ltrim();
  return !containsSlice(Entity.Body, Name) && !TextBefore.ends_with("(") &&
         !TextBefore.ends_with(",") &&
         (TextAfter.starts_with(",") || TextAfter.starts_with(")"));
}

/// Returns `@f` if \p Name is the `%b` of `blockaddress(@f, %b)`. \p Name must
/// be an element of Entity.Names.
static StringRef getBlockAddressFunction(const StringRef &Name,
                                         const IREntity &Entity) {
  if (&Name == Entity.Names.data())
    return "";
  const StringRef PreviousName = *std::prev(&Name);
  StringRef TextBefore =
      sliceBetween(Entity.Text.begin(), PreviousName.begin()).rtrim();
  return TextBefore.consume_back("(") &&
                 TextBefore.rtrim().ends_with("blockaddress")
             ? PreviousName
             : "";
}

void IRIndexer::addEntity(const IREntity &Entity) {
  const bool HasLocals = Entity.Kind == IREntity::Definition;
  StringRef Scope =
      HasLocals ? Index.canonicalizeName(Entity.Name.substr(1)) : "";
  llvm::DenseSet<StringRef> Labels;
  for (StringRef Label : Entity.Labels) {
    StringRef Name = Index.canonicalizeName(Label);
    Labels.insert(Name);
    Index.addOccurrence({SymbolKind::IRBlock, Name, Scope}, Label,
                        SymbolRole::Def);
  }

  for (const StringRef &Spelling : Entity.Names) {
    StringRef Name = Index.canonicalizeName(Spelling.drop_front());
    if (Spelling.front() != '%') {
      SymbolKind Kind =
          Spelling.front() == '@' ? SymbolKind::Global : SymbolKind::Metadata;
      Index.addOccurrence({Kind, Name, {}}, Spelling,
                          Spelling.data() == Entity.Name.data()
                              ? SymbolRole::Def
                              : SymbolRole::Use);
    } else if (StringRef FunctionName =
                   getBlockAddressFunction(Spelling, Entity);
               !FunctionName.empty()) {
      Index.addOccurrence({SymbolKind::IRBlock, Name,
                           Index.canonicalizeName(FunctionName.drop_front())},
                          Spelling, SymbolRole::Use);
    } else if (Labels.contains(Name)) {
      Index.addOccurrence({SymbolKind::IRBlock, Name, Scope}, Spelling,
                          SymbolRole::Use);
    } else if (HasLocals) {
      bool IsDef =
          isAssigned(Spelling, Entity) || isParameterName(Spelling, Entity);
      SymbolName Value = {SymbolKind::IRValue, Name, Scope};
      if (IsDef || !TypeNames.contains(Spelling) || Index.findSymbol(Value))
        Index.addOccurrence(Value, Spelling,
                            IsDef ? SymbolRole::Def : SymbolRole::Use);
    }
  }
}

DocumentIndex IRIndexer::run(const IRModule &Module) {
  for (const IREntity &Entity : Module.Entities)
    if (Entity.Kind == IREntity::Type)
      TypeNames.insert(Entity.Name);
  for (const IREntity &Entity : Module.Entities)
    addEntity(Entity);
  Index.finalize();
  return std::move(Index);
}

DocumentIndex indexIR(const IRModule &Module) {
  return IRIndexer().run(Module);
}

} // namespace mirls
