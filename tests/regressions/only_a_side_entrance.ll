; Once the constant branch is folded, %first is entered only from a block that comes later.
;
; call: i64[1] i64[1] n
define i64 @f(ptr %a, ptr %b, i64 %n) {
entry:
  br i1 true, label %second, label %first
first:
  %p = phi i64 [ 1, %entry ], [ %q, %second ]
  store i64 %p, ptr %a
  br label %second
second:
  %q = phi i64 [ %n, %entry ], [ %p, %first ]
  %seen = load i64, ptr %a
  %again = icmp ne i64 %seen, %n
  br i1 %again, label %first, label %exit
exit:
  ret i64 %q
}
