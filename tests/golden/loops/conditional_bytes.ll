; A load and a store of bytes under a condition, which AVX2 cannot mask.
;   for (i64 i = 0; i < n; i++) if (c[i]) out[i] = a[i];
; golden: v3.plan

define void @conditional_bytes(ptr noalias %out, ptr noalias %a, ptr noalias %c, i64 %n) {
entry:
  %cmp7 = icmp sgt i64 %n, 0
  br i1 %cmp7, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.08 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %c, i64 %i.08
  %0 = load i8, ptr %arrayidx, align 1
  %tobool.not = icmp eq i8 %0, 0
  br i1 %tobool.not, label %for.inc, label %if.then

if.then:
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %a, i64 %i.08
  %1 = load i8, ptr %arrayidx1, align 1
  %arrayidx2 = getelementptr inbounds nuw i8, ptr %out, i64 %i.08
  store i8 %1, ptr %arrayidx2, align 1
  br label %for.inc

for.inc:
  %inc = add nuw nsw i64 %i.08, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
