; A float as a counter.
;   for (i64 i = 0; i < n; i++) { out[i] = x; x += step; }
; golden: v3.plan

define void @float_counter(ptr noalias %out, float %x, float %step, i64 %n) {
entry:
  %cmp4 = icmp sgt i64 %n, 0
  br i1 %cmp4, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %x.addr.05 = phi float [ %add, %for.body ], [ %x, %entry ]
  %arrayidx = getelementptr inbounds nuw float, ptr %out, i64 %i.06
  store float %x.addr.05, ptr %arrayidx, align 4
  %add = fadd fast float %x.addr.05, %step
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
