; A search within a loop.
;   for (i64 i = 0; i < n; i++) { i64 k = 0; while (k < n && a[i + k] == b[k]) k++; out[i] = k; }
; golden: v3.plan

define void @short_matches(ptr noalias %out, ptr %a, ptr %b, i64 %n) {
entry:
  %cmp20 = icmp sgt i64 %n, 0
  br i1 %cmp20, label %land.rhs.preheader, label %for.cond.cleanup

land.rhs.preheader:
  %i.021 = phi i64 [ %inc8, %while.end ], [ 0, %entry ]
  %0 = getelementptr inbounds nuw i8, ptr %a, i64 %i.021
  br label %land.rhs

for.cond.cleanup:
  ret void

land.rhs:
  %k.018 = phi i64 [ %inc, %while.body ], [ 0, %land.rhs.preheader ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %0, i64 %k.018
  %1 = load i8, ptr %arrayidx, align 1
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %b, i64 %k.018
  %2 = load i8, ptr %arrayidx2, align 1
  %cmp4 = icmp eq i8 %1, %2
  br i1 %cmp4, label %while.body, label %while.end

while.body:
  %inc = add nuw nsw i64 %k.018, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %while.end, label %land.rhs

while.end:
  %k.0.lcssa.ph = phi i64 [ %k.018, %land.rhs ], [ %n, %while.body ]
  %conv6 = trunc i64 %k.0.lcssa.ph to i8
  %arrayidx7 = getelementptr inbounds nuw i8, ptr %out, i64 %i.021
  store i8 %conv6, ptr %arrayidx7, align 1
  %inc8 = add nuw nsw i64 %i.021, 1
  %exitcond22.not = icmp eq i64 %inc8, %n
  br i1 %exitcond22.not, label %for.cond.cleanup, label %land.rhs.preheader
}
