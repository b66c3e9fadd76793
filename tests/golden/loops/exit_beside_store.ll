; An early exit beside a store.
;   for (i64 i = 0; i < n; i++) { if (a[i] < 0) break; out[i] = a[i] * 5; }
; golden: v3.plan

define void @exit_beside_store(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp9 = icmp sgt i64 %n, 0
  br i1 %cmp9, label %for.body, label %cleanup

for.body:
  %i.010 = phi i64 [ %inc, %if.end ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.010
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp slt i32 %0, 0
  br i1 %cmp1, label %cleanup, label %if.end

if.end:
  %mul = mul nuw nsw i32 %0, 5
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %out, i64 %i.010
  store i32 %mul, ptr %arrayidx3, align 4
  %inc = add nuw nsw i64 %i.010, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %cleanup, label %for.body

cleanup:
  ret void
}
