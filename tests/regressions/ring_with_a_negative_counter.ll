; The signed remainder of a negative counter is negative, so the counter is on no ring.
; call: i32[n+1] i32[600] -40 300 n
; call: i32[n+1] i32[600] 40 300 n
define void @f(ptr noalias %out, ptr noalias %table, i64 %start, i64 %size, i64 %n) {
entry:
  %middle = getelementptr inbounds i32, ptr %table, i64 300
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %count = add nsw i64 %start, %i
  %j = srem i64 %count, %size
  %from = getelementptr inbounds i32, ptr %middle, i64 %j
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
