; A function that is mostly decisions gets a jump table, a branch for each test, and little code for its loops.
; golden: weigh.diff weigh-loops.diff split-tests.diff jump-tables.diff v3.s

declare i32 @act(i32)

define void @f(ptr %text, ptr %level) {
entry:
  br label %next
next:
  %at = phi ptr [ %text, %entry ], [ %after, %done ]
  %byte = load i8, ptr %at
  %after = getelementptr i8, ptr %at, i64 1
  switch i8 %byte, label %exit [
    i8 40, label %open  i8 41, label %close  i8 42, label %skip   i8 43, label %open
    i8 45, label %close i8 46, label %skip   i8 47, label %open   i8 49, label %close
  ]
open:
  %opened = call i32 @act(i32 1)
  %is_busy = icmp eq i32 %opened, 0
  br i1 %is_busy, label %open, label %done
close:
  %closed = call i32 @act(i32 2)
  %depth = load i32, ptr %level
  %has_failed = icmp slt i32 %closed, 0
  %is_outermost = icmp eq i32 %depth, 0
  %ends = or i1 %has_failed, %is_outermost
  br i1 %ends, label %exit, label %done
skip:
  %cursor = phi ptr [ %after, %next ], [ %after, %next ], [ %further, %skip ]
  %further = getelementptr i8, ptr %cursor, i64 1
  %skipped = load i8, ptr %cursor
  %is_blank = icmp eq i8 %skipped, 32
  br i1 %is_blank, label %skip, label %done
done:
  br label %next
exit:
  ret void
}
