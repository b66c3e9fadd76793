; The second load of a group must not move above a store that may change it.
;
;   void f(const u32 *pairs, u32 *other, u32 *restrict out, i64 n) {
;       for (i64 i = 0; i < n; i++) { u32 first = pairs[2 * i]; other[2 * i] = first + 1; out[i] = first ^ pairs[2 * i + 1]; }
;   }
;
; call: i32[2n] i32[2n] i32[n] n
; call: i32[2n+1] &0+1 i32[n] n
; call: i32[2n+3] &0+3 i32[n] n
define void @f(ptr %pairs, ptr %other, ptr noalias %out, i64 %n) {
entry:
  %cmp14 = icmp sgt i64 %n, 0
  br i1 %cmp14, label %for.body, label %for.cond.cleanup
for.cond.cleanup:
  ret void
for.body:
  %i.015 = phi i64 [ %inc, %for.body ], [ 0, %entry ]
  %mul = shl nuw nsw i64 %i.015, 1
  %arrayidx = getelementptr inbounds nuw i32, ptr %pairs, i64 %mul
  %0 = load i32, ptr %arrayidx
  %add = add i32 %0, 1
  %arrayidx2 = getelementptr inbounds nuw i32, ptr %other, i64 %mul
  store i32 %add, ptr %arrayidx2
  %arrayidx5 = getelementptr inbounds nuw i8, ptr %arrayidx, i64 4
  %1 = load i32, ptr %arrayidx5
  %xor = xor i32 %1, %0
  %arrayidx6 = getelementptr inbounds nuw i32, ptr %out, i64 %i.015
  store i32 %xor, ptr %arrayidx6
  %inc = add nuw nsw i64 %i.015, 1
  %exitcond.not = icmp eq i64 %inc, %n
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body
}
