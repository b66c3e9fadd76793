; Dense values spread out.
;   i64 k = 0; for (i64 i = 0; i < n; i++) out[i] = valid[i] ? dense[k++] : 0;
; golden: v3.plan v4.plan v4.s

define void @expand(ptr noalias %out, ptr noalias %dense, ptr noalias %valid, i64 %n) {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.09 = phi i64 [ %inc3, %cond.end ], [ 0, %entry ]
  %k.08 = phi i64 [ %k.1, %cond.end ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %valid, i64 %i.09
  %0 = load i8, ptr %arrayidx, align 1
  %tobool.not = icmp eq i8 %0, 0
  br i1 %tobool.not, label %cond.end, label %cond.true

cond.true:
  %inc = add nsw i64 %k.08, 1
  %arrayidx1 = getelementptr inbounds i32, ptr %dense, i64 %k.08
  %1 = load i32, ptr %arrayidx1, align 4
  br label %cond.end

cond.end:
  %k.1 = phi i64 [ %inc, %cond.true ], [ %k.08, %for.body ]
  %cond = phi i32 [ %1, %cond.true ], [ 0, %for.body ]
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %out, i64 %i.09
  store i32 %cond, ptr %arrayidx2, align 4
  %inc3 = add nuw nsw i64 %i.09, 1
  %exitcond.not = icmp eq i64 %inc3, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
