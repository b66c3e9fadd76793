; A selection among bytes runs for more vectors than a byte can count.
;
;   i64 f(const u8 *in, i64 n) {
;       i64 last = -1;
;       for (i64 i = 0; i < n; i++) if (in[i] == 0) last = i;
;       return last;
;   }
;
; call: i8[9n]=0..60 9n
define i64 @f(ptr %in, i64 %n) {
entry:
  %cmp6 = icmp sgt i64 %n, 0
  br i1 %cmp6, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  %last.0.lcssa = phi i64 [ -1, %entry ], [ %spec.select, %for.body ]
  ret i64 %last.0.lcssa
for.body:
  %i.08 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %last.07 = phi i64 [ %spec.select, %for.body ], [ -1, %entry ]
  %arrayidx = getelementptr inbounds nuw i8, ptr %in, i64 %i.08
  %0 = load i8, ptr %arrayidx
  %cmp1 = icmp eq i8 %0, 0
  %spec.select = select i1 %cmp1, i64 %i.08, i64 %last.07
  %inc = add nuw nsw i64 %i.08, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
