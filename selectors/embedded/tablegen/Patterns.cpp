// Summarizes selection patterns. TableGen's type inference is not in its
// installed library, so a summary has only what the records state.

#include "selectors/embedded/tablegen/Records.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mirls {

namespace {

class PatternReader {
public:
  PatternReader(const RecordKeeper &Records, RecordLocator &Locator,
                TableGenResult &Result);
  void addPatternRecord(const Record &Def);
  void addInstructionPattern(const Record &Def);

private:
  TableGenPattern &addPattern(const Record &Def, const Init *Source);
  bool collectRootNodes(const Init *Node, TableGenPattern &Pattern) const;
  bool canImportIntoGlobalISel(const Init *Node);
  uint32_t getPredicateIndex(const Record &Predicate);

  RecordLocator &Locator;
  TableGenResult &Result;
  /// The generic opcodes that are equivalent to each SDNode.
  DenseMap<const Record *, std::vector<StringRef>> GenericOpcodes;
  DenseSet<const Record *> GlobalISelComplexPatterns;
  DenseMap<const Record *, uint32_t> PredicateIndexes;
  DenseMap<const Init *, bool> ImportableNodes;
};

} // namespace

/// Returns the operator of \p Node if it is a DAG, or else its record, or null.
static const Record *getPatternOperator(const Init *Node) {
  const auto *Dag = dyn_cast<DagInit>(Node);
  return getRecordOrNull(Dag ? Dag->getOperator() : Node);
}

static ArrayRef<const Init *> getPatternOperands(const Init *Node) {
  const auto *Dag = dyn_cast<DagInit>(Node);
  return Dag ? Dag->getArgs() : ArrayRef<const Init *>();
}

static bool hasOperatorOfClass(const Init *Node, StringRef Class) {
  const Record *Operator = getPatternOperator(Node);
  return Operator && Operator->isSubClassOf(Class);
}

static bool isSetNode(const Init *Node) {
  const Record *Operator = getPatternOperator(Node);
  return Operator && Operator->getName() == "set" &&
         !getPatternOperands(Node).empty();
}

/// Returns \p Node without the type casts, such as `(i32 ...)`, around it.
static const Init *stripTypeCasts(const Init *Node) {
  while (getPatternOperands(Node).size() == 1 &&
         hasOperatorOfClass(Node, "ValueType"))
    Node = getPatternOperands(Node).front();
  return Node;
}

/// Returns the types that \p Node can have, or an empty list if it does not
/// state them.
static std::vector<std::string> getStatedTypes(const Init *Node) {
  const Record *Type = getPatternOperator(Node);
  if (!Type)
    return {};
  if (Type->isSubClassOf("RegisterOperand"))
    Type = findRecordField(*Type, "RegClass");
  if (!Type)
    return {};
  // The first list is that of a class or a type by hardware mode.
  ArrayRef<const Init *> Alternatives = getListField(*Type, "Objects");
  if (Alternatives.empty())
    Alternatives = getListField(*Type, "RegTypes");
  if (Alternatives.empty() && Type->isSubClassOf("ValueType") &&
      getIntegerField(*Type, "Size"))
    return {Type->getName().str()};
  std::vector<std::string> Types;
  for (const Init *Alternative : Alternatives) {
    std::vector<std::string> AlternativeTypes = getStatedTypes(Alternative);
    if (AlternativeTypes.empty())
      return {};
    append_range(Types, AlternativeTypes);
  }
  return Types;
}

static void appendIfAbsent(std::vector<std::string> &Names, StringRef Name) {
  if (!is_contained(Names, Name))
    Names.push_back(Name.str());
}

/// Appends the instructions that the result DAG \p Node creates.
static void collectOutputs(const Init *Node, TableGenPattern &Pattern) {
  const Record *Operator = getPatternOperator(Node);
  if (Operator && Operator->isSubClassOf("Instruction")) {
    TableGenPattern::Output Output{Operator->getName().str()};
    for (const Init *Operand : getPatternOperands(Node)) {
      Operand = stripTypeCasts(Operand);
      if (isa<IntInit>(Operand))
        Output.FixedOperands.push_back(Operand->getAsString());
      else if (hasOperatorOfClass(Operand, "Register"))
        Output.FixedOperands.push_back(
            "$" + getPatternOperator(Operand)->getName().lower());
    }
    Pattern.Outputs.push_back(std::move(Output));
  } else if (Operator && isa<DagInit>(Node)) {
    for (const Init *Fragment : getListField(*Operator, "Fragments"))
      collectOutputs(Fragment, Pattern);
  }
  for (const Init *Operand : getPatternOperands(Node))
    if (isa<DagInit>(Operand))
      collectOutputs(Operand, Pattern);
}

/// Returns the name of the accessor that TableGen generates for \p Feature.
static std::string getAccessorName(const Record &Feature) {
  std::string Name = getStringField(Feature, "FieldName").str();
  if (Name.empty() || getStringField(Feature, "Value") != "true")
    return "";
  Name[0] = toLower(Name[0]);
  return Name;
}

static std::string formatAssemblerCondition(const Init *Node) {
  const Record *Operator = getPatternOperator(Node);
  if (!Operator)
    return "unknown()";
  if (!isa<DagInit>(Node))
    return "Subtarget->" + getAccessorName(*Operator) + "()";
  const auto Operands =
      to_vector(map_range(getPatternOperands(Node), formatAssemblerCondition));
  return (Operator->getName() == "not" ? "!(" : "(") +
         join(Operands, Operator->getName() == "any_of" ? " || " : " && ") +
         ")";
}

/// Prints \p Dag, with `Class<...>` for each anonymous instance of a class.
static std::string formatPatternDag(const Init &Dag) {
  const std::string Printed = Dag.getAsString();
  std::string Text;
  StringRef Remaining = Printed;
  for (size_t Begin;
       (Begin = Remaining.find("anonymous_")) != StringRef::npos;) {
    Text += Remaining.take_front(Begin);
    Remaining = Remaining.drop_front(Begin);
    const StringRef Name = takeTableGenToken(Remaining);
    const Record *Def = Dag.getRecordKeeper().getDef(Name);
    if (Def && !Def->getDirectSuperClasses().empty())
      Text +=
          Def->getDirectSuperClasses().front().first->getName().str() + "<...>";
    else
      Text += Name;
  }
  return Text + Remaining.str();
}

PatternReader::PatternReader(const RecordKeeper &Records,
                             RecordLocator &Locator, TableGenResult &Result)
    : Locator(Locator), Result(Result) {
  for (const Record *Def :
       Records.getAllDerivedDefinitionsIfDefined("GINodeEquiv"))
    for (StringRef Field : {"I", "IfSignExtend", "IfZeroExtend",
                            "IfFloatingPoint", "IfConvergent"})
      if (const Record *Opcode = findRecordField(*Def, Field))
        GenericOpcodes[findRecordField(*Def, "Node")].push_back(
            Opcode->getName());
  for (const Record *Def :
       Records.getAllDerivedDefinitionsIfDefined("GIComplexPatternEquiv"))
    GlobalISelComplexPatterns.insert(findRecordField(*Def, "SelDAGEquivalent"));
}

uint32_t PatternReader::getPredicateIndex(const Record &Predicate) {
  auto [It, IsNew] =
      PredicateIndexes.try_emplace(&Predicate, Result.Predicates.size());
  if (IsNew) {
    const auto *Dag = findFieldValue<DagInit>(Predicate, "AssemblerCondDag");
    Result.Predicates.push_back({Predicate.getName().str(),
                                 getStringField(Predicate, "CondString").str(),
                                 Dag ? formatAssemblerCondition(Dag) : ""});
  }
  return It->second;
}

/// Returns false if the root of \p Node can be any operation.
bool PatternReader::collectRootNodes(const Init *Node,
                                     TableGenPattern &Pattern) const {
  Node = stripTypeCasts(Node);
  const Record *Operator = getPatternOperator(Node);
  if (!Operator)
    return false;
  if (Operator->isSubClassOf("PatFrags"))
    return all_of(getListField(*Operator, "Fragments"),
                  [&](const Init *Fragment) {
                    return collectRootNodes(Fragment, Pattern);
                  });
  if (Operator->isSubClassOf("Intrinsic")) {
    appendIfAbsent(Pattern.RootNodes, Operator->getName());
    appendIfAbsent(Pattern.GenericOpcodes, "G_INTRINSIC");
    return true;
  }
  if (!Operator->isSubClassOf("SDNode"))
    return false;
  appendIfAbsent(Pattern.RootNodes, Operator->getName());
  if (auto It = GenericOpcodes.find(Operator); It != GenericOpcodes.end())
    for (StringRef Opcode : It->second)
      appendIfAbsent(Pattern.GenericOpcodes, Opcode);
  return true;
}

/// Returns false if \p Node needs an operation or a complex pattern that has no
/// equivalent in GlobalISel.
bool PatternReader::canImportIntoGlobalISel(const Init *Node) {
  if (auto It = ImportableNodes.find(Node); It != ImportableNodes.end())
    return It->second;
  auto CanImport = [&](const Init *Operand) {
    return canImportIntoGlobalISel(Operand);
  };
  bool IsImportable = all_of(getPatternOperands(Node), CanImport);
  if (const Record *Operator = getPatternOperator(Node)) {
    if (Operator->isSubClassOf("ComplexPattern"))
      IsImportable &= GlobalISelComplexPatterns.contains(Operator);
    else if (Operator->isSubClassOf("PatFrags"))
      IsImportable &= any_of(getListField(*Operator, "Fragments"), CanImport);
    // An SDNode without operands, such as `timm`, is imported as an operand.
    else if (Operator->isSubClassOf("SDNode") &&
             !getPatternOperands(Node).empty())
      IsImportable &= GenericOpcodes.contains(Operator);
  }
  return ImportableNodes[Node] = IsImportable;
}

/// Returns whether \p Node has an operation or a complex pattern as an operand.
/// FastISel's tables have no such pattern.
static bool hasNestedOperation(const Init *Node) {
  return any_of(getPatternOperands(Node), [](const Init *Operand) {
    Operand = stripTypeCasts(Operand);
    return !getPatternOperands(Operand).empty() ||
           hasOperatorOfClass(Operand, "ComplexPattern");
  });
}

TableGenPattern &PatternReader::addPattern(const Record &Def,
                                           const Init *Source) {
  TableGenPattern &Pattern = Result.Patterns.emplace_back();
  Pattern.Locations = Locator.getLocations(Def);
  Pattern.Text = formatPatternDag(*Source);
  const Init *Root =
      isSetNode(Source) ? getPatternOperands(Source).back() : Source;
  Pattern.ValueTypes = getStatedTypes(Root);
  if (Pattern.ValueTypes.empty() && isSetNode(Source))
    Pattern.ValueTypes = getStatedTypes(getPatternOperands(Source).front());
  if (!collectRootNodes(Root, Pattern)) {
    Pattern.RootNodes.clear();
    Pattern.GenericOpcodes.clear();
  }
  if (Pattern.RootNodes == NameList{"st"} && !getPatternOperands(Root).empty())
    Pattern.ValueTypes = getStatedTypes(getPatternOperands(Root).front());
  for (const Init *Element : getListField(Def, "Predicates"))
    if (const Record *Predicate = getRecordOrNull(Element))
      Pattern.Predicates.push_back(getPredicateIndex(*Predicate));
  Pattern.IsInGlobalISel =
      !getBitField(Def, "GISelShouldIgnore") && canImportIntoGlobalISel(Root);
  Pattern.IsInFastISel = !hasNestedOperation(stripTypeCasts(Root));
  return Pattern;
}

/// `null_frag` disables a pattern.
static bool containsNullFragment(const Init *Node) {
  const Record *Operator = getPatternOperator(Node);
  return (Operator && Operator->getName() == "null_frag") ||
         any_of(getPatternOperands(Node), containsNullFragment);
}

void PatternReader::addPatternRecord(const Record &Def) {
  const auto *Source = findFieldValue<DagInit>(Def, "PatternToMatch");
  const ArrayRef<const Init *> Results = getListField(Def, "ResultInstrs");
  if (!Source || Results.empty() || containsNullFragment(Source))
    return;
  TableGenPattern &Pattern = addPattern(Def, Source);
  for (const Init *ResultDag : Results) {
    Pattern.Text += " -> " + formatPatternDag(*ResultDag);
    collectOutputs(ResultDag, Pattern);
  }
}

void PatternReader::addInstructionPattern(const Record &Def) {
  const ArrayRef<const Init *> Sources = getListField(Def, "Pattern");
  if (!Sources.empty() && !containsNullFragment(Sources.front()))
    addPattern(Def, Sources.front()).Outputs.push_back({Def.getName().str()});
}

void collectPatternRecords(const RecordKeeper &Records, RecordLocator &Locator,
                           TableGenResult &Result) {
  PatternReader Reader(Records, Locator, Result);
  for (const Record *Def :
       Records.getAllDerivedDefinitionsIfDefined("Instruction"))
    Reader.addInstructionPattern(*Def);
  for (const Record *Def : Records.getAllDerivedDefinitionsIfDefined("Pattern"))
    Reader.addPatternRecord(*Def);
  for (const Record *Def :
       Records.getAllDerivedDefinitionsIfDefined("SubtargetFeature"))
    if (std::string Accessor = getAccessorName(*Def); !Accessor.empty()) {
      // An accessor that several features set belongs to none of them.
      auto [It, IsNew] = Result.FeatureAccessors.try_emplace(
          Accessor, getStringField(*Def, "Name"));
      if (!IsNew)
        It->second.clear();
    }
}

} // namespace mirls
