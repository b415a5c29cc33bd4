def HasZba : Predicate<"Subtarget->hasStdExtZba()">;
def IsRV32 : Predicate<"!Subtarget->is64Bit()", (all_of (not Feature64Bit))>;
def or_is_add : PatFrags<[(or node:$a, node:$b)]>;

def : Pat<(i64 (add GPR:$a, imm:$b)), (ADDI GPR:$a, imm:$b)>;
def : Pat<(i32 (add GPR:$a, imm:$b)), (ADDI GPR:$a, imm:$b)>;
def : Pat<(or_is_add GPR:$a, imm:$b), (ADDI GPR:$a, imm:$b)>;
def : Pat<(null_frag GPR:$a, imm:$b), (ADDI GPR:$a, imm:$b)>;

def : Pat<(xor GPR:$a, imm:$b), (XORI GPR:$a, imm:$b)>;
def : Pat<(xor GPR:$a, -1), (XORI GPR:$a, -1)>;
def : Pat<(xor GPR:$a, 77), (XORI (FORKMAC GPR:$a, GPR:$a), imm:$b)>;

multiclass OrAsAdd<Predicate predicate> {
  let Predicates = [predicate] in
  def : Pat<(or GPR:$a, GPR:$b), (ADD GPR:$a, GPR:$b)>;
}
defm : OrAsAdd<HasZba>;
defm : OrAsAdd<IsRV32>;
