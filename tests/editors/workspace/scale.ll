; RUN: llc -mtriple=riscv64 -mattr=+zba < %s | FileCheck %s --check-prefix=ZBA
; RUN: llc -mtriple=riscv64 -mattr=+zba -code-model=medium < %s | FileCheck %s --check-prefix=MEDIUM
define i64 @scale(i64 %x, i64 %y) nounwind {
; ZBA-LABEL: scale:
; ZBA: mulw
; MEDIUM-LABEL: scale:
  %shifted = shl i64 %x, 3
  %sum = add i64 %shifted, %y
  ret i64 %sum
}
