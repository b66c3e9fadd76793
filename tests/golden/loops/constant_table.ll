; A lookup in a small constant table.
;   for (i64 i = 0; i < n; i++) out[i] = table[a[i] & 3];
; golden: v3.plan

@table = internal constant [4 x i32] [i32 3, i32 14, i32 15, i32 92], align 16

define void @constant_table(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.07 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.07
  %0 = load i32, ptr %arrayidx, align 4
  %and = and i32 %0, 3
  %idxprom = zext nneg i32 %and to i64
  %arrayidx1 = getelementptr inbounds nuw i32, ptr @table, i64 %idxprom
  %1 = load i32, ptr %arrayidx1, align 4
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %out, i64 %i.07
  store i32 %1, ptr %arrayidx2, align 4
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
