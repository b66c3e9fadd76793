; The iterations after an exit may divide by zero, or the least integer by -1.
;
;   i32 f(i32 x, i32 first, i32 n) {
;       i32 i = 0;
;       while (i < n && x / (first - i) != x) i++;
;       return i;
;   }
;
; call: -2147483648 1 n
; call: -2147483648 2 n
; call: -2147483648 n+1 n+1
define i32 @f(i32 %x, i32 %first, i32 %n) {
entry:
  br label %while.cond
while.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %while.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %land.rhs, label %land.end
land.rhs:
  %sub = sub nsw i32 %first, %i.0
  %div = sdiv i32 %x, %sub
  %cmp1 = icmp ne i32 %div, %x
  br label %land.end
land.end:
  %0 = phi i1 [ false, %while.cond ], [ %cmp1, %land.rhs ]
  br i1 %0, label %while.body, label %while.end
while.body:
  %inc = add nsw i32 %i.0, 1
  br label %while.cond
while.end:
  ret i32 %i.0
}
