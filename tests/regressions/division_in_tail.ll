; The lanes that a tail disables hold no divisor.
;
;   void f(u32 *restrict out, const u32 *divisors, i64 n) {
;       for (i64 i = 0; i < n; i++) out[i] /= divisors[i];
;   }
;
; call: i32[n] i32[n]=1..9 n
define void @f(ptr noalias %out, ptr %divisors, i64 %n) {
entry:
  %cmp5 = icmp sgt i64 %n, 0
  br i1 %cmp5, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  ret void
for.body:
  %i.06 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %arrayidx = getelementptr inbounds nuw i32, ptr %divisors, i64 %i.06
  %0 = load i32, ptr %arrayidx
  %arrayidx1 = getelementptr inbounds nuw i32, ptr %out, i64 %i.06
  %1 = load i32, ptr %arrayidx1
  %div = udiv i32 %1, %0
  store i32 %div, ptr %arrayidx1
  %inc = add nuw nsw i64 %i.06, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
