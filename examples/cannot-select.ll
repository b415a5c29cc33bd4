; llc fails on this file: the intrinsic needs the Zbb extension.
target triple = "riscv64"

define i64 @checksum(ptr %p, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 1, %entry ], [ %mixed, %loop ]
  %address = getelementptr i64, ptr %p, i64 %i
  %word = load i64, ptr %address
  %bytes = call i64 @llvm.riscv.orc.b.i64(i64 %word)
  %mixed = xor i64 %bytes, %sum
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i64 %mixed
}
