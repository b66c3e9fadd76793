; A fixed load and its division leave the loop, and the total lives in a register.
; golden: licm.diff promote.diff

define void @f(ptr noalias %p, ptr noalias %q, ptr noalias %total, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pi = getelementptr inbounds i32, ptr %p, i64 %i
  %scale = load i32, ptr %q
  %share = udiv i32 1000, %scale
  %x = load i32, ptr %pi
  %term = mul i32 %x, %share
  %old = load i32, ptr %total
  %new = add i32 %old, %term
  store i32 %new, ptr %total
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
