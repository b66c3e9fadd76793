; A loop with no count.
;   i64 i = 0; while (a[i] > 32) i++; return i;
; golden: v3.plan

define i64 @no_count(ptr %a) {
entry:
  br label %while.cond

while.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %while.cond ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.0
  %0 = load i8, ptr %arrayidx, align 1
  %cmp = icmp ugt i8 %0, 32
  %inc = add nuw nsw i64 %i.0, 1
  br i1 %cmp, label %while.cond, label %while.end

while.end:
  ret i64 %i.0
}
