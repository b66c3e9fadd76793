; Vector math.
;   for (i64 i = 0; i < n; i++) out[i] = __builtin_expf(a[i]);
; golden: v3.plan

define void @exponential(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.06
  %0 = load float, ptr %arrayidx, align 4
  %1 = call fast float @llvm.exp.f32(float %0)
  %arrayidx1 = getelementptr inbounds nuw float, ptr %out, i64 %i.06
  store float %1, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
