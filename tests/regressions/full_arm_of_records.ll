; An arm whose mask is full reads no further than the last field of its own records.
; call: i32[n+1]=0..9 i32[2n+1]=0..9 i32[n+1]=1 n

define void @f(ptr noalias %out, ptr %a, ptr %c, i64 %n) {
entry:
  %cmp.not7 = icmp slt i64 %n, 0
  br i1 %cmp.not7, label %for.cond.cleanup, label %for.body

for.cond.cleanup:
  ret void

for.body:
  %i.08 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %c, i64 %i.08
  %0 = load i32, ptr %arrayidx, align 4
  %tobool.not = icmp eq i32 %0, 0
  br i1 %tobool.not, label %for.inc, label %if.then

if.then:
  %arrayidx1.idx = shl nsw i64 %i.08, 3
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %a, i64 %arrayidx1.idx
  %1 = load i32, ptr %arrayidx1, align 4
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %out, i64 %i.08
  %2 = load i32, ptr %arrayidx2, align 4
  %add = add nsw i32 %2, %1
  store i32 %add, ptr %arrayidx2, align 4
  br label %for.inc

for.inc:
  %inc = add nuw i64 %i.08, 1
  %exitcond.not = icmp eq i64 %i.08, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
