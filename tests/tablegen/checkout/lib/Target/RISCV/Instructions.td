def simm12 : Operand<"OPERAND_SIMM12">;
def address : Operand<"OPERAND_MEMORY"> {
  let MIOperandInfo = (ops GPR:$base, simm12:$offset);
}

def ADD : Instruction<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2), "add\t$rd"> {
  let Pattern = [(set GPR:$rd, (add GPR:$rs1, GPR:$rs2))];
}
def ADDI : Instruction<(outs GPR:$rd), (ins GPR:$rs1, simm12:$imm12), "addi">;
def XORI : Instruction<(outs GPR:$rd), (ins GPR:$rs1, simm12:$imm12), "xori">;
def PseudoRET : Instruction<(outs), (ins)>;

let mayLoad = true, Defs = [X5],
    Constraints = "@earlyclobber $sum, $old = $sum" in
def FORKMAC : Instruction<(outs Acc:$sum), (ins Acc:$old, address:$addr),
                          "fork.mac{.w|}\t$sum, $addr">;

multiclass Widths {
  foreach width = [8, 16] in
    def _E#width : Instruction<(outs), (ins)>;
}
multiclass Forms {
  foreach form = ["VV", "VX"] in
    defm _#form : Widths;
}
defm PseudoFORKADD : Forms;
defm PseudoFORKADDU : Forms;
