; A loop runs until it has read its counter once, and a copy that knows it to be there runs the rest.
; golden: first-touch.diff

define void @f(ptr noalias %out, ptr noalias %count, ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %pi = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %pi
  %hit = icmp sgt i32 %x, 0
  br i1 %hit, label %append, label %latch
append:
  %old = load i64, ptr %count
  %to = getelementptr inbounds i32, ptr %out, i64 %old
  store i32 %x, ptr %to
  %new = add nsw i64 %old, 1
  store i64 %new, ptr %count
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
