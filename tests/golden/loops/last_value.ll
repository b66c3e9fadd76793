; The last value that passes a test.
;   i32 found = 0; for (i64 i = 0; i < n; i++) if (a[i] > limit) found = a[i]; return found;
; golden: v3.plan

define i32 @last_value(ptr %a, i32 %limit, i64 %n) {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %found.0.lcssa = phi i32 [ 0, %entry ], [ %spec.select, %for.body ]
  ret i32 %found.0.lcssa

for.body:
  %i.09 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %found.08 = phi i32 [ %spec.select, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.09
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp sgt i32 %0, %limit
  %spec.select = select i1 %cmp1, i32 %0, i32 %found.08
  %inc = add nuw nsw i64 %i.09, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
