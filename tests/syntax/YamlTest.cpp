#include "mirlib/syntax/Yaml.h"
#include "tests/support/Catch.h"

using namespace mirls;

static std::string formatNode(const YamlNode &Node) {
  std::string Prefix = Node.Key.empty() ? "" : Node.Key.str() + "=";
  if (Node.Kind == YamlNode::BlockScalar)
    return Prefix + "|" + Node.RawValue.str() + "|";
  if (Node.Kind != YamlNode::Map && Node.Kind != YamlNode::Sequence)
    return Prefix + Node.getUnescapedScalar();
  const bool IsMap = Node.Kind == YamlNode::Map;
  return Prefix + (IsMap ? "{" : "[") +
         llvm::join(llvm::map_range(Node.Children, formatNode), " ") +
         (IsMap ? "}" : "]");
}

static std::string parseAndFormat(StringRef Text) {
  return formatNode(parseYaml(Text));
}

TEST_CASE("block and flow styles produce the same tree") {
  const char *Expected =
      "{name=f stack=[{id=0 name=a b} {id=1}] frame={size=8}}";
  CHECK(
      parseAndFormat("---\nname: f # why\nstack:\n  - { id: 0, name: 'a b' }\n"
                     "  - { id:\t1 }\nframe:\n  size: 8\n...\n") == Expected);
  CHECK(parseAndFormat(
            "\"name\": \"f\"\r\nstack:\r\n- id: 0\r\n  name: a b\r\n- id: 1\r\n"
            "frame: {size: 8}") == Expected);
  CHECK(parseAndFormat(
            "--- {name: f, stack: [{id: 0,\n name: a b}, {id: 1}], frame: "
            "{size: 8}}") == Expected);
}

TEST_CASE("a value may start on the line after its key in a flow map") {
  CHECK(parseAndFormat(
            "calls:\n  - { bb: 0, regs:\n      - { arg: 0 }\n      - { arg: "
            "1 } }\nnext: 1") ==
        "{calls=[{bb=0 regs=[{arg=0} {arg=1}]}] next=1}");
  CHECK(parseAndFormat("stack:\n  - { id: 0, reg:\n      '$x0', size: 4 }") ==
        "{stack=[{id=0 reg=$x0 size=4}]}");
}

TEST_CASE("quoted scalars are unescaped") {
  CHECK(parseAndFormat(R"(name: 'it''s')") == "{name=it's}");
  CHECK(parseAndFormat(R"(name: "\x01f\"")") == "{name=\x01"
                                                "f\"}");
}

TEST_CASE("a block scalar ends at the next key, before any comments") {
  CHECK(parseAndFormat("body: |-\n  a: 1\n\n  # b\n# c\nname: f\n") ==
        "{body=|  a: 1\n\n  # b| name=f}");
  CHECK(parseAndFormat("body: &a !!str |\n  a\n") == "{body=|  a|}");
  CHECK(parseAndFormat("--- |\n  define\n...\n# x\n") == "|  define|");
}

TEST_CASE("a block scalar's header may be on its own line or have an "
          "indentation indicator") {
  CHECK(parseAndFormat("body:\n|\n  a\nname: f\n") == "{body=|  a| name=f}");
  CHECK(parseYaml("body: |2\n    a\n  b\n")
            .findChild("body")
            ->DedentedText.empty());
  CHECK(parseYaml("body: |-2\n    a\n b\n").findChild("body")->DedentedText ==
        " b");
}

TEST_CASE("underindented lines remain part of the block scalar") {
  const YamlNode Root = parseYaml("body: |\n  bb.0:\n%1 = A\n  B\nname: f\n");
  CHECK(Root.findChild("body")->DedentedText == "%1 = A\n  B");
  CHECK(Root.getEntryScalar("name") == "f");
}

TEST_CASE("keys after an incomplete line are parsed") {
  CHECK(
      parseAndFormat("nam\nname: f\nliveins:\n  - { reg: '$x\nbody: |\n  B") ==
      "{name=f liveins=[{reg=$x}] body=|  B|}");
  CHECK(parseAndFormat("name: f\ntracks\nstack: [\nbody: |\n  B") ==
        "{name=f stack=[] body=|  B|}");
}

TEST_CASE("deep nesting does not overflow the stack") {
  CHECK(parseYaml("a: " + std::string(1000000, '[')).Children.size() == 1);
  std::string Dashes;
  for (int I = 0; I < 200000; ++I)
    Dashes += "- ";
  CHECK(parseYaml(Dashes).Kind == YamlNode::Sequence);
}
