// A fork of a real target: it has some of RISC-V's records and some new ones.

include "llvm/Target/Target.td"

def Feature64Bit : SubtargetFeature<"64bit", "IsRV64", "RV64">;
def FeatureZba : SubtargetFeature<"zba", "HasStdExtZba", "Address generation">;
def FeatureFork : SubtargetFeature<"xfork", "HasFork", "The fork's extension">;
def ForkCPU : Processor<"fork-cpu">;

def sub_even : SubRegIndex<64>;
def sub_odd : SubRegIndex<64, 64>;
foreach i = 0...31 in
  def X#i : Register<"x"#i>;
foreach i = 0...3 in
  def ACC#i : Register<"acc"#i>;
def AccPairs : RegisterTuples<[sub_even, sub_odd],
                              [(add ACC0, ACC2), (add ACC1, ACC3)]>;
def GPR : RegisterClass<[i64, i32], (sequence "X%u", 0, 31)>;
def GPRFork : RegisterClass<[i64], (add X10, X11)>;
def Acc : RegisterClass<[i64], (sequence "ACC%u", 0, 3)>;
def AccPair : RegisterClass<[i64], (add AccPairs)>;
def GPRBank : RegisterBank<"GPRB", [GPR]>;

include "Instructions.td"
include "Patterns.td"
