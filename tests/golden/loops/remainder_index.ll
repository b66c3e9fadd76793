; An index that is a remainder.
;   for (i64 i = 0; i < n; i++) out[i] = a[i] + b[i % size];
; golden: v3.plan

define void @remainder_index(ptr noalias %out, ptr noalias %a, ptr noalias %b, i64 %n, i64 %size) {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.08 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.08
  %0 = load float, ptr %arrayidx, align 4
  %rem = srem i64 %i.08, %size
  %arrayidx1 = getelementptr inbounds nuw float, ptr %b, i64 %rem
  %1 = load float, ptr %arrayidx1, align 4
  %add = fadd float %0, %1
  %arrayidx2 = getelementptr inbounds nuw float, ptr %out, i64 %i.08
  store float %add, ptr %arrayidx2, align 4
  %inc = add nuw nsw i64 %i.08, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
