; With an early exit, all parts of a round load before any stores. So the round must not span the dependence.
; call: i8[n+33]=1..100 n
define i64 @f(ptr noalias %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %from
  %is_end = icmp eq i8 %x, 0
  br i1 %is_end, label %done, label %latch
latch:
  %to = getelementptr inbounds i8, ptr %from, i64 32
  store i8 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %i
}
