target triple = "riscv64"

define i64 @scale(i64 %x, i64 %y) #0 {
  %s = shl i64 %x, 3
  %r = add i64 %s, %y
  ret i64 %r
}

attributes #0 = { nounwind "target-features"="+zba" }
