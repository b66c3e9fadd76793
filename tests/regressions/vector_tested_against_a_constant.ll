; A carried vector is compared with a constant. That is no flag at which the loop could be split.
; call: i32[4]=0..1 i32[4n+4]=0..1 n
define void @f(ptr noalias %state, ptr noalias %from, i64 %n) {
entry:
  %start = load <4 x i32>, ptr %state, align 4
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %kept = phi <4 x i32> [ %start, %entry ], [ %first, %loop ]
  %at = getelementptr inbounds <4 x i32>, ptr %from, i64 %i
  %x = load <4 x i32>, ptr %at, align 4
  %is_empty = icmp eq <4 x i32> %kept, zeroinitializer
  %first = select <4 x i1> %is_empty, <4 x i32> %x, <4 x i32> %kept
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %i, %n
  br i1 %more, label %loop, label %done
done:
  store <4 x i32> %first, ptr %state, align 4
  ret void
}
