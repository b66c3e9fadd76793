; Two levels of short loops inside a long one.
; golden: unroll-whole.diff unroll-whole-again.diff

define void @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br label %rows
rows:
  %row = phi i32 [ 0, %loop ], [ %next.row, %row.done ]
  br label %columns
columns:
  %column = phi i32 [ 0, %rows ], [ %next.column, %columns ]
  %tap = add i32 %row, %column
  store volatile i32 %tap, ptr %p
  %next.column = add i32 %column, 1
  %more.columns = icmp ne i32 %next.column, 2
  br i1 %more.columns, label %columns, label %row.done
row.done:
  %next.row = add i32 %row, 1
  %more.rows = icmp ne i32 %next.row, 2
  br i1 %more.rows, label %rows, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
