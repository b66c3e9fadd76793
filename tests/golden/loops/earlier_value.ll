; The value of the iteration before.
;   i32 last = 0; for (i64 i = 0; i < n; i++) { out[i] = a[i] - last; last = a[i]; }
; golden: v3.plan

define void @earlier_value(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp8 = icmp sgt i64 %n, 0
  br i1 %cmp8, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.010 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %last.09 = phi i32 [ %0, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.010
  %0 = load i32, ptr %arrayidx, align 4
  %sub = sub nsw i32 %0, %last.09
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %out, i64 %i.010
  store i32 %sub, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.010, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
