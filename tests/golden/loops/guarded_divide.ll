; A division under a test.
;   for (i64 i = 0; i < n; i++) out[i] = b[i] > 0 ? a[i] / b[i] : 0;
; golden: v3.plan v4.s

define void @guarded_divide(ptr noalias %out, ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %cmp11 = icmp sgt i64 %n, 0
  br i1 %cmp11, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.012 = phi i64 [ %inc, %cond.end ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %b, i64 %i.012
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp sgt i32 %0, 0
  br i1 %cmp1, label %cond.true, label %cond.end

cond.true:
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %a, i64 %i.012
  %1 = load i32, ptr %arrayidx2, align 4
  %div = sdiv i32 %1, %0
  br label %cond.end

cond.end:
  %cond = phi i32 [ %div, %cond.true ], [ 0, %for.body ]
  %arrayidx4 = getelementptr inbounds nuw i32, ptr %out, i64 %i.012
  store i32 %cond, ptr %arrayidx4, align 4
  %inc = add nuw nsw i64 %i.012, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
