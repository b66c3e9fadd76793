; A dependence that reordering keeps.
;   for (i64 i = 0; i < n; i++) { a[i] = c[i] * 3; b[i] = a[i + 1]; }
; golden: v3.plan

define void @reordered(ptr noalias %a, ptr noalias %b, ptr noalias %c, i64 %n) {
entry:
  %cmp10 = icmp sgt i64 %n, 0
  br i1 %cmp10, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.011 = phi i64 [ %add, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %c, i64 %i.011
  %0 = load i32, ptr %arrayidx, align 4
  %mul = mul nsw i32 %0, 3
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %a, i64 %i.011
  store i32 %mul, ptr %arrayidx1, align 4
  %add = add nuw nsw i64 %i.011, 1
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %a, i64 %add
  %1 = load i32, ptr %arrayidx2, align 4
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %b, i64 %i.011
  store i32 %1, ptr %arrayidx3, align 4
  %exitcond.not = icmp eq i64 %add, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
