; A guarded counter of 32 bits is widened, and ends on equality.
; golden: counters.diff

define void @f(ptr %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %pi = getelementptr inbounds i32, ptr %p, i64 %wide
  store i32 1, ptr %pi
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
