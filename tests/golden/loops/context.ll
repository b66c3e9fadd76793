; Fields of a context.
;   for (i64 i = 0; i < c->n; i++) c->out[i] = c->in[i] + 1;
; golden: v3.plan

define void @context(ptr %c) {
entry:
  %n = getelementptr inbounds nuw i8, ptr %c, i64 16
  %0 = load i64, ptr %n, align 8
  %cmp7 = icmp sgt i64 %0, 0
  br i1 %cmp7, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:
  %in = getelementptr inbounds nuw i8, ptr %c, i64 8
  br label %for.body

for.cond.cleanup:
  ret void

for.body:
  %i.08 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %for.body ]
  %1 = load ptr, ptr %in, align 8
  %arrayidx = getelementptr inbounds nuw i32, ptr %1, i64 %i.08
  %2 = load i32, ptr %arrayidx, align 4
  %add = add nsw i32 %2, 1
  %3 = load ptr, ptr %c, align 8
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %3, i64 %i.08
  store i32 %add, ptr %arrayidx1, align 4
  %inc = add nuw nsw i64 %i.08, 1
  %4 = load i64, ptr %n, align 8
  %cmp = icmp slt i64 %inc, %4
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}
