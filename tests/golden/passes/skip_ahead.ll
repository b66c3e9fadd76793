; An inner loop that only skips ahead for the outer one.
;   i64 s = 0; for (i64 i = 0;; i++) { while (i != n && a[i] < 0) i++; if (i == n) return s; s += a[i]; }
; golden: unnest.diff

define i64 @f(ptr %a, i64 %n) {
entry:
  %cmp.not1417 = icmp eq i64 %n, 0
  br i1 %cmp.not1417, label %if.then, label %land.rhs.lr.ph

land.rhs.lr.ph:
  %i.019 = phi i64 [ %inc4, %if.end ], [ 0, %entry ]
  %s.018 = phi i64 [ %add, %if.end ], [ 0, %entry ]
  br label %land.rhs

land.rhs:
  %i.115 = phi i64 [ %i.019, %land.rhs.lr.ph ], [ %inc, %while.body ]
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %i.115
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp slt i32 %0, 0
  br i1 %cmp1, label %while.body, label %if.end

while.body:
  %inc = add nsw i64 %i.115, 1
  %cmp.not = icmp eq i64 %inc, %n
  br i1 %cmp.not, label %if.then, label %land.rhs

if.then:
  %s.0.lcssa = phi i64 [ %s.018, %while.body ], [ 0, %entry ], [ %add, %if.end ]
  ret i64 %s.0.lcssa

if.end:
  %conv = zext nneg i32 %0 to i64
  %add = add nuw nsw i64 %s.018, %conv
  %inc4 = add nsw i64 %i.115, 1
  %cmp.not14 = icmp eq i64 %inc4, %n
  br i1 %cmp.not14, label %if.then, label %land.rhs.lr.ph
}
