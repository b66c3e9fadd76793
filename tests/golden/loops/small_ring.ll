; Loads that follow a store around a small ring.
;   for (i64 i = 0; i < n; i++) ring[i & 15] = a[i], out[i] = ring[(i - 1) & 15] + ring[(i - 2) & 15] + ring[(i - 3) & 15];
; golden: v3.plan

define void @small_ring(ptr noalias %out, ptr noalias %ring, ptr noalias %a, i64 %n) {
entry:
  %cmp22 = icmp sgt i64 %n, 0
  br i1 %cmp22, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.023 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.023
  %0 = load float, ptr %arrayidx, align 4
  %and = and i64 %i.023, 15
  %arrayidx1 = getelementptr inbounds nuw float, ptr %ring, i64 %and
  store float %0, ptr %arrayidx1, align 4
  %sub = add nuw i64 %i.023, 15
  %and2 = and i64 %sub, 15
  %arrayidx3 = getelementptr inbounds nuw float, ptr %ring, i64 %and2
  %1 = load float, ptr %arrayidx3, align 4
  %sub4 = add nuw i64 %i.023, 14
  %and5 = and i64 %sub4, 15
  %arrayidx6 = getelementptr inbounds nuw float, ptr %ring, i64 %and5
  %2 = load float, ptr %arrayidx6, align 4
  %add = fadd float %1, %2
  %sub7 = add nuw i64 %i.023, 13
  %and8 = and i64 %sub7, 15
  %arrayidx9 = getelementptr inbounds nuw float, ptr %ring, i64 %and8
  %3 = load float, ptr %arrayidx9, align 4
  %add10 = fadd float %add, %3
  %arrayidx11 = getelementptr inbounds nuw float, ptr %out, i64 %i.023
  store float %add10, ptr %arrayidx11, align 4
  %inc = add nuw nsw i64 %i.023, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
