; One phi is its own next value, and two more trade theirs.
;
; call: i32[n+1] n 7 -2
define i32 @f(ptr %out, i64 %last, i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %same = phi i32 [ %x, %entry ], [ %same, %loop ]
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %y, %entry ], [ %a, %loop ]
  %sum = add i32 %same, %a
  %place = getelementptr i32, ptr %out, i64 %i
  store i32 %sum, ptr %place
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %last
  br i1 %done, label %exit, label %loop
exit:
  %result = sub i32 %same, %b
  ret i32 %result
}
