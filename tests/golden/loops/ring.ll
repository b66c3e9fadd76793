; An index that wraps.
;   for (i64 i = 0; i < n; i++) out[i] = a[(at + i) & 1023];
; golden: v3.plan

define void @ring(ptr noalias %out, ptr noalias %a, i64 %at, i64 %n) {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %add = add nsw i64 %i.06, %at
  %and = and i64 %add, 1023
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %and
  %0 = load i32, ptr %arrayidx, align 4
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %out, i64 %i.06
  store i32 %0, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
