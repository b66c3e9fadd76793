; A call that the loop can skip goes out of line.
; golden: cold-calls.diff

declare void @report(i64)

define void @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %pi = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %pi
  %is.bad = icmp slt i32 %x, 0
  br i1 %is.bad, label %bad, label %latch
bad:
  call void @report(i64 %i)
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
