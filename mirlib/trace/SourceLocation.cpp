#include "mirlib/trace/SourceLocation.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

/// Bounds the chains of scopes and of inlined calls, which can be cyclic in an
/// invalid file.
constexpr int MaxMetadataChainLength = 256;

/// Returns the value of the field \p Name of the specialized metadata \p Node,
/// or an empty string.
static StringRef findNodeField(StringRef Node, StringRef Name) {
  int Depth = 0;
  bool IsInString = false;
  size_t FieldBegin = 0;
  for (auto [Pos, C] : llvm::enumerate(Node)) {
    IsInString ^= C == '"';
    if (IsInString)
      continue;
    if (Depth == 1 && (C == ',' || C == ')')) {
      const auto [Key, Value] = Node.slice(FieldBegin, Pos).split(':');
      if (Key.trim() == Name)
        return Value.trim();
      if (C == ')')
        break;
    }
    Depth += (C == '(') - (C == ')');
    if (Depth == 1 && (C == ',' || C == '('))
      FieldBegin = Pos + 1;
  }
  return {};
}

static std::string readStringField(StringRef Node, StringRef Name) {
  std::string Text;
  for (StringRef Rest = findNodeField(Node, Name).trim('"'); !Rest.empty();) {
    uint8_t Byte = 0;
    const bool IsHexEscape = Rest.size() >= 3 && Rest[0] == '\\' &&
                             llvm::tryGetHexFromNibbles(Rest[1], Rest[2], Byte);
    Text += IsHexEscape ? char(Byte) : Rest.front();
    Rest = Rest.drop_front(IsHexEscape ? 3 : Rest.starts_with("\\\\") ? 2 : 1);
  }
  return Text;
}

DebugLocationReader::DebugLocationReader(const SourceFile &File) {
  if (const Section *IR = File.getIRSection())
    for (const IREntity &Entity : (*IR)->getIR().Entities)
      if (const size_t Pos = Entity.Kind == IREntity::Metadata
                                 ? Entity.Text.find("!DI")
                                 : StringRef::npos;
          Pos != StringRef::npos)
        NodesByName[Entity.Name] = Entity.Text.drop_front(Pos);
}

/// \p Reference starts with a node's number or with an inline node.
StringRef DebugLocationReader::resolveNode(StringRef Reference) const {
  Reference.consume_front("distinct ");
  if (Reference.starts_with("!DI"))
    return Reference;
  return NodesByName.lookup(Reference.take_while(
      [](char C) { return C == '!' || llvm::isDigit(C); }));
}

/// \p Node is a DILocation, or a DISubprogram, which is its own scope.
SourceLocation DebugLocationReader::readLocation(StringRef Node) const {
  SourceLocation Location;
  findNodeField(Node, "line").getAsInteger(10, Location.Line);
  findNodeField(Node, "column").getAsInteger(10, Location.Column);
  for (int Depth = 0; !Node.empty() && Depth < MaxMetadataChainLength;
       ++Depth, Node = resolveNode(findNodeField(Node, "scope"))) {
    if (Location.File.empty()) {
      const StringRef FileNode = resolveNode(findNodeField(Node, "file"));
      Location.File = readStringField(FileNode, "filename");
      Location.Directory = readStringField(FileNode, "directory");
    }
    if (Node.starts_with("!DISubprogram")) {
      Location.Function = readStringField(Node, "name");
      break;
    }
  }
  return Location;
}

InliningChain DebugLocationReader::readInstrLocation(const FunctionTrace &Trace,
                                                     Origin Source) const {
  InliningChain Chain;
  if (!isSourceInstr(Source))
    return Chain;
  const StringRef Text = Trace.SourceInstrs[Source];
  StringRef Reference = Text.rsplit(" !dbg ").second;
  if (Reference.empty())
    Reference = Text.rsplit("debug-location ").second;
  for (StringRef Node = resolveNode(Reference.ltrim());
       !Node.empty() && Chain.size() < MaxMetadataChainLength;
       Node = resolveNode(findNodeField(Node, "inlinedAt")))
    Chain.push_back(readLocation(Node));
  // Line 0 stands for code that was merged from several lines.
  if (!Chain.empty() && Chain.front().Line == 0)
    Chain.clear();
  return Chain;
}

InliningChain DebugLocationReader::findLocation(const FunctionTrace &Trace,
                                                const Listing &Code,
                                                uint32_t Index) const {
  if (!hasDebugInfo())
    return {};
  InliningChain Chain = readInstrLocation(Trace, Code.Origins[Index]);
  return Chain.empty() ? readInstrLocation(Trace, Code.LocationOrigins[Index])
                       : Chain;
}

} // namespace mirls
