; Indices that are a counter divided by a power of two.
;   for (i64 i = 0; i < n; i++) out[i] = a[i / 2] * b[i / 32];
; golden: v3.plan v3.ir

define void @shared_elements(ptr noalias %out, ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %cmp10 = icmp sgt i64 %n, 0
  br i1 %cmp10, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.011 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %div8 = lshr i64 %i.011, 1
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %div8
  %0 = load float, ptr %arrayidx, align 4
  %div19 = lshr i64 %i.011, 5
  %arrayidx2 = getelementptr inbounds nuw float, ptr %b, i64 %div19
  %1 = load float, ptr %arrayidx2, align 4
  %mul = fmul float %0, %1
  %arrayidx3 = getelementptr inbounds nuw float, ptr %out, i64 %i.011
  store float %mul, ptr %arrayidx3, align 4
  %inc = add nuw nsw i64 %i.011, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
