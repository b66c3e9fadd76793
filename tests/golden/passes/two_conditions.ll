; Two invariant conditions give four loops.
; golden: unswitch.diff unswitch-again.diff

define void @f(ptr %p, i1 %c, i1 %d, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %first, label %between
first:
  store volatile i32 1, ptr %p
  br label %between
between:
  br i1 %d, label %second, label %latch
second:
  store volatile i32 2, ptr %p
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
