; A count under a condition.
;   i64 k = 0; for (i64 i = 0; i < n; i++) k += a[i] == 10; return k;
; golden: v3.plan v4.s a64.s

define i64 @count(ptr %a, i64 %n) {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %k.0.lcssa = phi i64 [ 0, %entry ], [ %add, %for.body ]
  ret i64 %k.0.lcssa

for.body:
  %i.09 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %k.08 = phi i64 [ %add, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.09
  %0 = load i8, ptr %arrayidx, align 1
  %cmp1 = icmp eq i8 %0, 10
  %conv3 = zext i1 %cmp1 to i64
  %add = add nuw nsw i64 %k.08, %conv3
  %inc = add nuw nsw i64 %i.09, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
