; A flag that skips its own test.
;   _Bool ok = 1; for (i64 i = 0; i < n; i++) ok = ok && a[i] < 128; return ok;
; golden: v3.plan

define i1 @flag(ptr %a, i64 %n) {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %ok.0.lcssa = phi i1 [ true, %entry ], [ %1, %land.end ]
  ret i1 %ok.0.lcssa

for.body:
  %i.09 = phi i64 [ %inc, %land.end ], [ 0, %entry ]
  %ok.08 = phi i1 [ %1, %land.end ], [ true, %entry ]
  br i1 %ok.08, label %land.rhs, label %land.end

land.rhs:
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.09
  %0 = load i8, ptr %arrayidx, align 1
  %cmp1 = icmp sgt i8 %0, -1
  br label %land.end

land.end:
  %1 = phi i1 [ false, %for.body ], [ %cmp1, %land.rhs ]
  %inc = add nuw nsw i64 %i.09, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
