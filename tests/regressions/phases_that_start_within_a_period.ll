; The counter starts at 1, so the first of three copies is not the one for remainder 0.
; call: i32[1000] i32[n+2] n
define void @f(ptr noalias %channels, ptr noalias %mixed, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %mixed, i64 %i
  %x = load i32, ptr %from
  %channel = urem i64 %i, 3
  %frame = udiv i64 %i, 3
  %to = getelementptr inbounds [300 x i32], ptr %channels, i64 %channel, i64 %frame
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
