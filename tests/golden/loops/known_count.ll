; A short count that is known.
;   for (i64 i = 0; i < 8; i++) out[i] = a[i] + 1;
; golden: v3.plan v4.plan

define void @known_count(ptr noalias %out, ptr noalias %a) {
entry:
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %i.05 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.05
  %0 = load i32, ptr %arrayidx, align 4
  %add = add nsw i32 %0, 1
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %out, i64 %i.05
  store i32 %add, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.05, 1
  %exitcond.not = icmp eq i64 %inc, 8
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
