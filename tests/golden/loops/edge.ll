; An index that is clamped at an edge.
;   for (i64 i = 0; i < n; i++) out[i] = a[i] - a[i + 1 == n ? 0 : i + 1];
; golden: v3.plan

define void @edge(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp12 = icmp sgt i64 %n, 0
  br i1 %cmp12, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.013 = phi i64 [ %add, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.013
  %0 = load float, ptr %arrayidx, align 4
  %add = add nuw nsw i64 %i.013, 1
  %cmp1 = icmp eq i64 %add, %n
  %cond = select i1 %cmp1, i64 0, i64 %add
  %arrayidx3 = getelementptr inbounds nuw float, ptr %a, i64 %cond
  %1 = load float, ptr %arrayidx3, align 4
  %sub = fsub float %0, %1
  %arrayidx4 = getelementptr inbounds nuw float, ptr %out, i64 %i.013
  store float %sub, ptr %arrayidx4, align 4
  %exitcond.not = icmp eq i64 %add, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
