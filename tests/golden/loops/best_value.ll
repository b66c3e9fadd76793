; The position of the minimum.
;   i64 at = -1; for (i64 i = 0; i < n; i++) if (a[i] < low) low = a[i], at = i; return at;
; golden: v3.plan v4.plan

define i64 @best_value(ptr %a, float %low, i64 %n) {
entry:
  %cmp8 = icmp sgt i64 %n, 0
  br i1 %cmp8, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %at.0.lcssa = phi i64 [ -1, %entry ], [ %at.1, %for.body ]
  ret i64 %at.0.lcssa

for.body:
  %i.011 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %at.010 = phi i64 [ %at.1, %for.body ], [ -1, %entry ]
  %low.addr.09 = phi float [ %low.addr.1, %for.body ], [ %low, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.011
  %0 = load float, ptr %arrayidx, align 4
  %cmp1 = fcmp olt float %0, %low.addr.09
  %low.addr.1 = select i1 %cmp1, float %0, float %low.addr.09
  %at.1 = select i1 %cmp1, i64 %i.011, i64 %at.010
  %inc = add nuw nsw i64 %i.011, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
