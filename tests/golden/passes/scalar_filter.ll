; A filter that stays scalar loses its branch.
;   i64 k = 0; for (i64 i = 0; i < n; i++) if (a[at[i]] > 0) out[k++] = i; return k;
; golden: unbranch.diff

define i64 @f(ptr %out, ptr %a, ptr %at, i64 %n) {
entry:
  %cmp9 = icmp sgt i64 %n, 0
  br i1 %cmp9, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %k.0.lcssa = phi i64 [ 0, %entry ], [ %k.1, %for.inc ]
  ret i64 %k.0.lcssa

for.body:
  %i.011 = phi i64 [ %inc4, %for.inc ], [ 0, %entry ]
  %k.010 = phi i64 [ %k.1, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %at, i64 %i.011
  %0 = load i32, ptr %arrayidx, align 4
  %idxprom = sext i32 %0 to i64
  %arrayidx1 = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %1 = load i32, ptr %arrayidx1, align 4
  %cmp2 = icmp sgt i32 %1, 0
  br i1 %cmp2, label %if.then, label %for.inc

if.then:
  %conv = trunc i64 %i.011 to i32
  %inc = add nsw i64 %k.010, 1
  %arrayidx3 = getelementptr inbounds i32, ptr %out, i64 %k.010
  store i32 %conv, ptr %arrayidx3, align 4
  br label %for.inc

for.inc:
  %k.1 = phi i64 [ %inc, %if.then ], [ %k.010, %for.body ]
  %inc4 = add nuw nsw i64 %i.011, 1
  %exitcond.not = icmp eq i64 %inc4, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
