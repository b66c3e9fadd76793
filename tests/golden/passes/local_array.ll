; The array is indexed by the counter of a short loop, so it can only be cut up once that is unrolled.
; golden: sroa-again.diff

define i32 @f(i64 %n) {
entry:
  %state = alloca [2 x i32]
  call void @llvm.memset.p0.i64(ptr %state, i8 1, i64 8, i1 false)
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %place = getelementptr inbounds i32, ptr %state, i64 %k
  %old = load i32, ptr %place
  %new = mul i32 %old, 3
  store i32 %new, ptr %place
  %k.next = add nuw nsw i64 %k, 1
  %more = icmp ne i64 %k.next, 2
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add nuw i64 %i, 1
  %again = icmp ult i64 %i.next, %n
  br i1 %again, label %outer, label %done
done:
  %result = load i32, ptr %state
  ret i32 %result
}
