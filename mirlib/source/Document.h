// One YAML document of a file or one dump of a log, and the data that depends
// only on its text.
#pragma once

#include "mirlib/index/DocumentIndex.h"
#include "mirlib/lit/LitLine.h"
#include "mirlib/support/Lazy.h"
#include "mirlib/support/Position.h"
#include "mirlib/support/ResultCache.h"
#include "mirlib/syntax/Dump.h"
#include "mirlib/syntax/IR.h"
#include "mirlib/syntax/Yaml.h"

namespace mirls {

/// Log is llc's standard error, with dumps of functions among other text.
enum class Language { MIR, IR, Log };

/// A document is immutable and thread-safe, and is shared by the file versions
/// that do not modify it. Derived data is computed on first use.
class Document {
public:
  /// Pass Language::IR for a whole `.ll` file, which is not wrapped in YAML.
  explicit Document(std::string Text, Language Lang = Language::MIR);

  StringRef getText() const { return Text; }
  uint64_t getHash() const { return Hash; }

  /// Both return false for a document that contains only comments.
  bool isIR() const { return getYaml().Kind == YamlNode::BlockScalar; }
  bool isFunction() const {
    return !isIR() && getYaml().Kind != YamlNode::Null;
  }

  Language getLanguage() const { return Lang; }
  /// For IR and for a dump, returns one node without children.
  const YamlNode &getYaml() const;
  /// Returns Dump::OtherText unless the language is Log.
  const Dump &getDump() const;
  /// Returns the function's name as a slice of the text.
  StringRef getNameText() const;
  /// Returns the unescaped value of the function's `name:` key.
  StringRef getName() const;
  /// Returns an empty body unless isFunction() is true.
  const Body &getBody() const;
  /// Returns an empty module unless isIR() is true.
  const IRModule &getIR() const;
  const DocumentIndex &getIndex() const;
  ArrayRef<LitLine> getLitLines() const;
  const ResultCache &getCache() const { return Cache; }

  // The following lines and positions are relative to the start of the
  // document.
  uint32_t getNumLineBreaks() const { return LineStarts.size() - 1; }
  /// Returns line \p Line without its line break, or an empty string if it is
  /// out of range.
  StringRef getLine(uint32_t Line) const;
  Position getPosition(const char *Cursor) const;
  Range getRange(StringRef Slice) const {
    return {getPosition(Slice.begin()), getPosition(Slice.end())};
  }
  /// Returns a pointer into the text. Clamps the column to the end of the line.
  const char *getCursor(Position P) const;

private:
  std::string Text;
  Language Lang;
  uint64_t Hash;
  std::vector<uint32_t> LineStarts;
  Lazy<YamlNode> Yaml;
  Lazy<Dump> ParsedDump;
  Lazy<std::string> Name;
  Lazy<Body> FunctionBody;
  Lazy<IRModule> Module;
  Lazy<DocumentIndex> Index;
  Lazy<std::vector<LitLine>> LitLines;
  ResultCache Cache;
};

} // namespace mirls
