; A comparison of a few bytes becomes loads.
; golden: compare-bytes.diff

declare i32 @memcmp(ptr, ptr, i64)

define i1 @f(ptr %p, ptr %q) {
entry:
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 6)
  %same = icmp eq i32 %order, 0
  ret i1 %same
}
