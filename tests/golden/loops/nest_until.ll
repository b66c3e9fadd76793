; An outer loop in lanes, whose inner counts differ.
;   for (i64 i = 0; i < n; i++) { f32 x = a[i]; while (x * x - a[i] > 0.5f) x = (x + a[i] / x) * 0.5f; out[i] = x; }
; golden: v3.plan

define void @nest_until(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp18 = icmp sgt i64 %n, 0
  br i1 %cmp18, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.019 = phi i64 [ %inc, %while.end ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.019
  %0 = load float, ptr %arrayidx, align 4
  %neg = fneg float %0
  %1 = call float @llvm.fmuladd.f32(float %0, float %0, float %neg)
  %cmp216 = fcmp ogt float %1, 5.000000e-01
  br i1 %cmp216, label %while.body, label %while.end

while.body:
  %x.017 = phi float [ %mul, %while.body ], [ %0, %for.body ]
  %div = fdiv float %0, %x.017
  %add = fadd float %x.017, %div
  %mul = fmul float %add, 5.000000e-01
  %2 = call float @llvm.fmuladd.f32(float %mul, float %mul, float %neg)
  %cmp2 = fcmp ogt float %2, 5.000000e-01
  br i1 %cmp2, label %while.body, label %while.end

while.end:
  %x.0.lcssa = phi float [ %0, %for.body ], [ %mul, %while.body ]
  %arrayidx4 = getelementptr inbounds nuw float, ptr %out, i64 %i.019
  store float %x.0.lcssa, ptr %arrayidx4, align 4
  %inc = add nuw nsw i64 %i.019, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
