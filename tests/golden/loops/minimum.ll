; An integer minimum.
;   i32 m = 1000; for (i64 i = 0; i < n; i++) if (a[i] < m) m = a[i]; return m;
; golden: v3.plan

define i32 @minimum(ptr %a, i64 %n) {
entry:
  %cmp8 = icmp sgt i64 %n, 0
  br i1 %cmp8, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %m.0.lcssa = phi i32 [ 1000, %entry ], [ %spec.select, %for.body ]
  ret i32 %m.0.lcssa

for.body:
  %i.010 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %m.09 = phi i32 [ %spec.select, %for.body ], [ 1000, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.010
  %0 = load i32, ptr %arrayidx, align 4
  %spec.select = call i32 @llvm.smin.i32(i32 %0, i32 %m.09)
  %inc = add nuw nsw i64 %i.010, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
