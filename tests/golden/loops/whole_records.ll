; Fields that are all treated alike.
;   for (i64 i = 0; i < n; i++) { out[2 * i] = a[2 * i] * k; out[2 * i + 1] = a[2 * i + 1] * k; }
; golden: v3.plan v3.ir

define void @whole_records(ptr noalias %out, ptr noalias %a, float %k, i64 %n) {
entry:
  %cmp18 = icmp sgt i64 %n, 0
  br i1 %cmp18, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.019 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %mul = shl nuw nsw i64 %i.019, 1
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %mul
  %0 = load float, ptr %arrayidx, align 4
  %mul1 = fmul float %k, %0
  %arrayidx3 = getelementptr inbounds nuw float, ptr %out, i64 %mul
  store float %mul1, ptr %arrayidx3, align 4
  %add = or disjoint i64 %mul, 1
  %arrayidx5 = getelementptr inbounds nuw float, ptr %a, i64 %add
  %1 = load float, ptr %arrayidx5, align 4
  %mul6 = fmul float %k, %1
  %arrayidx9 = getelementptr inbounds nuw float, ptr %out, i64 %add
  store float %mul6, ptr %arrayidx9, align 4
  %inc = add nuw nsw i64 %i.019, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
