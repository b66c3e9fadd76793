; A stride that is known only at run time.
;   for (i64 i = 0; i < n; i++) out[i] = a[i * stride] * 3;
; golden: v3.plan

define void @runtime_stride(ptr noalias %out, ptr noalias %a, i64 %stride, i64 %n) {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.07 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %mul = mul nsw i64 %i.07, %stride
  %arrayidx = getelementptr inbounds float, ptr %a, i64 %mul
  %0 = load float, ptr %arrayidx, align 4
  %mul1 = fmul float %0, 3.000000e+00
  %arrayidx2 = getelementptr inbounds nuw float, ptr %out, i64 %i.07
  store float %mul1, ptr %arrayidx2, align 4
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
