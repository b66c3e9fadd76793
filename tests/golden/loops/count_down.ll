; A counter that falls.
;   for (i64 i = 0; i < n; i++) out[i] = a[n - 1 - i];
; golden: v3.plan v4.s

define void @count_down(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %0 = getelementptr i32, ptr %a, i64 %n
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %i.08 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %for.body ]
  %1 = xor i64 %i.08, -1
  %arrayidx = getelementptr i32, ptr %0, i64 %1
  %2 = load i32, ptr %arrayidx, align 4
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %out, i64 %i.08
  store i32 %2, ptr %arrayidx2, align 4
  %inc = add nuw nsw i64 %i.08, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
