; A repeated load, a repeated sum, dead code, and a select that spells a maximum.
; golden: simplify.diff

define i32 @f(ptr %p, i32 %x) {
entry:
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %sum = add i32 %a, %x
  %same = add i32 %b, %x
  %dead = mul i32 %sum, %same
  %is.larger = icmp sgt i32 %sum, %x
  %larger = select i1 %is.larger, i32 %same, i32 %x
  ret i32 %larger
}
