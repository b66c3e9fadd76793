; An early exit.
;   for (i64 i = 0; i < n; i++) if (a[i] == x) return i; return -1;
; golden: v2.plan v3.plan v4.plan v3.ir v4.s a64.s

define i64 @search(ptr %a, i32 %x, i64 %n) {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %cleanup

for.body:
  %i.07 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %i.07
  %0 = load i32, ptr %arrayidx, align 4
  %cmp1 = icmp eq i32 %0, %x
  br i1 %cmp1, label %cleanup, label %for.inc

for.inc:
  %inc = add nuw nsw i64 %i.07, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %cleanup, label %for.body

cleanup:
  %1 = phi i64 [ -1, %entry ], [ -1, %for.inc ], [ %i.07, %for.body ]
  ret i64 %1
}
