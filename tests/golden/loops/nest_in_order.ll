; An outer loop in lanes, whose inner sums keep their order.
;   for (i64 i = 0; i < n; i++) { f32 s = 0; for (i64 j = 0; j < m; j++) s += a[i + j] * taps[j]; out[i] = s; }
; golden: v3.plan v4.plan

define void @nest_in_order(ptr noalias %out, ptr noalias %a, ptr noalias %taps, i64 %m, i64 %n) {
entry:
  %cmp20 = icmp sgt i64 %n, 0
  br i1 %cmp20, label %for.cond1.preheader.lr.ph, label %for.cond.cleanup

for.cond1.preheader.lr.ph:
  %cmp217 = icmp sgt i64 %m, 0
  br label %for.cond1.preheader

for.cond1.preheader:
  %i.021 = phi i64 [ 0, %for.cond1.preheader.lr.ph ], [ %inc8, %for.cond.cleanup3 ]
  br i1 %cmp217, label %for.body4.lr.ph, label %for.cond.cleanup3

for.body4.lr.ph:
  %0 = getelementptr inbounds nuw float, ptr %a, i64 %i.021
  br label %for.body4

for.cond.cleanup:
  ret void

for.cond.cleanup3:
  %s.0.lcssa = phi float [ 0.000000e+00, %for.cond1.preheader ], [ %3, %for.body4 ]
  %arrayidx6 = getelementptr inbounds nuw float, ptr %out, i64 %i.021
  store float %s.0.lcssa, ptr %arrayidx6, align 4
  %inc8 = add nuw nsw i64 %i.021, 1
  %exitcond22.not = icmp eq i64 %inc8, %n
  br i1 %exitcond22.not, label %for.cond.cleanup, label %for.cond1.preheader

for.body4:
  %j.019 = phi i64 [ 0, %for.body4.lr.ph ], [ %inc, %for.body4 ]
  %s.018 = phi float [ 0.000000e+00, %for.body4.lr.ph ], [ %3, %for.body4 ]
  %arrayidx = getelementptr inbounds nuw float, ptr %0, i64 %j.019
  %1 = load float, ptr %arrayidx, align 4
  %arrayidx5 = getelementptr inbounds nuw float, ptr %taps, i64 %j.019
  %2 = load float, ptr %arrayidx5, align 4
  %3 = call float @llvm.fmuladd.f32(float %1, float %2, float %s.018)
  %inc = add nuw nsw i64 %j.019, 1
  %exitcond.not = icmp eq i64 %inc, %m
  br i1 %exitcond.not, label %for.cond.cleanup3, label %for.body4
}
