; A float reduction.
;   f32 s = 0; for (i64 i = 0; i < n; i++) s += a[i] * b[i]; return s;
; golden: v2.plan v3.plan v4.plan v3.ir v4.s a64.s

define float @dot(ptr %a, ptr %b, i64 %n) {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %s.0.lcssa = phi float [ 0.000000e+00, %entry ], [ %add, %for.body ]
  ret float %s.0.lcssa

for.body:
  %i.08 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %s.07 = phi float [ %add, %for.body ], [ 0.000000e+00, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.08
  %0 = load float, ptr %arrayidx, align 4
  %arrayidx1 = getelementptr inbounds nuw float, ptr %b, i64 %i.08
  %1 = load float, ptr %arrayidx1, align 4
  %mul = fmul fast float %1, %0
  %add = fadd fast float %mul, %s.07
  %inc = add nuw nsw i64 %i.08, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
