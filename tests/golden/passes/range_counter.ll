; An index cannot be negative if another counter counts its rounds down, so it need not be wrapped around.
; golden: counters.diff

define i64 @f(ptr %a, i64 %n, i64 %wanted) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %left = phi i64 [ %n, %entry ], [ %fewer, %latch ]
  %is_negative = icmp slt i64 %i, 0
  %from_end = add i64 %i, %n
  %index = select i1 %is_negative, i64 %from_end, i64 %i
  %at = getelementptr i64, ptr %a, i64 %index
  %x = load i64, ptr %at
  %is_found = icmp eq i64 %x, %wanted
  br i1 %is_found, label %exit, label %latch
latch:
  %next = add i64 %i, 1
  %fewer = add nsw i64 %left, -1
  %goes_on = icmp sgt i64 %fewer, 0
  br i1 %goes_on, label %loop, label %exit
exit:
  ret i64 %i
}
