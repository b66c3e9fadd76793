; A loop with two tests at its top: the first on a running total, the second on the counter.
; golden: rotate.diff rotate-again.diff

define i64 @f(ptr %p, i64 %n, i64 %budget) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %total = phi i64 [ 0, %entry ], [ %larger, %body ]
  %has.room = icmp slt i64 %total, %budget
  br i1 %has.room, label %second, label %done
second:
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %pi = getelementptr inbounds i64, ptr %p, i64 %i
  %size = load i64, ptr %pi
  %larger = add nsw i64 %total, %size
  %next = add nsw i64 %i, 1
  br label %first
done:
  ret i64 %i
}
