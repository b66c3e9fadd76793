; Constant tests cut off a part of an irreducible cycle. It must leave no trace in the phis of the loop that is unswitched.
; call: i8[2] 1 n
; call: i8[2] -1 n
define void @f(ptr %out, i8 %kind, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  switch i8 %kind, label %latch [ i8 1, label %left  i8 -1, label %right ]
left:
  store volatile i8 3, ptr %out
  switch i8 64, label %latch [ i8 0, label %stuck  i8 -1, label %latch  i8 1, label %between ]
between:
  br i1 false, label %back, label %right
back:
  br label %left
right:
  %way = phi i8 [ 5, %loop ], [ 7, %between ]
  store volatile i8 %way, ptr %out
  switch i8 0, label %between [ i8 0, label %latch  i8 -1, label %latch  i8 1, label %stuck ]
stuck:
  br label %stuck
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
