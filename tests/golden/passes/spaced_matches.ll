; A select whose condition waits long for the value that it keeps becomes branches.
; golden: predict.diff

define i64 @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi i64 [ -1, %entry ], [ %new, %loop ]
  %pi = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %pi
  %hit = icmp eq i32 %x, 7
  %gap = sub i64 %i, %at
  %far = icmp sgt i64 %gap, 9
  %takes = and i1 %hit, %far
  %new = select i1 %takes, i64 %i, i64 %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %new
}
