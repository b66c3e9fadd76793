; A test that changes its outcome only once splits its loop in two.
; golden: settle-flags.diff

define i64 @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi i64 [ -1, %entry ], [ %new, %loop ]
  %pi = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %pi
  %hit = icmp eq i32 %x, 7
  %unset = icmp slt i64 %at, 0
  %takes = and i1 %hit, %unset
  %new = select i1 %takes, i64 %i, i64 %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %new
}
