; A filter.
;   i64 k = 0; for (i64 i = 0; i < n; i++) if (a[i] > 0) out[k++] = a[i]; return k;
; golden: v2.plan v3.plan v4.plan v3.s v4.s a64.s

define i64 @compress(ptr noalias %out, ptr noalias %a, i64 %n) {
entry:
  %cmp10 = icmp sgt i64 %n, 0
  br i1 %cmp10, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %k.0.lcssa = phi i64 [ 0, %entry ], [ %k.1, %for.inc ]
  ret i64 %k.0.lcssa

for.body:
  %i.012 = phi i64 [ %inc4, %for.inc ], [ 0, %entry ]
  %k.011 = phi i64 [ %k.1, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.012
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp sgt i32 %0, 0
  br i1 %cmp1, label %if.then, label %for.inc

if.then:
  %inc = add nsw i64 %k.011, 1
  %arrayidx3 = getelementptr inbounds i32, ptr %out, i64 %k.011
  store i32 %0, ptr %arrayidx3, align 4
  br label %for.inc

for.inc:
  %k.1 = phi i64 [ %inc, %if.then ], [ %k.011, %for.body ]
  %inc4 = add nuw nsw i64 %i.012, 1
  %exitcond.not = icmp eq i64 %inc4, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
