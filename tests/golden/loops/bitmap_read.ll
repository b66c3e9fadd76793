; A bitmap that is read.
;   i32 s = 0; for (i64 i = 0; i < n; i++) if (bits[i >> 3] >> (i & 7) & 1) s += a[i]; return s;
; golden: v3.plan v4.plan v4.s

define i32 @bitmap_read(ptr %a, ptr %bits, i64 %n) {
entry:
  %cmp9 = icmp sgt i64 %n, 0
  br i1 %cmp9, label %for.body, label %for.cond.cleanup

for.cond.cleanup:
  %s.0.lcssa = phi i32 [ 0, %entry ], [ %s.1, %for.inc ]
  ret i32 %s.0.lcssa

for.body:
  %i.011 = phi i64 [ %inc, %for.inc ], [ 0, %entry ]
  %s.010 = phi i32 [ %s.1, %for.inc ], [ 0, %entry ]
  %shr = lshr i64 %i.011, 3
  %arrayidx = getelementptr inbounds nuw i8, ptr %bits, i64 %shr
  %0 = load i8, ptr %arrayidx, align 1
  %conv = zext i8 %0 to i32
  %1 = trunc i64 %i.011 to i32
  %sh_prom = and i32 %1, 7
  %2 = shl nuw nsw i32 1, %sh_prom
  %3 = and i32 %2, %conv
  %tobool.not = icmp eq i32 %3, 0
  br i1 %tobool.not, label %for.inc, label %if.then

if.then:
  %arrayidx3 = getelementptr inbounds nuw i32, ptr %a, i64 %i.011
  %4 = load i32, ptr %arrayidx3, align 4
  %add = add nsw i32 %4, %s.010
  br label %for.inc

for.inc:
  %s.1 = phi i32 [ %add, %if.then ], [ %s.010, %for.body ]
  %inc = add nuw nsw i64 %i.011, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
