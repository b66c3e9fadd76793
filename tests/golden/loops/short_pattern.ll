; A short pattern that repeats.
;   for (i64 i = 0; i < n; i++) out[i] = a[i] ^ key[i & 3];
; golden: v3.plan

define void @short_pattern(ptr noalias %out, ptr noalias %a, ptr noalias %key, i64 %n) {
entry:
  %cmp10 = icmp sgt i64 %n, 0
  br i1 %cmp10, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  ret void

for.body:
  %i.011 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %a, i64 %i.011
  %0 = load i8, ptr %arrayidx, align 1
  %and = and i64 %i.011, 3
  %arrayidx1 = getelementptr inbounds nuw i8, ptr %key, i64 %and
  %1 = load i8, ptr %arrayidx1, align 1
  %xor9 = xor i8 %1, %0
  %arrayidx4 = getelementptr inbounds nuw i8, ptr %out, i64 %i.011
  store i8 %xor9, ptr %arrayidx4, align 1
  %inc = add nuw nsw i64 %i.011, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
