; A store through an index.
;   for (i64 i = 0; i < n; i++) out[slot[i]] = __builtin_sqrtf(a[i]);
; golden: v3.plan v4.plan

define void @scatter(ptr noalias %out, ptr noalias %a, ptr noalias %slot, i64 %n) {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.07 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.07
  %0 = load float, ptr %arrayidx, align 4
  %1 = call float @llvm.sqrt.f32(float %0)
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %slot, i64 %i.07
  %2 = load i32, ptr %arrayidx1, align 4
  %idxprom = sext i32 %2 to i64
  %arrayidx2 = getelementptr inbounds float, ptr %out, i64 %idxprom
  store float %1, ptr %arrayidx2, align 4
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
