; Fields of a record.
;   for (i64 i = 0; i < n; i++) out[i] = a[3 * i] * a[3 * i + 1] + a[3 * i + 2];
; golden: v3.plan v4.s a64.s

define void @record_fields(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp15 = icmp sgt i64 %n, 0
  br i1 %cmp15, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.016 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx.idx = mul nuw nsw i64 %i.016, 12
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %arrayidx.idx
  %0 = load float, ptr %arrayidx, align 4
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 4
  %1 = load float, ptr %arrayidx2, align 4
  %arrayidx6 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 8
  %2 = load float, ptr %arrayidx6, align 4
  %3 = call float @llvm.fmuladd.f32(float %0, float %1, float %2)
  %arrayidx7 = getelementptr inbounds nuw float, ptr %out, i64 %i.016
  store float %3, ptr %arrayidx7, align 4
  %inc = add nuw nsw i64 %i.016, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
