; A load of what the iteration before has stored becomes a phi.
; golden: carry-stores.diff

define void @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pi = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %pi
  %square = mul i32 %x, %x
  %ahead = getelementptr inbounds i8, ptr %pi, i64 4
  store i32 %square, ptr %ahead
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
