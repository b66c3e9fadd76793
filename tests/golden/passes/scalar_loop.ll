; A loop that stays scalar is unrolled and tidied, and its steps then start from the phi.
; golden: unroll.diff fold-again.diff rebase-steps.diff

define i32 @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 1, %entry ], [ %new, %loop ]
  %pi = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %pi
  %mixed = xor i32 %hash, %x
  %new = mul i32 %mixed, 16777619
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %new
}
