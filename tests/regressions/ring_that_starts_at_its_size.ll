; A counter that starts over when it meets the size never does so if it starts there.
; call: i32[n+1] i32[n+301] 300 300 n
; call: i32[n+1] i32[n+301] 299 300 n
define void @f(ptr noalias %out, ptr noalias %ring, i64 %start, i64 %size, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %start, %entry ], [ %j.next, %loop ]
  %from = getelementptr inbounds i32, ptr %ring, i64 %j
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  %stepped = add nsw i64 %j, 1
  %is_around = icmp eq i64 %stepped, %size
  %j.next = select i1 %is_around, i64 0, i64 %stepped
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
