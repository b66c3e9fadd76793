; A test of the counter against a constant.
;   for (i64 i = 0; i < n; i++) out[i] = i < 100 ? a[i] + b[i] : a[i];
; golden: v3.plan

define void @constant_turn(ptr noalias %out, ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %cmp12 = icmp sgt i64 %n, 0
  br i1 %cmp12, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.013 = phi i64 [ %inc, %cond.end ], [ 0, %entry ]
  %cmp1 = icmp samesign ult i64 %i.013, 100
  %arrayidx = getelementptr inbounds nuw float, ptr %a, i64 %i.013
  %0 = load float, ptr %arrayidx, align 4
  br i1 %cmp1, label %cond.true, label %cond.end

cond.true:
  %arrayidx2 = getelementptr inbounds nuw float, ptr %b, i64 %i.013
  %1 = load float, ptr %arrayidx2, align 4
  %add = fadd float %0, %1
  br label %cond.end

cond.end:
  %cond = phi float [ %add, %cond.true ], [ %0, %for.body ]
  %arrayidx4 = getelementptr inbounds nuw float, ptr %out, i64 %i.013
  store float %cond, ptr %arrayidx4, align 4
  %inc = add nuw nsw i64 %i.013, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
