; Updates that may collide.
;   for (i64 i = 0; i < n; i++) bins[(i32)(__builtin_sqrtf(a[i]) * 63)]++;
; golden: v3.plan

define void @histogram(ptr noalias %bins, ptr noalias %a, i64 %n) {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc2, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.06
  %0 = load float, ptr %arrayidx, align 4
  %1 = call float @llvm.sqrt.f32(float %0)
  %mul = fmul float %1, 6.300000e+01
  %conv = fptosi float %mul to i32
  %idxprom = sext i32 %conv to i64
  %arrayidx1 = getelementptr inbounds i32, ptr %bins, i64 %idxprom
  %2 = load i32, ptr %arrayidx1, align 4
  %inc = add nsw i32 %2, 1
  store i32 %inc, ptr %arrayidx1, align 4
  %inc2 = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc2, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
