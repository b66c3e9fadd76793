; A counter that rises by one.
;   for (i64 i = 0; i < n; i++) y[i] += a * x[i];
; golden: v2.plan v3.plan v4.plan v3.ir v2.s v3.s v4.s a64.s

define void @saxpy(ptr noalias %y, ptr noalias %x, float %a, i64 %n) {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %x, i64 %i.06
  %0 = load float, ptr %arrayidx, align 4
  %arrayidx1 = getelementptr inbounds nuw float, ptr %y, i64 %i.06
  %1 = load float, ptr %arrayidx1, align 4
  %2 = call float @llvm.fmuladd.f32(float %a, float %0, float %1)
  store float %2, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
