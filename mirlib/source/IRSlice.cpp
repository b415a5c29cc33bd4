#include "mirlib/source/IRSlice.h"
#include "mirlib/source/IRVersions.h"

namespace mirls {

namespace {

/// Maps names to IR entities. It is computed once per version of the IR.
struct EntityTable {
  llvm::DenseMap<StringRef, const IREntity *> EntitiesByName;
  /// The entities that are always kept, because no indexed name references
  /// them.
  std::vector<const IREntity *> RequiredEntities;
  /// The entities with quoted names, whose spelling may differ between
  /// occurrences.
  llvm::StringMap<const IREntity *> EntitiesByCanonicalName;
};

class IRSlicer {
public:
  explicit IRSlicer(const Document &IR);

  void keepRequiredEntities();
  void keepFunction(const Document &Function);
  void keepDefinition(const IREntity &Definition);
  void keepEntity(const IREntity *Entity);

  /// Adds all that the kept entities reference, and returns them in source
  /// order.
  ArrayRef<const IREntity *> collectEntities();
  SmallVector<StringRef, 2> getKeptSlices(const IREntity &Entity) const;
  /// Returns the text of collectEntities(), each after a space.
  std::string buildText();
  CacheKey computeHash();

private:
  const IREntity *findEntity(StringRef Spelling) const;

  std::shared_ptr<const EntityTable> Table;
  llvm::DenseSet<const IREntity *> VisitedEntities, FunctionsWithBodies;
  std::vector<const IREntity *> KeptEntities;
  bool ShouldKeepAllBodies = false;
};

} // namespace

static std::string getCanonicalName(StringRef Spelling) {
  DocumentIndex TempIndex;
  return (Spelling.take_front() +
          TempIndex.canonicalizeName(Spelling.drop_front()))
      .str();
}

static EntityTable buildEntityTable(const IRModule &Module) {
  EntityTable Table;
  Table.EntitiesByName.reserve(Module.Entities.size());
  for (const IREntity &Entity : Module.Entities) {
    const bool IsNamedMetadata =
        Entity.Kind == IREntity::Metadata &&
        (Entity.Names.empty() || Entity.Names.front() != Entity.Name);
    if (Entity.Kind == IREntity::Type || IsNamedMetadata ||
        (Entity.Kind == IREntity::Other &&
         !Entity.Text.starts_with("uselistorder")))
      Table.RequiredEntities.push_back(&Entity);
    else if (Entity.Name.contains('"'))
      Table.EntitiesByCanonicalName[getCanonicalName(Entity.Name)] = &Entity;
    else if (!Entity.Name.empty())
      Table.EntitiesByName[Entity.Name] = &Entity;
  }
  return Table;
}

IRSlicer::IRSlicer(const Document &IR)
    : Table(IR.getCache().getOrCompute<EntityTable>(
          {}, [&] { return buildEntityTable(IR.getIR()); })) {}

void IRSlicer::keepRequiredEntities() {
  for (const IREntity *Entity : Table->RequiredEntities)
    keepEntity(Entity);
}

const IREntity *IRSlicer::findEntity(StringRef Spelling) const {
  if (const IREntity *Entity = Table->EntitiesByName.lookup(Spelling))
    return Entity;
  const std::string Name = getCanonicalName(Spelling);
  const IREntity *Entity = Table->EntitiesByName.lookup(Name);
  return Entity ? Entity : Table->EntitiesByCanonicalName.lookup(Name);
}

void IRSlicer::keepEntity(const IREntity *Entity) {
  if (Entity && VisitedEntities.insert(Entity).second)
    KeptEntities.push_back(Entity);
}

void IRSlicer::keepFunction(const Document &Function) {
  ShouldKeepAllBodies |= Function.getText().contains("blockaddress");
  for (const Symbol &S : Function.getIndex().getSymbols()) {
    if (S.Kind != SymbolKind::Global && S.Kind != SymbolKind::Metadata)
      continue;
    const IREntity *Entity = findEntity(S.getSpelling());
    keepEntity(Entity);
    if (S.Kind == SymbolKind::Global && S.Name == Function.getName())
      FunctionsWithBodies.insert(Entity);
  }
}

void IRSlicer::keepDefinition(const IREntity &Definition) {
  keepEntity(&Definition);
  FunctionsWithBodies.insert(&Definition);
}

/// Returns the slices of the text of \p Entity to keep, interleaved with
/// replacement text.
SmallVector<StringRef, 2>
IRSlicer::getKeptSlices(const IREntity &Entity) const {
  if (Entity.Kind == IREntity::Definition && Entity.Body.data() &&
      !ShouldKeepAllBodies && !FunctionsWithBodies.contains(&Entity))
    return {sliceBetween(Entity.Text.begin(), Entity.Body.begin()),
            "unreachable}"};
  if (Entity.Kind != IREntity::Metadata ||
      !Entity.Text.take_front(64).contains("!DICompileUnit("))
    return {Entity.Text};

  SmallVector<StringRef, 2> Slices;
  const char *SliceBegin = Entity.Text.begin();
  for (StringRef Name : Entity.Names) {
    StringRef TextBefore = sliceBetween(SliceBegin, Name.begin()).rtrim();
    for (StringRef FieldName :
         {" enums:", " retainedTypes:", " globals:", " imports:", " macros:"})
      if (TextBefore.ends_with(FieldName)) {
        Slices.append({TextBefore, " null"});
        SliceBegin = Name.end();
      }
  }
  Slices.push_back(sliceBetween(SliceBegin, Entity.Text.end()));
  return Slices;
}

ArrayRef<const IREntity *> IRSlicer::collectEntities() {
  for (size_t I = 0; I < KeptEntities.size(); ++I) {
    const IREntity &Entity = *KeptEntities[I];
    const SmallVector<StringRef, 2> Slices = getKeptSlices(Entity);
    // A blockaddress needs the body of its function, so restart and keep all
    // bodies.
    if (!ShouldKeepAllBodies && Entity.Kind != IREntity::Metadata &&
        Slices.front().contains("blockaddress")) {
      ShouldKeepAllBodies = true;
      return collectEntities();
    }
    for (StringRef Name : Entity.Names) {
      if (Entity.Kind == IREntity::Definition && Name.begin() > Slices[0].end())
        break;
      if (!Name.starts_with("%") && llvm::any_of(Slices, [&](StringRef Slice) {
            return containsSlice(Slice, Name);
          }))
        keepEntity(findEntity(Name));
    }
  }
  llvm::sort(KeptEntities);
  return KeptEntities;
}

std::string IRSlicer::buildText() {
  std::string Text;
  for (const IREntity *Entity : collectEntities()) {
    Text += ' ';
    for (StringRef Slice : getKeptSlices(*Entity))
      Text += Slice;
    Text += '\n';
  }
  return Text;
}

CacheKey IRSlicer::computeHash() {
  CacheKey Hash;
  for (const IREntity *Entity : collectEntities())
    Hash.append(getKeptSlices(*Entity));
  return Hash;
}

std::string sliceIR(const Document &IR, ArrayRef<const Document *> Functions) {
  IRSlicer Slicer(IR);
  Slicer.keepRequiredEntities();
  for (const Document *Function : Functions)
    Slicer.keepFunction(*Function);
  // The first line sets the indent of the block scalar, and one space is the
  // minimum.
  return "--- |\n ;\n" + Slicer.buildText();
}

namespace {

/// The hashes of one version of the IR.
struct SliceHashTable {
  CacheKey RequiredEntities;
  /// Indexed by the function's name, without its sigil.
  llvm::StringMap<CacheKey> Bodies;
};

struct CachedSliceHash : CacheKey {};

} // namespace

static SliceHashTable buildSliceHashTable(const Document &IR) {
  IRSlicer Slicer(IR);
  Slicer.keepRequiredEntities();
  SliceHashTable Table{Slicer.computeHash()};
  ArrayRef<CacheKey> Bodies = getIRHashes(IR)->Bodies;
  for (const IREntity &Entity : IR.getIR().Entities)
    if (Entity.Body.data())
      Table.Bodies[StringRef(getCanonicalName(Entity.Name)).drop_front()]
          .append(Bodies.consume_front());
  return Table;
}

CacheKey hashIRSlice(const Document &IR, const Document &Function) {
  if (!isLargeIR(IR))
    return CacheKey(IR);
  const auto Hashes = getIRHashes(IR);
  if (!Hashes->AreBodiesIndependent ||
      Function.getText().contains("blockaddress"))
    return CacheKey(IR);
  const auto Table = IR.getCache().getOrCompute<SliceHashTable>(
      {}, [&] { return buildSliceHashTable(IR); });
  // Most edits are in a body, and leave this key of each other function alone.
  return *Function.getCache().getOrCompute<CachedSliceHash>(
      CacheKey(Hashes->Skeleton, Table->Bodies.lookup(Function.getName())),
      [&] {
        IRSlicer Slicer(IR);
        Slicer.keepFunction(Function);
        return CachedSliceHash{
            CacheKey(Table->RequiredEntities, Slicer.computeHash())};
      });
}

Document sliceIRInPlace(const Document &IR,
                        ArrayRef<const IREntity *> Definitions) {
  IRSlicer Slicer(IR);
  Slicer.keepRequiredEntities();
  for (const IREntity *Definition : Definitions)
    Slicer.keepDefinition(*Definition);
  // The text up to the first entity sets the indent of a block scalar.
  const IREntity &FirstEntity = IR.getIR().Entities.front();
  Slicer.keepEntity(&FirstEntity);
  std::string Text =
      sliceBetween(IR.getText().begin(), FirstEntity.Text.begin()).str();
  Position End = IR.getPosition(FirstEntity.Text.begin());
  for (const IREntity *Entity : Slicer.collectEntities())
    for (StringRef Slice : Slicer.getKeptSlices(*Entity)) {
      if (!containsSlice(Entity->Text, Slice)) {
        Text += Slice;
        End.Column += Slice.size();
        continue;
      }
      const Range Loc = IR.getRange(Slice);
      if (Loc.Begin.Line > End.Line) {
        Text.append(Loc.Begin.Line - End.Line, '\n');
        End.Column = 0;
      }
      Text.append(std::max(Loc.Begin.Column, End.Column) - End.Column, ' ');
      Text += Slice;
      End = Loc.End;
    }
  return Document(Text + '\n', IR.getLanguage());
}

/// LLVM merges the variables that it defines according to all of their uses.
static bool isMergeableGlobal(const IREntity &Entity) {
  const StringRef Header = Entity.Text.split('"').first;
  return Entity.Kind == IREntity::Global && !Header.contains(" external ") &&
         !Header.contains(" constant ");
}

/// A local function needs a landing pad only if its address is taken.
static bool mayBeAddressTaken(const IRModule &Module,
                              const IREntity &Definition) {
  const StringRef Prefix =
      sliceBetween(Definition.Text.begin(), Definition.Name.begin());
  if (!Prefix.contains("internal") && !Prefix.contains("private"))
    return false;
  return llvm::any_of(Module.Entities, [&](const IREntity &Entity) {
    return llvm::any_of(Entity.Names, [&](StringRef Name) {
      return Name == Definition.Name && *Name.end() != '(';
    });
  });
}

std::optional<CodeGenSlice> sliceIRForCodeGen(const Document &IR,
                                              const IREntity &Definition) {
  if (!getIRHashes(IR)->AreBodiesIndependent ||
      mayBeAddressTaken(IR.getIR(), Definition))
    return std::nullopt;
  IRSlicer Slicer(IR);
  Slicer.keepRequiredEntities();
  Slicer.keepDefinition(Definition);
  const ArrayRef<const IREntity *> Entities = Slicer.collectEntities();
  if (llvm::any_of(llvm::make_pointee_range(Entities), isMergeableGlobal))
    return std::nullopt;
  CodeGenSlice Slice;
  for (const IREntity &Entity :
       ArrayRef(IR.getIR().Entities.data(), &Definition))
    Slice.PrecedingFunctions +=
        Entity.Kind == IREntity::Definition &&
        !Entity.Text.starts_with("define available_externally") &&
        !llvm::binary_search(Entities, &Entity);
  Slice.Text = Slicer.buildText();
  return Slice;
}

} // namespace mirls
