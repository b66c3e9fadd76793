; Stays scalar: a lane beyond the exit could fault.
;   for (i64 i = 0; i < n; i++) if (table[code[i]]) return i; return -1;
; golden: v3.plan

define i64 @exit_on_lookup(ptr %table, ptr %code, i64 %n) {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %cleanup

for.body:
  %i.07 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %code, i64 %i.07
  %0 = load i32, ptr %arrayidx, align 4
  %idxprom = sext i32 %0 to i64
  %arrayidx1 = getelementptr inbounds i32, ptr %table, i64 %idxprom
  %1 = load i32, ptr %arrayidx1, align 4
  %tobool.not = icmp eq i32 %1, 0
  br i1 %tobool.not, label %for.inc, label %cleanup

for.inc:
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %cleanup, label %for.body

cleanup:
  %2 = phi i64 [ -1, %entry ], [ -1, %for.inc ], [ %i.07, %for.body ]
  ret i64 %2
}
