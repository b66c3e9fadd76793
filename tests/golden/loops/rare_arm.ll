; Stores under one condition, with work of their own.
;   for (i64 i = 0; i < n; i++) if (a[i] > 0) out[i] += a[i] * b[i], more[i] -= b[i];
; golden: v3.plan v4.plan v4.s

define void @rare_arm(ptr noalias %out, ptr noalias %more, ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %cmp16 = icmp sgt i64 %n, 0
  br i1 %cmp16, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.017 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.017
  %0 = load float, ptr %arrayidx, align 4
  %cmp1 = fcmp ogt float %0, 0.000000e+00
  br i1 %cmp1, label %if.then, label %for.inc

if.then:
  %arrayidx3 = getelementptr inbounds nuw float, ptr %b, i64 %i.017
  %1 = load float, ptr %arrayidx3, align 4
  %mul = fmul float %0, %1
  %arrayidx4 = getelementptr inbounds nuw float, ptr %out, i64 %i.017
  %2 = load float, ptr %arrayidx4, align 4
  %add = fadd float %2, %mul
  store float %add, ptr %arrayidx4, align 4
  %arrayidx6 = getelementptr inbounds nuw float, ptr %more, i64 %i.017
  %3 = load float, ptr %arrayidx6, align 4
  %sub = fsub float %3, %1
  store float %sub, ptr %arrayidx6, align 4
  br label %for.inc

for.inc:
  %inc = add nuw nsw i64 %i.017, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
