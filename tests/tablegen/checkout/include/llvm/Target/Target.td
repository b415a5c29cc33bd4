// The classes and fields that mirls reads, written for its tests.

def ins; def outs; def ops; def set; def node; def variable_ops; def null_frag;
def sequence; def all_of; def not;

class ValueType<int size> { int Size = size; }
def i32 : ValueType<32>;
def i64 : ValueType<64>;

class SubRegIndex<int size, int offset = 0> {
  int Size = size;
  int Offset = offset;
}
class Register<string name> {
  string AsmName = name;
  list<Register> SubRegs = [];
  list<SubRegIndex> SubRegIndices = [];
}
class RegisterTuples<list<SubRegIndex> indices, list<dag> registers> {
  list<SubRegIndex> SubRegIndices = indices;
  list<dag> SubRegs = registers;
}
class RegisterClass<list<ValueType> types, dag members> {
  list<ValueType> RegTypes = types;
  dag MemberList = members;
  bit isAllocatable = true;
}
class RegisterBank<string name, list<RegisterClass> classes> {
  string Name = name;
  list<RegisterClass> RegisterClasses = classes;
}
class Operand<string type> {
  string OperandType = type;
  dag MIOperandInfo = (ops);
}

class SubtargetFeature<string name, string fieldName, string text> {
  string Name = name;
  string FieldName = fieldName;
  string Value = "true";
  string Desc = text;
}
class Processor<string name> { string Name = name; }
class Predicate<string condition, dag assemblerCondition = (all_of)> {
  string CondString = condition;
  dag AssemblerCondDag = assemblerCondition;
}

class Instruction<dag outputs, dag inputs, string assembly = ""> {
  dag OutOperandList = outputs;
  dag InOperandList = inputs;
  string AsmString = assembly;
  string Constraints = "";
  list<Register> Defs = [];
  list<Predicate> Predicates = [];
  list<dag> Pattern = [];
  bit isPseudo = !empty(assembly);
  bit mayLoad = ?;
}
def COPY : Instruction<(outs), (ins variable_ops)>;
def G_ADD : Instruction<(outs), (ins variable_ops)>;

class SDNode;
def add : SDNode;
def or : SDNode;
def xor : SDNode;
def imm : SDNode;
class PatFrags<list<dag> fragments> { list<dag> Fragments = fragments; }
class Pattern<dag source, list<dag> results> {
  dag PatternToMatch = source;
  list<dag> ResultInstrs = results;
  list<Predicate> Predicates = [];
}
class Pat<dag source, dag result> : Pattern<source, [result]>;
class GINodeEquiv<Instruction opcode, SDNode sdNode> {
  Instruction I = opcode;
  SDNode Node = sdNode;
}
def : GINodeEquiv<G_ADD, add>;
