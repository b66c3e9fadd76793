; Both operands fit in 64 bits, but the least number's quotient by -1 does not.
; call: i128[1] -9223372036854775808 -1
; call: i128[1] -9223372036854775808 3
define void @f(ptr %out, i64 %a, i64 %b) {
  %wide.a = sext i64 %a to i128
  %wide.b = sext i64 %b to i128
  %quotient = sdiv i128 %wide.a, %wide.b
  store i128 %quotient, ptr %out, align 1
  ret void
}
