; A loop whose address goes through two phases is unrolled, once for each.
; golden: unroll-phases.diff

define void @f(ptr noalias %sides, ptr %frames, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds float, ptr %frames, i64 %i
  %x = load float, ptr %from
  %side = and i64 %i, 1
  %frame = lshr i64 %i, 1
  %to = getelementptr inbounds [1024 x float], ptr %sides, i64 %side, i64 %frame
  store float %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
