#include "mirlib/syntax/Yaml.h"
#include "mirlib/support/Limits.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"
#include <climits>

namespace mirls {

static bool isQuote(char C) { return C == '\'' || C == '"'; }

static StringRef stripQuotes(StringRef Text) {
  if (Text.empty() || !isQuote(Text.front()))
    return Text;
  StringRef Content = Text.drop_front();
  Content.consume_back(Text.take_front());
  return Content;
}

StringRef YamlNode::getScalar() const {
  return Kind == Scalar ? stripQuotes(RawValue) : RawValue.take_front(0);
}

std::string YamlNode::getUnescapedScalar() const {
  StringRef ScalarText = getScalar();
  if (ScalarText.size() == RawValue.size() ||
      ScalarText.find_first_of("\\'") == StringRef::npos)
    return ScalarText.str();
  llvm::SourceMgr SM;
  SM.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
  std::string NullTerminatedText = RawValue.str();
  llvm::yaml::Stream Stream(NullTerminatedText, SM);
  llvm::SmallString<64> Storage;
  if (auto *Node = llvm::dyn_cast_if_present<llvm::yaml::ScalarNode>(
          Stream.begin()->getRoot()))
    return Node->getValue(Storage).str();
  return ScalarText.str();
}

bool YamlNode::isTrue() const {
  return llvm::yaml::parseBool(getScalar()).value_or(false);
}

const YamlNode *YamlNode::findChild(StringRef ChildKey) const {
  for (const YamlNode &Child : Children)
    if (Child.Key == ChildKey)
      return &Child;
  return nullptr;
}

ArrayRef<YamlNode> YamlNode::getEntryChildren(StringRef ChildKey) const {
  const YamlNode *Child = findChild(ChildKey);
  return Child ? ArrayRef(Child->Children) : ArrayRef<YamlNode>();
}

StringRef YamlNode::getEntryScalar(StringRef ChildKey) const {
  const YamlNode *Child = findChild(ChildKey);
  return Child ? Child->getScalar() : StringRef();
}

SmallVector<const YamlNode *, 4>
YamlNode::findPathTo(const char *Cursor) const {
  SmallVector<const YamlNode *, 4> Path;
  for (const YamlNode *Node = this;
       (Node = findNodeAt(Node->Children, Cursor));)
    Path.push_back(Node);
  return Path;
}

static bool isMarker(StringRef Line, StringRef Marker) {
  return Line.consume_front(Marker) && (Line.empty() || isBlank(Line.front()));
}

bool isDocumentStart(StringRef Line) { return isMarker(Line, "---"); }
bool isDocumentEnd(StringRef Line) { return isMarker(Line, "..."); }

bool isBlankOrYamlComment(StringRef Line) {
  Line = Line.ltrim(" \t");
  return Line.empty() || Line.front() == '#';
}

/// Returns the length of the quoted scalar at the start of \p Text. Returns 0
/// if it is not closed on the same line, so that an unterminated quote does not
/// consume later lines.
static size_t getQuotedScalarLength(StringRef Text) {
  const char Quote = Text.front();
  for (size_t I = 1; I < Text.size() && !isLineBreak(Text[I]); ++I) {
    if (Quote == '"' ? Text[I] == '\\' : Text.substr(I, 2) == "''")
      ++I;
    else if (Text[I] == Quote)
      return I + 1;
  }
  return 0;
}

/// Returns the length of the plain scalar at the start of \p Text, limited to
/// one line.
static size_t getPlainScalarLength(StringRef Text, bool IsInFlow,
                                   bool StopAtColon) {
  auto IsWordEnd = [&](size_t I) {
    return I == Text.size() || llvm::isSpace(Text[I]);
  };
  auto IsIndicator = [&](size_t I) {
    return IsInFlow && StringRef(",[]{}").contains(Text[I]);
  };
  size_t I = 0;
  for (; I < Text.size() && !isLineBreak(Text[I]) && !IsIndicator(I); ++I) {
    if (Text[I] == '#' && I > 0 && isBlank(Text[I - 1]))
      break;
    if (StopAtColon && Text[I] == ':' &&
        (IsWordEnd(I + 1) || IsIndicator(I + 1)))
      break;
  }
  return Text.take_front(I).rtrim(" \t").size();
}

/// Returns the key at the start of \p Text with its quotes, or an empty string
/// if there is none.
static StringRef getLeadingKey(StringRef Text, bool IsInFlow) {
  // YAML limits a key to 1024 characters, which also bounds the search on a
  // long line.
  Text = Text.take_front(1024);
  if (Text.empty() || StringRef("[{|>#;%").contains(Text.front()))
    return {};
  StringRef Line = takeLine(Text);
  StringRef Key =
      Line.take_front(!Line.empty() && isQuote(Line.front())
                          ? getQuotedScalarLength(Line)
                          : getPlainScalarLength(Line, IsInFlow, true));
  bool HasColon = Line.drop_front(Key.size()).ltrim(" \t").starts_with(":");
  return HasColon ? Key : StringRef();
}

/// Returns true if \p Line is the next mapping key rather than block scalar
/// content.
static bool isNextMappingKey(StringRef Line) {
  StringRef Key = stripQuotes(getLeadingKey(Line, false));
  return !Key.empty() && Key != "successors" &&
         llvm::all_of(Key, llvm::isAlnum);
}

std::optional<int> parseIndentIndicator(StringRef Header) {
  Header = Header.substr(1).ltrim("+-");
  if (Header.empty() || Header.front() < '1' || Header.front() > '9')
    return std::nullopt;
  return Header.front() - '0';
}

bool isTopLevelEntry(StringRef Line) {
  StringRef Value = Line.split(':').second.ltrim(" \t");
  // An unindented IR label is not an entry: at most a comment follows its
  // colon.
  return !Value.empty() && !Value.starts_with(";") && isNextMappingKey(Line);
}

namespace {

class YamlParser {
public:
  explicit YamlParser(StringRef Text) : Remaining(Text) {}

  YamlNode parse();

private:
  int getColumn() const { return Remaining.begin() - LineBegin; }
  bool isAtEnd() const { return Remaining.empty() || isAtEndMarker(); }
  bool isAtEndMarker() const {
    return getColumn() == 0 && Remaining.starts_with("...") &&
           isDocumentEnd(getEnclosingLine(Remaining, Remaining.begin()));
  }
  bool isAtDash() const {
    return Remaining.starts_with("-") &&
           (Remaining.size() == 1 || llvm::isSpace(Remaining[1]));
  }
  void skipLine() {
    takeLine(Remaining);
    LineBegin = Remaining.begin();
  }
  StringRef consumeChars(size_t Size) {
    StringRef Result = Remaining.take_front(Size);
    Remaining = Remaining.drop_front(Result.size());
    return Result;
  }
  bool skipToContent();
  bool skipWithinFlow(int ParentIndent);
  void consumeKey(YamlNode &Node, StringRef Key);

  void parseValue(YamlNode &Node, int ParentIndent);
  void parseBlockCollection(YamlNode &Node, int ParentIndent);
  void parseFlowCollection(YamlNode &Node, int ParentIndent);
  void parseFlowValue(YamlNode &Node, int ParentIndent);
  void parseScalar(YamlNode &Node, bool IsInFlow);
  void parseBlockScalar(YamlNode &Node, int ParentIndent);

  StringRef Remaining;
  const char *LineBegin = nullptr;
  unsigned Depth = 0;
};

} // namespace

/// Skips whitespace and comments. Returns true if it advanced to a later line.
bool YamlParser::skipToContent() {
  bool HasSkippedLine = false;
  for (;; HasSkippedLine = true, skipLine()) {
    Remaining = Remaining.ltrim(" \t");
    if (Remaining.empty() ||
        !(Remaining.front() == '#' || isLineBreak(Remaining.front())))
      return HasSkippedLine;
  }
}

/// Consumes \p Key and its colon. Node.Text ends there until a value follows.
void YamlParser::consumeKey(YamlNode &Node, StringRef Key) {
  Node.Key = stripQuotes(Key);
  Node.Text = consumeChars(Remaining.find(':', Key.size()) + 1);
}

void YamlParser::parseScalar(YamlNode &Node, bool IsInFlow) {
  size_t Length = 0;
  if (isQuote(Remaining.front()))
    Length = getQuotedScalarLength(Remaining);
  if (Length == 0)
    Length =
        std::max<size_t>(getPlainScalarLength(Remaining, IsInFlow, false), 1);
  Node.Kind = YamlNode::Scalar;
  Node.RawValue = consumeChars(Length);
}

void YamlParser::parseBlockScalar(YamlNode &Node, int ParentIndent) {
  Node.Kind = YamlNode::BlockScalar;
  const int ExplicitIndent = parseIndentIndicator(Remaining).value_or(INT_MAX);
  skipLine();
  const char *Begin = Remaining.begin();
  const char *End = Begin;
  const char *DedentedBegin = nullptr;
  const char *FirstUnderindentedLine = nullptr;
  std::optional<int> Indent;
  for (; !isAtEnd(); LineBegin = Remaining.begin()) {
    StringRef RemainingAtLineStart = Remaining;
    StringRef Line = takeLine(Remaining);
    StringRef Content = Line.ltrim(' ');
    if (Content.ltrim(" \t").empty())
      continue;
    int LineIndent = Line.size() - Content.size();
    if (!Indent && LineIndent > std::max(ParentIndent, 0))
      Indent = std::min(LineIndent, ExplicitIndent);
    if (!Indent || LineIndent < *Indent) {
      if (LineIndent <= ParentIndent && isNextMappingKey(Content)) {
        Remaining = RemainingAtLineStart;
        break;
      }
      FirstUnderindentedLine =
          FirstUnderindentedLine ? FirstUnderindentedLine : Line.begin();
    }
    // Comments after the scalar are excluded from it unless more content
    // follows them.
    if (FirstUnderindentedLine && isBlankOrYamlComment(Content))
      continue;
    DedentedBegin = FirstUnderindentedLine;
    End = Line.end();
  }
  Node.RawValue = sliceBetween(Begin, End);
  if (DedentedBegin)
    Node.DedentedText = sliceBetween(DedentedBegin, End);
}

/// Skips whitespace and comments. Returns false at the end of the document, or
/// if the bracket is unclosed and the enclosing block collection resumes.
bool YamlParser::skipWithinFlow(int ParentIndent) {
  skipToContent();
  const bool IsAtLineStart =
      sliceBetween(LineBegin, Remaining.begin()).ltrim(' ').empty();
  return !isAtEnd() && !(IsAtLineStart && getColumn() <= ParentIndent &&
                         (isAtDash() || isNextMappingKey(Remaining)));
}

void YamlParser::parseFlowValue(YamlNode &Node, int ParentIndent) {
  if (!skipWithinFlow(ParentIndent) ||
      StringRef(",]}").contains(Remaining.front()))
    return;
  const bool CanNest = Depth++ < limits::MaxNestingDepth;
  if (CanNest && (Remaining.front() == '{' || Remaining.front() == '[')) {
    parseFlowCollection(Node, ParentIndent);
  } else if (CanNest && isAtDash() && !Node.Key.empty()) {
    // This is invalid YAML, but LLVM prints and parses it for `fwdArgRegs:`.
    Node.Kind = YamlNode::Sequence;
    Node.RawValue = Remaining.take_front(0);
    while (skipWithinFlow(ParentIndent) && isAtDash()) {
      YamlNode &Item = Node.Children.emplace_back();
      Item.Text = consumeChars(1);
      Item.RawValue = Item.Text.drop_front();
      parseFlowValue(Item, ParentIndent);
      Node.RawValue = mergeSlices(Node.RawValue, Item.Text);
    }
  } else {
    parseScalar(Node, true);
  }
  --Depth;
  Node.Text = mergeSlices(Node.Text, Node.RawValue);
}

void YamlParser::parseFlowCollection(YamlNode &Node, int ParentIndent) {
  Node.IsFlow = true;
  Node.RawValue = consumeChars(1);
  Node.Kind = Node.RawValue == "{" ? YamlNode::Map : YamlNode::Sequence;
  for (;;) {
    if (!skipWithinFlow(ParentIndent))
      return;
    if (StringRef(",]}").contains(Remaining.front())) {
      Node.RawValue = mergeSlices(Node.RawValue, consumeChars(1));
      if (Node.RawValue.back() != ',')
        return;
      continue;
    }
    YamlNode &Child = Node.Children.emplace_back();
    Child.Text = Remaining.take_front(0);
    if (StringRef Key = getLeadingKey(Remaining, true); !Key.empty())
      consumeKey(Child, Key);
    Child.RawValue = Child.Text.substr(Child.Text.size());
    parseFlowValue(Child, ParentIndent);
    Node.RawValue = mergeSlices(Node.RawValue, Child.Text);
  }
}

void YamlParser::parseBlockCollection(YamlNode &Node, int ParentIndent) {
  const int Indent = getColumn();
  const bool IsSequence = isAtDash();
  Node.Kind = IsSequence ? YamlNode::Sequence : YamlNode::Map;
  Node.RawValue = Remaining.take_front(0);
  for (; !isAtEnd(); skipToContent()) {
    bool IsInCollection = getColumn() > ParentIndent ||
                          (IsSequence && getColumn() == Indent && isAtDash());
    if (!IsInCollection)
      return;
    StringRef Key = isAtDash() ? StringRef() : getLeadingKey(Remaining, false);
    if (IsSequence ? !isAtDash() : Key.empty()) {
      skipLine();
      continue;
    }
    const int ChildIndent = getColumn();
    YamlNode &Child = Node.Children.emplace_back();
    if (IsSequence)
      Child.Text = consumeChars(1);
    else
      consumeKey(Child, Key);
    parseValue(Child, ChildIndent);
    Node.RawValue = mergeSlices(Node.RawValue, Child.Text);
  }
}

void YamlParser::parseValue(YamlNode &Node, int ParentIndent) {
  Node.RawValue = Node.Text.substr(Node.Text.size());
  bool IsAtLineStart = skipToContent();
  // Skip anchors and tags, which do not affect the value.
  while (!IsAtLineStart &&
         (Remaining.starts_with("&") || Remaining.starts_with("!!"))) {
    Remaining = Remaining.drop_until(llvm::isSpace);
    IsAtLineStart = skipToContent();
  }
  if (isAtEnd())
    return;
  // A sequence may have the same indent as its key. LLVM also accepts this for
  // `|`.
  bool HasKey = !Node.Key.empty();
  const bool CanAlignWithKey =
      HasKey && (isAtDash() || Remaining.front() == '|');
  if (IsAtLineStart && getColumn() + CanAlignWithKey <= ParentIndent)
    return;
  if (Depth >= limits::MaxNestingDepth)
    return skipLine();

  ++Depth;
  if (Remaining.front() == '|' || Remaining.front() == '>')
    parseBlockScalar(Node, ParentIndent);
  else if (Remaining.front() == '{' || Remaining.front() == '[')
    parseFlowCollection(Node, ParentIndent);
  else if ((IsAtLineStart || !HasKey) &&
           (isAtDash() || !getLeadingKey(Remaining, false).empty()))
    parseBlockCollection(Node, ParentIndent);
  else
    parseScalar(Node, false);
  --Depth;
  Node.Text = mergeSlices(Node.Text, Node.RawValue);
}

YamlNode YamlParser::parse() {
  Remaining.consume_front(ByteOrderMark);
  LineBegin = Remaining.begin();
  if (isDocumentStart(getEnclosingLine(Remaining, Remaining.begin())))
    consumeChars(strlen("---"));
  // Skip stray or incomplete lines so that the keys after them are still
  // parsed.
  for (;; skipLine()) {
    skipToContent();
    YamlNode Root;
    Root.Text = Remaining.take_front(0);
    parseValue(Root, -1);
    StringRef RemainingAfterRoot = Remaining;
    const char *RootLineBegin = LineBegin;
    skipToContent();
    if (Root.Kind != YamlNode::Scalar || isAtEnd())
      return Root;
    Remaining = RemainingAfterRoot;
    LineBegin = RootLineBegin;
  }
}

YamlNode parseYaml(StringRef Text) { return YamlParser(Text).parse(); }

} // namespace mirls
