; A lookup.
;   for (i64 i = 0; i < n; i++) out[i] = __builtin_sqrtf(table[code[i]]);
; golden: v2.plan v3.plan v4.plan

define void @gather(ptr noalias %out, ptr noalias %table, ptr noalias %code, i64 %n) {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.07 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %code, i64 %i.07
  %0 = load i32, ptr %arrayidx, align 4
  %idxprom = sext i32 %0 to i64
  %arrayidx1 = getelementptr inbounds float, ptr %table, i64 %idxprom
  %1 = load float, ptr %arrayidx1, align 4
  %2 = call float @llvm.sqrt.f32(float %1)
  %arrayidx2 = getelementptr inbounds nuw float, ptr %out, i64 %i.07
  store float %2, ptr %arrayidx2, align 4
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
