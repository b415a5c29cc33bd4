; RUN: llc -mtriple=aarch64 -O0 -o - %s
define i32 @square(i32 %x) {
  %product = mul i32 %x, %x
  ret i32 %product
}
