; A bitmap that is written.
;   for (i64 i = 0; i < n; i++) if (a[i] > 0) bits[i >> 3] |= 1 << (i & 7);
; golden: v3.plan

define void @bitmap_write(ptr noalias %bits, ptr noalias %a, i64 %n) {
entry:
  %cmp8 = icmp sgt i64 %n, 0
  br i1 %cmp8, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.09 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.09
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp sgt i32 %0, 0
  br i1 %cmp1, label %if.then, label %for.inc

if.then:
  %1 = trunc i64 %i.09 to i8
  %sh_prom = and i8 %1, 7
  %shl = shl nuw i8 1, %sh_prom
  %shr = lshr i64 %i.09, 3
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %bits, i64 %shr
  %2 = load i8, ptr %arrayidx2, align 1
  %or = or i8 %2, %shl
  store i8 %or, ptr %arrayidx2, align 1
  br label %for.inc

for.inc:
  %inc = add nuw nsw i64 %i.09, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
