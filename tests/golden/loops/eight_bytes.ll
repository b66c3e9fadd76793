; A known count that is shorter than a register.
;   for (i64 i = 0; i < 8; i++) out[i] = a[i] + b[i];
; golden: v3.plan

define void @eight_bytes(ptr noalias %out, ptr noalias %a, ptr noalias %b) {
entry:
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %i.09 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.09
  %0 = load i8, ptr %arrayidx, align 1
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %b, i64 %i.09
  %1 = load i8, ptr %arrayidx1, align 1
  %add = add i8 %1, %0
  %arrayidx4 = getelementptr inbounds nuw i8, ptr %out, i64 %i.09
  store i8 %add, ptr %arrayidx4, align 1
  %inc = add nuw nsw i64 %i.09, 1
  %exitcond.not = icmp eq i64 %inc, 8
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
