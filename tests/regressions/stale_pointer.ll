; Nothing may be read through a hoisted pointer that the first iteration has yet to store.
;
;   u32 f(u32 **slots, u32 **current, u32 *target, i64 n) {
;       u32 sum = 0;
;       for (i64 i = 0; i < n; i++) { slots[i] = target; sum += **current; }
;       return sum;
;   }
;
; call: i64[n]=0 &0+0 i32[1] n
define i32 @f(ptr %slots, ptr %current, ptr %target, i64 %n) {
entry:
  br label %for.cond
for.cond:
  %sum.0 = phi i32 [ 0, %entry ], [ %add, %for.inc ]
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds ptr, ptr %slots, i64 %i.0
  store ptr %target, ptr %arrayidx
  %0 = load ptr, ptr %current
  %1 = load i32, ptr %0
  %add = add i32 %sum.0, %1
  br label %for.inc
for.inc:
  %inc = add nsw i64 %i.0, 1
  br label %for.cond
for.end:
  ret i32 %sum.0
}
