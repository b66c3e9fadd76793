; A maximum of bytes is carried as a byte.
; golden: narrow-phis.diff

define i32 @f(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %high = phi i32 [ 0, %entry ], [ %higher, %loop ]
  %pi = getelementptr inbounds i8, ptr %p, i64 %i
  %byte = load i8, ptr %pi
  %wide = zext i8 %byte to i32
  %higher = call i32 @llvm.umax.i32(i32 %high, i32 %wide)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %higher
}
