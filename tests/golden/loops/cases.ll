; A switch.
;   for (i64 i = 0; i < n; i++) { i32 x = a[i]; switch (op[i]) { case 0: x += 7; break; case 1: x *= x; break; case
;   5: x >>= 2; } out[i] = x; }
; golden: v3.plan

define void @cases(ptr noalias %out, ptr noalias %op, ptr noalias %a, i64 %n) {
entry:
  %cmp13 = icmp sgt i64 %n, 0
  br i1 %cmp13, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.014 = phi i64 [ %inc, %sw.epilog ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.014
  %0 = load i32, ptr %arrayidx, align 4
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %op, i64 %i.014
  %1 = load i32, ptr %arrayidx1, align 4
  switch i32 %1, label %sw.epilog [
    i32 0, label %sw.bb
    i32 1, label %sw.bb2
    i32 5, label %sw.bb3
  ]

sw.bb:
  %add = add nsw i32 %0, 7
  br label %sw.epilog

sw.bb2:
  %mul = mul nsw i32 %0, %0
  br label %sw.epilog

sw.bb3:
  %shr = ashr i32 %0, 2
  br label %sw.epilog

sw.epilog:
  %x.0 = phi i32 [ %0, %for.body ], [ %add, %sw.bb ], [ %mul, %sw.bb2 ], [ %shr, %sw.bb3 ]
  %arrayidx4 = getelementptr inbounds nuw i32, ptr %out, i64 %i.014
  store i32 %x.0, ptr %arrayidx4, align 4
  %inc = add nuw nsw i64 %i.014, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
