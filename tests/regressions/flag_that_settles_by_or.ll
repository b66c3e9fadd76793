; A flag that is or-ed stays true once it is, but it does not stay false.
; call: i32[n+1] i32[n+1]=0..9 n
define void @f(ptr noalias %out, ptr noalias %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %seen = phi i1 [ false, %entry ], [ %seen.next, %loop ]
  %at = getelementptr inbounds i32, ptr %from, i64 %i
  %x = load i32, ptr %at
  %kept = select i1 %seen, i32 %x, i32 -1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %kept, ptr %to
  %is_mark = icmp eq i32 %x, 0
  %seen.next = or i1 %seen, %is_mark
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
