; The lanes of an outer loop must not write one place in the inner loop.
;
;   void f(u32 *restrict out, const u32 *in, i64 n, i64 m, i64 step) {
;       for (i64 i = 0; i < n; i++) {
;           u32 x = in[i];
;           for (i64 j = 0; j < m; j++) out[i + j * step] = x = x * x + 1;
;       }
;   }
;
; call: i32[n+5] i32[n] n 5 1
; call: i32[4n+1] i32[n] n 4 n
; call: i32[n+15] i32[n] n 5 3
define void @f(ptr noalias %out, ptr %in, i64 %n, i64 %m, i64 %step) {
entry:
  %cmp20 = icmp sgt i64 %n, 0
  br i1 %cmp20, label %for.body.lr.ph, label %for.cond.cleanup
for.body.lr.ph:
  %cmp217 = icmp sgt i64 %m, 0
  br label %for.body
for.cond.cleanup:
  ret void
for.body:
  %i.021 = phi i64 [ 0, %for.body.lr.ph ], [ %inc9, %for.cond.cleanup3 ]
  br i1 %cmp217, label %for.body4.lr.ph, label %for.cond.cleanup3
for.body4.lr.ph:
  %arrayidx = getelementptr inbounds nuw i32, ptr %in, i64 %i.021
  %0 = load i32, ptr %arrayidx
  %1 = getelementptr i32, ptr %out, i64 %i.021
  br label %for.body4
for.cond.cleanup3:
  %inc9 = add nuw nsw i64 %i.021, 1
  %exitcond22.not = icmp eq i64 %inc9, %n
  br i1 %exitcond22.not, label %for.cond.cleanup, label %for.body
for.body4:
  %j.019 = phi i64 [ 0, %for.body4.lr.ph ], [ %inc, %for.body4 ]
  %x.018 = phi i32 [ %0, %for.body4.lr.ph ], [ %add, %for.body4 ]
  %mul = mul i32 %x.018, %x.018
  %add = add i32 %mul, 1
  %mul5 = mul nsw i64 %j.019, %step
  %arrayidx7 = getelementptr i32, ptr %1, i64 %mul5
  store i32 %add, ptr %arrayidx7
  %inc = add nuw nsw i64 %j.019, 1
  %exitcond.not = icmp eq i64 %inc, %m
  br i1 %exitcond.not, label %for.cond.cleanup3, label %for.body4
}
